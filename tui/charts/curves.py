"""Curves to cells, through plotext, and the guard that stands in front of it.

plotext is native code: a NaN, an infinity or a far-off point aborts or hangs the process. It is
only ever given finite points inside the unit square.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

Point = tuple[float, float]


def warm_up() -> None:
    """Load plotext, which takes a tenth of a second, before the first curve is waiting for it."""
    import plotext  # noqa: F401


def trace(points: Iterable[Point | None], width: int, height: int, glyph: str) -> list[str]:
    """Rows of text with a curve through `points`, in shares of the area. None breaks the curve."""
    strokes = [stroke for run in _runs(points) for stroke in _clip(_thin(run, 2 * width))]
    if not strokes:
        return []
    import plotext

    plotext.terminal.limit(False, False)
    figure = plotext.figure
    figure.clear.data()
    figure.plot_size(width, height)
    figure.axes(False)
    for axis, cells in (("x", width), ("y", height)):
        # 0 and 1 lie in the middle of the outermost cells, as they do for ticks and points.
        half = 0.5 / max(cells - 1, 1)
        figure.ruler(axis).lim(-half, 1 + half).frequency(0).alignment(lim="edge")
    pen = plotext.marker(glyph)
    for stroke in strokes[: 4 * width]:
        xs, ys = zip(*stroke, strict=True)
        figure.draw(figure.signal(list(xs), list(ys), marker=pen).lines(True).density("full"))
    return figure.build().string(colorless=True).splitlines()


def _runs(points: Iterable[Point | None]) -> Iterator[list[Point]]:
    for missing, run in groupby(points, key=lambda point: point is None):
        if not missing:
            yield [point for point in run if point is not None]


def _thin(run: list[Point], columns: int) -> list[Point]:
    """Only the lowest and highest point of each column, since plotext makes a call per point."""
    kept: list[Point] = []
    for _, group in groupby(run, key=lambda point: int(point[0] * columns)):
        column = list(group)
        ends = {min(column, key=lambda p: p[1]), max(column, key=lambda p: p[1])}
        kept += column if len(column) <= 2 else sorted(ends, key=column.index)
    return kept


def _clip(run: list[Point]) -> list[list[Point]]:
    """The stretches of a curve that lie within the unit square."""
    strokes: list[list[Point]] = []
    for a, b in pairwise(run if len(run) > 1 else run * 2):
        if (segment := _clip_segment(a, b)) is None:
            continue
        if strokes and strokes[-1][-1] == segment[0]:
            strokes[-1].append(segment[1])
        else:
            strokes.append(list(segment))
    return strokes


def _clip_segment(a: Point, b: Point) -> tuple[Point, Point] | None:
    if 0 <= min(*a, *b) and max(*a, *b) <= 1:  # noqa: SIM300
        return a, b
    enter, leave = 0.0, 1.0
    for start, end in zip(a, b, strict=True):
        if start != end:
            near, far = sorted((-start / (end - start), (1 - start) / (end - start)))
            enter, leave = max(enter, near), min(leave, far)
        elif not 0 <= start <= 1:
            return None

    def along(t: float) -> Point:
        x, y = (max(0.0, min(1.0, p + t * (q - p))) for p, q in zip(a, b, strict=True))
        return x, y

    return (along(enter), along(leave)) if enter <= leave else None
