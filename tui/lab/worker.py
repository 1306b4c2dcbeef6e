"""The app's side of the worker: send a job, hear its frames, and recover from anything."""

import asyncio
import contextlib
import pickle
from collections.abc import Callable
from multiprocessing.connection import Connection

from tui.charts.figures import Frame
from tui.lab.jobs import Attempt, Failure, Job, Outcome, too_long
from tui.lab.launch import Supervisor

Listener = Callable[[Frame | Outcome], None]

GRACE = 0.4  # Seconds that a cancelled job has to let go, before its process is replaced.
PATIENCE = 2.5  # The runner counts processor time. This many times more, by the clock, ends it.
CRASHED = "The process that ran this code crashed or was killed. Nothing else is affected."


class Worker:
    """Runs one job at a time. A new job cancels the last, whose frames are never passed on."""

    def __init__(self, supervisor: Supervisor | None = None) -> None:
        self.supervisor = supervisor or Supervisor()
        self.job: Job | None = None
        self.paused = False
        self._listener: Listener = lambda _: None
        self._runner: Connection | None = None
        self._touched_by: object = ""  # The learner's code that has run in this runner.
        self._cancelled = 0  # Jobs whose outcomes are still to arrive, and be ignored.
        self._frame = Frame()
        self._alarm: asyncio.TimerHandle | None = None
        self._in_grace = False

    def submit(self, job: Job, listener: Listener) -> None:
        self._cancelled += self.job is not None
        self.job, self._listener, self.paused, self._frame = job, listener, False, Frame()
        owner = object() if isinstance(job, Attempt) else job.own_code
        if self._runner is None or self._touched_by not in ("", owner):
            self._replace_runner()
        self._touched_by = owner
        self._send(job)
        if not (self._cancelled and self._alarm and self._in_grace):
            self._watch()

    async def finish(self, job: Job, on_frame: Callable[[Frame], None] = lambda _: None) -> Outcome:
        """Run a job to its end."""
        done: asyncio.Future[Outcome] = asyncio.get_running_loop().create_future()
        self.submit(job, lambda n: done.set_result(n) if isinstance(n, Outcome) else on_frame(n))
        return await done

    def cancel(self) -> None:
        if self.job:
            self.job, self.paused = None, False
            self._cancelled += 1
            self._send(None)
            self._watch()

    def command(self, word: str) -> None:
        """Make the job "pause" at its next `show`, "step" to the one after, or "resume"."""
        if self.job:
            self.paused = word != "resume"
            self._send(word)
            self._watch(waiting=word == "pause")

    def close(self) -> None:
        self.job, self._cancelled = None, 0
        self._drop_runner()
        self.supervisor.close()

    def _send(self, message: object) -> None:
        if self._runner:
            with contextlib.suppress(OSError):  # A dead runner is noticed by _read.
                self._runner.send(message)

    def _read(self) -> None:
        news: Frame | Outcome | None = None
        try:
            while self._runner and self._runner.poll():  # Only the latest is worth drawing.
                message = self._runner.recv()
                if self._cancelled:
                    self._cancelled -= isinstance(message, Outcome)
                    if not self._cancelled:
                        self._watch()
                elif self.job:
                    news = message
        except (EOFError, OSError, pickle.UnpicklingError):
            if not isinstance(news, Outcome):
                self._frame = news or self._frame
                return self._give_up(CRASHED)
            self._drop_runner()
        if isinstance(news, Outcome):
            self._end(news)
        elif news:
            if self.paused or news.progress != self._frame.progress:
                self._watch(waiting=self.paused)
            self._frame = news
            self._listener(news)

    def _end(self, outcome: Outcome) -> None:
        self.job, self.paused = None, False
        self._watch()
        self._listener(outcome)

    def _watch(self, waiting: bool = False) -> None:
        """Set the alarm for what is awaited now. A job that waits at a `show` needs none."""
        if self._alarm:
            self._alarm.cancel()
        self._alarm, self._in_grace = None, self._cancelled > 0
        later = asyncio.get_running_loop().call_later
        if self._cancelled:
            self._alarm = later(GRACE, self._give_up, CRASHED)
        elif self.job and not (waiting and self._frame.progress is not None):
            seconds = self.job.seconds * PATIENCE
            self._alarm = later(seconds, self._give_up, too_long(seconds))

    def _give_up(self, reason: str) -> None:
        """Replace the runner. The job fails, unless it was only queued behind a cancelled one."""
        innocent = self._cancelled > 0
        self._drop_runner()
        if innocent or self.job:
            self._replace_runner()
        if self.job and innocent:
            job, self.job = self.job, None
            self.submit(job, self._listener)
        elif self.job:
            self._end(Outcome(self._frame, Failure(reason)))

    def _drop_runner(self) -> None:
        if self._runner:
            asyncio.get_running_loop().remove_reader(self._runner.fileno())
            self._runner.close()
        if self._alarm:
            self._alarm.cancel()
        self._runner, self._alarm, self._cancelled, self._touched_by = None, None, 0, ""

    def _replace_runner(self) -> None:
        self._drop_runner()
        try:
            descriptor = self.supervisor.new_runner()
        except OSError:
            self.supervisor.close()
            self.supervisor = Supervisor()
            descriptor = self.supervisor.new_runner()
        self._runner = Connection(descriptor)
        asyncio.get_running_loop().add_reader(descriptor, self._read)
