"""The playground's data sets: points (x, y) on a plane, and the features made from them."""

import csv
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engine.arrays import Array
from engine.data import weather
from engine.data.examples import LabelledExamples, ZScore, split

PENGUINS = Path(__file__).with_name("penguins.csv")
POINTS = 480
REACH = 5.5  # How far the shapes reach from the centre, before noise.

Limits = tuple[tuple[float, float], tuple[float, float]]
Feature = Callable[[Array, Array], Array]
FEATURES: dict[str, Feature] = {
    "x": lambda x, y: x,
    "y": lambda x, y: y,
    "x²": lambda x, y: x * x,
    "y²": lambda x, y: y * y,
    "xy": lambda x, y: x * y,
    "sin x": lambda x, y: np.sin(np.pi * x),
    "sin y": lambda x, y: np.sin(np.pi * y),
}


def polar(radius: Array, angle: Array) -> Array:
    """Points (n, 2) at these distances from the centre, in these directions."""
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def circle(labels: Array, classes: int, rng: np.random.Generator) -> Array:
    """A disc inside rings, one for each class."""
    radius = REACH * (labels + rng.uniform(0.2, 0.9, len(labels))) / classes
    return polar(radius, rng.uniform(0, 2 * np.pi, len(labels)))


def xor(labels: Array, classes: int, rng: np.random.Generator) -> Array:
    """Each class has two opposite slices of a pie. With two classes, these are the quadrants."""
    slices = labels + classes * rng.integers(2, size=len(labels))
    angle = (slices + rng.uniform(0.08, 0.92, len(labels))) * np.pi / classes
    return polar(REACH * np.sqrt(rng.uniform(0.03, 1, len(labels))), angle)


def blobs(labels: Array, classes: int, rng: np.random.Generator) -> Array:
    """A round cloud for each class."""
    centres = polar(np.full(len(labels), 3.5), np.pi / 4 + 2 * np.pi * labels / classes)
    return centres + rng.normal(0, 0.6, centres.shape)


def spiral(labels: Array, classes: int, rng: np.random.Generator) -> Array:
    """An arm for each class. Along the first, angle = 2 · radius; the others are turned copies."""
    radius = REACH * rng.uniform(0.1, 1, len(labels))
    return polar(radius, 2 * radius + 2 * np.pi * labels / classes)


SHAPES = {"circle": circle, "xor": xor, "blobs": blobs, "spiral": spiral}


@dataclass(frozen=True)
class Plane(LabelledExamples):
    xy: Array  # (training examples, 2): where each one lies.
    inputs: Callable[[Array], Array]  # From any points (n, 2) to their features (n, features).
    axes: tuple[str, str]
    limits: Limits

    def grid(self, side: int) -> Array:
        """Points (side², 2) that cover the plane in rows, from the top left."""
        (left, right), (bottom, top) = self.limits
        xs, ys = np.meshgrid(np.linspace(left, right, side), np.linspace(top, bottom, side))
        return np.column_stack([xs.ravel(), ys.ravel()])


def dataset(
    name: str,
    features: Mapping[str, bool] | list[str] | Callable[[Array], Array] | None = None,
    classes: int = 2,
    noise: float = 0.1,
    share: float = 0.5,
    seed: int = 0,
) -> Plane:
    """A shape, "weather" or "penguins", with `share` of its points for training.

    `features` names some of FEATURES (x and y by default), which see x and y scaled to a spread
    of 1. Or it is a function from points (n, 2) to one feature (n,) of your own.
    """
    xy, labels, names, axes, limits = points(name, classes, noise, seed)
    train, held = split(labels, share, seed)
    scale = ZScore.of(xy[train])
    if callable(features):
        chosen = ["yours"]
    elif isinstance(features, Mapping):
        chosen = [feature for feature, on in features.items() if on]
    else:
        chosen = ["x", "y"] if features is None else features
    if not callable(features) and not (chosen and set(chosen) <= set(FEATURES)):
        raise ValueError(f"Choose at least one feature, from: {', '.join(FEATURES)}.")

    def inputs(xy: Array) -> Array:
        if callable(features):
            return np.column_stack([features(xy)])
        return np.column_stack([FEATURES[feature](*scale(xy).T) for feature in chosen])

    parts = inputs(xy[train]), labels[train], inputs(xy[held]), labels[held]
    return Plane(*parts, names, chosen, xy[train], inputs, axes, limits)


def points(
    name: str, classes: int, noise: float, seed: int
) -> tuple[Array, Array, list[str], tuple[str, str], Limits]:
    """Points (n, 2), their labels (n,), the classes' names, the axes' names and their limits.

    Noise jolts a shape's points, and is the weather's share of whims. The penguins are as measured.
    """
    if name == "weather":
        days, labels = weather.season(POINTS, noise, seed)
        return days[:, 1:], labels, list(weather.ACTIVITIES), ("rain", "wind"), ((0, 1), (0, 1))
    if name == "penguins":
        with PENGUINS.open(encoding="utf-8") as file:
            rows = csv.DictReader(line for line in file if not line.startswith("#"))
            birds = [bird for bird in rows if bird["bill_length_mm"] != "NA"]
        xy = np.array([(bird["bill_length_mm"], bird["bill_depth_mm"]) for bird in birds], float)
        names, labels = np.unique([bird["species"] for bird in birds], return_inverse=True)
        return xy, labels, names.tolist(), ("bill length, mm", "bill depth"), ((30, 60), (12, 22))
    if name not in SHAPES or not 2 <= classes <= 6:
        raise ValueError(f"Choose weather, penguins, or 2 to 6 classes of: {', '.join(SHAPES)}.")
    rng = np.random.default_rng([seed, 1])  # Not the stream that splits the points.
    labels = np.arange(POINTS) % classes
    xy = SHAPES[name](labels, classes, rng) + rng.normal(0, 2 * noise, (POINTS, 2))
    return xy, labels, list("ABCDEF"[:classes]), ("x", "y"), ((-6, 6), (-6, 6))
