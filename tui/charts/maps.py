"""Decision maps: points of several classes, over the regions that a classifier gives to each."""

from collections import defaultdict
from statistics import mode

from tui.charts.canvas import Canvas
from tui.charts.figures import Regions
from tui.charts.guard import Dots
from tui.charts.heading import key
from tui.charts.pens import Pen, marker_sample, pens_for
from tui.charts.plane import Cell, PlotArea, quarter
from tui.charts.scale import AxisScale
from tui.charts.strokes import Point

PATTERNS = ".-':,~"  # Regions, where the terminal has no tints.


def draw_regions(canvas: Canvas, figure: Regions) -> None:
    theme, named = canvas.theme, pens_for(figure.names)
    pens = [named[name] for name in figure.names]
    legend = []
    for name, pen in zip(figure.names, pens, strict=True):
        sample = marker_sample(pen.marker(theme))
        if figure.grid and not theme.tints:
            sample += 2 * PATTERNS[pen.index]
        legend.append(key(sample, pen.style, name, theme))
    x, y = AxisScale.around([], figure.x), AxisScale.around([], figure.y)
    plane = PlotArea(canvas, figure, legend, x, y, is_map=True)
    if figure.grid:
        _paint(plane, figure.grid, pens)

    places = [plane.place(across, up) for across, up, _ in figure.points]
    labels = [label for _, _, label in figure.points]
    sharing: defaultdict[Cell, list[tuple[int, Point]]] = defaultdict(list)
    for i, place in enumerate(places):
        if place and plane.holds(place):
            sharing[int(place[0]), int(place[1])].append((i, quarter(place)))
    # A cell has one colour in front and one behind. Its commonest class takes the front, and the
    # back is the region that those very points are in, so that none seems to be across a boundary.
    dots: list[set[Point]] = [set() for _ in pens]
    for cell, inside in sharing.items():
        label = mode(labels[i] for i, _ in inside)
        dots[label].update(place for i, place in inside if labels[i] == label)
        if figure.predicted and theme.tints:
            region = mode(figure.predicted[i] for i, _ in inside if labels[i] == label)
            plane.behind[cell] = pens[region % len(pens)].tint
    plane.draw(
        [
            Dots(list(points), pen.marker(theme), f"{pen.style} bold")
            for points, pen in zip(dots, pens, strict=True)
        ]
    )
    for place, label in zip(places, labels, strict=True):
        plane.point_beyond([place], pens[label].style)
    plane.label_axis(places.count(None) + figure.left_out)


def _paint(plane: PlotArea, grid: list[list[int]], pens: list[Pen]) -> None:
    area = plane.area
    entries = [_nearest(column, area.width, len(grid[0])) for column in range(area.width)]
    for row in range(area.height):
        above, middle, below = (
            grid[_nearest(row + offset, area.height, len(grid))] for offset in (-0.25, 0, 0.25)
        )
        for column, entry in enumerate(entries):
            if plane.canvas.theme.tints:
                upper, lower = pens[above[entry] % len(pens)], pens[below[entry] % len(pens)]
                plane.tint(column, row, upper.tint, lower.tint)
            else:
                pen = pens[middle[entry] % len(pens)]
                plane.put(column, row, PATTERNS[pen.index], pen.style)


def _nearest(cell: float, cells: int, entries: int) -> int:
    return max(0, min(round(cell / max(cells - 1, 1) * (entries - 1)), entries - 1))
