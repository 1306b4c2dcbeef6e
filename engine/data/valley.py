"""The diary's loss as a landscape, over reading's rain weight and bias."""

from functools import cache
from typing import Any

import numpy as np

from engine.arrays import Array
from engine.data.weather import season
from engine.probability import log_softmax

WEATHER, LABELS = season()
RAIN_AND_ONE = np.column_stack([WEATHER[:, 1], np.ones(len(WEATHER))])
READ = np.array([0.0, 0.0, 1.0])

# Softmax regression after 3,000 steps, with zeros for the two parameters that move.
OTHER_WEIGHTS = np.array([[-0.61, -7.05, -5.77], [1.20, -4.62, 5.69], [-0.58, 0.0, 0.08]])
OTHER_SCORES = WEATHER @ OTHER_WEIGHTS.T + np.array([6.85, -1.94, 0.0])

START, BOTTOM = (2.0, -9.0), (11.68, -4.91)
LEVELS = [0.35, 0.7, 1.6]  # Contours that stay apart on a small screen.


def scores(w: Any) -> Any:
    """Scores (days, 3) for w = (rain weight, bias). w may be an array, or any kind of tensor."""
    return (RAIN_AND_ONE @ w).reshape(-1, 1) * READ + OTHER_SCORES


@cache
def ground() -> tuple[Array, Array, Array]:
    """A grid of rain weights, one of biases, and the loss with a row for each bias."""
    weights, biases = np.linspace(0, 24, 49), np.linspace(-10, 3, 40)
    w = np.stack(np.meshgrid(weights, biases), axis=-1)
    z = (w @ RAIN_AND_ONE.T)[..., None] * READ + OTHER_SCORES
    return weights, biases, loss_of(z)


def height(w: Array) -> float:
    """The loss at w = (rain weight, bias)."""
    return float(loss_of(scores(w)))


def loss_of(z: Array) -> Array:
    """The mean cross-entropy (...) of scores z (..., days, 3)."""
    return -log_softmax(z)[..., np.arange(len(LABELS)), LABELS].mean(axis=-1)
