"""Looking inside an experiment, and taking it away: its code, the engine's, and its numbers."""

import sys
from functools import partial

from tui import system
from tui.app.drawing.code import code_rows
from tui.app.drawing.failures import failure_rows
from tui.app.screens.files import save_as
from tui.app.screens.pager import Pager
from tui.app.screens.view import View
from tui.app.shortcuts import Shortcut
from tui.charts.cells import Row, shown, wrap
from tui.charts.figures import Figure, Frame
from tui.charts.numbers import as_table
from tui.charts.tables import table_rows
from tui.charts.theme import Theme
from tui.files import csv_text
from tui.lab.jobs import Lookup, Outcome
from tui.learner.experiment import OpenExperiment
from tui.learner.learner import Learner
from tui.text import describe


def edit_block(view: View, learner: Learner, experiment: OpenExperiment) -> None:
    from tui.app.screens.editing import BlockScreen  # The editor is slow to import.

    view.open(BlockScreen(view.context, learner.block_draft(experiment)))


def show_code(view: View, learner: Learner, experiment: OpenExperiment) -> None:
    def content(width: int, theme: Theme) -> list[Row]:
        return code_rows(experiment.edit or experiment.code.source, width, theme, numbered=True)

    def edit() -> None:
        pager.close()
        edit_block(view, learner, experiment)

    engine = partial(show_engine, view, learner, experiment)
    keys = [
        Shortcut("e", edit, "edit this code", "edit"),
        Shortcut("i", engine, "the engine's source", "engine source"),
    ]
    pager = Pager(view.context, f"The code of {experiment.name}", content, keys, closes="c")
    view.open(pager)


def show_engine(view: View, learner: Learner, experiment: OpenExperiment) -> None:
    """The screen opens at once, and is filled when the worker replies."""

    def content(outcome: Outcome | None, width: int, theme: Theme) -> list[Row]:
        if outcome is None:
            return [[("Looking…", "dim")]]
        if outcome.failure:
            return failure_rows(outcome.failure, width, theme)
        rows: list[Row] = []
        for where, source in outcome.answers:
            rows += [[(where, "accent bold")], *code_rows(source, width, theme), []]
        return rows or [[("This block uses nothing from the engine: c shows all there is.", "dim")]]

    def found(news: Frame | Outcome) -> None:
        if isinstance(news, Outcome):
            pager.replace_content(partial(content, news))

    title = "The engine's functions that this block uses"
    pager = Pager(view.context, title, partial(content, None), closes="i")
    view.open(pager)
    learner.worker.errand.submit(Lookup(experiment.code.source), found)


def show_numbers(view: View, experiment: OpenExperiment, first: int) -> None:
    """Everything in the latest frame, starting from figure number `first`."""
    frame, figures, failure = experiment.frame, experiment.figures, experiment.failure

    def content(width: int, theme: Theme) -> list[Row]:
        rows = failure_rows(failure, width, theme) if failure else []
        for name, value in frame.values.items():
            spans = [(f"{name}  ", "dim"), (describe(value, 500), "bold")]
            rows += wrap(spans, width, theme, rest=[("  ", "")])
        if frame.printed:
            rows += wrap([(frame.printed.rstrip(), "")], width, theme)
        for figure in figures[first:] + figures[:first]:
            title = [(shown(figure.title, theme), "accent bold")]
            rows += [[], title] if rows else [title]
            table = as_table(figure)
            if len(table.header) == 1:
                rows += wrap([("\n".join(str(row[0]) for row in table.rows), "")], width, theme)
            else:
                rows += table_rows(table, width, theme)
        return rows

    def save() -> None:
        offer_csv(pager, experiment)

    keys = [Shortcut("w", save, "save a chart's numbers as CSV", "save CSV", figures)]
    pager = Pager(view.context, "The numbers", content, keys, closes="t")
    view.open(pager)


def offer_csv(view: View, experiment: OpenExperiment) -> None:
    def save(figure: Figure) -> None:
        table = as_table(figure)
        save_as(view, f"{_stem(experiment)}.csv", csv_text([table.header, *table.rows]))

    figures = list(enumerate(experiment.figures[:9], 1))
    if len(figures) == 1:
        return save(figures[0][1])
    choices = [Shortcut(str(n), partial(save, figure), hint=f"chart {n}") for n, figure in figures]
    view.offer("Which chart? " + "; ".join(f"{n} {f.title}" for n, f in figures), *choices)


def offer_to_save(view: View, experiment: OpenExperiment) -> None:
    def how_to_run(path: str) -> str:
        return f"Run it with: {system.command_line([sys.executable, path])}"

    script = partial(save_as, view, f"{_stem(experiment)}.py", experiment.script(), how_to_run)
    numbers = partial(offer_csv, view, experiment)
    view.offer(
        "Save what?",
        Shortcut("s", script, hint="a Python script"),
        Shortcut("c", numbers, hint="a chart's numbers as CSV", when=experiment.figures),
    )


def _stem(experiment: OpenExperiment) -> str:
    return experiment.name.replace("/", "-")
