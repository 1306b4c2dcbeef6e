"""plotext, which draws bars, curves, points and axes, and the guard that stands in front of it.

plotext is native code: a NaN, an infinity or a far-off point aborts or hangs the process. So it is
only ever given finite points inside its area, and no text but the numbers on the ticks. Its places
are measured in cells, since our own scales have already chosen the limits and taken any logarithm.
"""

import re
import sys
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from types import ModuleType
from typing import Any

from tui.charts.cells import Row
from tui.charts.strokes import Point, dashed, strokes_within

Ticks = Sequence[tuple[int, str]]
"""Labels, each with its column or row in the area."""

QUARTERS, BRAILLE = "hd", "braille"  # plotext's markers with 4 and 8 places in a cell.
# Each style travels through plotext as one of its 256 colours, and is read back from the output.
FIRST_COLOUR = 16
RUN = re.compile(r"(?:\x1b\[38;5;(\d+)m)?(?:\x1b\[48;5;\d+m)?([^\x1b]+)\x1b\[0m")

_figure_in_use = threading.Lock()  # plotext has one figure for the whole process.


@dataclass(frozen=True)
class Dots:
    points: Sequence[Point | None]
    marker: str
    style: str


@dataclass(frozen=True)
class Curve:
    points: Sequence[Point | None]
    marker: str
    style: str
    dash: tuple[int, int] | None = None
    """How many dots to draw, and then how many to leave out."""


@dataclass(frozen=True)
class Bar:
    """It fills whole cells, from the column `first` to the column `last`."""

    row: int
    first: int
    last: int
    marker: str
    style: str


Layer = Dots | Curve | Bar


def warm_up() -> None:
    """Load plotext before a chart is waiting for it. Any thread may call this."""
    with _figure_in_use:
        _plotext()


@cache
def _plotext() -> Any:
    # Most of plotext's import goes on typesetting its own manual, which the first chart would wait
    # for. An empty module stands in for that manual.
    manual = ModuleType("plotext._doc.doc")
    vars(manual)["docs"] = None
    sys.modules.setdefault(manual.__name__, manual)
    import plotext

    plotext.terminal.limit(False, False)
    plotext.figure.canvas("default")
    plotext.figure.axes(False, side=1)
    return plotext


def render(
    layers: Sequence[Layer],
    width: int,
    height: int,
    x_ticks: Ticks | None = None,
    y_ticks: Ticks | None = None,
) -> list[Row]:
    """An area of `width` by `height` cells, with later layers over earlier ones.

    With `x_ticks` an axis takes two more rows below. With `y_ticks` an axis takes one more column
    on the left, after as many as its longest label needs.
    """
    styles = list(dict.fromkeys(["faint", "dim", *(layer.style for layer in layers)]))
    left = 0 if y_ticks is None else 1 + max((len(label) for _, label in y_ticks), default=0)
    below = 0 if x_ticks is None else 2
    with _figure_in_use:
        plotext = _plotext()
        pixels = {name: plotext.pixel(foreground=i) for i, name in enumerate(styles, FIRST_COLOUR)}
        figure = plotext.figure
        figure.clear.data()
        figure.plot_size(left + width, height + below)
        for layer in layers:
            marker = plotext.marker(layer.marker, pixels[layer.style])
            if (signal := _signal(figure, layer, marker, width, height)) is not None:
                figure.draw(signal)
        for axis, size, ticks in (("x", width, x_ticks), ("y", height, y_ticks)):
            figure.axes(ticks is not None, pixel=pixels["faint"], axis=axis, side=0)
            ruler = figure.ruler(axis).lim(0, size).alignment(lim="edge").pixel(pixels["dim"])
            ruler.direction(1 if axis == "x" else -1)
            inside = [(cell, label) for cell, label in ticks or [] if 0 <= cell < size]
            ruler.ticks([cell + 0.5 for cell, _ in inside], [label for _, label in inside])
        drawing = figure.build().string()
    names = {str(i): name for i, name in enumerate(styles, FIRST_COLOUR)}
    return [
        [
            (text, names.get(colour, ""))
            for colour, text in RUN.findall(line.removeprefix("\x1b[0m"))
        ]
        for line in drawing.splitlines()
    ]


def _signal(figure: Any, layer: Layer, marker: Any, width: int, height: int) -> Any:
    """What plotext is to draw of a layer, or None if none of it lies in the area."""
    if isinstance(layer, Bar):
        first, last = max(layer.first, 0), min(layer.last, width - 1)
        if first > last or not 0 <= layer.row < height:
            return None
        middle, start, end = [layer.row + 0.5], [first + 0.25], [last + 0.75]
        return figure.bar(middle, start, end, marker=marker, orientation="horizontal", width=0.1)
    if isinstance(layer, Dots):
        inside = [p for p in layer.points if p and 0 <= p[0] <= width and 0 <= p[1] <= height]
        return _scatter(figure, inside, marker)
    strokes = strokes_within(layer.points, width, height)
    if layer.dash:
        dots = [dot for stroke in strokes for dot in dashed(stroke, *layer.dash)]
        return _scatter(figure, dots, marker)
    signal = _scatter(figure, [point for stroke in strokes for point in stroke], marker)
    if signal is not None:
        signal.lines(True).density("full")
        start_of_stroke = 0
        for stroke in strokes:
            signal.line(start_of_stroke, False)
            start_of_stroke += len(stroke)
    return signal


def _scatter(figure: Any, points: list[Point], marker: Any) -> Any:
    if not points:
        return None
    return figure.signal([x for x, _ in points], [y for _, y in points], marker=marker)
