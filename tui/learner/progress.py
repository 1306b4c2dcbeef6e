"""What a learner has done in a course, and which file holds it."""

import hashlib
import os
import random
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tui.course.catalog import Course
from tui.course.model import Lesson
from tui.lab.jobs import LedgerEntry, LedgerPage
from tui.learner.folders import state_folder
from tui.learner.following import BUNDLED_FILE, link_lessons
from tui.learner.linked_store import LinkedStore
from tui.learner.records import (
    BlockRecord,
    ExerciseRecord,
    Field,
    LedgerRecord,
    LessonRecord,
    Record,
)
from tui.learner.store import Store

RESULT_KINDS = {
    "seen", "first", "right", "goal", "score", "hints", "hints-at-pass", "passed-at", "mistakes",
    "solution-at-pass",
}  # fmt: skip
WORK_KINDS = RESULT_KINDS | {
    "answer", "answered-at", "wrong", "reviewed", "ledger", "draft", "passed", "fails", "failure",
    "solution", "seed",
}  # fmt: skip


class Progress(Record):
    position = Field("position", "")
    """The open step, as LESSON/STEP."""
    writing = Field("writing", "")
    """The exercise that was opened last, as LESSON/EXERCISE."""
    theme = Field("theme", "")
    folder = Field("folder", "")
    """Where a course of one's own was, when it was last opened."""
    seed = Field("seed", 0)
    messages_read = Field("messages-read", 0.0)
    """In a class, when the last message that they have read was sent."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, "", "")
        self.store = store

    def key(self, kind: str) -> str:
        return kind

    @classmethod
    def of(cls, course: Course) -> "Progress":
        if course.bundled:
            return cls(Store(course_file(None)))
        store = LinkedStore(course_file(course.source))
        progress = cls(store)
        progress.folder = str(course.source)
        link_lessons(store, course)
        return progress

    @classmethod
    def in_class(cls, class_id: str, course: Course) -> "Progress":
        return cls(Store(state_folder() / f"class-{class_id}.json"))

    def lesson(self, lesson: Lesson) -> LessonRecord:
        return LessonRecord(self.store, lesson)

    @property
    def latest_exercise(self) -> ExerciseRecord:
        lesson_id, _, id = self.writing.partition("/")
        return ExerciseRecord(self.store, lesson_id, id)

    def ledger(self, lesson_id: str) -> LedgerPage:
        self.seed = self.seed or random.randrange(1, 2**31)
        start, entries = f"{lesson_id}/ledger/", self.store.entries().items()
        own = {key.removeprefix(start): value for key, value in entries if key.startswith(start)}
        return LedgerPage(lesson_id, self._ledger_of(lesson_id).seed or self.seed, own)

    def add_to_ledger(self, entry: LedgerEntry) -> None:
        """It is saved at once, so that no way of quitting takes it back."""
        key = f"{entry.lesson}/ledger/{entry.key}"
        if self.store.get(key) is None:
            record = self._ledger_of(entry.lesson)
            record.seed = record.seed or self.seed
            self.store.set(key, entry.value)
            self.store.save()

    def _ledger_of(self, lesson_id: str) -> LedgerRecord:
        return LedgerRecord(self.store, lesson_id, "ledger")

    def withdraw_old_commitment(self) -> None:
        """Release 0.1.0's capstone had no ledger. Its saved yes would lock a forecast unseen."""
        block = BlockRecord(self.store, "capstone", "commit")
        if "commit" in block.settings and not self.ledger("capstone").entries:
            block.settings = {n: value for n, value in block.settings.items() if n != "commit"}

    def trusts(self, lesson: Lesson) -> bool:
        return lesson.bundled or self.store.get(f"trusted/{lesson.digest}") is True

    def trust(self, lessons: Iterable[Lesson]) -> None:
        for lesson in lessons:
            self.store.set(f"trusted/{lesson.digest}", True)

    def shared_work(self) -> dict[str, Any]:
        """What a class's instructors may see. Settings and edits to blocks aren't among it."""
        entries = self.store.entries()
        return {key: value for key, value in entries.items() if kind_of(key) in WORK_KINDS}

    def shared_results(self) -> dict[str, Any]:
        """The part of that which is small enough to send often. It has no code."""
        results = {}
        for key, value in self.store.entries().items():
            if (kind := kind_of(key)) in RESULT_KINDS:
                results[key] = value
            elif kind == "passed":
                results[key] = "yes"
        return results


def course_file(source: Path | None) -> Path:
    """Where progress is kept outside any class. The bundled course has no source."""
    if source is None:
        return state_folder() / BUNDLED_FILE
    return state_folder() / f"course-{hashlib.sha256(os.fsencode(source)).hexdigest()[:16]}.json"


def kind_of(key: str) -> str:
    return key.split("/")[1] if key.count("/") >= 2 else ""
