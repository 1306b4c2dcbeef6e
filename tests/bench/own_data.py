"""What do `classify`, `text` and `fit` cost on large files?

Each real command runs on two made-up files, one ten times the other. The time is the CPU time of
the command and its worker together, and the memory is the peak of the largest of their processes.
"""

import contextlib
import ctypes
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

PR_SET_CHILD_SUBREAPER = 36


def write_table(path, rows, rng):
    """An identifier, eight measurements with a few gaps, a category, and a label."""
    towns, kinds = ["Zürich", "Lyon", "Porto", "Leeds"], ["low", "middle", "high"]
    with path.open("w", encoding="utf-8") as file:
        print("id", *(f"x{i}" for i in range(8)), "town", "label", sep=",", file=file)
        for row in range(rows):
            x = rng.normal(size=8).tolist()
            cells = [f"{value:.4f}" if value < 2.5 else "NA" for value in x]
            kind = kinds[(x[0] + x[1] > -0.5) + (x[0] + x[1] > 0.5)]
            print(row, *cells, towns[row % 4], kind, sep=",", file=file)


def write_text(path, size, rng):
    """`size` bytes of invented words, some far commoner than others."""
    letters = list("abcdefghijklmnopqrstuvwxyzäöü")
    words = ["".join(rng.choice(letters, rng.integers(2, 10))) for _ in range(5000)]
    with path.open("wb") as file:
        while file.tell() < size:
            line = " ".join(words[pick % len(words)] for pick in rng.zipf(1.3, 1000).tolist())
            file.write(f"{line}\n".encode())


def write_runs(path, rows, rng):
    """Runs that follow a scaling law, with 1% of noise."""
    with path.open("w", encoding="utf-8") as file:
        print("params,tokens,loss", file=file)
        for _ in range(rows):
            params, tokens = 10 ** rng.uniform(7, 10), 10 ** rng.uniform(8, 12)
            loss = (1.8 + 480 / params**0.35 + 2100 / tokens**0.37) * rng.normal(1, 0.01)
            print(f"{params:.0f},{tokens:.0f},{loss:.5f}", file=file)


# For each command: its file's maker, the larger size, its unit, and the result to print.
COMMANDS = {
    "classify": (write_table, 500_000, "rows", "held_out_accuracy"),
    "text": (write_text, 50_000_000, "bytes", "held_out_loss"),
    "fit": (write_runs, 500_000, "rows", "alpha"),
}


def measure(command, path):
    """(CPU seconds, peak megabytes, the JSON) of one command."""
    words = [sys.executable, "-m", "tui", command, path, "--json"]
    with subprocess.Popen(words, stdout=subprocess.PIPE) as process:
        printed = process.stdout.read()
        usages = []
        with contextlib.suppress(ChildProcessError):
            while True:
                usages.append(os.wait4(-1, 0)[2])
    if not printed:
        sys.exit(f"{command} failed on {path.stat().st_size:,} bytes.")
    seconds = sum(used.ru_utime + used.ru_stime for used in usages)
    return seconds, max(used.ru_maxrss for used in usages) * 1024 / 1e6, json.loads(printed)


def run():
    # Adopt a worker that outlives its command by a moment, or its cost would go uncounted.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    print(f"{'command':9}{'size':>17}{'file MB':>9}{'CPU s':>8}{'peak MB':>9}  result")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "data.txt")
        for command, (write, large, unit, key) in COMMANDS.items():
            for size in (large // 10, large):
                write(path, size, np.random.default_rng(0))
                seconds, peak, values = measure(command, path)
                print(
                    f"{command:9}{size:11,} {unit:5}{path.stat().st_size / 1e6:9.1f}"
                    f"{seconds:8.1f}{peak:9.0f}  {key} {values[key]:.3f}",
                    flush=True,
                )
