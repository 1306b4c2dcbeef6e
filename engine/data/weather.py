"""The course's running example: the weather of a day, and what you did on it."""

import numpy as np

from engine.arrays import Array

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
