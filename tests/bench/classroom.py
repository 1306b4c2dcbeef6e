"""Thirty learners through a real sshd. Each presses a key about every two seconds.

Ten are in lessons 15 to 20, and each computes a long block again as soon as it ends. Four run an
earlier lesson's long block once, and one runs an endless loop. The rest move temperature/bars,
whose keys are timed. In the stock app the ten retrain a small network. The thirty ssh clients
share the machine.
"""

import contextlib
import json
import math
import random
import shlex
import shutil
from collections import defaultdict
from itertools import cycle
from pathlib import Path
from statistics import mean, median
from time import perf_counter

from tests.bench import stock
from tests.bench.report import figure, percentile, ratio
from tests.bench.tape import SWAY, Tape, cpu_seconds, megabytes, record
from tests.classroom.host import LOGITLAB, Host, obstacle
from tests.terminal import eventually
from tui.course.catalog import Course
from tui.importing.models import find_model

EARLY_BLOCKS = [
    "hidden-layer/train",
    "playground/playground",
    "scaling-law/sweep",
    "language-model/train",
]
LATE_BLOCKS = [
    "compute-optimal/sweep",
    "compute-optimal/forecast",
    "capstone/borrow",
    "capstone/rehearse",
    "tokens/losses",
    "attention/recall",
    "transformer/train",
    "transformer/race-on-names",
    "real-model/next",
    "real-model/writing",
]
LEARNERS = [f"learner{n}" for n in range(1, 31)]
VISITORS, TRAINERS, LOOPER, READERS = LEARNERS[:4], LEARNERS[4:14], LEARNERS[14], LEARNERS[15:]
PLACES = dict.fromkeys(LEARNERS, "temperature/bars")
PLACES |= zip(VISITORS + TRAINERS, EARLY_BLOCKS + LATE_BLOCKS, strict=True)
SECONDS = 25


def run():
    if reason := obstacle():
        return print(f"  Skipped: {reason}.")
    if not find_model("gpt2"):
        return print("  Skipped: the last lesson needs `logitlab model get`.")
    ours = logitlab()
    figure(f"key to chart, median of {len(ours)}", 1000 * median(ours), "ms")
    figure("key to chart, p95", 1000 * percentile(ours, 0.95), "ms", 50)
    theirs = stock_app()
    figure("key to chart in the stock app, median", 1000 * median(theirs), "ms")
    ratio("key to chart, p95", *(1000 * percentile(t, 0.95) for t in (ours, theirs)), "ms", 0.5)


@contextlib.contextmanager
def lab(host, commands, sign):
    """Everyone logged in, to their own command. `sign` is on the screen of any app that is up."""
    blocks = [f"Match User {u}\nForceCommand {shlex.join(c)}\n" for u, c in commands.items()]
    host.settings.write_text(host.init("\n".join(LEARNERS)).stdout)
    # sshd takes the first ForceCommand that matches.
    host.settings.with_name("first.conf").write_text("".join(blocks))
    host.serve()
    with contextlib.ExitStack() as stack:
        tapes = {}
        for group, text in (
            ([*READERS, LOOPER], "Chance of each activity"),
            (VISITORS + TRAINERS, sign),
        ):
            tapes |= {name: stack.enter_context(Tape(host.ssh(name, "-t"))) for name in group}
            for name in group:
                tapes[name].see(text)
        yield tapes


def press_on(tapes, keys):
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


def again_once_still(tape):
    """`g` computes a block again, with nothing kept. A run that is still drawing is left to end."""
    while True:
        drawing = any(when > perf_counter() - 1 for when, _ in tape.answers[-1].chunks)
        yield [""] if drawing else ["g"]


def logitlab():
    for place in EARLY_BLOCKS + LATE_BLOCKS:
        Course().locate(place)  # It says at once if a block has been renamed.
    with Host(LEARNERS) as host:
        (models := host.root / "models").mkdir(0o755)
        Path(shutil.copy(find_model("gpt2"), models)).chmod(0o644)
        app = ["env", f"LOGITLAB_MODELS={models}", *LOGITLAB, "--class", str(host.folder)]
        with lab(host, {name: [*app, place] for name, place in PLACES.items()}, " step ") as tapes:
            record([*tapes.values()], 2)
            pids = [pid for name in READERS for pid in host.processes(name)]
            before = cpu_seconds(pids)
            record([*tapes.values()], 10)
            idle = (cpu_seconds(pids) - before) / 10 / len(READERS)
            figure("an idle learner", 100 * idle, "% of a core", 1)

            tapes[LOOPER].press("e").see("Editing").paste("while True: pass\n").press("^R")
            keys = {name: again_once_still(tapes[name]) for name in [*TRAINERS, LOOPER]}
            keys |= {name: cycle([["v"]]) for name in VISITORS}  # The next chart.
            press_on(tapes, keys | {name: cycle(SWAY) for name in READERS})
            memory(host)
            for name in READERS:  # One last change, and then every connection drops.
                tapes[name].press("end").receive(5)
            for tape in tapes.values():
                tape.process.kill()
            eventually(lambda: not any(map(host.processes, LEARNERS)))
            figure("learners who lost work", sum(lost(host, name) for name in READERS), "", 0)
            found = times(tapes)
    assert math.inf not in found, "A key never drew its chart."
    return found


def memory(host):
    """Of all of a learner's processes. Those who use GPT-2 split its one copy between them."""
    sizes = {name: megabytes(host.processes(name)) for name in LEARNERS}
    parts, part = {}, ""
    for lesson in Course():
        parts[lesson.id] = part = lesson.part or part  # Only a part's first lesson names it.
    most = defaultdict(dict)
    for name in READERS + VISITORS + TRAINERS:
        places = most[parts[PLACES[name].partition("/")[0]]]
        places[PLACES[name]] = max(places.get(PLACES[name], 0), sizes[name])
    for part, places in most.items():
        figure(f"most memory in {part}", max(places.values()), "MB")
        for place, size in places.items():
            figure(f"  {place}", size, "MB")
    figure("memory of a learner, mean", mean(sizes.values()), "MB")


def lost(host, name):
    (path,) = host.root.glob(f"home/{name}/.local/state/logitlab/class-*.json")
    entries = json.loads(path.read_text())["entries"]
    return entries.get("temperature/settings/bars") != {"temperature": 10}


def stock_app():
    modes = dict.fromkeys(LEARNERS, "bars") | dict.fromkeys(TRAINERS, "training")
    single = ["env", "OPENBLAS_NUM_THREADS=1"]
    commands = {name: [*single, *stock.command(mode)] for name, mode in modes.items()}
    with Host(LEARNERS) as host:
        with lab(host, commands, "Part 0") as tapes:
            keys = {name: cycle([["right"]] if name in TRAINERS else SWAY) for name in LEARNERS}
            press_on(tapes, keys)
            figure("memory of a stock app", megabytes(host.processes(READERS[0])), "MB")
        eventually(lambda: not any(map(host.processes, LEARNERS)))
    return times(tapes)
