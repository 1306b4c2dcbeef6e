"""The open step's experiment: its code, its settings, its run and its result."""

from collections.abc import Callable
from dataclasses import replace

from tui.charts.figures import Figure, Frame
from tui.charts.pin import over
from tui.course.controls import Code, Control, Settings
from tui.course.model import Goal, Step
from tui.errors import Refusal
from tui.lab.jobs import BlockJob, Command, Failure, Outcome, Reuse
from tui.lab.worker import Slot
from tui.learner.records import LessonRecord

SCRIPT_IMPORT = "from tui.lab.script import *  # show, bars, plot and the rest.\n"
LARGE_CHARTS = {"plot", "regions", "tiles"}


class OpenExperiment:
    def __init__(
        self,
        record: LessonRecord,
        step: Step,
        slot: Slot,
        supply: Callable[[BlockJob], BlockJob],
        on_news: Callable[[], None],
    ) -> None:
        """`supply` adds to a job whatever it uses of the learner's: library, runs and ledger."""
        assert step.block
        self.step, self.block, self.record = step, step.block, record.block(step.block.id)
        self._lesson, self._slot, self._supply, self._on_news = record, slot, supply, on_news
        self.name = f"{record.lesson_id}/{step.block.id}"
        self.frame = Frame()
        """The latest picture. It stays while a new run has yet to show one."""
        self.outcome: Outcome | None = None
        self.heard_from = False
        """Whether the latest run has sent anything yet."""
        self.runs_started = 0
        self.own_parts: list[str] = []
        self.lent_parts: list[str] = []
        """What it runs from the library: the learner's parts, and the course's."""
        self.has_finished = False
        """Whether any run has come to its end since the step was opened."""
        self.pinned: list[Figure] = []
        self.focus = 0
        self._job: BlockJob | None = None
        self.reload()

    def reload(self) -> None:
        """Take up the learner's code and settings, as they are saved. It will need running."""
        self.stop()
        self.started = False
        self.edit, self.passed_code = self._own_code()
        self.code, self._unreadable = self.block.code, None
        try:
            self.code = Code(self.edit) if self.edit else self.block.code
        except SyntaxError as error:
            message = f"Your edit can't be read: {error.msg} (line {error.lineno})."
            self._unreadable = Failure(message)
        self._inherited = self.code.defaults
        after = self.block.after
        if after and (earlier := self._lesson.block(after.id).settings):
            self._inherited = self.code.restore(after.code.restore(earlier))
        self.settings = self.code.restore(self._inherited | self.record.settings)
        self.focus = min(self.focus, max(len(self.settings) - 1, 0))

    def follow_code(self) -> None:
        """Notice an edit of the block, or a newly passed exercise."""
        if self._own_code() != (self.edit, self.passed_code):
            self.reload()

    def follow_library(self) -> None:
        if self._job and self._job.library != self.current_job().library:
            self.reload()

    def _own_code(self) -> tuple[str, str]:
        exercise = self.step.exercise
        passed = self._lesson.exercise(exercise.id).passed_code if exercise else ""
        return self.record.draft or "", passed

    # The controls.

    @property
    def focused(self) -> tuple[str, Control]:
        return list(self.code.controls.items())[self.focus]

    @property
    def changed(self) -> Settings:
        defaults = self.code.defaults
        return {name: value for name, value in self.settings.items() if value != defaults[name]}

    def move_focus(self, by: int) -> None:
        self.focus = (self.focus + by) % len(self.settings)

    def move(self, by: int) -> None:
        name, control = self.focused
        self.change({name: control.moved(self.settings[name], by)})

    def move_to_end(self, end: int) -> None:
        name, control = self.focused
        if control.stops:
            self.change({name: control.stops[end]})

    def change(self, settings: Settings) -> None:
        """Set some controls, and run if that makes a difference."""
        moved = {name for name, value in settings.items() if value != self.settings[name]}
        if moved:
            outdated = {n: c.default for n, c in self.code.controls.items() if c.of in moved}
            self.settings |= outdated | settings
            self.save_settings()
            self.run()

    def save_settings(self) -> None:
        inherited = self._inherited
        self.record.settings = {n: v for n, v in self.settings.items() if v != inherited[n]}

    # The run.

    @property
    def running(self) -> bool:
        return self._job is not None and self._slot.job is self._job

    @property
    def paused(self) -> bool:
        return self.running and self._slot.paused

    def run(self, fresh: bool = False) -> None:
        """With `fresh`, compute everything again, whatever was kept."""
        self.started, self.heard_from, self.outcome = True, False, None
        self.runs_started += 1
        if self._unreadable:
            self.stop()
            return self._hear(Outcome(failure=self._unreadable))
        # An edited block could meet any goal by assigning to a variable.
        probes = () if self.edit else tuple(goal.when for goal in self.step.all(Goal))
        try:
            self._job = replace(self.current_job(probes), fresh=fresh)
        except Refusal as refusal:
            return self._hear(Outcome(failure=Failure(str(refusal))))
        self._slot.submit(self._job, self._hear)

    def stop(self) -> None:
        if self.running:
            self._slot.cancel()

    def pause_or_resume(self) -> None:
        if self.running:
            self._slot.command(Command.RESUME if self.paused else Command.PAUSE)

    def advance(self) -> None:
        """Go on by one frame, or if the run is over, go back to its first."""
        if not self.running:
            self.run(fresh=True)
        if self.running:
            self._slot.command(Command.STEP if self.paused else Command.PAUSE)

    def discard_edit(self) -> None:
        self.record.draft = None
        self.reload()
        self.run()

    def current_job(self, probes: tuple[str, ...] = ()) -> BlockJob:
        edited = self.code if self.edit else None
        job = self.step.experiment(self.settings, probes, edited, self.passed_code)
        return self._supply(job)

    def _hear(self, news: Frame | Outcome) -> None:
        self.heard_from = True
        if isinstance(news, Outcome):
            self.frame, self.outcome, self.has_finished = news.frame, news, True
            self.own_parts, self.lent_parts = news.own_parts, news.lent_parts
            self._note_results(news)
        elif news.figures or news.values or news.printed:
            self.frame = news
        else:
            self.frame = replace(self.frame, progress=news.progress)
        self._on_news()

    # The result.

    @property
    def failure(self) -> Failure | None:
        return self.outcome.failure if self.outcome else None

    @property
    def reuse(self) -> Reuse:
        return self.outcome.reuse if self.outcome else Reuse.NONE

    @property
    def draws_large_charts(self) -> bool:
        """Known before it runs, so that the screen needn't change its shape afterwards."""
        return not self.code.names.isdisjoint(LARGE_CHARTS)

    @property
    def figures(self) -> list[Figure]:
        return over(self.pinned, self.frame.figures)

    def pin(self) -> None:
        """Draw later runs over this one."""
        figures = self.frame.figures
        if over(figures, figures) == figures:
            raise Refusal("Only bars and curves can be pinned.")
        self.pinned = figures

    def unpin(self) -> None:
        self.pinned = []

    def _note_results(self, outcome: Outcome) -> None:
        for goal, met in zip(self.step.all(Goal), outcome.answers, strict=False):
            if met is True:
                self._lesson.goal(goal.id).reached = True
        values = outcome.frame.values
        # Only the first score counts: after it, the learner has seen the answer.
        if "score" in values and not self.edit and not self.record.score:
            self.record.score = {k: v for k, v in values.items() if isinstance(v, (int, float))}
        if outcome.failure and outcome.failure.setting in self.settings:
            self.focus = list(self.settings).index(outcome.failure.setting)

    # Taking it away.

    def assignments(self) -> list[str]:
        """NAME=VALUE texts that give exactly these settings. With none, saved ones would apply."""
        names = list(self.changed) or list(self.settings)[:1]
        return [f"{n}={self.code.controls[n].format(self.settings[n])}" for n in names]

    def script(self) -> str:
        """The block with its present settings, as a program of its own."""
        job, parts = self.current_job(), [SCRIPT_IMPORT]
        if job.folder:
            parts.append(f"use_folder({job.folder!r})\n")
        if job.library:
            parts.append(_library_call(job, self.outcome))
        if job.exercise:
            theirs = self.outcome is None or self.outcome.used_own_code
            parts.append(
                self.passed_code
                if theirs and self.passed_code
                else job.exercise.stand_in or job.exercise.solution
            )
        if job.runs:
            listed = "".join(f"        {replace(run, curve=[])!r},\n" for run in job.runs)
            parts.append(f"def my_runs():\n    return [\n{listed}    ]\n\n")
        return "\n".join([*parts, job.source])


def _library_call(job: BlockJob, outcome: Outcome | None) -> str:
    """Python that makes the module `mine`, with the code that the job ran."""
    lines = ["use_library("]
    for part in job.library:
        lent = outcome is not None and part.function in outcome.lent_parts
        code = part.solution if lent or not part.own_code else part.own_code
        lines += [f"    {part.function}=("]
        lines += [f"        {line!r}" for line in code.splitlines(keepends=True)]
        lines += ["    ),"]
    return "\n".join([*lines, ")\n"])
