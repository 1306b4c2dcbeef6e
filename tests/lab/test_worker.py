"""Lesson code in the real worker."""

import asyncio

import psutil
import pytest

from tui.charts.figures import Frame
from tui.lab.jobs import Attempt, BlockJob, Command, Lookup, Outcome
from tui.lab.worker import Worker

SOLUTION = "import numpy as np\ndef f(z):\n    return np.exp(z) / np.exp(z).sum(-1, keepdims=True)"
CHECKS = """
mistake("You summed down the columns.", lambda z: np.exp(z) / np.exp(z).sum(0))
check(np.array([1.0, 2.0]), about="a pair")
check(rng.normal(size=(2, 3)), about="a table")
"""
STREAM = "for i in range(10**9):\n    show(i=i, progress=i / 1e9)"


def working(scenario):
    async def main():
        worker = Worker()
        try:
            return await asyncio.wait_for(scenario(worker), 120)
        finally:
            worker.close()

    return asyncio.run(main())


def run(*jobs):
    async def scenario(worker):
        return [await worker.finish(job) for job in jobs]

    return working(scenario)


def attempt(body, solution=SOLUTION, checks=CHECKS):
    code = "import numpy as np, os, sys\ndef f(z):\n    " + body.replace("\n", "\n    ")
    return Attempt(code, "f", solution, checks, seed=0)


def test_frames_are_throttled_and_the_last_always_arrives():
    async def scenario(worker):
        job = BlockJob("for i in range(100_000):\n    show(i=i, progress=i / 99_999)")
        return await worker.finish(job, frames.append)

    frames = []
    assert working(scenario).frame.values == {"i": 99_999}
    assert len(frames) < 1000


@pytest.mark.parametrize("stale", [STREAM, "show(i=0)\nwhile True: pass", "show(i=0)\n9**9**9"])
def test_a_new_job_cancels_the_last_and_no_stale_frame_follows(stale):
    async def scenario(worker):
        news = asyncio.Queue()
        worker.experiment.submit(BlockJob(stale), news.put_nowait)
        await news.get()
        for n in range(20):
            worker.experiment.submit(BlockJob(f"show(n={n})"), heard.append)
        return await worker.finish(BlockJob("show(n='last')"), heard.append)

    heard = []
    assert working(scenario).frame.values == {"n": "last"}
    assert all(frame.values == {"n": "last"} for frame in heard)


def test_a_paused_run_steps_one_frame_at_a_time():
    async def scenario(worker):
        news, seen = asyncio.Queue(), []
        worker.experiment.submit(BlockJob(STREAM), news.put_nowait)
        worker.experiment.command(Command.PAUSE)
        await news.get()
        await asyncio.sleep(0.5)
        while not news.empty():
            news.get_nowait()
        for _ in range(3):
            worker.experiment.command(Command.STEP)
            seen.append((await news.get()).values["i"])
        return seen

    first, *rest = working(scenario)
    assert rest == [first + 1, first + 2]


def test_a_killed_supervisor_is_replaced():
    async def scenario(worker):
        outcome = await worker.finish(BlockJob("import os\nshow(parent=os.getppid())"))
        psutil.Process(outcome.frame.values["parent"]).kill()
        return await worker.finish(attempt(SOLUTION.splitlines()[-1].strip()))

    assert working(scenario) == Outcome(Frame(), None, ["a pair", "a table"])


def test_an_error_keeps_the_last_picture_and_names_its_line():
    (outcome,) = run(BlockJob("show(x=1)\n[][0]"))
    assert (outcome.frame.values, outcome.failure.line) == ({"x": 1}, 2)


def test_a_goal_sees_a_shown_value_before_the_function_of_that_name():
    source = "from engine import entropy\nshow(entropy=entropy([1]))"
    assert run(BlockJob(source, probes=("entropy == 0",)))[0].answers == [True]


def test_a_lookup_finds_the_real_source_and_runs_nothing():
    (outcome,) = run(Lookup("from engine import softmax\n1 / 0"))
    found = dict(outcome.answers)
    assert "def below_top" in found["engine/probability.py: below_top"]
