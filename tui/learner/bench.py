"""One step's experiment as the learner has it: its code, its settings and its latest run."""

from collections.abc import Callable
from dataclasses import replace

from tui.charts.figures import Figure, Frame
from tui.course.controls import Code, Control, Settings, Value
from tui.course.model import Block, Goal, Step
from tui.lab.jobs import BlockJob, Failure, Outcome
from tui.lab.worker import Worker
from tui.learner.progress import Record

SCRIPT_IMPORT = "from tui.lab.script import *  # show, bars, plot and the rest.\n"


class Bench:
    def __init__(
        self, record: Record, step: Step, block: Block, worker: Worker, on_news: Callable[[], None]
    ) -> None:
        self.record, self.step, self.block = record, step, block
        self.worker, self.on_news = worker, on_news
        self.frame = Frame()
        self.failure: Failure | None = None
        self.pinned: list[Figure] = []
        self.focus = 0
        self.fresh = False  # Whether the present run has been heard from.
        self.finished = False
        self._job: BlockJob | None = None
        self.load()

    def load(self) -> None:
        """Take up the learner's edit of the block, if there is one, and their saved settings."""
        self.edit = self.record.get("edit", self.block.id, "")
        self.code, self._unreadable = self.block.code, None
        try:
            self.code = Code(self.edit) if self.edit else self.code
        except SyntaxError as error:
            self._unreadable = Failure(
                f"Your edit can't be read: {error.msg} (line {error.lineno})."
            )
        self._start = self.code.defaults
        after = self.block.after
        if after and (earlier := self.record.get("settings", after.id, Settings())):
            self._start = self.code.restore(after.code.restore(earlier))
        saved = self.record.get("settings", self.block.id, Settings())
        self.settings = self.code.restore(self._start | saved)
        self.focus = min(self.focus, max(len(self.settings) - 1, 0))

    @property
    def focused(self) -> tuple[str, Control]:
        return list(self.code.controls.items())[self.focus]

    @property
    def changed(self) -> Settings:
        defaults = self.code.defaults
        return {name: value for name, value in self.settings.items() if value != defaults[name]}

    @property
    def passed(self) -> str:
        """The learner's own function, once it has passed this step's exercise."""
        return self.record.get("passed", self.step.exercise.id, "") if self.step.exercise else ""

    @property
    def running(self) -> bool:
        return self._job is not None and self.worker.job is self._job

    def set(self, settings: dict[str, Value]) -> None:
        self.settings |= settings
        own = {name: value for name, value in self.settings.items() if value != self._start[name]}
        self.record.set("settings", self.block.id, own or None)

    def run(self) -> None:
        self.failure, self.fresh, self.finished = self._unreadable, False, False
        if self._unreadable:
            self.stop()
            self.frame, self.fresh, self.finished = Frame(), True, True
            return
        # An edited block could meet any goal by assigning to a variable.
        probes = () if self.edit else tuple(goal.when for goal in self.step.all(Goal))
        edited = self.code if self.edit else None
        self._job = self.step.experiment(self.settings, probes, edited, self.passed)
        self.worker.submit(self._job, self._hear)

    def stop(self) -> None:
        if self.running:
            self.worker.cancel()

    def _hear(self, news: Frame | Outcome) -> None:
        self.fresh = True
        if isinstance(news, Frame):
            only_progress = news == Frame(progress=news.progress)
            self.frame = replace(self.frame, progress=news.progress) if only_progress else news
        else:
            self.frame, self.failure, self.finished = news.frame, news.failure, True
            for goal, met in zip(self.step.all(Goal), news.answers, strict=False):
                if met is True:
                    self.record.set("goal", goal.id, True)
            if "score" in news.frame.values and not self.edit:
                self._keep_score(news.frame.values)
        self.on_news()

    def _keep_score(self, values: dict[str, object]) -> None:
        """Only the first counts: after it, the learner has seen the answer."""
        if not self.record.get("score", self.block.id, {}):
            numbers = {k: v for k, v in values.items() if isinstance(v, (int, float))}
            self.record.set("score", self.block.id, numbers)

    def assignments(self) -> list[str]:
        """NAME=VALUE texts that give exactly these settings. With none, saved ones would apply."""
        controls, named = self.code.controls, self.changed or dict([*self.settings.items()][:1])
        return [f"{name}={controls[name].format(value)}" for name, value in named.items()]

    def script(self) -> str:
        """The block with its present settings, as a program of its own."""
        job = self.step.experiment(self.settings, (), self.code, self.passed)
        function = [self.passed or job.exercise.solution] if job.exercise else []
        parts = [SCRIPT_IMPORT, *function, job.source]
        return "\n".join(parts)
