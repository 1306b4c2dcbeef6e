"""Sharing out the work of `check`, so that no core idles and nothing is computed twice."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tui.course.model import Block, Exercise, Lesson, Step

KEPT_FUNCTION = re.compile(r"\bkeep\(\s*(\w+)")
QUICK_RUN, AUDIT, LONG_RUN = 1, 10, 30  # Rough costs, which only decide the order.


class Task(NamedTuple):
    """An exercise with its mutants, or a block at all of its settings."""

    lesson: Lesson
    step: Step
    part: Exercise | Block

    @property
    def shared_work(self) -> set[str]:
        """Names for the results that it keeps. A finished run serves any block that asks for it."""
        if isinstance(self.part, Exercise):
            return set()
        source = self.part.code.source
        names = set(KEPT_FUNCTION.findall(source))
        return names | {"train_runs"} if "train_runs" in source else names

    @property
    def cost(self) -> int:
        if isinstance(self.part, Exercise):
            return AUDIT
        runs = 1 + 2 * len(self.part.code.controls)
        is_long = self.part.keep or self.shared_work
        return runs * (LONG_RUN if is_long else QUICK_RUN)


def batches(lessons: list[Lesson]) -> list[list[Task]]:
    """Longest first. Blocks that may use each other's results are in one batch, in their order."""
    tasks = [task for lesson in lessons for task in _tasks(lesson)]
    groups: list[tuple[set[str], list[int]]] = []  # What is shared, and by which of the tasks.
    for number, task in enumerate(tasks):
        shared, members = task.shared_work, [number]
        for group in [group for group in groups if group[0] & shared]:
            groups.remove(group)
            shared, members = shared | group[0], members + group[1]
        groups.append((shared, members))
    found = [[tasks[number] for number in sorted(members)] for _, members in groups]
    return sorted(found, key=lambda batch: -sum(task.cost for task in batch))


def _tasks(lesson: Lesson) -> Iterator[Task]:
    for step in lesson.steps:
        exercise = step.exercise
        if exercise and exercise.solution and exercise.checks:
            yield Task(lesson, step, exercise)
        if step.block and not (exercise and exercise.expected):
            yield Task(lesson, step, step.block)
