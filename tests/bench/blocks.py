"""Every block, exercise check and command. A block's time includes drawing its first frame."""

import asyncio
import subprocess
from itertools import pairwise
from statistics import median
from time import perf_counter

from tests.bench.report import figure
from tests.terminal import APP
from tui.charts.layout import draw_page, paginate
from tui.charts.theme import Theme
from tui.course.catalog import Course
from tui.course.controls import Slider
from tui.course.library import with_library
from tui.lab.jobs import BlockJob, Outcome
from tui.lab.worker import Worker

WATCH = 2.5  # Seconds. A block that is still running then is cancelled.
COMMANDS = ["--version", "list", "doctor", "run temperature/bars", "run scaling-law/sweep"]
COMMANDS += ["check --fresh", "check"]  # The second finds every lesson unchanged.
TARGETS = {"check --fresh": 138}


def run():
    asyncio.run(everything_in(Course()))
    for words in COMMANDS:
        started = perf_counter()
        subprocess.run([*APP, *words.split()], check=True, capture_output=True)
        figure(f"logitlab {words}", perf_counter() - started, "s", TARGETS.get(words))


def largest(code):
    """Each number at its highest, all at once."""
    return {
        name: max(control.stops)
        for name, control in code.controls.items()
        if isinstance(control, Slider) or {*map(type, control.stops)} == {int}
    }


async def everything_in(course):
    worker = Worker()
    steps = [(lesson, step) for lesson in course for step in lesson.steps]
    blocks = {f"{lesson.id}/{step.id}": (lesson, step) for lesson, step in steps if step.block}
    await worker.finish(BlockJob(""))  # As in an app that is open.
    for kind, settings in (("defaults", lambda code: {}), ("largest", largest)):
        firsts, silences = {}, {}
        for name, (lesson, step) in blocks.items():
            job = with_library(step.experiment(settings(step.block.code)), course, lesson, step)
            firsts[name], silences[name] = await watch(worker, job)
        summarise(f"first frame at the {kind}", firsts, 200)
        summarise(f"wait for progress at the {kind}", silences, 1000)
    checks = {}
    for lesson, step in steps:
        if exercise := step.exercise:
            job = with_library(exercise.attempt(exercise.solution, 0), course, lesson, step)
            started = perf_counter()
            assert not (await worker.finish(job)).failure, exercise.name
            checks[exercise.name] = perf_counter() - started
    summarise("exercise check", checks, 1000)
    worker.close()


def draw(frame):
    for page in paginate(frame.figures, 70, 26, Theme())[:1]:
        draw_page(page, frame.figures, Theme())


async def watch(worker, job):
    """(Seconds to the first drawing, the longest time in which no progress was shown)."""
    drawn, moves, done = [], [perf_counter()], asyncio.Event()

    def hear(news):
        frame = news.frame if isinstance(news, Outcome) else news
        if not drawn:
            draw(frame)
            drawn.append(perf_counter())
        if isinstance(news, Outcome):
            done.set()
        elif frame.progress is not None:
            moves.append(perf_counter())

    worker.experiment.submit(job, hear)
    await asyncio.wait([waiting := asyncio.create_task(done.wait())], timeout=WATCH)
    waiting.cancel()
    moves.append(perf_counter())
    worker.experiment.cancel()
    return [*drawn, moves[-1]][0] - moves[0], max(b - a for a, b in pairwise(moves))


def summarise(what, seconds, at_most):
    figure(f"{what}, median of {len(seconds)}", 1000 * median(seconds.values()), "ms")
    ranked = sorted(seconds, key=seconds.get, reverse=True)
    for name in [name for name in ranked if 1000 * seconds[name] > at_most] or ranked[:1]:
        figure(f"  slowest: {name}", 1000 * seconds[name], "ms", at_most)
