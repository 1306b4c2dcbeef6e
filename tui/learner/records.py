"""Typed views of the entries that progress is stored as. docs/progress.md lists them."""

import time
from typing import Any, Generic, Protocol, TypeVar

from tui.course.controls import Settings
from tui.course.model import Exercise, Goal, Lesson, Question, Step
from tui.lab.jobs import Failure

T = TypeVar("T")


class Entries(Protocol):
    def get(self, key: str, /) -> Any: ...

    def set(self, key: str, value: Any, /) -> None: ...


class Record:
    """What is stored about one thing in a lesson, under the keys LESSON/KIND/ID."""

    def __init__(self, entries: Entries, lesson_id: str, id: str) -> None:
        self.entries, self.lesson_id, self.id = entries, lesson_id, id

    def key(self, kind: str) -> str:
        return f"{self.lesson_id}/{kind}/{self.id}"


class Field(Generic[T]):
    """One entry of a record. One that is missing, or of the wrong type, reads as the default."""

    def __init__(self, kind: str, default: T, stored_as: type | None = None) -> None:
        self.kind, self.default, self.stored_as = kind, default, stored_as or type(default)

    def __get__(self, record: Record, _: type) -> T:
        value: T = record.entries.get(record.key(self.kind))
        return value if type(value) is self.stored_as else self.default

    def __set__(self, record: Record, value: T) -> None:
        record.entries.set(record.key(self.kind), None if value == self.default else value)


class StepRecord(Record):
    seen = Field("seen", False)


class GoalRecord(Record):
    reached = Field("goal", False)


class LedgerRecord(Record):
    seed = Field("seed", 0)
    """What its entries were drawn with. It goes with them to another course or machine."""


class QuestionRecord(Record):
    answer = Field("answer", "")
    first_answer = Field("first", "")
    answered_at = Field("answered-at", 0)
    """When the first answer was given, in seconds since 1970."""
    ever_right = Field("right", False)
    ever_wrong = Field("wrong", False)
    reviewed = Field("reviewed", False)
    """Whether one of its variants has been answered rightly in review."""

    def add_answer(self, given: str, right: bool | None) -> None:
        if not self.first_answer:
            self.answered_at = int(time.time())
        self.answer, self.first_answer = given, self.first_answer or given
        if right:
            self.ever_right = True
        elif right is not None:
            self.ever_wrong = True


class CodeRecord(Record):
    DRAFT = "draft"
    draft = Field[str | None](DRAFT, None, str)
    """The learner's code as it is now, or None while it is the original."""
    outside_digest = Field("outside", "")
    """Stands for the file that was opened in $EDITOR, as it was last read or written."""


class BlockRecord(CodeRecord):
    DRAFT = "edit"
    draft = Field[str | None](DRAFT, None, str)
    settings = Field[Settings]("settings", {})
    score = Field[dict[str, float]]("score", {})


