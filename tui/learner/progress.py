"""What a learner has done in a course, and which file holds it."""

import contextlib
import hashlib
import os
import random
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tui.course.catalog import Course
from tui.course.model import Lesson
from tui.lab.jobs import LedgerEntry, LedgerPage
from tui.learner.folders import state_folder
from tui.learner.records import ExerciseRecord, Field, LessonRecord, Record
from tui.learner.store import Store

SHARED_KINDS = ("seen", "first", "right", "goal", "score")


class Progress(Record):
    position = Field("position", "")
    """The open step, as LESSON/STEP."""
    writing = Field("writing", "")
    """The exercise that was opened last, as LESSON/EXERCISE."""
    theme = Field("theme", "")
    folder = Field("folder", "")
    """Where a course of one's own was, when it was last opened."""
    seed = Field("seed", 0)

    def __init__(self, store: Store, bundled: bool = True) -> None:
        super().__init__(store, "", "")
        self.store, self.bundled = store, bundled

    def key(self, kind: str) -> str:
        return kind

    @classmethod
    def of(cls, course: Course) -> "Progress":
        if course.bundled:
            return cls(Store(state_folder() / "progress.json"))
        digest = hashlib.sha256(os.fsencode(course.source)).hexdigest()
        path = state_folder() / f"course-{digest[:16]}.json"
        if not os.path.lexists(path):
            with contextlib.suppress(OSError):
                _follow_move(course, path)
        progress = cls(Store(path), bundled=False)
        progress.folder = str(course.source)
        return progress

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
        return LedgerPage(lesson_id, self.seed, own)

    def add_to_ledger(self, entry: LedgerEntry) -> None:
        """It is saved at once, so that no way of quitting takes it back."""
        key = f"{entry.lesson}/ledger/{entry.key}"
        if self.store.get(key) is None:
            self.store.set(key, entry.value)
            self.store.save()

    def trusts(self, lesson: Lesson) -> bool:
        return self.bundled or self.store.get(f"trusted/{lesson.digest}") is True

    def trust(self, lessons: Iterable[Lesson]) -> None:
        for lesson in lessons:
            self.store.set(f"trusted/{lesson.digest}", True)

    def shared_entries(self) -> dict[str, Any]:
        """What a class may see: what was opened, answered, reached and passed, but no code."""
        shared = {}
        for key, value in self.store.entries().items():
            kind = key.split("/")[1] if key.count("/") == 2 else ""
            if kind in SHARED_KINDS:
                shared[key] = value
            elif kind == "passed":
                shared[key] = "yes"
        return shared


def _follow_move(course: Course, path: Path) -> None:
    """If the course has been moved or renamed, bring its progress from its old name to `path`."""
    candidates = []
    for other in path.parent.glob(f"course-{'?' * 16}.json"):
        progress = Progress(Store(other), bundled=False)
        old = Path(progress.folder)
        if progress.folder and old.exists() and old.resolve() != course.source:
            continue  # That course is still where it was.
        trusted = sum(map(progress.trusts, course))
        seen = sum(
            progress.lesson(lesson).step(s.id).seen for lesson in course for s in lesson.steps
        )
        seen_in_all = sum("/seen/" in key for key in progress.store.entries())
        # Without a recorded folder, the other course may still exist. Only the same code will do.
        if trusted or (progress.folder and 2 * seen > seen_in_all):
            candidates.append((trusted, seen, other.stat().st_mtime, other, progress.folder))
    if candidates:
        *_, best, folder = max(candidates)
        if folder:
            best.rename(path)
        else:
            shutil.copy(best, path)
