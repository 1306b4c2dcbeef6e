"""Heat maps, painted straight into cells: one large, or many small."""

import math
from dataclasses import dataclass

from rich.cells import cell_len

from tui.charts.canvas import Area, Canvas
from tui.charts.cells import Row, shorten, shown
from tui.charts.figures import Heat, Limits, Matrix, Tiles
from tui.charts.guard import Ticks
from tui.charts.heading import heading
from tui.charts.scale import extent, round_step
from tui.charts.theme import RAMP, Theme
from tui.text import number

MOST_SMALL = 6  # Up to this many rows, a heat map is read like a table.
# Ramps of characters, where the terminal has no tints.
SHADES = {"h": " .,:;+*x%#@", "d": "==--. .++##"}


@dataclass(frozen=True)
class Ramp:
    """Values to colours. If the values have both signs, zero sits in the middle."""

    letter: str
    low: float
    high: float

    @classmethod
    def over(cls, matrix: Matrix, lim: Limits = (None, None)) -> "Ramp":
        low, high = extent((value for row in matrix for value in row), lim)
        reach = max(-low, high)
        return cls("d", -reach, reach) if low < 0 < high else cls("h", low, high)

    def level(self, value: float) -> int | None:
        if math.isnan(value):
            return None
        share = (value - self.low) / (self.high - self.low) if self.high > self.low else 0
        return round(max(0, min(1, share)) * (RAMP - 1))

    def cell(self, upper: int | None, lower: int | None, theme: Theme) -> tuple[str, str]:
        """A cell that shows two levels, one above the other, if it can."""
        if upper is None or lower is None:
            return "?", "dim"
        if not theme.tints:
            return SHADES[self.letter][(upper + lower) // 2], ""
        if upper == lower or theme.ascii:
            return " ", f"on {self.letter}{(upper + lower) // 2}"
        return "▀", f"{self.letter}{upper} on {self.letter}{lower}"

    def legend(self, theme: Theme, low: str, high: str) -> Row:
        swatches = [self.cell(level, level, theme) for level in range(0, RAMP, 2)]
        return [(low + " ", "dim"), *swatches, (" " + high, "dim")]


def draw_heat(canvas: Canvas, figure: Heat) -> None:
    theme, ramp = canvas.theme, Ramp.over(figure.matrix, figure.lim)
    ends = (number(end, figure.fmt or ".2g") for end in (ramp.low, ramp.high))
    top = heading(canvas, figure.title, figure.ylabel, [ramp.legend(theme, *ends)])
    rows = [shown(name, theme) for name in figure.rows]
    columns = [shown(name, theme) for name in figure.columns]
    left = max(1, min(max(map(cell_len, rows)) + 1, canvas.width // 3))
    room = Area(left, top, max(1, canvas.width - left), max(1, canvas.height - top - 2))
    area = _area_within(room, figure)
    _paint(canvas, area, figure.matrix, ramp)
    _name_rows(canvas, area, _row_ticks(rows, area.height))
    _name_columns(canvas, area, _column_ticks(columns, area.width), figure.xlabel)
    if figure.fmt and area.height >= len(rows) and area.width >= 2 * len(columns):
        _print_numbers(canvas, area, figure, ramp)


def _area_within(room: Area, figure: Heat) -> Area:
    """Where every entry can have cells of its own, all get the same number of them."""
    rows, columns = len(figure.rows), len(figure.columns)
    if rows <= room.height:
        height = rows * min(room.height // rows, 3)
    else:
        height = min(room.height, math.ceil(rows / 2))  # Two entries share a cell.
    width = min(room.width, 14 * columns)
    has_numbers = figure.fmt and rows <= room.height
    if rows > MOST_SMALL and not has_numbers:  # It is a picture, so its entries are squarish.
        square = 2 * height / rows  # Cells across for each entry.
        # An entry keeps a column of its own, unless that would stretch the map by over a half.
        across = square if square < 2 / 3 else round(square)
        width = min(width, max(round(columns * across), min(columns, 24)))
    if width >= columns:
        width -= width % columns
    return Area(room.x, room.y, width, height)


def _row_ticks(names: list[str], height: int) -> Ticks:
    count = len(names)
    rows_apart = 2 if count > max(height, 30) else 1
    stride = _stride(rows_apart * count / height)
    return [(int((i + 0.49) * height / count), names[i]) for i in range(0, count, stride)]


def _column_ticks(names: list[str], width: int) -> Ticks:
    count = len(names)
    room = width // count - 1 if width // count > 3 else min(max(map(cell_len, names)), 12)
    chosen = range(0, count, _stride((room + 1) * count / width))
    return [(int((i + 0.5) * width / count), shorten(names[i], room)) for i in chosen]


def _stride(least: float) -> int:
    """How many entries apart the labels go."""
    return round(round_step(max(least, 1)))


def _name_rows(canvas: Canvas, area: Area, ticks: Ticks) -> None:
    for y in range(area.height):
        canvas.put(area.x - 1, area.y + y, "│", "faint")
    for y, label in dict(ticks).items():
        label = shorten(label, area.x - 1)
        canvas.put(area.x - 1 - cell_len(label), area.y + y, label, "dim")
        canvas.put(area.x - 1, area.y + y, "┤", "faint")


def _name_columns(canvas: Canvas, area: Area, ticks: Ticks, label: str) -> None:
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


def _print_numbers(canvas: Canvas, area: Area, figure: Heat, ramp: Ramp) -> None:
    across, down = area.width // len(figure.columns), area.height // len(figure.rows)
    for i, row in enumerate(figure.matrix):
        for j, value in enumerate(row):
            text, level = number(value, figure.fmt or ""), ramp.level(value)
            if len(text) <= across and level is not None:
                bright = level > 4 if ramp.letter == "h" else abs(level - 5) > 3
                style = f"{'black' if bright else 'white'} on {ramp.letter}{level}"
                x, y = area.x + j * across, area.y + i * down + (down - 1) // 2
                canvas.put(x, y, text.center(across), style)


def _paint(canvas: Canvas, area: Area, matrix: Matrix, ramp: Ramp) -> None:
    """Where entries must share a place, the one furthest from zero shows, so no peak is lost."""
    across = _spans(len(matrix[0]), area.width)
    narrow = [[max(row[span], key=abs) for span in across] for row in matrix]
    halves = [
        [ramp.level(max(column, key=abs)) for column in zip(*narrow[span], strict=True)]
        for span in _spans(len(matrix), 2 * area.height)
    ]
    for y in range(area.height):
        for x, pair in enumerate(zip(halves[2 * y], halves[2 * y + 1], strict=True)):
            canvas.put(area.x + x, area.y + y, *ramp.cell(*pair, canvas.theme))


def _spans(entries: int, places: int) -> list[slice]:
    starts = [i * entries // places for i in range(places + 1)]
    return [slice(starts[i], max(starts[i + 1], starts[i] + 1)) for i in range(places)]


def draw_tiles(canvas: Canvas, figure: Tiles) -> None:
    top = heading(canvas, figure.title)
    count, room = len(figure.matrices), canvas.height - top

    def capacity(height: int) -> tuple[int, int]:
        return (canvas.width + 1) // (2 * height + 1), room // (height + 1)

    height = next((h for h in range(8, 2, -1) if math.prod(capacity(h)) >= count), 2)
    columns, rows = capacity(height)
    for i, matrix in enumerate(figure.matrices[: columns * rows]):
        x, y = i % columns * (2 * height + 1), top + i // columns * (height + 1)
        _paint(canvas, Area(x, y, 2 * height, height), matrix, Ramp.over(matrix))
        canvas.put(x, y + height, shorten(shown(figure.labels[i], canvas.theme), 2 * height), "dim")
    if count > columns * rows:
        more = f" {columns * rows} of {count}"
        canvas.put(canvas.width - len(more), 0, more, "dim")
