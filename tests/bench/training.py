"""The engine against its peers: the same work, precision and single core, and the same results."""

import json
import os
import subprocess
import sys
import tempfile
from collections import deque
from contextlib import suppress
from functools import partial
from itertools import islice
from statistics import median
from time import perf_counter

import numpy as np

from engine import Network, language, markov, train
from engine.data import names
from engine.data.tokens import Examples
from engine.data.weather import season
from tests.bench.report import ratio, speedup
from tests.bench.tape import Tape, record
from tests.terminal import APP, ROOT

ROUNDS, SWEEP_ROUNDS = 5, 2
REFERENCE_B = {"linear": ([3, 3], 1.0, 3000), "8 units": ([3, 8, 3], 0.5, 5000)}
REFERENCE_B["16 units"] = ([3, 16, 3], 0.5, 5000)


def run():
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    live()
    lesson_sweep()
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})  # JAX has no setting for one thread.
    from tests.bench import peers

    for name, peer, target in (
        ("PyTorch with optim.SGD", peers.torch_network, 3),
        ("PyTorch updating by hand", partial(peers.torch_network, by_hand=True), 3),
        ("JAX", peers.jax_network, 1.5),
    ):
        for title, settings in REFERENCE_B.items():
            speedup(f"{title}, against {name}", *medians(network, peer, *settings), target)
    for width, target in {16: 2, 32: 2, 64: 2, 128: 2, 256: 1.5}.items():
        times = medians(language_model, peers.torch_language, width)
        speedup(f"language model of width {width}, against PyTorch", *times, target)
    speedup("sweep, against one Generator.choice a token", *medians(sweep), 25)


def medians(race, *args):
    return [*map(median, zip(*(race(*args) for _ in range(ROUNDS)), strict=True))]


def timed(work):
    """(Seconds to exhaust `work`, the last thing that it gave)."""
    started = perf_counter()
    (last,) = deque(work, 1)
    return perf_counter() - started, last


def network(peer, sizes, lr, steps):
    theirs, their_loss = peer(Network(sizes), *season(), lr, steps)
    ours, (_, loss) = timed(train(Network(sizes), *season(), lr, steps))
    assert abs(loss - their_loss) < 1e-6, f"The final losses differ: {loss}, {their_loss}"
    return ours, theirs


class Replay:
    """A source that hands out examples drawn beforehand, so that neither side is timed drawing."""

    def __init__(self, examples):
        self.examples, self.used = examples, 0

    def draw(self, count, rng):
        self.used += count
        return Examples(*(part[self.used - count : self.used] for part in self.examples))


def language_model(peer, width, steps=2000):
    source = names.load()
    drawn = source.draw((steps + 64) * language.BATCH, np.random.default_rng(0))
    drawn = Examples(*map(np.ascontiguousarray, drawn))
    model, twin = language.LanguageModel(width), language.LanguageModel(width)
    batches = islice(language.batches(Replay(drawn), 0), steps)
    theirs = peer(twin, batches, language.learning_rate(width, steps))
    ours, _ = timed(language.learn(model, Replay(drawn), steps * language.BATCH))
    # Rounding differs between the two, and thousands of float32 steps magnify it.
    losses = [language.held_out_loss(trained, source) for trained in (model, twin)]
    assert abs(losses[0] / losses[1] - 1) < 0.01, f"The final losses differ: {losses}"
    return ours, theirs


def lesson_sweep():
    """Lesson 15's sweep on two cores. Each side is a new command, with nothing kept."""
    first = {"processes": torch_sweep("processes")}
    with suppress(subprocess.TimeoutExpired):  # By then, threads have lost.
        first["threads"] = torch_sweep("threads", timeout=first["processes"][0])
    way = min(first, key=first.get)
    theirs = [first[way], *(torch_sweep(way) for _ in range(SWEEP_ROUNDS - 1))]
    whole, after_imports, their_losses = min(theirs)
    ours, losses = min(our_sweep() for _ in range(SWEEP_ROUNDS))
    assert np.allclose(losses, their_losses, 0.01), f"The losses differ: {losses}, {their_losses}"
    speedup(f"lesson 15's sweep, against PyTorch in {way}", ours, whole, 2)
    speedup("the same, with PyTorch's imports not counted", ours, after_imports, 2)


def our_sweep():
    """(Seconds, the lowest loss at each budget)."""
    seconds, answer = launch([*APP, "run", "compute-optimal/sweep", "--jobs", "2", "--json"])
    assert not answer["kept"], "A kept result is no measure of speed."
    return seconds, [*map(float, answer["values"]["best_loss"].split("→"))]


def torch_sweep(way, timeout=None):
    """(Seconds, seconds after its imports, the lowest loss at each budget)."""
    seconds, answer = launch([sys.executable, "-m", "tests.bench.torch_sweep", way], timeout)
    return seconds, *answer


def launch(command, timeout=None):
    """(Seconds, the JSON that it printed), for a command with an empty cache."""
    with tempfile.TemporaryDirectory() as home:
        env = os.environ | dict.fromkeys(("XDG_STATE_HOME", "XDG_CACHE_HOME"), home)
        started = perf_counter()
        done = subprocess.run(
            command, cwd=ROOT, env=env, check=True, stdout=subprocess.PIPE, timeout=timeout
        )
        return perf_counter() - started, json.loads(done.stdout)


def sweep():
    def chain(length):
        tokens = [rng.integers(50)]
        for _ in range(length - 1):
            tokens.append(rng.choice(50, p=source[tokens[-1]]))
        return tokens

    started = perf_counter()
    ours = [*markov.Experiment().sweep()]
    middle = perf_counter()
    rng = np.random.default_rng(0)
    source = rng.dirichlet(np.full(50, 0.3), size=50)
    held_out = np.array(chain(20_000))
    models = (markov.bigram(markov.count_pairs(chain(size), 50)) for size in markov.SIZES)
    theirs = [markov.chain_loss(model, held_out) for model in models]
    assert np.allclose(ours, theirs, rtol=1e-9), f"The losses differ: {ours}, {theirs}"
    return middle - started, perf_counter() - middle


def live():
    """From the key that restarts a block to its last frame, against its training loop alone.

    The block also pays for whatever it plots: held-out losses, decision maps and samples.
    """
    source, days = names.load(), season()
    loops = {
        "softmax-regression/train": (
            "steps",
            (3000, 50_000),
            lambda n: train(Network([3, 3]), *days, 1.0, n),
        ),
        "hidden-layer/train": (
            "steps",
            (5000, 50_000),
            lambda n: train(Network([3, 16, 3]), *days, 0.5, n),
        ),
        "language-model/train": (
            "tokens",
            (500_000, 2_000_000),
            lambda n: language.learn(language.LanguageModel(128), source, n),
        ),
    }
    for target, (control, sizes, loop) in loops.items():
        for size in sizes:
            with Tape([*APP, target, "--set", f"{control}={size}"]) as tape:
                tape.see("loss").settle(1.5)
                times = medians(rerun, tape, loop, size)
            ratio(f"{target}, {size:,} {control}, live", *times, "ms", 1.25)


def rerun(tape, loop, size):
    bare, _ = timed(loop(size))
    tape.hit("g", "loss")
    record([tape], 0.5 + 2 * bare)
    return 1000 * tape.replay()[0][0], 1000 * bare
