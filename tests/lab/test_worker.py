"""Lesson code in the real worker."""

import asyncio
import json
import os
import pickle
import shutil
import socket
import subprocess
import sys
import threading

import psutil
import pytest

from tests.terminal import PATIENCE, ROOT, eventually, processes, wait_until_gone
from tui import system
from tui.charts.figures import Frame
from tui.lab.channel import HALF, HELLO, pack
from tui.lab.jobs import TOO_LARGE, Attempt, BlockJob, Command, Lookup, Outcome
from tui.lab.launch import Launch
from tui.lab.worker import Worker

SOLUTION = "import numpy as np\ndef f(z):\n    return np.exp(z) / np.exp(z).sum(-1, keepdims=True)"
CHECKS = """
mistake("You summed down the columns.", lambda z: np.exp(z) / np.exp(z).sum(0))
check(np.array([1.0, 2.0]), about="a pair")
check(rng.normal(size=(2, 3)), about="a table")
"""
STREAM = "for i in range(10**9):\n    show(i=i, progress=i / 1e9)"
WHO = "import os\nshow(parent=os.getppid(), me=os.getpid())"


def working(scenario, **options):
    async def main():
        worker = Worker(**options)
        try:
            return await asyncio.wait_for(scenario(worker), 120)
        finally:
            worker.close()

    return asyncio.run(main())


def run(*jobs):
    async def scenario(worker):
        return [await worker.finish(job) for job in jobs]

    return working(scenario)


async def first_frame(worker, source):
    """Starts a block, and leaves it running."""
    news = asyncio.Queue()
    worker.experiment.submit(BlockJob(source), news.put_nowait)
    return await news.get()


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
        outcome = await worker.finish(BlockJob(WHO))
        psutil.Process(outcome.frame.values["parent"]).kill()
        await asyncio.to_thread(wait_until_gone, outcome.frame.values.values())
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


# The event loop never blocks.


def test_a_burst_of_jobs_is_sent_even_to_a_runner_that_reads_nothing(any_system):
    async def scenario(worker):
        runner = psutil.Process((await worker.finish(BlockJob(WHO))).frame.values["me"])
        worker.experiment.submit(BlockJob(STREAM), lambda _: None)
        own_end = worker.experiment._runner.link.transport.get_extra_info("socket")
        own_end.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
        runner.suspend()
        rescue = threading.Timer(PATIENCE, runner.kill)
        rescue.start()
        for n in range(50):
            worker.experiment.submit(BlockJob(f"show(n={n}) # {'.' * 100_000}"), lambda _: None)
        assert rescue.is_alive()
        rescue.cancel()
        return await worker.finish(BlockJob("show(n='last')"))

    assert working(scenario).frame.values == {"n": "last"}


def test_bursts_of_arrows_in_the_playground_with_small_buffers(like_a_mac, app, saved):
    t = app("playground/playground").see("Decision map")
    for _ in range(8):
        t.press(*["right", "left"] * 6).read(0.05)
    t.press("right", "?").see("reset the controls").press("escape").see("Decision map")
    assert t.press("^C").ended() == 0


# Limits.


@pytest.mark.parametrize(
    "endless",
    [
        "while True: pass",
        "while True:\n    try:\n        while True: pass\n    except BaseException: pass",
        "9**9**9",
        "import time\ntime.sleep(600)",
    ],
)
def test_an_endless_block_is_stopped_and_the_next_one_runs(endless):
    stopped, after = run(BlockJob(endless, seconds=0.3), BlockJob("show(x=1)"))
    assert "Is there a loop that never ends?" in stopped.failure.message
    assert after.frame.values == {"x": 1}


def test_a_runaway_allocation_is_stopped_and_the_next_block_runs(any_system):
    # It levels off at 3 GB, so that a broken limit doesn't take the machine with it.
    hoard = "import time\nhoard = [b'x' * 10**8 for _ in range(30)]\ntime.sleep(600)"
    stopped, after = run(BlockJob(hoard, seconds=20), BlockJob("show(x=1)"))
    assert "Is an array too large" in stopped.failure.message
    assert after.frame.values == {"x": 1}
    if system.START_METHOD == "spawn":
        assert stopped.failure.message == TOO_LARGE


