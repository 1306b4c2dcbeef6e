"""The app against the stock app, each on a real pty at 120x36."""

import math
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.bench import stock
from tests.bench.report import figure, percentile, ratio
from tests.bench.tape import SWAY, Tape, cpu_seconds, record
from tests.terminal import APP, family
from tui.course.catalog import Course

BARS = [*APP, "temperature/bars", "--set", "temperature=1"]
CURVE = """# Curve

## A live loss curve

```python live id=curve
import time

from engine import Network, train
from engine.data.weather import season

steps, losses = zip(*train(Network([3, 16, 3]), *season(), 0.5, 5000, reports=200))
for n in range(1, 201):
    curve = line(steps[:n], losses[:n])
    show(plot(curve, title="Training loss", xlim=(0, 5000), ylim=(0, 2)),
         loss=losses[n - 1], progress=n / 200)
    time.sleep(0.1)
```
"""


def run():
    theirs = keys()
    turning(theirs)
    curve()
    start()


def keys(presses=100):
    """The two take turns, so that whatever else the machine does falls on both."""
    with Tape(BARS) as ours, Tape(stock.command("bars")) as theirs:
        for tape in (ours, theirs):
            tape.see("Chance of each activity").settle(1)
        for key, expected in SWAY * (presses // len(SWAY)):
            for tape in (ours, theirs):
                tape.hit(key, expected)
                record([ours, theirs], 0.15)
        (times, sizes), (stock_times, stock_sizes) = (
            zip(*tape.replay(), strict=True) for tape in (ours, theirs)
        )
    assert math.inf not in times + stock_times, "A key never drew its chart."
    against("key to finished chart", times, stock_times, 0.35)
    ratio("bytes for that key", median(sizes), median(stock_sizes), "bytes", 0.1)
    return stock_times


def against(what, ours, theirs, at_most):
    for name, share in (("median", 0.5), ("p95", 0.95)):
        pair = (1000 * percentile(times, share) for times in (ours, theirs))
        ratio(f"{what}, {name}", *pair, "ms", at_most)


def turning(stock_times):
    """Through the whole course with n. The first step of each lesson counts as a next lesson."""
    places = [(lesson, n, step) for lesson in Course() for n, step in enumerate(lesson.steps, 1)]
    times = {"next step": [], "next lesson": []}
    with Tape([*APP, "softmax/tomorrow"]) as tape:
        tape.see("step 1 of").settle(1)
        for lesson, number, step in places[1:]:
            while "type the answer" in tape.words:  # A question that wants a number would take n.
                tape.press("tab").settle()
            if number == 1:  # Time enough to glance at the recap.
                tape.settle(0.4)
            while tape.read(0):
                pass
            tape.hit("n")
            seconds = tape.time_to_show(f"step {number} of {len(lesson.steps)}", step.title[:30])
            times["next lesson" if number == 1 else "next step"].append(seconds)
    for what, own in times.items():
        against(what, own, stock_times, 1)
    figure("the slowest step to open", 1000 * max(map(max, times.values())), "ms")


def curve(seconds=10):
    """The same 200 points, one more every tenth of a second. The worker's CPU counts too."""
    results = []
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "curve.md").write_text(CURVE)
        for command in ([*APP, "--lessons", folder, "curve"], stock.command("curve")):
            with Tape(command) as tape:
                if folder in command:
                    tape.see("your rights").press("y")
                tape.see("Training loss")
                record([tape], 1)
                pids = family(tape.process.pid)
                before = cpu_seconds(pids)
                tape.hit("")
                record([tape], seconds)
                used = cpu_seconds(pids) - before
                results.append((tape.answers[-1].size / 1000 / seconds, 100 * used / seconds))
    sizes, shares = zip(*results, strict=True)
    ratio("live curve, bytes", *sizes, "kB/s", 0.1)
    ratio("live curve, CPU", *shares, "% of a core", 0.5)


def start(rounds=11):
    times = {"ours": [], "theirs": []}
    for _ in range(rounds):
        for name, command in (("ours", BARS), ("theirs", stock.command("bars"))):
            with Tape(command) as tape:
                times[name].append(1000 * tape.time_to_show("Chance of each activity"))
            time.sleep(0.3)  # For its worker to end.
    ratio("start to first chart", median(times["ours"]), median(times["theirs"]), "ms", 1)