class ExerciseRecord(CodeRecord):
    passed_code = Field("passed", "")
    hints_taken = Field("hints", 0)
    passed_at = Field("passed-at", 0)
    """When `passed_code` first passed, in seconds since 1970."""
    hints_at_pass = Field[int | None]("hints-at-pass", None, int)
    """`hints_taken` at the first pass."""
    solution_seen = Field[bool | None]("solution", None, bool)
    """None until a hint is taken, and in progress from release 0.1.0."""
    solution_at_pass = Field[bool | None]("solution-at-pass", None, bool)
    """`solution_seen` at the first pass."""
    mistakes = Field[list[str]]("mistakes", [])
    """The message of each named mistake that was ever made."""
    failures_in_a_row = Field("fails", 0)
    last_failure = Field("failure", "")
    tested_digest = Field("tested", "")
    """Stands for the file that `logitlab test` last made the draft."""

    def saw_solution(self, exercise: Exercise) -> bool:
        """Release 0.1.0 only counted the solution as one hint more."""
        seen = self.solution_seen
        return self.hints_taken > len(exercise.hints) if seen is None else seen

    def passed_after_solution(self, exercise: Exercise) -> bool:
        """If the order isn't known, the solution came first."""
        if not self.passed_code:
            return False
        if self.solution_at_pass is not None:
            return self.solution_at_pass
        hints = self.hints_taken if self.hints_at_pass is None else self.hints_at_pass
        return hints > len(exercise.hints)

    def take_hint(self, exercise: Exercise) -> None:
        """After the last comes the solution."""
        if self.passed_code:  # What is seen from now on came after the pass.
            self.solution_at_pass = self.passed_after_solution(exercise)
        taken = min(self.hints_taken, len(exercise.hints))
        self.solution_seen = self.saw_solution(exercise) or taken == len(exercise.hints)
        self.hints_taken = taken + 1

    def add_attempt(self, code: str, failure: Failure | None) -> None:
        if failure:
            self.last_failure = str(failure)
            self.failures_in_a_row += 1
            if failure.named_mistake and failure.message not in self.mistakes:
                self.mistakes = [*self.mistakes, failure.message]
            return
        if not self.passed_code:
            self.hints_at_pass = self.hints_taken
            self.solution_at_pass = self.solution_seen if self.hints_taken else False
        if code != self.passed_code:
            self.passed_at = int(time.time())
        self.passed_code, self.last_failure, self.failures_in_a_row = code, "", 0


class LessonRecord(Record):
    last_step = Field("at", "")

    def __init__(self, entries: Entries, lesson: Lesson) -> None:
        super().__init__(entries, lesson.id, "step")
        self.lesson = lesson

    def step(self, id: str) -> StepRecord:
        return StepRecord(self.entries, self.lesson_id, id)

    def question(self, id: str) -> QuestionRecord:
        return QuestionRecord(self.entries, self.lesson_id, id)

    def goal(self, id: str) -> GoalRecord:
        return GoalRecord(self.entries, self.lesson_id, id)

    def block(self, id: str) -> BlockRecord:
        return BlockRecord(self.entries, self.lesson_id, id)

    def exercise(self, id: str) -> ExerciseRecord:
        return ExerciseRecord(self.entries, self.lesson_id, id)

    def is_done(self, task: Question | Goal | Exercise) -> bool:
        match task:
            case Question():
                record = self.question(task.id)
                return bool(record.answer or record.first_answer)
            case Goal():
                return self.goal(task.id).reached
            case Exercise():
                return bool(self.exercise(task.id).passed_code)

    def passed_after_solution(self, exercise: Exercise) -> bool:
        return self.exercise(exercise.id).passed_after_solution(exercise)

    def count_done(self, kind: type[Question | Goal | Exercise]) -> int:
        tasks: list[Question | Goal | Exercise] = self.lesson.all(kind)
        return sum(map(self.is_done, tasks))

    def tasks(self, step: Step) -> list[bool]:
        """Whether each thing that the step asks for has been done, starting with opening it."""
        asked = [part for part in step.parts if isinstance(part, (Question, Goal, Exercise))]
        return [self.step(step.id).seen, *map(self.is_done, asked)]

    def share_done(self) -> float:
        tasks = [done for step in self.lesson.steps for done in self.tasks(step)]
        return sum(tasks) / max(len(tasks), 1)

    def missed(self) -> list[Question]:
        """The questions that were answered wrongly, and haven't been made up for.

        Once the right answer has been seen, only a variant can show that the idea is understood.
        """
        records = [(question, self.question(question.id)) for question in self.lesson.all(Question)]
        return [
            question
            for question, record in records
            if record.ever_wrong
            and not (record.reviewed if question.variants else record.ever_right)
        ]

    @property
    def finished(self) -> bool:
        return self.share_done() == 1

    @property
    def mastered(self) -> bool:
        return self.finished and not self.missed()
