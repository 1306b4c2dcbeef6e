"""From a table's columns of numbers and categories to a network's inputs."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Array
from engine.data.plane import Plane

MOST_CATEGORIES = 30  # Rarer categories of a column share the row of all zeros.


@dataclass(frozen=True)
class RobustScale:
    """z = 2·asinh((value − median) / 2s), for s the usual distance from the median.

    Near the middle that is the usual (value − mean) / spread. But a wild value can't move a
    median, and asinh grows only like a logarithm, so one typo can't flatten its column.
    """

    median: float = 0.0
    spread: float = 1.0

    @classmethod
    def of(cls, training: Array) -> "RobustScale":
        known = training[~np.isnan(training)]
        median = float(np.median(known)) if len(known) else 0.0
        distances = np.abs(known - median)
        if not distances.any():
            return cls(median)
        tame = np.minimum(distances, 3 * np.median(distances[distances > 0]))
        return cls(median, 1.25 * float(tame.mean()))  # For a bell curve, its standard deviation.

    def __call__(self, values: Array) -> Array:
        """A missing value becomes the median, which is 0."""
        z = 2 * np.arcsinh((values - self.median) / (2 * self.spread))
        return np.nan_to_num(z).clip(-10, 10)


@dataclass(frozen=True)
class Input:
    name: str
    values: Array  # (rows,)
    scale: RobustScale | None  # A category's 0 or 1 needs none.


def encode(name: str, values: Array, categories: list[str], train: Array) -> list[Input]:
    """One input for numbers, or one for each common category. Only the rows `train` have a say."""
    if not categories:
        return [Input(name, values, RobustScale.of(values[train]))]
    known = values[train][~np.isnan(values[train])]
    counts = np.bincount(known.astype(int), minlength=1)
    kept = np.clip(np.count_nonzero(counts), 1, MOST_CATEGORIES)
    common = np.argsort(-counts, kind="stable")[:kept]
    return [Input(f"{name} = {categories[code]}", values == code, None) for code in common]


@dataclass(frozen=True)
class Slice:
    """From points (n, 2) to inputs (n, features): two of them vary, and the rest stay average."""

    average: Array
    varied: dict[int, RobustScale | None]

    def __call__(self, points: Array) -> Array:
        x = np.tile(self.average, (len(points), 1))
        for (place, scale), values in zip(self.varied.items(), points.T, strict=False):
            x[:, place] = scale(values) if scale else values
        return x


def plane_of(
    inputs: list[Input], labels: Array, names: list[str], train: Array, held: Array
) -> Plane:
    """Examples, on the plane of the two inputs whose class means lie furthest apart."""
    x, held_x = (np.empty((len(rows), len(inputs)), np.float32) for rows in (train, held))
    for i, one in enumerate(inputs):
        column = one.scale(one.values) if one.scale else one.values
        x[:, i], held_x[:, i] = column[train], column[held]
    average = x.mean(axis=0)
    groups = (x[labels[train] == label] for label in np.unique(labels[train]))
    apart = np.sum([len(group) * (group.mean(axis=0) - average) ** 2 for group in groups], axis=0)
    ranked = sorted(range(len(inputs)), key=lambda i: (inputs[i].scale is None, -apart[i]))
    across, up = np.resize(ranked, 2).tolist()  # A lone input serves for both axes.
    xy = np.column_stack([on_the_map(inputs[i], train) for i in (across, up)])
    (left, bottom), (right, top) = xy.min(axis=0), xy.max(axis=0)
    return Plane(
        *(x, labels[train], held_x, labels[held], names, [one.name for one in inputs]),
        xy=xy,
        inputs=Slice(average, {i: inputs[i].scale for i in (across, up)}),
        axes=(inputs[across].name, inputs[up].name),
        limits=((left, right), (bottom, top)),
    )


def on_the_map(one: Input, rows: Array) -> Array:
    """The values in their own units, with any wild one drawn at the edge."""
    scale = one.scale or RobustScale()
    values = np.nan_to_num(one.values[rows].astype(float), nan=scale.median)
    reach = max(10 * scale.spread, np.quantile(np.abs(values - scale.median), 0.9))
    return values.clip(scale.median - reach, scale.median + reach)
