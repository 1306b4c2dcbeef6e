"""No process outlives the app, however that ends. test_terminals.py has the polite ways."""

import asyncio
import json

import psutil
import pytest

from tests.lab.test_worker import first_frame, run, working
from tests.terminal import eventually, family, wait_until_gone
from tui.lab.jobs import BlockJob, Outcome
from tui.lab.links import CRASHED

CHILD = """
import json, os, subprocess, sys
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
pids = [os.getppid(), os.getpid(), child.pid]
"""
SWEEP = """
import multiprocessing
from engine.sweep import Run

runs = [Run(1e13, 16), Run(1e13, 24), Run(1e13, 32)]
for share in train_runs(runs):
    show(progress=share, processes=len(multiprocessing.active_children()))
    if share > 0:
        open("training", "w").close()
"""


@pytest.mark.parametrize("busy", ["while True: pass", "9**9**9"])
def test_killing_the_app_ends_a_busy_runner_and_its_child(background, block, tmp_path, busy):
    note = "with open('new', 'w') as file: json.dump(pids, file)\nos.rename('new', 'pids')\n"
    command = background("run", *block(CHILD + note + busy))
    eventually((tmp_path / "pids").exists)
    everyone = family(command.pid)
    assert set(json.loads((tmp_path / "pids").read_bytes())) < set(everyone)
    command.kill()
    wait_until_gone(everyone)


def test_killing_the_app_in_mid_sweep_ends_the_pool(any_system, background, block, tmp_path):
    command = background("run", *block(SWEEP), "--jobs", 2)
    eventually((tmp_path / "training").exists)
    everyone = family(command.pid)
    assert len(everyone) >= 5
    command.kill()
    wait_until_gone(everyone)


def test_killing_the_screen_in_mid_sweep_ends_the_pool(app, block):
    t = app(*block(SWEEP), "--jobs", 2).see("your rights").press("y").see("processes 2")
    everyone = family(t.process.pid)
    assert len(everyone) == 5
    t.process.kill()
    wait_until_gone(everyone)


def test_killing_the_app_as_it_starts_leaves_nothing(background, block):
    command = background("run", *block("9**9**9"))
    eventually(lambda: len(family(command.pid)) > (2 if psutil.WINDOWS else 1))
    everyone = family(command.pid)
    command.kill()
    wait_until_gone(everyone)


def test_a_runner_that_crashes_takes_its_child_with_it(any_system):
    async def scenario(worker):
        outcome = await worker.finish(BlockJob(CHILD + "show(pids=pids)\nos._exit(1)"))
        await asyncio.to_thread(wait_until_gone, outcome.frame.values["pids"][1:])
        return outcome, await worker.finish(BlockJob("show(x=1)"))

    crashed, after = working(scenario)
    assert (crashed.failure.message, after.frame.values) == (CRASHED, {"x": 1})


def test_a_runner_that_crashed_unnoticed_still_loses_its_child():
    """Starting a process reaps those that have died, so this runner's id no longer exists."""

    async def scenario(worker):
        frame = await first_frame(worker, CHILD + "show(pids=pids)\nwhile True: pass")
        _, runner, child = frame.values["pids"]
        psutil.Process(runner).kill()
        wait_until_gone([runner])
        worker.errand.submit(BlockJob("pass"), lambda _: None)
        await asyncio.to_thread(wait_until_gone, [child])

    working(scenario)


def test_killing_the_supervisor_ends_a_runner_that_is_too_busy_to_notice():
    async def scenario(worker):
        news = asyncio.Queue()
        worker.experiment.submit(BlockJob(CHILD + "show(pids=pids)\n9**9**9"), news.put_nowait)
        pids = (await news.get()).values["pids"]
        psutil.Process(pids[0]).kill()
        await asyncio.to_thread(wait_until_gone, pids)
        return await news.get()

    outcome = working(scenario)
    assert isinstance(outcome, Outcome) and outcome.failure.message == CRASHED


def test_closing_the_worker_ends_everything():
    (outcome,) = run(BlockJob(CHILD + "show(pids=pids)"))
    wait_until_gone(outcome.frame.values["pids"])
