"""The makers of figures with two number axes: plots, what goes in them, and decision maps."""

import math
from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy as np

from engine.arrays import Array
from tui.charts import figures
from tui.charts.figures import Axis
from tui.lab.arguments import as_array, as_limits, as_names, lazy, now, plain

MOST_POINTS, MOST_LEVELS, MOST_SIDE = 2000, 30, 256
GRID = (56, 56)  # Rows and columns at which a classifier is asked for its regions.


def _series(kind: Literal["line", "points", "trail"], x: Any, y: Any, label: str) -> figures.Series:
    xs, ys = as_array(x, 1, "x"), as_array(y, 1, "y")
    if len(xs) != len(ys):
        raise ValueError(f"{kind} needs as many x as y, but has {len(xs)} and {len(ys)}.")
    left_out = max(0, len(xs) - MOST_POINTS) if kind == "points" else 0
    if len(xs) > MOST_POINTS:  # Keep each stretch's lowest and highest point, and both ends.
        stretches = np.array_split(np.arange(len(xs)), MOST_POINTS // 2 - 1)
        picks = [s[pick(ys[s])] for s in stretches for pick in (np.argmin, np.argmax)]
        evenly = np.linspace(0, len(xs) - 1, MOST_POINTS).astype(int)
        kept = np.unique([0, *picks, len(xs) - 1]) if kind == "line" else evenly
        xs, ys = xs[kept], ys[kept]
    return figures.Series(kind, xs.tolist(), ys.tolist(), str(label), left_out=left_out)


@lazy
def line(x: Any, y: Any, label: str = "") -> figures.Series:
    return _series("line", x, y, label)


@lazy
def points(x: Any, y: Any, label: str = "", letters: Any = None) -> figures.Series:
    series = _series("points", x, y, label)
    if letters is not None:
        series.letters = as_names(letters, len(series.x), f"points, up to {MOST_POINTS:,}")
    return series


@lazy
def level(y: Any, label: str = "") -> figures.Series:
    return figures.Series("level", [], [float(as_array(y, 0, "A level"))], str(label))


@lazy
def band(x: Any, low: Any, high: Any, label: str = "") -> figures.Series:
    xs = np.zeros(1) if x is None else as_array(np.atleast_1d(plain(x)), 1, "x")
    lows = as_array(np.atleast_1d(plain(low)), 1, "low")
    highs = as_array(np.atleast_1d(plain(high)), 1, "high")
    if {len(lows), len(highs)} - {1, len(xs)}:
        raise ValueError(
            f"band needs a low and a high for each x, but has {len(lows)} and {len(highs)} "
            f"for {len(xs)}."
        )
    kept = np.argsort(xs)[np.linspace(0, len(xs) - 1, min(len(xs), MOST_POINTS)).astype(int)]
    lows, highs = np.broadcast_to(lows, xs.shape)[kept], np.broadcast_to(highs, xs.shape)[kept]
    across = [] if x is None else xs[kept].tolist()
    return figures.Series("band", across, lows.tolist(), str(label), upper=highs.tolist())


@lazy
def spot(x: Any, y: Any, label: str) -> figures.Series:
    across, up = float(as_array(x, 0, "A spot's x")), float(as_array(y, 0, "A spot's y"))
    return figures.Series("spot", [across], [up], str(label))


@lazy
def trail(x: Any, y: Any, label: str = "") -> figures.Series:
    return _series("trail", x, y, label)


@lazy
def contours(x: Any, y: Any, z: Any, label: str = "", levels: Any = 7) -> figures.Series:
    from contourpy import contour_generator  # Few blocks need it, and every worker would wait.

    xs, ys = as_array(x, 1, "x"), as_array(y, 1, "y")
    if max(len(xs), len(ys)) > MOST_SIDE or not np.isfinite([*xs, *ys]).all():
        raise ValueError(f"contours takes up to {MOST_SIDE} finite values each of x and y.")
    series = figures.Series("contours", [], [], str(label))
    if min(len(xs), len(ys)) < 2:
        return series
    surface = as_array([[z(a, b) for a in xs] for b in ys] if callable(z) else z, 2, "z")
    if surface.shape != (len(ys), len(xs)):
        raise ValueError(
            f"z needs a row for each y and a column for each x: {(len(ys), len(xs))}, "
            f"not {surface.shape}."
        )
    generator = contour_generator(xs, ys, np.ma.masked_invalid(surface))
    for height in _contour_heights(surface, levels):
        for contour in generator.lines(height):
            across, up = np.transpose(np.asarray(contour)).tolist()
            series.x += [*across, math.nan]
            series.y += [*up, math.nan]
            series.heights += [height] * (len(across) + 1)
    if len(series.x) > 10 * MOST_POINTS:
        raise ValueError("These contours are too tangled to draw. Try fewer levels.")
    return series


def _contour_heights(surface: Array, levels: Any) -> list[float]:
    if (levels if np.ndim(levels) == 0 else len(levels)) > MOST_LEVELS:
        raise ValueError(f"contours draws up to {MOST_LEVELS} levels.")
    finite = surface[np.isfinite(surface)]
    if np.ndim(levels) > 0:
        heights = as_array(levels, 1, "levels")
    elif len(finite):
        # The area within a ring grows as the square of its radius, so these are evenly spaced.
        heights = np.quantile(finite, (np.arange(1, int(levels) + 1) / (int(levels) + 0.5)) ** 2)
    else:
        return []
    return np.unique(heights[np.isfinite(heights)]).tolist()


@lazy
def plot(
    *series: Any,
    title: str = "",
    xlabel: str = "",
    ylabel: str = "",
    xlim: Any = None,
    ylim: Any = None,
    xlog: bool = False,
    ylog: bool = False,
) -> figures.Plot:
    drawn = [now(one) for one in series]
    if len(drawn) > 64 or not all(isinstance(one, figures.Series) for one in drawn):
        raise ValueError(
            "plot takes up to 64 series, such as line(x, y), points(x, y) and level(y)."
        )
    x, y = (
        Axis(str(xlabel), as_limits(xlim), bool(xlog)),
        Axis(str(ylabel), as_limits(ylim), bool(ylog)),
    )
    return figures.Plot(str(title), drawn, x, y)


@lazy
def regions(
    classify: Callable[[Array], Any] | None,
    xy: Any,
    labels: Any,
    names: Sequence[str],
    title: str = "",
    xlabel: str = "",
    ylabel: str = "",
    xlim: Any = None,
    ylim: Any = None,
) -> figures.Regions:
    places, classes = as_array(xy, 2, "xy"), as_array(labels, 1, "labels").astype(int)
    if places.shape != (len(classes), 2) or ((classes < 0) | (classes >= len(names))).any():
        raise ValueError("regions needs points of shape (n, 2), and n labels that index the names.")
    if not len(names):
        raise ValueError("regions needs the names of its classes.")
    (left, right), (bottom, top) = _span(places[:, 0], xlim), _span(places[:, 1], ylim)
    kept = slice(None, None, max(1, math.ceil(len(classes) / MOST_POINTS)))
    dots = list(zip(*places[kept].T.tolist(), classes[kept].tolist(), strict=True))
    grid, predicted = [], []
    if classify is not None:
        xs, ys = np.meshgrid(np.linspace(left, right, GRID[1]), np.linspace(top, bottom, GRID[0]))
        on_map = np.clip(np.nan_to_num(places[kept]), (left, bottom), (right, top))
        asked = np.vstack([np.column_stack([xs.ravel(), ys.ravel()]), on_map])
        found = as_array(classify(asked), 1, "The classes").astype(int)
        if len(found) != len(asked):
            raise ValueError(f"classify gave {len(found):,} classes for {len(asked):,} places.")
        grid, predicted = found[: xs.size].reshape(GRID).tolist(), found[xs.size :].tolist()
    x, y = Axis(str(xlabel), (left, right)), Axis(str(ylabel), (bottom, top))
    named, left_out = as_names(names, len(names), "regions"), len(classes) - len(dots)
    return figures.Regions(str(title), grid, dots, named, x, y, predicted, left_out)


def _span(values: Array, lim: Any) -> tuple[float, float]:
    finite = values[np.isfinite(values)]
    low, high = as_limits(lim)
    low = float(finite.min() if len(finite) else 0) if low is None else low
    high = float(finite.max() if len(finite) else 1) if high is None else high
    return (low, high) if high > low else (low - 1, low + 1)
