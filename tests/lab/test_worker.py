"""Lesson code in the real worker."""

import asyncio
import os
import signal

import pytest

from tui.charts.figures import Frame
from tui.lab.jobs import Attempt, BlockJob, Lookup, Outcome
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


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("while True: pass", "loop"),
        ("while True:\n    try: sum(range(99))\n    except BaseException: pass", "loop"),
        ("import time; time.sleep(999)", "without progress"),
        ("return 9**9**9", "without progress"),
        ("while True: print('again')", "printing"),
        ("return np.ones(10**11)", "memory"),
        ("exit()", "exit()"),
        ("sys.exit(0)", "exit()"),
        ("input()", "input()"),
        ("return f(z)", "calling itself"),
        ("os._exit(0)", "crashed"),
        ("import ctypes; ctypes.string_at(0)", "crashed"),
        ("return (", "can't read"),
        ("np.exp = None", "`return` missing"),
    ],
)
def test_an_accident_fails_that_check_and_no_other_run(body, message):
    failed, after = run(attempt(body), BlockJob("import numpy as np\nshow(x=np.exp(0))"))
    assert message in failed.failure.message
    assert after.frame.values == {"x": 1}


@pytest.mark.parametrize(
    ("body", "right"),
    [
        ("return np.True_", "True"),
        ("return [1, 2]", "z"),
        ("return (np.float32(1), 2)", "z"),
        ("z[:] = 0; return [1, 2]", "z"),
        ("return {'a': [1, 2]}", "{'a': z}"),
    ],
)
def test_results_are_compared_by_value(body, right):
    (outcome,) = run(attempt(body, f"def f(z): return {right}", "check(np.array([1.0, 2.0]))"))
    assert outcome.failure is None


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return np.exp(z) / np.exp(z).sum(0)", "down the columns"),
        ("return np.exp(z).sum()", "shape (), but should have shape (2,)"),
        ("return np.exp(z)", "times what it should be"),
        ("return z * np.nan", "NaN"),
        ("return [0.2689414214, 0.7310585786]", "shape (2,), but should have shape (2, 3)"),
        ("return 'yes'", "isn't what was expected"),
    ],
)
def test_a_failure_is_explained(body, message):
    (outcome,) = run(attempt(body))
    details = dict(outcome.failure.details)
    assert message in outcome.failure.message
    assert details["line 3"] == body and "shape" in details["z"] and "shape" in details["expected"]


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
        worker.submit(BlockJob(stale), news.put_nowait)
        await news.get()
        for n in range(20):
            worker.submit(BlockJob(f"show(n={n})"), heard.append)
        return await worker.finish(BlockJob("show(n='last')"), heard.append)

    heard = []
    assert working(scenario).frame.values == {"n": "last"}
    assert all(frame.values == {"n": "last"} for frame in heard)


def test_a_paused_run_steps_one_frame_at_a_time():
    async def scenario(worker):
        news, seen = asyncio.Queue(), []
        worker.submit(BlockJob(STREAM), news.put_nowait)
        worker.command("pause")
        await news.get()
        await asyncio.sleep(0.5)
        while not news.empty():
            news.get_nowait()
        for _ in range(3):
            worker.command("step")
            seen.append((await news.get()).values["i"])
        return seen

    first, *rest = working(scenario)
    assert rest == [first + 1, first + 2]


def test_a_killed_supervisor_is_replaced():
    async def scenario(worker):
        await worker.finish(BlockJob("pass"))
        os.kill(worker.supervisor.process.pid, signal.SIGKILL)
        worker.supervisor.process.wait()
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
