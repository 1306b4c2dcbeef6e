"""The geometry of a curve: the stretches of it that lie in a box, and their dashes."""

import math
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

Point = tuple[float, float]
"""A place in cells, across from an area's left edge and down from its top."""
Stroke = list[Point]


def strokes_within(points: Iterable[Point | None], width: int, height: int) -> list[Stroke]:
    """The stretches of a curve inside the box. A point that is None or not finite breaks it."""
    strokes: list[Stroke] = []
    for run in _unbroken(points):
        kept = _thin(run)
        joined = False
        for a, b in pairwise(kept if len(kept) > 1 else [kept[0], kept[0]]):
            segment = _clip(a, b, width, height)
            if segment and joined and strokes[-1][-1] == segment[0]:
                strokes[-1].append(segment[1])
            elif segment:
                strokes.append(list(segment))
            joined = segment is not None
    return strokes


def dashed(stroke: Stroke, on: int, off: int) -> Iterator[Point]:
    """The braille dots along a stroke, `on` drawn and then `off` left out."""
    travelled = 0.0
    for (x0, y0), (x1, y1) in pairwise(stroke):
        dots = max(2 * abs(x1 - x0), 4 * abs(y1 - y0))  # A cell is 2 dots wide and 4 high.
        for dot in range(math.ceil(travelled), math.ceil(travelled + dots)):
            if dot % (on + off) < on:
                share = (dot - travelled) / dots
                yield x0 + share * (x1 - x0), y0 + share * (y1 - y0)
        travelled += dots


def _unbroken(points: Iterable[Point | None]) -> Iterator[Stroke]:
    run: Stroke = []
    for point in points:
        if point is not None and math.isfinite(point[0]) and math.isfinite(point[1]):
            run.append(point)
        elif run:
            yield run
            run = []
    if run:
        yield run


def _thin(run: Stroke) -> Stroke:
    """Only the lowest and highest point in each column of dots: plotext makes a call per point."""
    kept: Stroke = []
    for _, group in groupby(run, key=lambda point: point[0] // 0.5):
        column = list(group)
        if len(column) > 2:
            ends = {min(column, key=lambda p: p[1]), max(column, key=lambda p: p[1])}
            column = sorted(ends, key=column.index)
        kept += column
    return kept


def _clip(a: Point, b: Point, width: int, height: int) -> tuple[Point, Point] | None:
    """The part of the segment from `a` to `b` inside the box, by Liang and Barsky's method."""
    if 0 <= a[0] <= width and 0 <= b[0] <= width and 0 <= a[1] <= height and 0 <= b[1] <= height:
        return a, b
    enter, leave = 0.0, 1.0
    for start, end, size in zip(a, b, (width, height), strict=True):
        if start != end:
            near, far = sorted((-start / (end - start), (size - start) / (end - start)))
            enter, leave = max(enter, near), min(leave, far)
        elif not 0 <= start <= size:
            return None
    if enter > leave:
        return None

    def along(share: float) -> Point:
        x, y = a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])
        return max(0.0, min(width, x)), max(0.0, min(height, y))

    return along(enter), along(leave)