def test_a_job_that_is_cancelled_while_it_imports_leaves_no_half_of_a_module(tmp_path):
    (tmp_path / "slow.py").write_text(
        "import builtins, time\n"
        "assert not hasattr(builtins, 'begun'), 'Like NumPy, this can be loaded only once.'\n"
        "builtins.begun = True\n"
        "builtins.announce()\n"
        "for _ in range(10): time.sleep(0.01)\n"
        "builtins.ended = True"
    )
    setup = f"import builtins, sys\nsys.path.append({str(tmp_path)!r})\nbuiltins.announce = show\n"

    async def scenario(worker):
        await first_frame(worker, setup + "import slow\nwhile True: pass")
        return await worker.finish(
            BlockJob("show(halves=[n in __builtins__ for n in ('begun', 'ended')])")
        )

    begun, ended = working(scenario).frame.values["halves"]
    assert begun == ended


@pytest.mark.unix
def test_without_fork_a_runner_is_made_ready_for_the_next_check(like_a_mac):
    async def scenario(worker):
        verdicts = asyncio.Queue()
        for _ in range(2):
            worker.exercise.submit(attempt("return z"), verdicts.put_nowait)
            await verdicts.get()
            await asyncio.to_thread(eventually, lambda: worker._spare and worker._spare.link.pid)
        return worker._spare.link.pid in processes()

    assert working(scenario)


# Strangers.


class Trap:
    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return os.mkdir, (self.path,)


@pytest.mark.parametrize(
    "hello",
    [b"", HELLO.pack(bytes(HALF), 0, 0), HELLO.pack(bytes(HALF), 1, 0)],
    ids=["none", "supervisor", "runner"],
)
def test_a_stranger_is_told_nothing_and_has_nothing_unpickled(hello, tmp_path):
    def answer():
        try:
            return stranger.recv(1)
        except ConnectionError:
            return b""

    async def scenario(worker):
        return await worker.finish(BlockJob("show(x=1)")), await asyncio.to_thread(answer)

    launch = Launch()
    with system.connect_locally(launch.door.address) as stranger:  # Before our own processes do.
        stranger.settimeout(PATIENCE)
        stranger.sendall(hello + pack(Trap(tmp_path / "sprung")))
        outcome, told = working(scenario, launch=launch)
    assert (outcome.frame.values, told) == ({"x": 1}, b"")
    assert not (tmp_path / "sprung").exists()
    pickle.loads(pickle.dumps(Trap(tmp_path / "sprung")))
    assert (tmp_path / "sprung").exists()


def test_a_silent_stranger_is_sent_away(monkeypatch):
    async def scenario(worker):
        await worker.finish(BlockJob("pass"))
        monkeypatch.setattr("tui.lab.links.HELLO_WITHIN", 0.1)
        with system.connect_locally(launch.door.address) as stranger:
            stranger.settimeout(PATIENCE)
            return await asyncio.to_thread(stranger.recv, 1)

    launch = Launch()
    assert working(scenario, launch=launch) == b""


# Editing the engine.

EDITING = """
import asyncio, json, pathlib, select
from tui.lab.jobs import BlockJob
from tui.lab.launch import Launch
from tui.lab.worker import Worker

async def main():
    worker, path = Worker(launch=(launch := Launch())), pathlib.Path("engine/__init__.py")
    select.select([launch.listener], [], [])  # It has loaded the engine as it was.
    original, said = path.read_text(encoding="utf-8"), []
    for line in ("MARK = 1", "MARK = 22", "MARK = (", "MARK = 4444"):
        path.write_text(original + line, encoding="utf-8")
        outcome = await worker.finish(BlockJob("import engine; show(mark=engine.MARK)"))
        said.append(outcome.failure.message if outcome.failure else outcome.frame.values["mark"])
    launch.process.wait(60)
    worker.close()
    print(json.dumps(said))

asyncio.run(main())
"""


def test_each_edit_of_the_engine_restarts_the_worker(tmp_path):
    for package in ("engine", "tui"):
        shutil.copytree(ROOT / package, tmp_path / package)
    command = [sys.executable, "-c", EDITING]
    said = subprocess.check_output(command, cwd=tmp_path, timeout=3 * PATIENCE)
    first, second, broken, mended = json.loads(said)
    assert (first, second, mended) == (1, 22, 4444)
    assert broken.startswith("The engine can't be loaded. SyntaxError")


def test_closing_ends_a_supervisor_that_was_never_given_work():
    launch = Launch()
    Worker(launch=launch).close()
    assert launch.process.poll() is not None
