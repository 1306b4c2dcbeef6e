"""One learner in one course: which step is open, what may run, and saving."""

from collections.abc import Callable

from tui import system
from tui.course.catalog import Course, Opening
from tui.course.controls import Settings
from tui.course.model import Lesson, Step
from tui.errors import Refusal
from tui.lab.worker import Worker
from tui.learner.drafts import Draft, ExerciseDraft
from tui.learner.experiment import OpenExperiment
from tui.learner.open_step import OpenStep
from tui.learner.progress import Progress
from tui.learner.records import LessonRecord
from tui.learner.runs import RunList


class Learner:
    def __init__(self, course: Course, worker: Worker) -> None:
        self.course, self.worker = course, worker
        self.progress, self.runs = Progress.of(course), RunList()
        self.stores = self.progress.store, self.runs.store
        self.step: OpenStep | None = None
        self.on_news: Callable[[], None] = lambda: None
        """Called when a run has something new to show."""
        self._authoring = False
        self._asked_for: Settings | None = None  # For the open step, once its code may run.
        worker.on_run = self.runs.add

    def records(self) -> list[LessonRecord]:
        return [self.progress.lesson(lesson) for lesson in self.course]

    # Moving about.

    def open(self, lesson: Lesson, index: int, settings: Settings | None = None) -> OpenStep:
        """With `settings`, go straight to the step's experiment: at its defaults but for those, or
        if there are none, as it was left.
        """
        if lesson.id not in self.course.paths:
            raise Refusal(f"The lesson {lesson.id} is no longer in {self.course.source}.")
        self.worker.experiment.cancel()
        lesson = self.course[lesson.id]
        index = max(0, min(index, len(lesson.steps) - 1))
        record = self.progress.lesson(lesson)
        step = lesson.steps[index] if lesson.steps else Step(lesson.title, 1)
        self.step = opened = OpenStep(record, index, step)
        self._allow(opened)
        if step.id:
            record.step(step.id).seen, record.last_step = True, step.id
            self.progress.position = opened.place
        if settings is not None:
            opened.go_to_experiment()
        self._asked_for = settings
        self._apply_settings(opened)
        return opened

    def arrive(self, opening: Opening) -> OpenStep:
        """Open what a command line or an invitation names."""
        lesson, index, settings = opening
        return self.resume(lesson) if index is None else self.open(lesson, index, settings)

    def resume(self, lesson: Lesson) -> OpenStep:
        return self.open(lesson, lesson.find(self.progress.lesson(lesson).last_step) or 0)

    def last_place(self) -> Opening | None:
        id, _, step = self.progress.position.partition("/")
        return (
            (self.course[id], self.course[id].find(step), None) if id in self.course.paths else None
        )

    def turn(self, by: int) -> bool:
        """Open the next or previous step, if there is one."""
        if self.step and 0 <= self.step.index + by < len(self.step.lesson.steps):
            self.open(self.step.lesson, self.step.index + by)
            return True
        return self.turn_lesson(by, to_its_end=by < 0)

    def turn_lesson(self, by: int, to_its_end: bool = False) -> bool:
        ids = self.course.ids
        if not self.step or self.step.lesson.id not in ids:
            return False
        there = ids.index(self.step.lesson.id) + by
        if not 0 <= there < len(ids):
            return False
        lesson = self.course[ids[there]]
        self.open(lesson, len(lesson.steps) if to_its_end else 0)
        return True

    def link(self, step: OpenStep) -> str:
        """The command that reopens a step as it is now."""
        words = ["logitlab"]
        if not self.course.bundled:
            words += ["--lessons", str(self.course.source)]
        words.append(step.place)
        for assignment in step.own_experiment.assignments() if step.own_experiment else []:
            words += ["--set", assignment]
        return system.command_line(words)

    # Writing.

    def exercise_draft(self, lesson: Lesson, step: Step) -> ExerciseDraft:
        assert step.exercise
        record = self.progress.lesson(lesson).exercise(step.exercise.id)
        return ExerciseDraft(self.progress, record, step, self.worker.exercise)

    def block_draft(self, experiment: OpenExperiment) -> Draft:
        return Draft(self.progress, experiment.record, experiment.block.code.source)

    # Someone else's course.

    def may_run(self, lesson: Lesson) -> bool:
        return self._authoring or self.progress.trusts(lesson)

    def agree_to_run(self, authoring: bool) -> None:
        """With `authoring`, later edits to the lessons are allowed too, until the app ends."""
        self._authoring = authoring
        self.progress.trust(self.course)
        if self.step and not self.step.may_run:
            self._allow(self.step)
            self._apply_settings(self.step)

    def follow_files(self) -> bool:
        """Notice lessons that were saved, added or removed. Returns whether there were any."""
        if not self.course.rescan():
            return False
        old = self.step
        if old and old.lesson.id in self.course.paths:
            lesson = self.course[old.lesson.id]
            if lesson is not old.lesson:
                index = lesson.find(old.step.id)
                self.open(lesson, old.index if index is None else index).read_on_from(old)
        return True

    def _allow(self, step: OpenStep) -> None:
        step.may_run = self.may_run(step.lesson)
        if step.may_run and step.step.block:
            step.own_experiment = OpenExperiment(
                step.record, step.step, self.worker.experiment, self.runs, lambda: self.on_news()
            )

    def _apply_settings(self, step: OpenStep) -> None:
        if self._asked_for and (experiment := step.own_experiment):
            experiment.settings = experiment.code.restore(self._asked_for)
            experiment.save_settings()

    # Saving.

    def save(self) -> None:
        for store in self.stores:
            store.save()

    def take_notices(self) -> list[str]:
        return [notice for store in self.stores for notice in store.take_notices()]
