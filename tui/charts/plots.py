"""Charts with two number axes: curves and points, and points over decision regions."""

from itertools import pairwise, repeat

from rich.cells import cell_len

from tui.charts.canvas import Canvas
from tui.charts.cells import Row, shown
from tui.charts.curves import Point, trace
from tui.charts.figures import Axis, Plot, Regions, Series
from tui.charts.frame import (
    MARKERS,
    Area,
    Ticks,
    heading,
    key,
    marker,
    series_style,
    x_axis,
    y_axis,
)
from tui.charts.scale import Scale
from tui.charts.theme import SERIES

PATTERNS = ".-':,~"  # Regions, where the terminal has no tints.


class Plane:
    """A titled pair of axes on a canvas, and the area between them."""

    def __init__(
        self, canvas: Canvas, figure: Plot | Regions, legend: list[Row], x: Scale, y: Scale
    ) -> None:
        top = heading(canvas, figure.title, _label(figure.y), legend)
        height = max(1, canvas.height - top - 2)
        ticks = _row_ticks(y, height)
        left = min(max([3, *(len(text) for _, text in ticks)]) + 1, canvas.width // 2)
        self.x, self.y = x, y
        self.area = area = Area(left, top, max(1, canvas.width - left), height)
        y_axis(canvas, area, ticks)
        ticks = [(round(at * (area.width - 1)), text) for at, text in x.ticks(area.width // 8)]
        x_axis(canvas, area, ticks, _label(figure.x))

    def shares(self, x: float, y: float) -> Point | None:
        across, up = self.x.share(x), self.y.share(y)
        return None if across is None or up is None else (across, up)

    def cell(self, point: Point | None) -> tuple[int, int] | None:
        if point is None or not -1e-9 <= min(point) <= max(point) <= 1 + 1e-9:
            return None
        area = self.area
        column, row = point[0] * (area.width - 1), (1 - point[1]) * (area.height - 1)
        return area.x + round(column), area.y + round(row)


def _row_ticks(y: Scale, height: int) -> Ticks:
    """As many ticks as look evenly spaced once each is rounded to a row, if that leaves three."""

    def placed(most: int) -> Ticks:
        return [(round((1 - at) * (height - 1)), text) for at, text in y.ticks(most)]

    densest = (height - 1) // (2 if height < 14 else 3)
    for ticks in map(placed, range(densest, 1, -1)):
        gaps = [a - b for (a, _), (b, _) in pairwise(ticks)]
        if len(gaps) > 1 and (min(gaps) == max(gaps) or min(gaps) >= 3):
            return ticks
    return placed(densest)


def _label(axis: Axis) -> str:
    return f"{axis.label} (log)" if axis.log and axis.label else axis.label


def draw_plot(canvas: Canvas, figure: Plot) -> None:
    theme = canvas.theme
    names = [series.label or i for i, series in enumerate(figure.series)]
    fresh = [n for n, s in zip(names, figure.series, strict=True) if not s.pinned]
    data = [n for n, s in zip(names, figure.series, strict=True) if s.kind != "level"]
    # Data takes the first colours, so that adding a reference line recolours nothing.
    order = list(dict.fromkeys([n for n in fresh if n in data] + fresh + names))
    dotted = {series.label for series in figure.series if series.kind == "points"}
    pens, legend = [], {}
    for name, series in zip(names, figure.series, strict=True):
        index = order.index(name)
        style = "dim" if series.pinned else series_style(index)
        glyph = marker(index, theme)
        if series.kind == "level":
            glyph = "-=~"[sum(n not in data for n in order[:index]) % 3].replace("-", "╌")
        pens.append((index, glyph, style))
        if series.label:
            sample = f"─{glyph}" if series.kind == "line" and name not in dotted else glyph
            legend[name] = key(sample, style, series.label, theme)

    plane = Plane(
        canvas,
        figure,
        list(legend.values()),
        Scale.around((x for series in figure.series for x in series.x), figure.x),
        Scale.around((y for series in figure.series for y in series.y), figure.y),
    )
    depth = {"level": 0, "line": 1, "points": 2}
    layers = zip(figure.series, pens, strict=True)
    for series, pen in sorted(layers, key=lambda s: (not s[0].pinned, depth[s[0].kind])):
        tagged = len(legend) > 1 and series.label in legend.keys() - dotted
        _draw_series(canvas, plane, series, *pen, tagged)


def _draw_series(
    canvas: Canvas, plane: Plane, series: Series, index: int, glyph: str, style: str, tagged: bool
) -> None:
    area = plane.area
    if series.kind == "level":
        up = plane.y.share(series.y[0])
        if cell := plane.cell(None if up is None else (0, up)):
            # It starts on the axis, where no curve can cover it.
            canvas.put(cell[0] - 1, cell[1], "┼" + glyph * area.width, style)
        return
    points = [plane.shares(x, y) for x, y in zip(series.x, series.y, strict=True)]
    if series.kind == "points":
        for point, name in zip(points, series.letters or repeat(""), strict=False):
            if cell := plane.cell(point):
                (x, y), letter = cell, shown(name, canvas.theme)[:1]
                if letter and y < canvas.height and canvas.characters[y][x] != " ":
                    x += 1 if x + 1 < canvas.width else -1  # Beside its neighbour, not over it.
                canvas.put(x, y, letter if cell_len(letter) == 1 else glyph, style)
        return
    # A curve carries its marker now and then, so that colour isn't all that tells it apart.
    every = max(area.width // 2, 1) if canvas.theme.depth else 10
    tags = set(range((4 + 5 * index) % every, area.width, every)) if tagged else set()
    rows = trace(points, area.width, area.height, "." if canvas.theme.ascii else "braille")
    for y, row in enumerate(rows[: min(area.height, canvas.height - area.y)], area.y):
        for x, dots in enumerate(row[: area.width]):
            under = canvas.characters[y][area.x + x]
            if dots in " ⠀" or under in MARKERS:
                continue
            if x in tags or (canvas.theme.ascii and tagged and x % 2 == index % 2):
                tags.discard(x)
                dots = glyph
            elif "⠀" < under <= "⣿":
                dots = chr(ord(dots) | ord(under))  # Both curves' dots.
            canvas.characters[y][area.x + x], canvas.styles[y][area.x + x] = dots, style


def draw_regions(canvas: Canvas, figure: Regions) -> None:
    theme, grid = canvas.theme, figure.grid
    legend = [key(marker(i, theme), series_style(i), n, theme) for i, n in enumerate(figure.names)]
    plane = Plane(canvas, figure, legend, Scale.around([], figure.x), Scale.around([], figure.y))
    area, behind = plane.area, {}
    columns = [_nearest(x, area.width, len(grid[0])) for x in range(area.width)] if grid else []
    for y in range(area.height if grid else 0):
        above, middle, below = (
            grid[_nearest(y + d, area.height, len(grid))] for d in (-0.25, 0, 0.25)
        )
        for x, column in enumerate(columns):
            cell, region = (area.x + x, area.y + y), middle[column] % SERIES
            upper, lower = above[column] % SERIES, below[column] % SERIES
            behind[cell] = f" on r{region}" if theme.tints else " bold"
            if not theme.tints:
                canvas.put(*cell, PATTERNS[region], series_style(region))
            elif upper == lower or theme.ascii:
                canvas.put(*cell, " ", behind[cell])
            else:
                canvas.put(*cell, "▀", f"r{upper} on r{lower}")
    for across, up, label in figure.points:
        if spot := plane.cell(plane.shares(across, up)):
            style = series_style(label) + behind.get(spot, "")
            canvas.put(*spot, marker(label, theme), style)


def _nearest(cell: float, cells: int, entries: int) -> int:
    return max(0, min(round(cell / max(cells - 1, 1) * (entries - 1)), entries - 1))
