"""The learner's finished language-model runs: their curves, and what their models write."""

from collections.abc import Iterable, Iterator
from functools import partial

from textual.geometry import Region
from textual.widget import Widget

from tui.app.context import AppContext
from tui.app.drawing.experiment import ChartMemo
from tui.app.screens.files import save_as
from tui.app.screens.menu import Menu
from tui.app.shortcuts import Shortcut
from tui.app.widgets.choice_list import MenuItem
from tui.app.widgets.rows import RowView
from tui.charts.cells import Row, fit, indented, shown, wrap
from tui.charts.figures import Axis, Plot, Series
from tui.charts.layout import LEAST_CHART
from tui.charts.scale import label
from tui.files import csv_text
from tui.lab.jobs import TrainedRun
from tui.learner.learner import Learner
from tui.learner.runs import Sampler
from tui.text import counted, number

LIST_WIDTH, MOST_COMPARED = 35, 5


class RunsScreen(Menu):
    def __init__(self, context: AppContext, learner: Learner) -> None:
        super().__init__(context)
        self.run_list = learner.runs
        self.run_list.store.refresh()  # A sweep from the shell may have added to it.
        self.runs = self.run_list.all()[::-1]
        self.compared: list[TrainedRun] = []
        self.sampler = Sampler(learner.worker.errand, context.redraw)
        self.detail, self._paint = RowView(), ChartMemo()

    def widgets(self) -> Iterable[Widget]:
        return [self.choice_list, self.detail]

    def heading(self) -> tuple[str, Row]:
        return "Your runs", [(counted(len(self.runs), "run"), "dim")]

    def list_region(self) -> Region:
        return self.body.split_vertical(LIST_WIDTH)[0] if self.runs else self.body

    def own_keys(self) -> Iterator[Shortcut]:
        yield Shortcut("escape R", self.close, "go back", "back")
        if self.runs:
            yield from self.list_keys("sample")
            yield Shortcut("space", self._compare, "keep this curve in the chart", "compare")
            yield Shortcut("w", self._save, "save the list as CSV", "save")

    def on_unmount(self) -> None:
        self.sampler.stop()

    def items(self, width: int) -> list[MenuItem]:
        if not self.runs:
            text = "No runs yet. Every language model that you train is listed here."
            return [MenuItem([[], *wrap([(text, "dim")], width, self.colours)])]
        items = [MenuItem([[], [("  data     width tokens    loss", "dim")]])]
        for run in self.runs:
            mark = ("● " if run in self.compared else "  ", "accent")
            name = fit([(shown(run.dataset, self.colours), "dim")], 9)
            numbers = (f"{run.width:5} {_short(run.tokens):>6} {run.loss:7.3f}", "")
            items.append(MenuItem([[mark, *name, numbers]], partial(self.sampler.sample, run)))
        return items

    def draw_body(self) -> None:
        if not self.runs:
            return
        region, theme, run = self.body.split_vertical(LIST_WIDTH)[1], self.colours, self._current
        width = min(region.width - 2, 100)
        flop = number(run.flop, ".2g")
        about = f"{run.dataset}: {run.params:,} parameters, {flop} FLOP, seed {run.seed}"
        said = self.sampler.said_of(run)
        words = wrap([(about, "dim")], width, theme)
        words += wrap(
            [(said, "") if said else ("Enter shows what it writes.", "dim")], width, theme
        )
        height = max(LEAST_CHART, min(region.height - 7, 24))
        rows = [[], *self._paint(self._curves(), width, height, theme), *words]
        if len(rows) > region.height:
            rows[region.height - 1] = fit(rows[region.height - 1] + [(" " * width, "")], width)
        self.detail.show(indented(rows, [(" ", "")]), region, theme)

    @property
    def _current(self) -> TrainedRun:
        return self.runs[self.choice_list.cursor]

    def _curves(self) -> Plot:
        runs = self.compared if self._current in self.compared else [*self.compared, self._current]
        series = [
            Series(
                "line",
                [tokens for tokens, _ in run.curve],
                [loss for _, loss in run.curve],
                f"{run.width} × {_short(run.tokens)}" + (f" #{run.seed}" if run.seed else ""),
            )
            for run in runs
        ]
        return Plot("Loss as it trained", series, Axis("tokens", log=True), Axis("nats"))

    def _compare(self) -> None:
        if self._current in self.compared:
            self.compared.remove(self._current)
        elif len(self.compared) < MOST_COMPARED:
            self.compared.append(self._current)
        else:
            self.say(f"The chart holds {MOST_COMPARED} curves. Press Space on one to take it out.")

    def _save(self) -> None:
        save_as(self, "runs.csv", csv_text(self.run_list.table()))


def _short(count: float) -> str:
    """As on an axis, but to three digits."""
    return label(float(f"{count:.3g}"))
