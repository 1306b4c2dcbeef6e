"""What a learner has done in a course. docs/progress.md lists the entries."""

import hashlib
import os
from collections.abc import Iterable
from typing import Any, TypeVar

from platformdirs import user_state_path

from tui.course.catalog import Course
from tui.course.model import Exercise, Goal, Lesson, Question, Step
from tui.lab.jobs import Failure
from tui.learner.store import Store

T = TypeVar("T")


class Progress:
    def __init__(self, store: Store, bundled: bool = True) -> None:
        self.store, self.bundled = store, bundled

    @classmethod
    def of(cls, course: Course) -> "Progress":
        folder = hashlib.sha256(os.fsencode(course.source.resolve())).hexdigest()[:16]
        name = "progress.json" if course.bundled else f"course-{folder}.json"
        return cls(Store(user_state_path("logitlab") / name), course.bundled)

    def get(self, key: str, default: T) -> T:
        """An entry, unless it is missing or isn't of the default's type."""
        value: Any = self.store.get(key)
        return value if isinstance(value, type(default)) else default

    def of_lesson(self, lesson: Lesson) -> "Record":
        return Record(self, lesson)

    def trusts(self, lesson: Lesson) -> bool:
        return self.bundled or self.get(f"trusted/{lesson.digest}", False)

    def trust(self, lessons: Iterable[Lesson]) -> None:
        for lesson in lessons:
            self.store.set(f"trusted/{lesson.digest}", True)


class Record:
    """One lesson's entries, each stored as lesson/kind/id."""

    def __init__(self, progress: Progress, lesson: Lesson) -> None:
        self.progress, self.lesson = progress, lesson

    def key(self, kind: str, id: str) -> str:
        return f"{self.lesson.id}/{kind}/{id}"

    def get(self, kind: str, id: str, default: T) -> T:
        return self.progress.get(self.key(kind, id), default)

    def set(self, kind: str, id: str, value: Any) -> None:
        self.progress.store.set(self.key(kind, id), value)

    def answer(self, question: Question, given: str) -> None:
        """Record an answer. A ValueError if a number was wanted, and this isn't one."""
        right = question.match(given) is question.right
        self.set("answer", question.id, given)
        self.set("right" if right else "wrong", question.id, True)
        if not self.get("first", question.id, ""):
            self.set("first", question.id, given)

    def attempted(self, exercise: Exercise, code: str, failure: Failure | None) -> None:
        self.set("failure", exercise.id, failure and str(failure))
        self.set("fails", exercise.id, failure and self.get("fails", exercise.id, 0) + 1)
        if not failure:
            self.set("passed", exercise.id, code)

    def missed(self) -> list[Question]:
        """The questions that were answered wrongly, and never yet rightly."""
        wrong = [q for q in self.lesson.all(Question) if self.get("wrong", q.id, False)]
        return [q for q in wrong if not self.get("right", q.id, False)]

    def tasks(self, step: Step) -> list[bool]:
        """Whether each thing that the step asks for has been done, starting with opening it."""
        return [
            self.get("seen", step.id, False),
            *(bool(self.get("answer", q.id, "")) for q in step.all(Question)),
            *(self.get("goal", goal.id, False) for goal in step.all(Goal)),
            *(bool(self.get("passed", e.id, "")) for e in step.all(Exercise)),
        ]

    def share_done(self) -> float:
        tasks = [done for step in self.lesson.steps for done in self.tasks(step)]
        return sum(tasks) / max(len(tasks), 1)
