"""A frame's numbers: its printed values, and any figure as a table."""

import math
from typing import Any

from tui.charts.cells import Row, fit, shown, width_of, wrap
from tui.charts.figures import (
    Bars,
    ColouredText,
    Figure,
    Frame,
    Graph,
    Heat,
    LitArray,
    Note,
    Plot,
    Regions,
    Series,
    Table,
    Tiles,
)
from tui.charts.tables import graph_table
from tui.charts.theme import Theme
from tui.text import describe, in_words, number


def value_rows(frame: Frame, width: int, theme: Theme) -> list[Row]:
    """The readouts, as many to a row as fit. A long one wraps, and a long plain value ends in …"""
    rows: list[Row] = []
    for name, value in frame.values.items():
        wording = frame.readouts.get(name, [(in_words(name) + " ", describe(value))])
        entry: Row = []
        for words, digits in wording:
            entry += [(shown(words, theme), "dim"), (shown(digits, theme), "bold")]
        entry = [(text, style) for text, style in entry if text]
        if not entry:
            continue
        if rows and width_of(rows[-1]) + 3 + width_of(entry) <= width:
            (text, style), *rest = entry
            rows[-1] += [("   " + text, style), *rest]
        elif width_of(entry) <= width:
            rows.append(entry)
        elif name in frame.readouts:
            rows += wrap(entry, width, theme)
        else:
            rows.append(fit(entry, width))
    return rows


def as_table(figure: Figure) -> Table:
    header: list[str]
    rows: list[list[Any]]
    match figure:
        case Table():
            return figure
        case Graph():
            return graph_table(figure)
        case Bars():
            header = ["", *(name or "value" for name in figure.groups)]
            rows = [list(row) for row in zip(figure.labels, *figure.groups.values(), strict=True)]
        case Plot():
            header = ["series", figure.x.label or "x", figure.y.label or "y"]
            rows = []
            for i, series in enumerate(figure.series, 1):
                rows += _series_rows(series, series.label or f"series {i}")
        case Regions():
            header = [figure.x.label or "x", figure.y.label or "y", "class"]
            rows = [[x, y, figure.names[label]] for x, y, label in figure.points]
        case Heat():
            header = [figure.ylabel, *figure.columns]
            rows = [[name, *row] for name, row in zip(figure.rows, figure.matrix, strict=True)]
        case Tiles():
            header = ["tile", "row", "column", "value"]
            rows = [
                [name, i, j, value]
                for name, matrix in zip(figure.labels, figure.matrices, strict=True)
                for i, row in enumerate(matrix)
                for j, value in enumerate(row)
            ]
        case Note():
            header, rows = ["text"], [[line] for line in figure.text.splitlines()]
        case LitArray():
            header, lit = ["row", "column", "value", "lit"], set(figure.lit)
            rows = [
                [figure.rows[i], figure.columns[j], value, describe((i, j) in lit)]
                for i, row in enumerate(figure.matrix)
                for j, value in enumerate(row)
            ]
        case ColouredText() if figure.values:
            header = ["position", "token", figure.label or "value"]
            rows = [[i, token, figure.values[i]] for i, token in enumerate(figure.tokens)]
        case ColouredText():
            header = ["position", "token"]
            rows = [[i, token] for i, token in enumerate(figure.tokens)]
    return Table(figure.title, header, rows, ".6g")


def _series_rows(series: Series, name: str) -> list[list[Any]]:
    xs: list[Any] = series.x or ["-"]
    points = list(zip(xs, series.y, strict=False))
    if series.kind == "band":
        lower = [[f"{name}, low", x, y] for x, y in points]
        return lower + [[f"{name}, high", x, y] for x, y in zip(xs, series.upper, strict=False)]
    if series.kind == "contours":
        named = zip(series.heights, points, strict=True)
        return [[f"{name} = {number(z)}", x, y] for z, (x, y) in named if not math.isnan(x)]
    if series.letters:
        lettered = zip(series.letters, points, strict=True)
        return [[f"{name}: {letter}", x, y] for letter, (x, y) in lettered]
    return [[name, x, y] for x, y in points]
