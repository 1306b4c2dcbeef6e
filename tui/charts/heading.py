"""A chart's title and legend, which go above its data and never on it."""

from collections.abc import Sequence

from tui.charts.canvas import Canvas
from tui.charts.cells import Row, fit, shown, width_of
from tui.charts.theme import Theme


def key(sample: str, style: str, label: str, theme: Theme) -> Row:
    """One entry of a legend."""
    return [(sample, style), (" " + shown(label, theme), "dim")]


def heading_rows(
    title: str, ylabel: str, legend: Sequence[Row], width: int, theme: Theme
) -> list[Row]:
    """As few rows as hold the title, the upright axis's label and the legend."""
    entries: list[Row] = []
    if title:
        entries.append([(shown(title, theme), "bold")])
    if ylabel:
        entries.append([("↑ " + shown(ylabel, theme), "dim")])
    together = _packed([*entries, *legend], width)
    apart = _packed(entries, width) + _packed(legend, width)
    return apart if len(apart) == len(together) else together


def heading(canvas: Canvas, title: str, ylabel: str = "", legend: Sequence[Row] = ()) -> int:
    """Draw the heading, in at most a third of the canvas. Returns the rows used."""
    rows = heading_rows(title, ylabel, legend, canvas.width, canvas.theme)
    most = max(2, canvas.height // 3)
    if len(rows) > most:
        rows = [*rows[: most - 1], [*rows[most - 1], ("  …", "dim")]]
    for y, row in enumerate(rows):
        canvas.write(0, y, fit(row, canvas.width))
    return len(rows)


def _packed(entries: Sequence[Row], width: int) -> list[Row]:
    rows: list[Row] = []
    for entry in entries:
        if rows and width_of(rows[-1]) + 2 + width_of(entry) <= width:
            rows[-1] += [("  ", "dim"), *entry]
        else:
            rows.append(list(entry))
    return rows
