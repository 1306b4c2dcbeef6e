"""From a table's columns of numbers and categories to a network's inputs."""

from collections import Counter

import numpy as np

from engine.arrays import Array
from engine.data.plane import Plane

MOST_CATEGORIES = 30  # Rarer categories of a column share the row of all zeros.

Input = tuple[str, Array]  # A name, and a value for each row: a number, or else True or False.


class RobustScale:
    """z = 2·asinh((value − median) / 2s), for s the usual distance from the median.

    Near the middle that is the usual (value − mean) / spread. But a wild value can't move a
    median, and asinh grows only like a logarithm, so one typo can't flatten its column.
    """

    def __init__(self, training: Array) -> None:
        self.median, self.spread = 0.0, 1.0
        known = training[~np.isnan(training)]
        if known.dtype != bool and known.any():  # A category's 0 or 1 is small enough already.
            self.median = float(np.median(known))
            if (distances := np.abs(known - self.median)).any():
                tame = np.minimum(distances, 3 * np.median(distances[distances > 0]))
                self.spread = 1.25 * float(tame.mean())  # A bell curve's standard deviation.

    def __call__(self, values: Array) -> Array:
        """A missing value becomes the median, which is 0."""
        z = 2 * np.arcsinh((values - self.median) / (2 * self.spread))
        return np.nan_to_num(z).clip(-10, 10)

    def on_the_map(self, values: Array) -> Array:
        """The values in their own units, with any wild one drawn at the edge."""
        offsets = np.nan_to_num(values - self.median)
        reach = max(10 * self.spread, np.quantile(np.abs(offsets), 0.9))
        return self.median + offsets.clip(-reach, reach)


def encode(name: str, values: Array, categories: list[str], train: Array) -> list[Input]:
    """One input for numbers, or one for each common category. Only the rows `train` have a say."""
    if not categories:
        return [(name, values)]
    counts = Counter(int(code) for code in values[train].tolist() if code >= 0)
    common = [code for code, _ in counts.most_common(MOST_CATEGORIES)] or [0]
    return [(f"{name} = {categories[code]}", values == code) for code in common]


def plane_of(
    inputs: list[Input], labels: Array, names: list[str], train: Array, held: Array
) -> Plane:
    """Examples, on the plane of the two inputs whose class means lie furthest apart."""
    features, columns = zip(*inputs, strict=True)
    scales = [RobustScale(column[train]) for column in columns]
    x, held_x = (np.empty((len(rows), len(inputs)), np.float32) for rows in (train, held))
    for i, (scale, column) in enumerate(zip(scales, columns, strict=True)):
        x[:, i], held_x[:, i] = scale(column[train]), scale(column[held])
    average = x.mean(axis=0)
    groups = (x[labels[train] == label] for label in np.unique(labels[train]))
    apart = np.sum([len(group) * (group.mean(axis=0) - average) ** 2 for group in groups], axis=0)
    ranked = sorted(range(len(inputs)), key=lambda i: (columns[i].dtype == bool, -apart[i]))
    across, up = np.resize(ranked, 2).tolist()  # A lone input serves for both axes.

    def inputs_at(points: Array) -> Array:
        """Two inputs vary, and the rest stay average."""
        rows = np.tile(average, (len(points), 1))
        rows[:, up], rows[:, across] = scales[up](points[:, 1]), scales[across](points[:, 0])
        return rows

    xy = np.column_stack([scales[i].on_the_map(columns[i][train]) for i in (across, up)])
    (left, bottom), (right, top) = xy.min(axis=0), xy.max(axis=0)
    view = xy, inputs_at, (features[across], features[up]), ((left, right), (bottom, top))
    return Plane(x, labels[train], held_x, labels[held], names, list(features), *view)
