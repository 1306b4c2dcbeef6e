"""Sharing out the work of `check`, so that no core idles and nothing is computed twice."""

import re
from collections import defaultdict
from typing import NamedTuple

from tui.course.model import Block, Exercise, Lesson, Step

SHARES_RESULTS = re.compile(r"\bkeep[(,)]|\btrain_runs\b")
TRAINS_RUNS = re.compile(r"\btrain_runs\b")
QUICK_RUN, AUDIT, LONG_RUN = 1, 10, 30  # Rough costs, which only decide the order.


class Task(NamedTuple):
    """An exercise with its mutants, or a block at all of its settings."""

    lesson: Lesson
    step: Step
    part: Exercise | Block

    @property
    def cost(self) -> int:
        if isinstance(self.part, Exercise):
            return AUDIT
        runs = 1 + 2 * len(self.part.code.controls)
        is_long = self.part.keep or SHARES_RESULTS.search(self.part.code.source)
        return runs * (LONG_RUN if is_long else QUICK_RUN)


def batches(lessons: list[Lesson]) -> list[list[Task]]:
    """Longest first. Blocks that may use each other's results are in one batch, in their order."""
    alone: list[list[Task]] = []
    together: dict[str, list[Task]] = defaultdict(list)
    for lesson in lessons:
        # A finished run serves any lesson that asks for the same one.
        trains_runs = any(TRAINS_RUNS.search(block.code.source) for block in lesson.all(Block))
        for step in lesson.steps:
            exercise, block = step.exercise, step.block
            if exercise and exercise.solution and exercise.checks:
                alone.append([Task(lesson, step, exercise)])
            if not block or (exercise and exercise.expected):
                continue
            if SHARES_RESULTS.search(block.code.source):
                together["" if trains_runs else lesson.id].append(Task(lesson, step, block))
            else:
                alone.append([Task(lesson, step, block)])
    return sorted([*together.values(), *alone], key=lambda batch: -sum(t.cost for t in batch))
