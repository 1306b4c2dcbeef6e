"""Looking inside an experiment, and taking it away: its code, the engine's, and its numbers."""

import shlex
import sys
from functools import partial
from typing import TYPE_CHECKING

from tui.app.screens.files import save_as
from tui.app.screens.pager import Pager
from tui.app.screens.view import Key, View
from tui.app.widgets.code import code_rows
from tui.app.widgets.lab import Lab, failure_rows
from tui.charts.cells import Row, shown, wrap
from tui.charts.figures import Figure, Frame
from tui.charts.numbers import as_table
from tui.charts.tables import table_rows
from tui.charts.theme import Theme
from tui.files import csv_text
from tui.lab.jobs import Lookup, Outcome
from tui.learner.bench import Bench
from tui.text import describe

if TYPE_CHECKING:
    from tui.app.screens.lesson import LessonScreen


def show_code(screen: "LessonScreen", bench: Bench) -> None:
    def content(width: int, look: Theme) -> list[Row]:
        return code_rows(bench.edit or bench.code.source, width, look, numbered=True)

    def edit() -> None:
        screen.app.pop_screen()
        screen.edit_block()

    keys = [
        Key("e", edit, "edit this code", "e:edit"),
        Key("i", partial(show_engine, screen, bench), "the engine's source", "i:engine source"),
    ]
    title = f"The code of {bench.record.lesson.id}/{bench.block.id}"
    screen.app.push_screen(Pager(title, content, keys, closes="c"))


def show_engine(screen: "LessonScreen", bench: Bench) -> None:
    def content(outcome: Outcome, width: int, look: Theme) -> list[Row]:
        if outcome.failure:
            return failure_rows(outcome.failure, width, look)
        rows: list[Row] = []
        for where, source in outcome.answers:
            rows += [[(where, "accent bold")], *code_rows(source, width, look), []]
        return rows or [[("This block uses nothing from the engine: c shows all there is.", "dim")]]

    def found(news: Frame | Outcome) -> None:
        if isinstance(news, Outcome):
            title = "The engine's functions that this block uses"
            screen.app.push_screen(Pager(title, partial(content, news), closes="i"))

    screen.app.worker.submit(Lookup(bench.code.source), found)


def show_numbers(view: View, lab: Lab) -> None:
    frame, figures = lab.bench.frame, lab.figures
    start = min(lab.showing, default=0)

    def content(width: int, look: Theme) -> list[Row]:
        rows: list[Row] = []
        for name, value in frame.values.items():
            label = [(shown(name, look) + "  ", "dim")]
            rows += wrap([(describe(value, 500), "bold")], width, look, label, [("  ", "")])
        rows += wrap([(frame.printed.rstrip(), "")], width, look) if frame.printed else []
        for figure in figures[start:] + figures[:start]:
            rows += [[]] * bool(rows) + [[(shown(figure.title, look), "accent bold")]]
            table = as_table(figure)
            if len(table.header) == 1:
                rows += wrap([("\n".join(str(row[0]) for row in table.rows), "")], width, look)
            else:
                rows += table_rows(table, width, look)
        return rows

    def save() -> None:
        offer_csv(pager, lab)

    keys = [Key("w", save, "save a chart's numbers as CSV", "w:save CSV", figures)]
    view.app.push_screen(pager := Pager("The numbers", content, keys, closes="t"))


def offer_csv(view: View, lab: Lab) -> None:
    def save(figure: Figure) -> None:
        table = as_table(figure)
        save_as(view, f"{_stem(lab.bench)}.csv", csv_text([table.header, *table.rows]))

    figures = lab.figures[:9]
    if len(figures) == 1:
        return save(figures[0])
    choices = [
        Key(str(n), partial(save, f), hint=f"{n}:chart {n}") for n, f in enumerate(figures, 1)
    ]
    titles = "; ".join(f"{n} {figure.title}" for n, figure in enumerate(figures, 1))
    view.offer(f"Which chart? {titles}", *choices)


def offer_to_save(view: View, lab: Lab) -> None:
    then = f"Run it with: {shlex.quote(sys.executable)} {{}}"
    name = f"{_stem(lab.bench)}.py"
    view.offer(
        "Save what?",
        Key("s", partial(save_as, view, name, lab.bench.script(), then), hint="s:a Python script"),
        Key(
            "c", partial(offer_csv, view, lab), hint="c:a chart's numbers as CSV", when=lab.figures
        ),
    )


def _stem(bench: Bench) -> str:
    return f"{bench.record.lesson.id}-{bench.block.id}"
