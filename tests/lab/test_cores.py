"""Sweeps on several cores."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue

import psutil
import pytest

from engine.sweep import Run
from tests.lab.test_worker import working
from tests.terminal import processes, wait_until_gone
from tui.classroom.folder import DESK, ClassFolder
from tui.lab.jobs import Allowance, BlockJob, Outcome, Reuse
from tui.lab.pool import Pool, train_in_pool

SWEEP = """
import multiprocessing
from engine.sweep import Run

runs, pool = [Run(budget, width) for budget, width in {}], set()
for share in train_runs(runs):
    pool |= {{child.pid for child in multiprocessing.active_children()}}
    show(
        losses=[run.loss for run in runs],
        points=[len(run.curve[0]) for run in runs],
        pool=sorted(pool),
        progress=share,
    )
"""
QUICK = [(1e7, 4), (3e7, 8), (1e7, 16), (3e7, 24)]
ENDLESS = [(1e13, 8), (1e13, 16)]


def sweep(sizes, cores, cache=None):
    async def scenario(worker):
        return await worker.finish(BlockJob(SWEEP.format(sizes)))

    return working(scenario, allowance=Allowance(cache, cores))


async def watch(worker, sizes, until):
    """The frames of a sweep, which is left running, up to the first that `until` is true of."""
    news, frames = asyncio.Queue(), []
    worker.experiment.submit(BlockJob(SWEEP.format(sizes)), news.put_nowait)
    while not frames or not until(frames[-1]):
        frames.append(await news.get())
        assert not isinstance(frames[-1], Outcome), frames[-1].failure
    return frames


def test_the_losses_are_the_same_on_any_number_of_cores(any_system):
    one, three = (sweep(QUICK, cores).frame.values for cores in (1, 3))
    assert not one["pool"] and 1 < len(three["pool"]) <= 3
    assert one["losses"] == three["losses"] and len(set(one["losses"])) == 4
    assert one["points"] == three["points"]


def test_the_longest_run_starts_first():
    runs, inbox = [Run(*size) for size in QUICK], SimpleQueue()
    with ThreadPoolExecutor(1) as executor:

        def submit(task, number, run, *rest):
            started.append(run)
            return executor.submit(task, number, Run(run.budget, run.width), *rest)

        started = []
        news = list(train_in_pool(runs, Pool(submit, inbox.put, inbox)))
    assert [runs.index(run) for run in started] == [1, 0, 3, 2]
    assert sorted(runs.index(run) for run, share in news if share == 1) == [0, 1, 2, 3]


def test_curves_and_progress_stream_from_every_core():
    async def scenario(worker):
        return await watch(worker, [(2e10, 8), (2e10, 16)], lambda f: min(f.values["points"]) > 1)

    frames = working(scenario, allowance=Allowance(cores=2))
    shares = [frame.progress for frame in frames]
    assert shares == sorted(shares) and len(set(shares)) > 2
    assert not any(loss > 0 for loss in frames[-1].values["losses"])


def test_cancelling_stops_every_process(any_system):
    async def scenario(worker):
        *_, last = await watch(worker, ENDLESS, lambda f: f.progress > 0)
        pool = last.values["pool"]
        assert len(pool) == 2 and set(pool) <= processes().keys()
        worker.experiment.cancel()
        await asyncio.to_thread(wait_until_gone, pool)
        return await worker.finish(BlockJob(SWEEP.format(QUICK)))

    assert min(working(scenario, allowance=Allowance(cores=2)).frame.values["losses"]) > 0


def test_a_killed_process_of_the_pool_is_reported(any_system):
    async def scenario(worker):
        def kill(frame):
            if frame.progress > 0 and not killed:
                killed.append(psutil.Process(frame.values["pool"][-1]).kill())

        killed = []
        return await worker.finish(BlockJob(SWEEP.format(ENDLESS)), kill)

    assert "was killed" in working(scenario, allowance=Allowance(cores=2)).failure.message


def test_an_interrupted_sweep_goes_on_from_its_finished_runs(tmp_path):
    async def scenario(worker):
        sizes = [ENDLESS[0], *QUICK[:2]]
        return await watch(worker, sizes, lambda f: all(x > 0 for x in f.values["losses"][1:]))

    *_, last = working(scenario, allowance=Allowance(tmp_path, 2))
    again = sweep(QUICK[:2], 2, tmp_path)
    assert again.reuse is Reuse.ALL and again.frame.values["losses"] == last.values["losses"][1:]
    assert sweep(QUICK[:3], 2, tmp_path).reuse is Reuse.SOME


@pytest.mark.unix
@pytest.mark.parametrize(("allowed", "pool"), [({}, 0), ({"cores": 2}, 2)])
def test_in_a_class_the_instructor_decides(cli, block, tmp_path, allowed, pool):
    (tmp_path / "room" / DESK).mkdir(parents=True)
    ClassFolder(tmp_path / "room", "ab12", "instructors", **allowed).save({})
    done = cli("run", *block(SWEEP.format(QUICK)), "--class", "room", "--json", "--jobs", 3)
    assert len(json.loads(done.stdout)["values"]["pool"]) == pool
