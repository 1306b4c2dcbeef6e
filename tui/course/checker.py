"""`check`: run everything in a course, and report what a learner would trip over."""

import asyncio
import contextlib
import math
import tempfile
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any

from tui import system
from tui.course.catalog import Course
from tui.course.controls import Code, Settings, Slider, Value
from tui.course.library import AnyJob, with_library
from tui.course.local_files import local_files
from tui.course.markup import Finding, misreadings
from tui.course.model import Block, Claim, Exercise, Goal, Lesson, Problem, Step
from tui.lab.jobs import Allowance, Failure, Outcome
from tui.lab.worker import Worker
from tui.text import describe

Changes = tuple[tuple[str, Value], ...]
"""The controls that differ from their defaults, with their values."""
RunJob = Callable[[Any], Awaitable[Outcome]]
OnSkip = Callable[[str, str], None]
"""Hears of a block, as LESSON/BLOCK, and of a pretrained model that it couldn't be run with."""
SEEDS = (0, 1, 2)


async def check_course(
    course: Course, on_lesson: Callable[[Lesson], None], on_skip: OnSkip = lambda block, model: None
) -> list[Problem]:
    problems, lessons = list(course.problems), iter(course.with_primers())

    async def work(cache: Path) -> None:
        worker = Worker(Allowance(cache))
        try:
            for lesson in lessons:
                on_lesson(lesson)
                problems.extend(lesson.problems)
                async for line, message in check_lesson(course, lesson, worker, on_skip):
                    problems.append(Problem(lesson.path, line, message))
        finally:
            worker.close()

    workers = min(system.usable_cores(), 4, len(course.ids))
    # Steps share their work as a learner's would, but nothing comes from an earlier check.
    with tempfile.TemporaryDirectory(prefix="logitlab-", ignore_cleanup_errors=True) as cache:
        await asyncio.gather(*(work(Path(cache)) for _ in range(workers)))
    return sorted(set(problems))


async def check_lesson(
    course: Course, lesson: Lesson, worker: Worker, on_skip: OnSkip
) -> AsyncIterator[Finding]:
    with contextlib.suppress(OSError, UnicodeDecodeError):  # The parser has reported those.
        if lesson.steps:
            for finding in misreadings(lesson, lesson.path.read_text(encoding="utf-8-sig")):
                yield finding
    for finding in local_files(lesson):
        yield finding
    claims: dict[int, list[Claim]] = defaultdict(list)
    for index, step in enumerate(lesson.steps):
        for claim in step.claims:
            owner = lesson.find(claim.block) if claim.block else index
            if owner is not None and lesson.steps[owner].block:
                claims[owner].append(claim)
            elif not lesson.problems:
                yield claim.line, f"{claim.quoted} has no experiment to be checked against."
    for index, step in enumerate(lesson.steps):
        run = partial(_run, worker, course, lesson, step, on_skip)
        for name in step.primers:
            if name not in [primer.id for primer in course.whole.primers]:
                yield step.line, f"There is no primer {name!r}: no file primers/{name}.md."
        if (exercise := step.exercise) and exercise.solution and exercise.checks:
            async for finding in check_exercise(exercise, run):
                yield finding
        if step.block and not (step.exercise and step.exercise.expected):
            async for finding in check_block(step, step.block, claims[index], run, lesson.bundled):
                yield finding


async def _run(
    worker: Worker, course: Course, lesson: Lesson, step: Step, on_skip: OnSkip, job: AnyJob
) -> Outcome:
    outcome = await worker.finish(with_library(job, course, lesson, step))
    if step.block and outcome.failure and outcome.failure.missing_model:
        on_skip(f"{lesson.id}/{step.block.id}", outcome.failure.missing_model)
    return outcome


async def check_exercise(exercise: Exercise, run: RunJob) -> AsyncIterator[Finding]:
    for seed in SEEDS:
        if not (await run(exercise.attempt(exercise.starter, seed))).failure:
            yield exercise.line, f"The starter of {exercise.id} passes the checks as it is."
            return
    outcome = await run(exercise.attempt(exercise.solution, SEEDS[0], audit=True))
    if outcome.failure:
        yield exercise.line, f"The solution of {exercise.id} fails: {outcome.failure.message}"
        return
    for weakness in outcome.answers:
        yield exercise.line, f"The checks of {exercise.id} are weak. {weakness}"


