"""A pair of number axes on a canvas, and the area between them."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

from rich.cells import cell_len

from tui.charts.canvas import Area, Canvas
from tui.charts.cells import Row, shorten, shown, width_of
from tui.charts.figures import Axis, WithAxes
from tui.charts.guard import Layer, Ticks, render
from tui.charts.heading import heading
from tui.charts.pens import BEYOND
from tui.charts.scale import AxisScale
from tui.charts.strokes import Point

Cell = tuple[int, int]
"""A column and a row of the area."""

AXIS_ROWS = 2
CELL_SHAPE = 2  # A cell is about twice as high as it is wide.
# In ASCII, a cell of braille becomes the character nearest to the height of its dots.
BRAILLE_ROWS = (0x09, 0x12, 0x24, 0xC0)


class PlotArea:
    """The limits lie in the middle of the outermost cells, as the ticks do."""

    def __init__(
        self,
        canvas: Canvas,
        figure: WithAxes,
        legend: list[Row],
        x: AxisScale,
        y: AxisScale,
        is_map: bool = False,
    ) -> None:
        self.canvas, self.x, self.y, self.xlabel = canvas, x, y, _label(figure.x)
        self.behind: dict[Cell, str] = {}
        """The tint of each cell that has one."""
        shape = _map_shape(x, y) if is_map else None
        # A map leaves room at its side, where the legend costs no rows.
        if shape and legend:
            self._measure(heading(canvas, figure.title, _label(figure.y)), shape)
            side = self.area.x + self.area.width + 2
            if (
                side + max(map(width_of, legend)) <= canvas.width
                and len(legend) <= self.area.height
            ):
                for i, entry in enumerate(legend):
                    canvas.write(side, self.area.y + i, entry)
                return
        self._measure(heading(canvas, figure.title, _label(figure.y), legend), shape)

    def _measure(self, top: int, shape: float | None) -> None:
        canvas = self.canvas
        height = max(1, canvas.height - top - AXIS_ROWS)
        while True:
            ticks = _row_ticks(self.y, height)
            margin = min(max([3, *(len(text) for _, text in ticks)]), canvas.width // 2)
            width = canvas.width - margin - 1
            if shape is None or height == 1 or round(height * shape) <= width:
                break
            height -= 1
        if shape:
            width = min(width, max(1, round(height * shape)))
        self.area = Area(margin + 1, top, width, height)
        self.y_ticks = [(row, text.rjust(margin)) for row, text in ticks if len(text) <= margin]

    def place(self, x: float, y: float) -> Point | None:
        across, down = self.x.share(x), self.row(y)
        if across is None or down is None:
            return None
        return 0.5 + across * (self.area.width - 1), down

    def row(self, y: float) -> float | None:
        up = self.y.share(y)
        return None if up is None else 0.5 + (1 - up) * (self.area.height - 1)

    def holds(self, point: Point) -> bool:
        return 0 <= point[0] < self.area.width and 0 <= point[1] < self.area.height

    def draw(self, layers: Sequence[Layer]) -> None:
        """Draw the axes and the layers, over whatever is in the area already."""
        area = self.area
        ticks = self.x.ticks(area.width // 8)
        x_ticks = [(round(at * (area.width - 1)), text) for at, text in ticks]
        rows = render(layers, area.width, area.height, x_ticks, self.y_ticks)
        self._overlay(rows, area.x + area.width - width_of(rows[0]))

    def draw_beneath(self, layers: Sequence[Layer]) -> None:
        """Draw layers whose dots must not share a cell, and so a colour, with those drawn later."""
        self._overlay(render(layers, self.area.width, self.area.height), self.area.x)

    def _overlay(self, rows: list[Row], left: int) -> None:
        for row, runs in enumerate(rows):
            column = left - self.area.x
            for text, style in runs:
                if style:
                    self.put(column, row, _ascii(text) if self.canvas.theme.ascii else text, style)
                column += len(text)

    def put(self, column: int, row: int, text: str, style: str) -> None:
        """Draw in the area, keeping the tint behind."""
        x, y = self.area.x + column, self.area.y + row
        if not self.behind or cell_len(text) != len(text):
            self.canvas.put(x, y, text, style)
            return
        for i, character in enumerate(text):
            tint = self.behind.get((column + i, row))
            self.canvas.put(x + i, y, character, f"{style} on {tint}" if tint else style)

    def tint(self, column: int, row: int, upper: str, lower: str) -> None:
        """Colour the two halves of a cell. One of them may be "", for none."""
        x, y = self.area.x + column, self.area.y + row
        if upper and lower:  # Or else a curve that crossed a band's edge would widen the band.
            self.behind[column, row] = upper
        if upper == lower or self.canvas.theme.ascii:
            self.canvas.put(x, y, " ", f"on {upper or lower}")
        elif upper and lower:
            self.canvas.put(x, y, "▀", f"{upper} on {lower}")
        else:
            self.canvas.put(x, y, "▀" if upper else "▄", upper or lower)

    def point_beyond(self, points: Iterable[Point | None], style: str) -> None:
        """An arrow at the edge for each point that lies past it."""
        width, height = self.area.width, self.area.height
        for point in points:
            if point is None or self.holds(point):
                continue
            x, y = point
            if 0 <= y < height:
                side = "left" if x < 0 else "right"
            else:
                side = "top" if y < 0 else "bottom"
            column, row = max(0, min(int(x), width - 1)), max(0, min(int(y), height - 1))
            self.put(column, row, BEYOND[side], style)

    def label_axis(self, missing: int) -> None:
        """The lower axis carries its label, and the number of points that could not be drawn."""
        room, row = self.area.width, self.area.height
        if missing:
            sign = shorten(f" {missing:,} not drawn ", room)
            room -= len(sign)
            self.put(room, row, sign, "warn")
        if self.xlabel and room > 3:
            label = f" {shorten(shown(self.xlabel, self.canvas.theme), room - 3)} "
            self.put((room - cell_len(label)) // 2, row, label, "dim")


def quarter(point: Point) -> Point:
    """The middle of the quarter cell that holds a point."""
    return (math.floor(2 * point[0]) + 0.5) / 2, (math.floor(2 * point[1]) + 0.5) / 2


def _map_shape(x: AxisScale, y: AxisScale) -> float:
    """Columns for each row: to scale, or square if the spans are too unlike to share a unit."""
    ratio = (x.high - x.low) / (y.high - y.low)
    return CELL_SHAPE * ratio if 0.5 <= ratio <= 2 else CELL_SHAPE


def _row_ticks(y: AxisScale, height: int) -> Ticks:
    """As many ticks as look evenly spaced once each is rounded to a row, if that leaves three."""

    def placed(most: int) -> Ticks:
        return list({round((1 - at) * (height - 1)): text for at, text in y.ticks(most)}.items())

    densest = (height - 1) // (2 if height < 14 else 3)
    for ticks in map(placed, range(densest, 1, -1)):
        gaps = [a - b for (a, _), (b, _) in pairwise(ticks)]
        if len(gaps) > 1 and (min(gaps) == max(gaps) or min(gaps) >= 3):
            return ticks
    return placed(densest)


def _label(axis: Axis) -> str:
    return f"{axis.label} (log)" if axis.log and axis.label else axis.label


def _ascii(text: str) -> str:
    return "".join(_nearest_character(c) if "⠀" <= c <= "⣿" else c for c in text)


def _nearest_character(braille: str) -> str:
    rows = [i for i, dots in enumerate(BRAILLE_ROWS) if ord(braille) & dots]
    if len(rows) > 2:
        return ":"
    return "'-._"[sum(rows) // len(rows)] if rows else " "
