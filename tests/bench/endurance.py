"""Long use: a key held down on a slow link, an hour's worth of keys, and sudden deaths."""

import json
import random
import tempfile
from pathlib import Path
from time import perf_counter

from tests.bench import stock
from tests.bench.report import figure
from tests.bench.tape import Tape, megabytes, record
from tests.terminal import APP, family

LINK = {"rate": 256_000 / 8, "delay": 0.15}
HELD = {
    "temperature/bars": [*APP, "temperature/bars"],
    "hidden-layer/hinges": [*APP, "hidden-layer/hinges"],
    "bigram/smoothing": [*APP, "bigram/smoothing"],
    "the stock app": stock.command("bars"),
}
# A little of everything: controls, zoom, code, tables, help, the editor, the map and other steps.
ROUND = [*["right"] * 4, *["left"] * 4, *"zzcctt??", "e", "#", "\x12", "u", "y", "m", "enter"]
ROUND += ["n", "s", "right", "left", "]", "[", "down"]


def run():
    for name, command in HELD.items():
        short, long = (backlog(command, seconds) for seconds in (2, 8))
        figure(f"{name}: catching up after 2 s held", short, "s")
        figure(f"{name}: catching up after 8 s held", long, "s")
    memory()
    rng = random.Random(0)
    losses = [typing_lost(rng.uniform(0.1, 2.5)) for _ in range(100)]
    figure("typing lost to kill -9, the worst of 100", max(losses), "s", 2)


def backlog(command, seconds):
    """Seconds from the last of 30 keys a second to the last byte. The link itself takes 0.3."""
    with Tape(command, **LINK) as tape:
        tape.see("Chance" if "bars" in command[-1] else "▸").settle(1)
        for n in range(30 * seconds):
            tape.hit("left" if (n + 5) // 10 % 2 else "right")
            record([tape], 1 / 30)
        last, count = tape.answers[-1], -1
        while count < len(last.chunks):
            count = len(last.chunks)
            record([tape], 1.5)
        return last.chunks[-1][0] - last.pressed


def memory(keys=7200):
    """Two keys a second for an hour, pressed much faster than that."""
    sizes = []
    with Tape([*APP, "temperature/bars"]) as tape:
        tape.see("Chance of each")
        for _ in range(4):
            for key in ROUND * (keys // 4 // len(ROUND)):
                tape.hit(key)
                record([tape], 0.015)
            tape.hit("?")
            tape.answers = tape.answers[-1:]
            tape.see("reset the controls").press("?").settle(0.5)
            sizes.append(megabytes(family(tape.process.pid)))
    for quarter, size in enumerate(sizes, 1):
        figure(f"memory after {quarter * keys // 4:,} keys", size, "MB")


def typing_lost(seconds):
    """Type for this long and kill the app. Returns the age of the oldest key that wasn't saved."""
    with tempfile.TemporaryDirectory() as state:
        with Tape([*APP, "softmax/yours"], env={"XDG_STATE_HOME": state}) as tape:
            tape.see("e write it").press("e").see("^R check")
            for _ in range(round(20 * seconds)):
                tape.hit("$")
                record([tape], 0.05)
            tape.process.kill()
            killed = perf_counter()
        path = Path(state, "logitlab", "progress.json")
        entries = json.loads(path.read_text())["entries"] if path.exists() else {}
    unsaved = tape.answers[1 + entries.get("softmax/draft/write-softmax", "").count("$") :]
    return killed - unsaved[0].pressed if unsaved else 0