async def check_block(
    step: Step, block: Block, claims: list[Claim], run: RunJob, strict: bool
) -> AsyncIterator[Finding]:
    """Each distinct setting runs once, and answers all of the goals and claims that name it.

    If `strict`, as for the bundled course, no goal may be won by one press of Home or End.
    """
    code = block.code
    runs: dict[Changes, list[Claim | Goal]] = {(): list(step.all(Goal))}
    runs |= {changes: [] for changes in _extremes(code)}
    items: list[Claim | Goal] = [*claims, *step.all(Goal)]
    ends = _slider_ends(code) if strict else []
    for changes in ends:
        runs[changes] += step.all(Goal)
    meant_for: dict[int, Changes] = {}
    for item in items:
        if item.at == ["withheld"]:
            continue
        try:
            changes = _changes(code, code.read(item.at))
        except ValueError as error:
            cause = "This goal can't be reached: " if isinstance(item, Goal) else ""
            yield item.line, f"{cause}{error}"
        else:
            runs.setdefault(changes, []).append(item)
            meant_for[item.line] = changes

    if step.exercise and step.exercise.repair:
        outcome = await run(step.experiment({}, passed=step.exercise.solution))
        if fault := _fault(outcome, excuse_divergence=False):
            yield block.line, f"The block {block.id} fails once it is repaired: {fault.message}"
    for changes, items in runs.items():
        probes = tuple(i.when if isinstance(i, Goal) else i.expression for i in items)
        outcome = await run(step.experiment(dict(changes), probes))
        where = " ".join(f"{name}={value}" for name, value in changes) or "its defaults"
        if fault := _fault(
            outcome, excuse_divergence=bool(changes) and changes not in meant_for.values()
        ):
            line = block.line
            if fault.line and not step.exercise:
                line += fault.line
            yield line, f"The block {block.id} fails at {where}: {fault.message}"
            if not changes:
                return
        for item, answer in zip(items, outcome.answers, strict=False):
            if isinstance(answer, Failure):
                yield item.line, f"This expression fails at {where}: {answer.message}"
            elif isinstance(item, Claim):
                if not agrees(item, answer):
                    yield item.line, _contradiction(item, answer)
            elif answer is True and not changes:
                yield item.line, f"The goal {item.id} is already reached at the defaults."
            elif answer is True and changes in ends:
                yield item.line, f"The goal {item.id} is won by the end of one slider: {where}."
            elif answer is not True and meant_for.get(item.line) == changes:
                yield item.line, f"The goal {item.id} can't be reached: it isn't met at {where}."


def _contradiction(claim: Claim, value: Any) -> str:
    gives = f"{value:.7g}" if isinstance(value, float) else describe(value)
    return f"The text says {claim.quoted}, but {claim.expression} is {gives}."


def _changes(code: Code, settings: Settings) -> Changes:
    return tuple(sorted(item for item in settings.items() if item not in code.defaults.items()))


def _slider_ends(code: Code) -> list[Changes]:
    return [ends for ends in _extremes(code) if isinstance(code.controls[ends[0][0]], Slider)]


def _extremes(code: Code) -> list[Changes]:
    ends = []
    for name, control in code.controls.items():
        stops = control.stops
        for value in (stops[0], stops[-1]) if isinstance(control, Slider) else stops:
            ends.append(_changes(code, {name: value}))
    return [changes for changes in ends if changes]


def _fault(outcome: Outcome, excuse_divergence: bool) -> Failure | None:
    if outcome.failure and outcome.failure.missing_model:
        return None
    if outcome.failure:
        return None if outcome.failure.diverged and excuse_divergence else outcome.failure
    frame = outcome.frame
    return None if frame.figures or frame.values or frame.printed else Failure("It shows nothing.")


def agrees(claim: Claim, value: Any) -> bool:
    """Whether `value`, rounded to the digits that the text gives, is the text's number."""
    if not isinstance(value, (int, float)) or not math.isfinite(value):
        return False
    quoted = Decimal(claim.quoted.replace("−", "-").replace(",", "").rstrip("%"))
    if claim.quoted.endswith("%"):
        value *= 100
    slack = 0.5 * 10.0 ** int(quoted.as_tuple().exponent) * (1 + 1e-9)
    if claim.rough:
        slack = max(slack, 0.05 * abs(value))
    return abs(value - float(quoted)) <= slack
