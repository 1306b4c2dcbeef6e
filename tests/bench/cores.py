"""Sweeps on two cores against one, each from an empty cache."""

import os
import subprocess
import tempfile
from time import perf_counter

from tests.bench.report import ratio, speedup
from tests.learner.helpers import Sitting
from tests.terminal import APP

LONG_STEPS = ["compute-optimal/sweep", "compute-optimal/fit", "compute-optimal/forecast"]
ROUNDS = 3


def run():
    rounds = [(timed(LONG_STEPS[:1], jobs=1), timed(LONG_STEPS, jobs=2)) for _ in range(ROUNDS)]
    one_job = min(alone[0] for alone, _ in rounds)
    speedup("the sweep, on two cores against one", min(s[0] for _, s in rounds), one_job, 1.8)
    together = min(sum(steps) for _, steps in rounds)
    ratio("three long steps, against the one-job sweep", together, one_job, "s", 1.1)
    rounds = [(in_app(LONG_STEPS[:1], jobs=1), in_app(LONG_STEPS, jobs=2)) for _ in range(ROUNDS)]
    one_job, together = map(min, zip(*rounds, strict=True))
    ratio("the same in one sitting, as in the app", together, one_job, "s", 1.1)


def in_app(blocks, jobs):
    """The seconds that all the blocks take together, on a worker that has already started."""
    with tempfile.TemporaryDirectory() as home:
        os.environ |= dict.fromkeys(("XDG_STATE_HOME", "XDG_CACHE_HOME"), home)
        with Sitting(cores=jobs) as sitting:
            sitting.run("temperature/bars")
            started = perf_counter()
            for block in blocks:
                assert not sitting.run(block).failure
            return perf_counter() - started


def timed(blocks, jobs):
    """The seconds that each block takes, with its command's start, for a new learner."""
    seconds = []
    with tempfile.TemporaryDirectory() as home:
        env = os.environ | dict.fromkeys(("XDG_STATE_HOME", "XDG_CACHE_HOME"), home)
        for block in blocks:
            started = perf_counter()
            command = [*APP, "run", block, "--jobs", str(jobs), "--json"]
            subprocess.run(command, env=env, check=True, capture_output=True)
            seconds.append(perf_counter() - started)
    return seconds
