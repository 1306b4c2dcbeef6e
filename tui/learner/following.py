"""Finding the progress that a lesson has in another course, or under its folder's old name."""

import os
from pathlib import Path

from tui.course.catalog import Course
from tui.course.model import Lesson
from tui.learner.linked_store import LinkedStore
from tui.learner.store import Store

BUNDLED_FILE = "progress.json"
CARRIED = ("position", "writing", "theme", "seed")


def link_lessons(store: LinkedStore, course: Course) -> None:
    """Give each lesson a home, and remember it, so that editing the lesson doesn't lose it."""
    begun = {key.partition("/")[0] for key in store.entries() if key.count("/") >= 2}
    folder, is_new = store.path.parent, not os.path.lexists(store.path)
    others: list[Store] | None = None
    for id in course.paths:
        home = store.get(f"home/{id}")
        if home is None and id not in begun:
            if others is None:
                files = set(folder.glob(f"course-{'?' * 16}.json")) - {store.path}
                others = [Store(path) for path in sorted(files, key=os.path.getmtime, reverse=True)]
            if id in course.original.paths and course.original[id].code == course[id].code:
                home = BUNDLED_FILE
            else:
                home = _find_home(course[id], others, store, is_new)
            store.set(f"home/{id}", home)
        if isinstance(home, str) and home == os.path.basename(home):
            store.link(id, folder / home)


def _find_home(lesson: Lesson, others: list[Store], store: Store, is_new: bool) -> str | None:
    for other in others:
        start = f"{lesson.id}/seen/"
        seen = {key.removeprefix(start) for key in other.entries() if key.startswith(start)}
        same_code = other.get(f"trusted/{lesson.digest}") is True
        same_steps = 2 * len(seen & {step.id for step in lesson.steps}) > len(seen)
        moved = _has_gone(other, store)
        if seen and (same_code or (moved and same_steps)):
            if same_code:
                store.set(f"trusted/{lesson.digest}", True)
            if is_new and (moved or not other.get("folder")):
                for key in CARRIED:
                    store.set(key, other.get(key))
            return other.path.name
    return None


def _has_gone(other: Store, store: Store) -> bool:
    """Whether its course is no longer where it was. A link may have been left in its place."""
    folder = other.get("folder")
    if not isinstance(folder, str):
        return False
    return not os.path.exists(folder) or str(Path(folder).resolve()) == store.get("folder")
