"""Thirty learners through a real sshd. Each presses a key about every two seconds.

Ten retrain a network without pause, and the rest move temperature/bars, whose keys are timed. In
Logit Lab one of those runs an endless loop instead. The thirty ssh clients share the machine.
"""

import contextlib
import json
import math
import random
import shlex
from itertools import cycle
from statistics import median
from time import perf_counter

from tests.bench import stock
from tests.bench.report import figure, percentile, ratio
from tests.bench.tape import SWAY, Tape, cpu_seconds, megabytes, record
from tests.classroom.host import LOGITLAB, Host, obstacle
from tests.terminal import eventually

LEARNERS = [f"learner{n}" for n in range(1, 31)]
TRAINERS, LOOPER, READERS = LEARNERS[:10], LEARNERS[10], LEARNERS[11:]
SECONDS = 60


def run():
    if reason := obstacle():
        return print(f"  Skipped: {reason}.")
    ours, theirs = logitlab(), stock_app()
    figure("key to chart, median", 1000 * median(ours), "ms")
    figure("key to chart in the stock app, median", 1000 * median(theirs), "ms")
    ratio("key to chart, p95", *(1000 * percentile(t, 0.95) for t in (ours, theirs)), "ms", 0.5)
    figure("key to chart, p95, against the aim", 1000 * percentile(ours, 0.95), "ms", 100)


@contextlib.contextmanager
def lab(host, bars, training):
    """Everyone logged in. sshd takes the first ForceCommand that matches."""
    commands = {",".join(TRAINERS): training, ",".join([LOOPER, *READERS]): bars}
    blocks = [f"Match User {u}\nForceCommand {shlex.join(c)}\n" for u, c in commands.items()]
    host.settings.write_text(host.init("\n".join(LEARNERS)).stdout)
    host.settings.with_name("first.conf").write_text("".join(blocks))
    host.serve()
    with contextlib.ExitStack() as stack:
        tapes = {}
        for name in reversed(LEARNERS):
            tapes[name] = stack.enter_context(Tape(host.ssh(name, "-t")))
            tapes[name].see("raining" if name in TRAINERS else "42.6%")
        yield tapes


def press_on(tapes, keys):
    """Everyone presses their `keys` for a minute."""
    rng, started = random.Random(0), perf_counter()
    due = {name: started + rng.uniform(0, 2) for name in tapes}
    while due[name := min(due, key=due.get)] < started + SECONDS:
        record([*tapes.values()], due[name] - perf_counter())
        tapes[name].hit(*next(keys[name]))
        due[name] += rng.uniform(1.5, 2.5)
    record([*tapes.values()], 2)
    assert all(tape.process.poll() is None for tape in tapes.values()), "An app has ended."


def times(tapes):
    return [seconds for name in READERS for seconds, _ in tapes[name].replay()]


def keys_of(restart):
    return {name: cycle(SWAY if name in READERS else [[restart]]) for name in LEARNERS}


def logitlab():
    with Host(LEARNERS) as host:
        app = [*LOGITLAB, "--class", str(host.folder)]
        training = [*app, "hidden-layer/train", "--set", "steps=50000"]
        with lab(host, [*app, "temperature/bars"], training) as tapes:
            record([*tapes.values()], 10)
            pids = [pid for name in READERS for pid in host.processes(name)]
            before = cpu_seconds(pids)
            record([*tapes.values()], 20)
            idle = (cpu_seconds(pids) - before) / 20 / len(READERS)
            figure("an idle learner", 100 * idle, "% of a core", 1)

            tapes[LOOPER].press("e").see("Editing").paste("while True: pass\n").press("^R")
            press_on(tapes, keys_of("g"))
            sizes = [megabytes(host.processes(name)) for name in LEARNERS]
            figure("memory of a learner, mean", sum(sizes) / len(sizes), "MB")
            figure("memory of a learner, most", max(sizes), "MB", 80)
            for name in READERS:  # One last change, and then every connection drops.
                tapes[name].press("end").receive(5)
            for tape in tapes.values():
                tape.process.kill()
            eventually(lambda: not any(map(host.processes, LEARNERS)))
            figure("learners who lost work", sum(lost(host, name) for name in READERS), "", 0)
            found = times(tapes)
    assert math.inf not in found, "A key never drew its chart."
    return found


def lost(host, name):
    (path,) = host.root.glob(f"home/{name}/.local/state/logitlab/class-*.json")
    entries = json.loads(path.read_text())["entries"]
    return entries.get("temperature/settings/bars") != {"temperature": 10}


def stock_app():
    with Host(LEARNERS) as host:
        single = ["env", "OPENBLAS_NUM_THREADS=1"]
        commands = ([*single, *stock.command(mode)] for mode in ("bars", "training"))
        with lab(host, *commands) as tapes:
            press_on(tapes, keys_of("right") | {LOOPER: cycle(SWAY)})
            figure("memory of a stock app", megabytes(host.processes(READERS[0])), "MB")
        eventually(lambda: not any(map(host.processes, LEARNERS)))
    return times(tapes)
