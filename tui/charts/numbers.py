"""A frame's numbers: its printed values, and any figure as a table."""

from typing import Any

from tui.charts.cells import Row, fit, shown, width_of
from tui.charts.figures import Bars, Figure, Graph, Heat, Note, Plot, Regions, Table, Tiles
from tui.charts.tables import graph_table
from tui.charts.theme import Theme
from tui.text import describe


def value_rows(values: dict[str, Any], width: int, theme: Theme) -> list[Row]:
    """Names and values, as many to a row as fit. Long records are left to the table view."""
    rows: list[Row] = []
    for name, value in values.items():
        entry = [(shown(name, theme) + " ", "dim"), (shown(describe(value), theme), "bold")]
        if isinstance(value, (dict, list)) and width_of(entry) > width and not _numeric(value):
            continue
        if rows and width_of(rows[-1] + entry) + 3 <= width:
            rows[-1] += [("   " + entry[0][0], "dim"), entry[1]]
        else:
            rows.append(entry if width_of(entry) <= width else fit(entry, width))
    return rows


def _numeric(value: Any) -> bool:
    return all(map(_numeric, value)) if isinstance(value, list) else isinstance(value, (int, float))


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
            rows = [
                [series.label or f"series {i + 1}", x, y]
                for i, series in enumerate(figure.series)
                for x, y in zip(series.x or "-", series.y, strict=False)
            ]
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
    return Table(figure.title, header, rows, ".6g")
