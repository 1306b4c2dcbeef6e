"""Losses of real runs for the scaling benchmarks, which can be kept in a folder between calls."""

import os
from pathlib import Path

from engine.sweep import Run


def finish(*runs: Run) -> None:
    """Give each run its loss. With BENCH_LOSSES=FOLDER, none is trained twice."""
    folder = os.environ.get("BENCH_LOSSES")
    for run in runs:
        path = Path(folder or "", f"{run.town}-{run.budget:g}-{run.width}-{run.seed}.txt")
        if folder and path.exists():
            run.loss = float(path.read_text(encoding="utf-8"))
            continue
        for _ in run.train():
            pass
        if folder:
            path.write_text(repr(run.loss), encoding="utf-8")
