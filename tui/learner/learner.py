"""One learner in one course: which step is open, what may run, and saving."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import pairwise

from tui import system
from tui.course.catalog import Course, Opening
from tui.course.controls import Settings
from tui.course.model import Exercise, Lesson, Question, Step
from tui.errors import Refusal
from tui.lab.jobs import BlockJob, LedgerEntry
from tui.lab.worker import Worker
from tui.learner.drafts import Draft, ExerciseDraft
from tui.learner.experiment import OpenExperiment
from tui.learner.open_step import OpenStep
from tui.learner.own_library import OwnLibrary
from tui.learner.progress import Progress
from tui.learner.records import LessonRecord
from tui.learner.runs import RunList
from tui.learner.scratch import ScratchSession


class Learner:
    def __init__(
        self,
        course: Course,
        worker: Worker,
        asked_to_run: bool = False,
        progress: Progress | None = None,
        runs: RunList | None = None,
    ) -> None:
        """`asked_to_run` is for a command whose whole purpose is to run the course's code.

        `progress` and `runs` can be a class's. By default they are the learner's own.
        """
        self.course, self.worker = course, worker
        self.progress, self.runs = progress or Progress.of(course), runs or RunList()
        self.progress.withdraw_old_commitment()
        self.stores = self.progress.store, self.runs.store
        self.step: OpenStep | None = None
        self.on_news: Callable[[], None] = lambda: None
        """Called when a run has something new to show."""
        self._authoring = asked_to_run
        self.library = OwnLibrary(course, self.progress, self.may_run)
        self._before_primer: OpenStep | None = None
        self._asked_for: Settings | None = None  # For the open step, once its code may run.
        worker.on_run = self.runs.add
        worker.on_ledger_entry = self._write_in_ledger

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
        primers = {primer.id: primer for primer in self.course.primers} if step.primers else {}
        opened.primers = [primers[id] for id in step.primers if id in primers]
        if opened.is_last and not lesson.is_primer and not step.exercise:
            exercises = [e for e in lesson.all(Exercise) if not e.repair]
            opened.built = [(exercise.function, record.is_done(exercise)) for exercise in exercises]
        if not lesson.is_primer:
            self._before_primer = None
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
        if self.step and self.step.reviewing:
            return self._review_next(self.step.reviewing)
        if self.step and 0 <= self.step.index + by < len(self.step.lesson.steps):
            self.open(self.step.lesson, self.step.index + by)
            return True
        if self.came_to_primer:
            return self.leave_primer()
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

    def read_ahead(self) -> None:
        """At a lesson's end, parse the next one before it is asked for."""
        if (step := self.step) and step.is_last:
            for id, following in pairwise(self.course.ids):
                if id == step.lesson.id:
                    self.course[following]

    def open_primer(self, primer: Lesson) -> None:
        origin = self._before_primer or self.step
        self.open(primer, 0)
        self._before_primer = origin

    @property
    def came_to_primer(self) -> bool:
        """Whether there is a step to go back to."""
        return self._before_primer is not None

    def leave_primer(self) -> bool:
        if origin := self._before_primer:
            self.open(origin.lesson, origin.index).read_on_from(origin)
        return origin is not None

    def review(self, lesson: Lesson, question: Question) -> None:
        """Ask a missed question again: with other numbers, if it has any variants."""
        opened = self.open(lesson, lesson.find(question.id) or 0)
        if not question.variants:
            return opened.reopen(question)
        # One not yet asked, or else one whose answer wasn't the last to be seen.
        records = {v.id: opened.record.question(v.id) for v in question.variants}
        if all(record.answer for record in records.values()):
            for record in records.values():
                record.answer = ""
        variant = next(v for v in question.variants if not records[v.id].answer)
        step = Step(f"Again: {opened.step.title}", opened.step.line, [variant], id=opened.step.id)
        self.step = OpenStep(opened.record, opened.index, step)
        self.step.may_run, self.step.reviewing = True, question

    def _review_next(self, last: Question) -> bool:
        """Each missed question is asked once, in the course's order."""
        passed_last = False
        for record in self.records():
            missed = record.missed()
            for question in record.lesson.all(Question):
                if passed_last and question in missed and question.variants:
                    self.review(record.lesson, question)
                    return True
                passed_last = passed_last or question is last
        return False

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
        return ExerciseDraft(
            self.progress,
            record,
            step,
            self.worker.exercise,
            partial(self.library.given_to, lesson=lesson, step=step),
        )

    def block_draft(self, experiment: OpenExperiment) -> Draft:
        return Draft(self.progress, experiment.record, experiment.block.code.source)

    def note_new_code(self) -> None:
        """An exercise has been checked, so the open experiment may have other code to run."""
        if self.step and (experiment := self.step.own_experiment):
            experiment.follow_library()

    def find_exercise(self, name: str) -> tuple[Lesson, Step]:
        lesson_id, _, id = name.partition("/")
        lesson = self.course.any_lesson(lesson_id)
        return lesson, lesson.steps[lesson.find(id) or 0]

    def scratch(self, step: OpenStep, on_news: Callable[[], None]) -> ScratchSession:
        """An experiment that a question still hides stays hidden."""
        block = step.experiment.current_job() if step.experiment else BlockJob("")
        block = replace(block, library=self.library.all_before(step.lesson, step.step))
        block = replace(block, ledger=replace(block.ledger, lesson=""))
        return ScratchSession(block, self.worker.scratch, on_news)

    def supply(self, job: BlockJob, lesson: Lesson, step: Step) -> BlockJob:
        """The job, with what it uses of the learner's library, runs and ledger."""
        job = self.library.given_to(self.runs.given_to(job), lesson, step)
        # A runner that has run their code is reused only for the same code.
        job = replace(job, own_code=job.own_code + "".join(part.own_code for part in job.library))
        return (
            replace(job, ledger=self.progress.ledger(lesson.id)) if "ledger" in job.source else job
        )

    def _write_in_ledger(self, entry: LedgerEntry) -> None:
        if entry.lesson:  # The scratch prompt's copy has none.
            self.progress.add_to_ledger(entry)

    # Someone else's course.

    def may_run(self, lesson: Lesson) -> bool:
        return self._authoring or self.progress.trusts(lesson)

    def agree_to_run(self, authoring: bool) -> None:
        """With `authoring`, later edits to the lessons are allowed too, until the app ends."""
        self._authoring = authoring
        self.progress.trust(self.course.whole.with_primers())
        if self.step and not self.step.may_run:
            self._allow(self.step)
            self._apply_settings(self.step)

    def follow_files(self) -> bool:
        """Notice lessons that were saved, added or removed. Returns whether there were any."""
        if not self.course.rescan():
            return False
        old = self.step
        if old and not old.reviewing and old.lesson.id in self.course.paths:
            lesson = self.course[old.lesson.id]
            if lesson is not old.lesson:
                index = lesson.find(old.step.id)
                self.open(lesson, old.index if index is None else index).read_on_from(old)
        return True

    def _allow(self, step: OpenStep) -> None:
        step.may_run = self.may_run(step.lesson)
        if step.may_run and step.step.block:
            step.own_experiment = OpenExperiment(
                step.record,
                step.step,
                self.worker.experiment,
                partial(self.supply, lesson=step.lesson, step=step.step),
                lambda: self.on_news(),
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
