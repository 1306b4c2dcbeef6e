"""Checking a gradient the slow, sure way: nudge one number, and see how the result moves."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Array
from engine.tensor import Tensor


def numerical_gradient(f: Callable[[Array], object], x: ArrayLike, h: float = 1e-6) -> Array:
    """(f(x + h) − f(x − h)) / 2h for each entry of x in turn, where f returns one number."""
    x = np.asarray(x, dtype=np.float64)
    gradient = np.empty_like(x)
    for i in np.ndindex(x.shape):
        up, down = x.copy(), x.copy()
        up[i] += h
        down[i] -= h
        gradient[i] = (float(f(up)) - float(f(down))) / (2 * h)  # type: ignore[arg-type]
    return gradient


def gradient_error(f: Callable[..., Tensor], *inputs: ArrayLike) -> float:
    """The largest gap between autograd's gradient of f(*inputs) and the numerical one.

    f may return any shape. Its entries are mixed with random weights into one number, so that
    a rule which sends a gradient to the wrong entry can't go unnoticed.
    """
    leaves = [Tensor(x) for x in inputs]
    out = f(*leaves)
    mix = np.random.default_rng(0).uniform(0.5, 1.5, out.shape)
    (out * mix).sum().backward()

    def gap(leaf: Tensor) -> float:
        def nudged(x: Array) -> float:
            return (f(*(Tensor(x) if t is leaf else t for t in leaves)).data * mix).sum()

        found = 0 if leaf.grad is None else leaf.grad
        return np.abs(found - numerical_gradient(nudged, leaf.data)).max()

    return float(np.max([gap(leaf) for leaf in leaves]))
