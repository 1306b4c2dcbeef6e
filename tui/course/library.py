"""Which exercises make up the module `mine` at each point in a course."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

from tui.course.catalog import Course
from tui.course.model import Exercise, Lesson, Step
from tui.lab.jobs import Attempt, BlockJob

AnyJob = TypeVar("AnyJob", Attempt, BlockJob)
IMPORTS_MINE = re.compile(r"\b(?:from|import)\s+mine\b")


@dataclass(frozen=True)
class LibraryPart:
    lesson: Lesson
    step: Step
    exercise: Exercise

    @property
    def name(self) -> str:
        return self.exercise.function

    def attempt(self, code: str) -> Attempt:
        return self.exercise.attempt(code, seed=0)


CodeOf = Callable[[LibraryPart], str]
"""Gives the learner's code for a part, or "" if they haven't passed it."""


def parts_of(course: Course, before: tuple[Lesson, Step] | None = None) -> list[LibraryPart]:
    """In the order that they are written. A later one replaces an earlier one of the same name."""
    parts: dict[str, LibraryPart] = {}
    if before and before[0].is_primer:
        return []
    for lesson in _lessons_built_on(course.whole):
        for step in lesson.steps:
            if before and (lesson.id, step.id) == (before[0].id, before[1].id):
                return list(parts.values())
            if step.exercise and not step.exercise.repair:
                parts.pop(step.exercise.function, None)
                parts[step.exercise.function] = LibraryPart(lesson, step, step.exercise)
    return list(parts.values())


def _lessons_built_on(course: Course) -> Iterator[Lesson]:
    """Its lessons and, before a bundled one, all the bundled ones that come before that."""
    bundled_so_far = 0
    for lesson in course:
        if not lesson.bundled or course.bundled:
            yield lesson
            continue
        ids = course.original.ids
        needed = max(bundled_so_far, ids.index(lesson.id) + 1)
        yield from (course.original[id] for id in ids[bundled_so_far:needed])
        bundled_so_far = needed


def needed_by(sources: Iterable[str], parts: list[LibraryPart], code_of: CodeOf) -> list[Attempt]:
    """The parts that this code imports, and those that they do."""
    text, needed = "\n".join(filter(IMPORTS_MINE.search, sources)), []
    for part in reversed(parts):
        if re.search(rf"\b{part.name}\b|mine import \*", text):
            needed.append(attempt := part.attempt(code_of(part)))
            text += "\n".join(["", *filter(IMPORTS_MINE.search, attempt.sources)])
    return needed[::-1]


def with_library(
    job: AnyJob, course: Course, lesson: Lesson, step: Step, code_of: CodeOf = lambda _: ""
) -> AnyJob:
    """The job, with as much of the library as it imports, and the folder that it runs in."""
    if lesson.surroundings:
        job = replace(job, folder=str(lesson.surroundings.folder))
    if not any(map(IMPORTS_MINE.search, job.sources)):
        return job
    parts = needed_by(job.sources, parts_of(course, (lesson, step)), code_of)
    return replace(job, library=tuple(parts))
