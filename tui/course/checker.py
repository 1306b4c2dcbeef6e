"""`check`: run everything in a course, and report what a learner would trip over."""

import asyncio
import contextlib
import math
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterator
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any

from tui.course.catalog import Course
from tui.course.check_plan import Task, batches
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
    course: Course,
    on_lesson: Callable[[Lesson], None],
    on_skip: OnSkip = lambda block, model: None,
    cores: int = 1,
    unchanged: Collection[str] = (),
) -> list[Problem]:
    """The lessons whose ids are in `unchanged` are read, but their code isn't run."""
    problems, lessons = list(course.problems), course.with_primers()
    for lesson in lessons:
        problems += lesson.problems
        problems += [Problem(lesson.path, *finding) for finding in check_text(course, lesson)]
    waiting = iter(batches([lesson for lesson in lessons if lesson.id not in unchanged]))
    outcomes: dict[str, asyncio.Task[Outcome]] = {}

    async def run(worker: Worker, task: Task, job: AnyJob) -> Outcome:
        job = with_library(job, course, task.lesson, task.step)
        if (key := repr(job)) not in outcomes:
            outcomes[key] = asyncio.create_task(worker.finish(job))
        outcome = await outcomes[key]
        if task.step.block and outcome.failure and outcome.failure.missing_model:
            on_skip(f"{task.lesson.id}/{task.step.block.id}", outcome.failure.missing_model)
        return outcome

    async def work(cache: Path) -> None:
        with contextlib.closing(Worker(Allowance(cache))) as worker:
            for batch in waiting:
                for task in batch:
                    on_lesson(task.lesson)
                    async for finding in check_task(task, partial(run, worker, task)):
                        problems.append(Problem(task.lesson.path, *finding))

    # Steps share their work as a learner's would, but no result comes from an earlier check.
    with tempfile.TemporaryDirectory(prefix="logitlab-", ignore_cleanup_errors=True) as cache:
        await asyncio.gather(*(work(Path(cache)) for _ in range(cores)))
    return sorted(set(problems))


def check_text(course: Course, lesson: Lesson) -> Iterator[Finding]:
    """All that can be found without running anything."""
    with contextlib.suppress(OSError, UnicodeDecodeError):  # The parser has reported those.
        if lesson.steps:
            yield from misreadings(lesson, lesson.path.read_text(encoding="utf-8-sig"))
    yield from local_files(lesson)
    for claim, owner in _claims(lesson):
        if not (owner and owner.block) and not lesson.problems:
            yield claim.line, f"{claim.quoted} has no experiment to be checked against."
    for step in lesson.steps:
        for name in step.primers:
            if name not in [primer.id for primer in course.whole.primers]:
                yield step.line, f"There is no primer {name!r}: no file primers/{name}.md."


def _claims(lesson: Lesson) -> Iterator[tuple[Claim, Step | None]]:
    """Each claim, and the step whose experiment it quotes."""
    for index, step in enumerate(lesson.steps):
        for claim in step.claims:
            owner = lesson.find(claim.block) if claim.block else index
            yield claim, None if owner is None else lesson.steps[owner]


def check_task(task: Task, run: RunJob) -> AsyncIterator[Finding]:
    if isinstance(task.part, Exercise):
        return check_exercise(task.part, run)
    claims = [claim for claim, owner in _claims(task.lesson) if owner is task.step]
    return check_block(task.step, task.part, claims, run, task.lesson.bundled)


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
