"""`sweep`: many runs from the shell, on this machine's cores or on a cluster."""

import math
import os
import sys
from argparse import Namespace
from functools import partial
from time import monotonic

from tui import system
from tui.charts.figures import Table
from tui.charts.printing import output_theme, print_rows
from tui.charts.tables import table_rows
from tui.cli.output import print_json, print_notices, show_status
from tui.cli.work import Work
from tui.errors import Refusal
from tui.importing.numerals import read_number
from tui.lab.jobs import TrainedRun
from tui.lab.launch import ONE_THREAD
from tui.text import counted

LEAST_BUDGET, MOST_BUDGET, MOST_BUDGETS = 1e7, 1e14, 20
BAR = 24


def run(args: Namespace) -> None:
    budgets = _read_budgets(args.budgets) if args.budgets is not None else None
    if not 0 <= args.seed < 2**32:
        raise Refusal("--seed takes a whole number from 0 to 4,294,967,295.")
    os.environ.update(ONE_THREAD)  # NumPy reads this as it loads.
    from engine.sweep import BUDGETS, standard_sweep
    from tui.lab.cluster import cluster_pool
    from tui.lab.inputs import Inputs
    from tui.lab.keeping import Keeper
    from tui.lab.training import Trainer

    sweep = standard_sweep(args.seed, budgets or BUDGETS)
    work = Work(args)
    allowance, run_list = work.allowance, work.runs

    def record(finished: TrainedRun) -> None:
        run_list.add(finished)
        run_list.store.save()
        print_notices(run_list.store.take_notices())

    elsewhere = partial(cluster_pool, args.scheduler) if args.scheduler else None
    trainer = Trainer(Keeper(allowance.cache, args.fresh), record, (), allowance.cores, elsewhere)
    Inputs.latest = None  # The runs read no file. Saving the list does, and would outdate them.
    bar = ProgressBar(len(sweep.runs))
    try:
        for share in trainer.train_runs(sweep.runs):
            bar.show(share, len(trainer.finished))
    except KeyboardInterrupt:
        show_status("")
        print_notices(
            [f"Stopped after {counted(len(trainer.finished), 'run')}. Run it again to go on."]
        )
        raise
    finally:
        show_status("")

    header = ["flop", "width", "params", "tokens", "loss"]
    rows = [[r.budget, r.width, r.params, round(r.tokens), r.loss] for r in sweep.runs]
    if args.json:
        return print_json(
            [dict(zip(header, row, strict=True)) | {"seed": args.seed} for row in rows]
        )
    theme = output_theme(args.ascii)
    print_rows(table_rows(Table("", header, [list(row) for row in rows]), 80, theme), theme)
    kept = f", of which {trainer.keeper.found} had been kept" if trainer.keeper.found else ""
    print(f"{counted(len(rows), 'run')}{kept}. `logitlab runs` lists all of yours.")


def _read_budgets(typed: str) -> list[float]:
    try:
        budgets = sorted({read_number(word) for word in typed.replace(",", " ").split()})
    except ValueError as error:
        raise Refusal(f"--budgets takes FLOP such as 3e9,1e10. {error}") from None
    if (
        not 0 < len(budgets) <= MOST_BUDGETS
        or budgets[0] < LEAST_BUDGET
        or budgets[-1] > MOST_BUDGET
    ):
        raise Refusal(f"--budgets takes up to {MOST_BUDGETS} budgets, each from 1e7 to 1e14 FLOP.")
    return budgets


class ProgressBar:
    """On a terminal it is redrawn in place. In a log it gets a line every half minute."""

    def __init__(self, runs: int) -> None:
        self.runs, self.live = runs, system.is_terminal(2)
        self.start: tuple[float, float] | None = None  # When the work began, and from what share.
        self.due = monotonic() + (0 if self.live else 30)

    def show(self, share: float, finished: int) -> None:
        now = monotonic()
        began, first = self.start = self.start or (now, share)
        if now < self.due:
            return
        self.due = now + (0.1 if self.live else 30)
        filled = round(share * BAR)
        text = (
            f"[{'#' * filled}{'.' * (BAR - filled)}] {share:4.0%}  {finished} of {self.runs} runs"
        )
        if share > first and now - began > 0.5:
            text += f", about {_duration((now - began) * (1 - share) / (share - first))} left"
        if self.live:
            show_status(text)
        else:
            print(text, file=sys.stderr, flush=True)


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{math.ceil(seconds)} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
