"""The process that runs lesson code, one job after another.

A thread listens to the app. It interrupts the main one as Ctrl+C would, so that even a loop that
never calls `show` can be cancelled, or stopped when its time is up.
"""

import _thread
import contextlib
import io
import multiprocessing
import os
import signal
import sys
import threading
import traceback
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from queue import SimpleQueue
from time import monotonic, process_time
from typing import Any

import numpy as np

from tui import system
from tui.charts.figures import Frame, Note
from tui.lab import makers
from tui.lab.block import run_block
from tui.lab.channel import Channel
from tui.lab.faults import Cancelled, Halt, explain
from tui.lab.inputs import forget_local_modules
from tui.lab.jobs import (
    Allowance,
    Attempt,
    BlockJob,
    Command,
    Job,
    Lookup,
    Outcome,
    ScratchLine,
    too_long,
)
from tui.lab.library import Library, grade
from tui.lab.scratch import Scratchpad
from tui.lab.sources import engine_sources
from tui.lab.surroundings import inside

FRAME_SECONDS = 0.1
MOST_PRINTED = 100_000


class Printed(io.StringIO):
    def write(self, text: str) -> int:
        if self.tell() + len(text) > MOST_PRINTED:
            raise Halt(f"Stopped after printing {MOST_PRINTED:,} characters. Is a loop endless?")
        return super().write(text)


@dataclass
class Assignment:
    """A job, and what the app has said about it since."""

    job: Job
    commands: "SimpleQueue[Command]" = field(default_factory=SimpleQueue)
    cancelled: bool = False
    finished: bool = False


class Runner:
    def __init__(self, app: Channel) -> None:
        self.app = app
        self.allowance: Allowance = app.receive()
        self.assignments: SimpleQueue[Assignment] = SimpleQueue()
        self.performance: Performance | None = None
        self.scratchpad: Scratchpad | None = None

    def serve(self) -> None:
        warnings.simplefilter("ignore")
        sys.setswitchinterval(0.001)  # So that a busy job soon lets the listener in.
        signal.signal(signal.SIGINT, self.interrupt)
        threading.Thread(target=self.listen, daemon=True).start()
        while True:
            assignment = self.assignments.get()
            if isinstance(assignment.job, ScratchLine) and not self.scratchpad:
                self.scratchpad = Scratchpad(assignment.job)
            self.performance = Performance(assignment, self)
            outcome = self.performance.run()
            self.performance, assignment.finished = None, True
            self.app.send(outcome)
            forget_local_modules()
            for child in multiprocessing.active_children():
                child.kill()

    def listen(self) -> None:
        latest: Assignment | None = None
        try:
            while True:
                if not self.app.has_message(0.1 if latest and not latest.finished else None):
                    _thread.interrupt_main()  # To look at the time.
                elif isinstance(message := self.app.receive(), Job):
                    self.assignments.put(latest := Assignment(message))
                elif latest:
                    latest.cancelled = message is Command.CANCEL
                    latest.commands.put(message)
                    _thread.interrupt_main()
        finally:
            system.end_family(os.getpid())

    def interrupt(self, *_: object) -> None:
        if self.performance:
            self.performance.stop_if_due()


class Performance:
    """One job as it runs: its frames, its output and its limits."""

    def __init__(self, assignment: Assignment, runner: Runner) -> None:
        self.assignment, self.job = assignment, assignment.job
        self.app, self.allowance, self.scratchpad = runner.app, runner.allowance, runner.scratchpad
        self.library = Library(
            self.job.library if isinstance(self.job, (Attempt, BlockJob)) else ()
        )
        task = self.job.block if isinstance(self.job, ScratchLine) else self.job
        self.folder = "" if isinstance(task, Lookup) else task.folder
        self.frame, self.printed = Frame(), Printed()
        self.unsent: tuple[Any, Any, Any] | None = None  # The arguments of a skipped `show`.
        self.scope: dict[str, Any] = {}
        self.next_frame = 0.0
        self.deadline = process_time() + self.job.seconds
        self.paused = self.interruptible = False

    def run(self) -> Outcome:
        sys.stdout = sys.stderr = self.printed
        sys.stdin = io.StringIO()
        outcome = Outcome()
        try:
            try:
                self.interruptible = True
                self.stop_if_due()
                with np.errstate(all="ignore"), self.library.installed(), inside(self.folder):
                    outcome = self.perform()
            finally:
                self.interruptible = False
        except Cancelled:
            return outcome
        except BaseException as error:
            outcome.failure = explain(error)
            outcome.frame = self.frame_at_failure(outcome.failure.diverged)
            self.library.blame(error, outcome.failure)
            self.library.sign(outcome)
        finally:
            self.scope.clear()  # Its functions refer back to it, so its arrays would linger.
        outcome.frame.printed = self.printed.getvalue()
        return outcome

    def perform(self) -> Outcome:
        match self.job:
            case Attempt():
                return grade(self.job, self.library)
            case Lookup():
                return Outcome(answers=engine_sources(self.job.source))
            case BlockJob():
                return run_block(self.job, self.allowance, self, self.library, self.scope)
            case ScratchLine():
                assert self.scratchpad
                return self.scratchpad.run(self.job, self.allowance, self)

    def frame_at_failure(self, diverged: bool) -> Frame:
        if diverged and self.unsent:  # The curve should show the loss on its way up.
            figures, _, progress = self.unsent
            self.unsent = figures, {}, progress
            with contextlib.suppress(Exception):  # The model may be too broken to draw.
                self.last_frame()
        if self.frame.progress is not None and all(type(f) is Note for f in self.frame.figures):
            self.frame.figures = []  # "Reading…" is no longer true.
        return self.frame

    def show(self, *figures: Any, progress: Any = None, **values: Any) -> None:
        self.unsent = (figures, values, progress)
        if monotonic() < self.next_frame and not self.paused and self.assignment.commands.empty():
            return
        before, started = self.frame.progress, monotonic()
        frame = self.last_frame()
        if frame.progress != before or self.paused:
            self.deadline = process_time() + self.job.seconds
        frame.printed = self.printed.getvalue()[-2000:]
        self.send(frame)
        # Costly frames are sent less often, so that drawing never starves the work itself.
        self.next_frame = monotonic() + max(FRAME_SECONDS, 6 * (monotonic() - started))
        self.obey()

    def last_frame(self) -> Frame:
        if self.unsent:
            self.frame, self.unsent = makers.frame(*self.unsent), None
        return self.frame

    def send(self, message: object) -> None:
        with self.undisturbed():  # Half a message would garble all that follow.
            self.app.send(message)

    def obey(self) -> None:
        """Take the app's commands, and while paused, wait for the next."""
        commands = self.assignment.commands
        with self.undisturbed():
            while self.paused or not commands.empty():
                command = commands.get()
                self.paused = command in (Command.PAUSE, Command.STEP)
                if command is Command.STEP:
                    break

    @contextlib.contextmanager
    def undisturbed(self) -> Iterator[None]:
        self.interruptible = False
        try:
            yield
        finally:
            self.interruptible = True
        self.stop_if_due()

    def stop_if_due(self) -> None:
        due = self.assignment.cancelled or process_time() > self.deadline
        if not (due and self.interruptible) or _importing():
            return
        if self.assignment.cancelled:
            self.interruptible = False
            raise Cancelled
        raise Halt(too_long(self.job.seconds))


def _importing() -> bool:
    """Stopping now would leave half of a module behind, to trouble later jobs."""
    frames = traceback.walk_stack(sys._getframe())
    return any(frame.f_code.co_filename == "<frozen importlib._bootstrap>" for frame, _ in frames)
