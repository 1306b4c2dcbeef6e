"""What surrounds a chart's data: its title, its legend and its axes."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.cells import cell_len

from tui.charts.canvas import Canvas
from tui.charts.cells import Row, fit, shorten, shown, width_of
from tui.charts.theme import SERIES, Theme

MARKERS = "●▲■◆×○"
Ticks = list[tuple[int, str]]
"""Labels, each with its offset in cells from the left or the top of the data."""


@dataclass(frozen=True)
class Area:
    x: int
    y: int
    width: int
    height: int


def marker(index: int, theme: Theme) -> str:
    return ("*o+x#@" if theme.ascii else MARKERS)[index % SERIES]


def series_style(index: int) -> str:
    return f"s{index % SERIES}"


def key(glyph: str, style: str, label: str, theme: Theme) -> Row:
    """One entry of a legend."""
    return [(glyph, style), (" " + shown(label, theme), "dim")]


def heading(canvas: Canvas, title: str, ylabel: str = "", legend: Sequence[Row] = ()) -> int:
    """Draw the title and the legend above the data, never on it. Returns the rows used."""
    theme = canvas.theme
    rows: list[Row] = [[(shown(title, theme), "bold")] if title else []]
    entries = [[("↑ " + shown(ylabel, theme), "dim")]] if ylabel else []
    entries += legend
    if width_of(rows[0]) + sum(width_of(entry) + 2 for entry in entries) > canvas.width:
        rows += [[]] if title and entries else []
    for entry in entries:
        if (
            rows[-1]
            and width_of(rows[-1] + entry) + 2 > canvas.width
            and len(rows) * 3 < canvas.height
        ):
            rows.append([])
        rows[-1] += [("  ", "dim"), *entry] if rows[-1] else entry
    rows = [row for row in rows if row]
    for y, row in enumerate(rows):
        canvas.write(0, y, fit(row, canvas.width))
    return len(rows)


def y_axis(canvas: Canvas, area: Area, ticks: Ticks) -> None:
    for y in range(area.height):
        canvas.put(area.x - 1, area.y + y, "│", "faint")
    for y, label in dict(ticks).items():
        label = shorten(label, area.x - 1)
        canvas.put(area.x - 1 - cell_len(label), area.y + y, label, "dim")
        canvas.put(area.x - 1, area.y + y, "┤", "faint")


def x_axis(canvas: Canvas, area: Area, ticks: Ticks, label: str = "") -> None:
    """The axis takes the two rows under `area`, and carries its own label to save a third."""
    y = area.y + area.height
    canvas.put(area.x - 1, y, "└" + "─" * area.width, "faint")
    free = 0
    for x, text in ticks:
        size = cell_len(text)
        start = min(area.x + x - size // 2, canvas.width - size)
        if start >= free:
            canvas.put(area.x + x, y, "┬", "faint")
            canvas.put(start, y + 1, text, "dim")
            free = start + size + 1
    if label:
        label = f" {shorten(shown(label, canvas.theme), area.width - 3)} "
        canvas.put(area.x + (area.width - cell_len(label)) // 2, y, label, "dim")
