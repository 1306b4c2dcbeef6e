"""The app's side of the worker: send a job, hear its frames, and recover from anything."""

import asyncio
from collections.abc import Callable
from typing import Any, NamedTuple

from tui import system
from tui.charts.figures import Frame
from tui.lab.jobs import (
    Allowance,
    Attempt,
    Command,
    Failure,
    Job,
    LedgerEntry,
    Outcome,
    TrainedRun,
    too_long,
)
from tui.lab.launch import Launch
from tui.lab.links import CRASHED, Link, Supervisor

Listener = Callable[[Frame | Outcome], None]

TICK = 0.1  # Time is counted in ticks, so that none passes while a laptop sleeps.
GRACE = 0.4  # Seconds that a cancelled job has to let go, before its process is replaced.
PATIENCE = 2.5  # The runner counts processor time. This many times more, by the clock, ends it.
LONGEST_START = 60


class HiredRunner(NamedTuple):
    supervisor: Supervisor
    link: Link


class Worker:
    """Runs lesson code in other processes. Jobs in different slots don't disturb each other."""

    def __init__(self, allowance: Allowance | None = None, launch: Launch | None = None) -> None:
        self.allowance = allowance or Allowance()
        self.on_run: Callable[[TrainedRun], None] = lambda _: None
        self.on_ledger_entry: Callable[[LedgerEntry], None] = lambda _: None
        self.experiment = Slot(self, stays_warm=True)
        self.exercise = Slot(self, stays_warm=False)
        self.scratch = Slot(self, stays_warm=True)
        self.errand = Slot(self, stays_warm=False)
        """For finding source, or sampling from a model."""
        self._launch = launch
        self._supervisors: list[Supervisor] = []  # The last is in use; others are finishing jobs.
        self._spare: HiredRunner | None = None

    async def finish(self, job: Job, on_frame: Callable[[Frame], None] = lambda _: None) -> Outcome:
        """Run a job to its end."""
        done: asyncio.Future[Outcome] = asyncio.get_running_loop().create_future()

        def hear(news: Frame | Outcome) -> None:
            if isinstance(news, Frame):
                on_frame(news)
            elif not done.cancelled():
                done.set_result(news)

        self.experiment.submit(job, hear)
        return await done

    def close(self) -> None:
        for slot in (self.experiment, self.exercise, self.scratch, self.errand):
            slot.abandon()
        while self._supervisors:
            self._supervisors.pop().close()
        if self._launch:
            self._launch.end()

    def hire(self) -> HiredRunner:
        """A runner in which nothing has run, with the engine as it is now."""
        supervisor = self._supervisor()
        spare, self._spare = self._spare, None
        if spare and spare.supervisor is supervisor and not spare.link.closed:
            return spare
        if spare:
            self.dismiss(spare)
        return HiredRunner(supervisor, supervisor.start_runner())

    def prepare_spare(self) -> None:
        """Without fork a runner takes a second to start, so one is started before it is needed."""
        if system.START_METHOD != "fork" and not self._spare:
            self._spare = self.hire()

    def dismiss(self, runner: HiredRunner) -> None:
        runner.supervisor.end(runner.link)
        self._close_unused()

    def _supervisor(self) -> Supervisor:
        latest = self._supervisors[-1] if self._supervisors else None
        if latest is None or not latest.alive or latest.outdated:
            launch, self._launch = self._launch or Launch(), None
            if launch.outdated:  # It was started with the app, and has waited for a first job.
                asyncio.get_running_loop().run_in_executor(None, launch.end)
                launch.listener.close()
                launch = Launch()
            self._supervisors.append(Supervisor(launch, self.allowance))
            self._close_unused()
        return self._supervisors[-1]

    def _close_unused(self) -> None:
        for supervisor in self._supervisors[:-1]:
            if supervisor.unused:
                self._supervisors.remove(supervisor)
                supervisor.close()


