"""The process that runs lesson code, one job after another.

A message from the app raises SIGIO here, so even a loop that never calls `show` is interrupted.
"""

import contextlib
import fcntl
import io
import os
import signal
import sys
import warnings
from multiprocessing.connection import Connection
from time import monotonic
from typing import Any

import numpy as np

from tui.charts.figures import Frame, Note
from tui.lab import makers
from tui.lab.faults import BLOCK, Cancelled, Halt, execute, explain
from tui.lab.grading import Grader
from tui.lab.jobs import Attempt, BlockJob, Failure, Job, Lookup, Outcome, too_long
from tui.lab.own_function import function_for_block
from tui.lab.sources import engine_sources

FRAME_SECONDS = 0.1
MOST_PRINTED = 100_000


class Printed(io.StringIO):
    def write(self, text: str) -> int:
        if self.tell() + len(text) > MOST_PRINTED:
            raise Halt(f"Stopped after printing {MOST_PRINTED:,} characters. Is a loop endless?")
        return super().write(text)


class Runner:
    def __init__(self, app: Connection) -> None:
        self.app = app
        self.waiting: list[Job | None] = []  # None only cancels the job before it.
        self.interruptible = False
        self.scope: dict[str, Any] = {}

    def serve(self) -> None:
        signal.signal(signal.SIGIO, self.listen)
        signal.signal(signal.SIGPROF, self.time_up)
        fcntl.fcntl(self.app, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(self.app, fcntl.F_SETFL, fcntl.fcntl(self.app, fcntl.F_GETFL) | os.O_ASYNC)
        warnings.simplefilter("ignore")
        while True:
            job = self.waiting.pop(0) if self.waiting else self.receive()
            if isinstance(job, Job):
                self.app.send(self.run(job))

    def receive(self) -> Any:
        try:
            return self.app.recv()
        except (EOFError, OSError):
            os._exit(0)

    def run(self, job: Job) -> Outcome:
        self.seconds, self.paused, self.due = job.seconds, False, 0.0
        self.frame = Frame()
        self.unsent: tuple[Any, Any, Any] | None = None
        self.printed = sys.stdout = sys.stderr = Printed()
        sys.stdin = io.StringIO()
        outcome = Outcome()
        try:
            try:
                signal.setitimer(signal.ITIMER_PROF, job.seconds, 0.2)
                self.resume_listening()
                with np.errstate(all="ignore"):
                    outcome = self.perform(job)
            finally:
                self.interruptible = False
        except Cancelled:
            self.unsent, self.frame = None, Frame()
        except BaseException as error:
            outcome.failure = explain(error)
            if outcome.failure.diverged:
                self.unsent = self.unsent and (self.unsent[0], {}, self.unsent[2])
                with contextlib.suppress(Exception):  # The model may be too broken to draw.
                    self.catch_up()
            if self.frame.progress is not None and all(type(f) is Note for f in self.frame.figures):
                self.frame.figures = []  # "Reading…" is no longer true.
        signal.setitimer(signal.ITIMER_PROF, 0)
        self.scope.clear()  # Its functions refer back to it, so its arrays would linger.
        outcome.frame = self.frame
        outcome.frame.printed = self.printed.getvalue()
        return outcome

    def perform(self, job: Job) -> Outcome:
        match job:
            case Attempt():
                return Grader(job).grade()
            case Lookup():
                return Outcome(answers=engine_sources(job.source))
            case BlockJob():
                scope = self.scope = {**makers.MAKERS, "show": self.show}
                if job.exercise:
                    scope[job.exercise.function], _ = function_for_block(job.exercise)
                execute(job.source, BLOCK, scope)
                self.catch_up()
                return Outcome(answers=[self.probe(probe, scope) for probe in job.probes])

    def probe(self, expression: str, scope: dict[str, Any]) -> Any:
        shown = self.frame.values  # After show(entropy=entropy(p)), the name means the number.
        variables = {k: v for k, v in scope.items() if not (k in shown and callable(v))}
        try:
            return makers.plain(eval(expression, {"np": np, **shown, **variables}))
        except Exception as error:
            return Failure(f"{type(error).__name__}: {error}")

    def show(self, *figures: Any, progress: Any = None, **values: Any) -> None:
        self.unsent = (figures, values, progress)
        if monotonic() < self.due:
            return
        before, started = self.frame.progress, monotonic()
        self.catch_up()
        if self.frame.progress != before or self.paused:
            signal.setitimer(signal.ITIMER_PROF, self.seconds, 0.2)
        self.interruptible = False  # Half a message would garble all that follow.
        self.frame.printed = self.printed.getvalue()[-2000:]
        self.app.send(self.frame)
        # Costly frames are sent less often, so that drawing never starves the work itself.
        self.due = monotonic() + max(FRAME_SECONDS, 6 * (monotonic() - started))
        while self.paused and not self.waiting and self.obey(self.receive()) != "step":
            pass
        self.resume_listening()

    def catch_up(self) -> None:
        if self.unsent:
            self.frame, self.unsent = makers.frame(*self.unsent), None

    def obey(self, message: Any) -> Any:
        if isinstance(message, str):
            self.paused, self.due = message != "resume", 0.0
        else:
            self.waiting.append(message)
        return message

    def resume_listening(self) -> None:
        self.interruptible = True
        self.listen()

    def listen(self, *_: object) -> None:
        while self.interruptible and (self.waiting or self.app.poll()):
            self.interruptible = False
            if self.waiting:
                raise Cancelled
            self.obey(self.receive())
            self.interruptible = True

    def time_up(self, *_: object) -> None:
        if self.interruptible:
            raise Halt(too_long(self.seconds))
