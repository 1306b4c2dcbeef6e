"""The course's running example: the weather of a day, and what you did on it."""

import numpy as np

from engine.arrays import Array
from engine.probability import entropy

ACTIVITIES = ("picnic", "kite", "read")
FEATURES = ("sun", "rain", "wind")

TOMORROW = np.array([0.7, 0.2, 0.5])
WEIGHTS = np.array([[2.0, -3.0, -1.0], [-1.0, 0.0, 3.0], [0.0, 2.5, 0.0]])  # (activity, feature)
BIAS = np.array([0.5, -0.5, 0.0])
for constant in (TOMORROW, WEIGHTS, BIAS):
    constant.flags.writeable = False  # Experiments share them, so each changes its own .copy().


def rule(weather: Array) -> Array:
    """The habit behind the data: read if rain > 0.5, else kite if wind > 0.6, else picnic."""
    rain, wind = weather[:, 1], weather[:, 2]
    return np.where(rain > 0.5, 2, np.where(wind > 0.6, 1, 0))


def season(days: int = 150, noise: float = 0.1, seed: int = 9) -> tuple[Array, Array]:
    """Weather (days, 3) and activities (days,). On a `noise` share of days, you choose at random.

    A random choice can agree with the rule, so only two thirds of those days break it.
    """
    rng = np.random.default_rng(seed)
    weather = rng.random((days, 3)).round(2)
    activities = rule(weather)
    whim = rng.random(days) < noise
    activities[whim] = rng.integers(0, 3, whim.sum())
    return weather, activities


def fresh_days(days: int = 100_000, noise: float = 0.1) -> tuple[Array, Array]:
    """Other days with the same habit behind them, to judge a model that trained on `season`."""
    return season(days, noise, seed=1)


def true_probabilities(weather: Array, noise: float = 0.1) -> Array:
    """Each day's real chance of each activity, (days, 3): the best forecast that there can be."""
    return (1 - noise) * np.eye(3)[rule(weather)] + noise / 3


def best_possible(noise: float = 0.1) -> tuple[float, float]:
    """The lowest loss and the highest accuracy that a model can expect on fresh days.

    They are the entropy and the largest of the true probabilities, and are the same every day.
    """
    (p,) = true_probabilities(TOMORROW[None], noise)
    return float(entropy(p)), float(p.max())


def with_sun(rain_and_wind: Array, sun: float = 0.5) -> Array:
    """Weather (days, 3) from rain and wind (days, 2). A flat map has to hold one feature still."""
    return np.insert(rain_and_wind, 0, sun, axis=1)