class Slot:
    """Runs one job at a time. A new job cancels the last, whose frames are never passed on."""

    def __init__(self, worker: Worker, stays_warm: bool) -> None:
        self.job: Job | None = None
        self.paused = False
        self._worker, self._stays_warm = worker, stays_warm
        self._listener: Listener = lambda _: None
        self._runner: HiredRunner | None = None
        self._touched_by: object = ""  # The learner's code that has run in this runner.
        self._cancelled = 0  # Jobs whose outcomes are still to arrive, and be ignored.
        self._frame = Frame()
        self._waited = 0.0  # For a cancelled job to end, or else for this one to make progress.
        self._at_rest = False  # Whether the job is waiting at a `show`.
        self._retried = False
        self._ticker: asyncio.TimerHandle | None = None

    def submit(self, job: Job, listener: Listener) -> None:
        self.cancel()
        self.job, self._listener, self._retried = job, listener, False
        self._send_job(job)

    def cancel(self) -> None:
        if self.job and self._runner:
            self._runner.link.send(Command.CANCEL)
            if not self._cancelled:
                self._waited = 0
            self._cancelled += 1
        self.job, self.paused = None, False

    def command(self, command: Command) -> None:
        if self.job and self._runner:
            self.paused = command is not Command.RESUME
            self._at_rest = False
            self._runner.link.send(command)

    def abandon(self) -> None:
        self.job = None
        self._dismiss_runner()

    def _send_job(self, job: Job) -> None:
        owner = object() if isinstance(job, Attempt) else job.own_code
        if self._touched_by not in ("", owner) or (
            self._runner and self._runner.supervisor.outdated
        ):
            self._dismiss_runner()
        if self._runner is None:
            self._runner = self._worker.hire()
            self._runner.link.on_messages, self._runner.link.on_loss = self._hear, self._lose
            self._runner.link.on_connect = self._restart_clock
        if not self._cancelled:
            self._waited = 0
        self._touched_by, self._frame, self._at_rest = owner, Frame(), False
        self._runner.link.send(job)
        if self.paused:
            self._runner.link.send(Command.PAUSE)
        if self._ticker is None:
            self._ticker = asyncio.get_running_loop().call_later(TICK, self._tick)

    def _restart_clock(self) -> None:
        self._waited = 0

    def _hear(self, messages: list[Any]) -> None:
        news: Frame | Outcome | None = None  # Only the latest is worth drawing.
        for message in messages:
            if isinstance(message, TrainedRun):
                self._worker.on_run(message)
            elif isinstance(message, LedgerEntry):
                self._worker.on_ledger_entry(message)
            elif not self._cancelled:
                news = message
            elif isinstance(message, Outcome):
                self._cancelled, self._waited = self._cancelled - 1, 0
        if isinstance(news, Outcome):
            self._end(news)
        elif news:
            if self.paused or news.progress != self._frame.progress:
                self._waited = 0
            self._frame, self._at_rest = news, self.paused
            self._listener(news)

    def _end(self, outcome: Outcome) -> None:
        self.job, self.paused = None, False
        if not self._stays_warm:
            self._dismiss_runner()
            self._worker.prepare_spare()
        self._listener(outcome)

    def _tick(self) -> None:
        self._ticker = None
        if self._runner is None:
            return
        supervisor, link = self._runner
        if link.transport:
            self._worker.prepare_spare()
        if not (self.job or self._cancelled):
            return
        self._ticker = asyncio.get_running_loop().call_later(TICK, self._tick)
        self._waited += TICK
        if link.transport is None:
            if not supervisor.alive or self._waited > LONGEST_START:
                self._lose(CRASHED)
        elif self._cancelled and self._waited > GRACE:
            self._lose(CRASHED)
        elif self.job and not self._at_rest and self._waited > self.job.seconds * PATIENCE:
            self._lose(too_long(self.job.seconds * PATIENCE))
        else:
            supervisor.weigh(link)

    def _lose(self, reason: str) -> None:
        """Let the runner go. The job fails, unless it had no chance to start."""
        queued = self._cancelled > 0
        stillborn = self._runner is not None and self._runner.link.transport is None
        self._dismiss_runner()
        if self.job and (queued or (stillborn and not self._retried)):
            self._retried = stillborn
            self._send_job(self.job)
        elif self.job:
            self._end(Outcome(self._frame, Failure(reason)))

    def _dismiss_runner(self) -> None:
        if self._runner:
            self._worker.dismiss(self._runner)
        self._runner, self._cancelled, self._touched_by = None, 0, ""
