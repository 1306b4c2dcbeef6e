"""Where a new learner waits: each block in turn, to its end, and then the commands."""

import asyncio
import contextlib
import os
import subprocess
import tempfile
from pathlib import Path
from time import perf_counter

from tests.bench.blocks import draw
from tests.bench.grading import entry_key, write_work
from tests.bench.report import figure, line
from tests.terminal import APP
from tui import system
from tui.course.catalog import Course
from tui.course.model import Exercise, Goal
from tui.lab.jobs import Allowance, BlockJob, Reuse
from tui.lab.worker import Worker
from tui.learner.folders import cache_folder
from tui.learner.learner import Learner

NOTICED = 1  # Seconds.


def run():
    assert not cache_folder().exists(), "The cache must start empty."
    course = Course()
    asyncio.run(blocks(course))
    with tempfile.TemporaryDirectory() as folder:
        commands(course, Path(folder))


async def blocks(course):
    waits = []
    with contextlib.closing(Worker(Allowance(cache_folder(), system.usable_cores()))) as worker:
        learner = Learner(course, worker, asked_to_run=True)
        await worker.finish(BlockJob(""))  # As in an app that is open.
        for lesson in course:
            for step in filter(lambda step: step.block, lesson.steps):
                probes = tuple(goal.when for goal in step.all(Goal))
                job = learner.supply(step.experiment({}, probes), lesson, step)
                outcome, first, seconds = await finish(worker, job)
                waits.append(seconds)
                if seconds > NOTICED or outcome.failure or outcome.reuse is not Reuse.NONE:
                    result = f"{seconds:.1f} s, first frame {1000 * first:.0f} ms"
                    line(f"{course.number(lesson)} {lesson.id}/{step.id}", result)
                    print(remark(outcome))
        learner.save()
    figure(f"waits over {NOTICED} s, of {len(waits)} blocks", sum(s > NOTICED for s in waits), "")
    figure("all of a learner's waiting", sum(waits), "s")


async def finish(worker, job):
    """(The outcome, seconds to the first drawing, seconds to the end)."""
    drawn, started = [], perf_counter()

    def on_frame(frame):
        if not drawn:
            draw(frame)
            drawn.append(perf_counter())

    outcome = await worker.finish(job, on_frame)
    on_frame(outcome.frame)
    return outcome, drawn[0] - started, perf_counter() - started


def remark(outcome):
    if outcome.failure:
        return f"FAILED: {outcome.failure.message}"
    if outcome.reuse is Reuse.NONE:
        return ""
    return f"{outcome.reuse.value} from an earlier step, so no measure of speed"


def commands(course, folder):
    """As a learner who has just begun, and as the one above, once they have passed everything."""
    exercises = [exercise for lesson in course for exercise in lesson.all(Exercise)]
    new = dict.fromkeys(("XDG_STATE_HOME", "XDG_CACHE_HOME"), str(folder / "new"))

    def timed(what, *words, env=None):
        started = perf_counter()
        environment = os.environ | (env or {})
        done = subprocess.run([*APP, *words], env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        figure(what, perf_counter() - started, "s")

    for exercise in (exercises[0], max(exercises, key=lambda e: len(e.solution))):
        (code := folder / "code.py").write_text(exercise.solution, encoding="utf-8")
        timed(f"test {exercise.name}", "test", exercise.name, code, env=new)
    timed("runs, with none", "runs", env=new)
    timed("export code, at the start", "export", "code", folder / "little", env=new)
    timed("hand-in, at the start", "hand-in", folder / "little.json", env=new)
    timed("import, at the start", "import", folder / "little.json", env=new)
    first = ["--lessons", course.paths[course.ids[0]]]
    timed("export html, one lesson", "export", "html", folder / "page", *first, env=new)
    timed("sweep, of one budget", "sweep", "--budgets", "2e9", "--seed", "7", "--fresh", env=new)
    timed("sweep", "sweep", "--seed", "7", "--fresh")

    passes = {entry_key(exercise, "passed"): exercise.solution for exercise in exercises}
    write_work(folder / "passes.json", course, "learner", passes)
    timed(f"import, of {len(passes)} exercises", "import", folder / "passes.json")
    timed("runs, at the end", "runs")
    timed("export code, at the end", "export", "code", folder / "all")
    timed("hand-in, at the end", "hand-in", folder / "all.json")
    timed("export html, all (kept, so no measure of speed)", "export", "html", folder / "pages")
