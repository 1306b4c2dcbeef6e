"""From scores to probabilities, and from probabilities to choices.

Every function works along the last axis, so a (days, classes) table is handled row by row.
`softmax`, `log_softmax` and `sigmoid` give a Tensor for a Tensor, and otherwise an array.
"""

from typing import overload

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Array, floats
from engine.checks import check_temperature
from engine.protocols import plain
from engine.tensor import Operand, Tensor, record


@overload
def softmax(z: Tensor, temperature: float = 1.0) -> Tensor: ...  # type: ignore[overload-overlap]
@overload
def softmax(z: ArrayLike, temperature: float = 1.0) -> Array: ...
def softmax(z: Operand, temperature: float = 1.0) -> Tensor | Array:
    """p[i] = exp(z[i] / T) / Σ exp(z[j] / T), for scores z of shape (..., classes).

    At temperature 0 the top score gets everything, and a tie shares it equally.
    """
    check_temperature(temperature)
    gaps = below_top(z)
    with np.errstate(over="ignore"):  # A huge gap becomes −∞, and exp(−∞) is rightly 0.
        cooled = gaps / np.float64(temperature) if temperature else np.where(gaps, -np.inf, 0)
        e = np.exp(cooled.astype(gaps.dtype))
    p = e / e.sum(axis=-1, keepdims=True)
    if not isinstance(z, Tensor):
        return p
    slope = 1 / float(temperature) if temperature else 0  # At 0, a nudge changes nothing.
    return record("softmax", p, (z, lambda g: slope * p * (g - (g * p).sum(-1, keepdims=True))))


@overload
def log_softmax(z: Tensor) -> Tensor: ...  # type: ignore[overload-overlap]
@overload
def log_softmax(z: ArrayLike) -> Array: ...
def log_softmax(z: Operand) -> Tensor | Array:
    """ln p[i] = z[i] − ln Σ exp(z[j]), without ever forming a p that could round to 0."""
    gaps = below_top(z)
    ln_p = gaps - np.log(np.exp(gaps).sum(axis=-1, keepdims=True))
    if not isinstance(z, Tensor):
        return ln_p
    return record("log_softmax", ln_p, (z, lambda g: g - np.exp(ln_p) * g.sum(-1, keepdims=True)))


def below_top(z: Operand) -> Array:
    """z − max(z): the same softmax, from scores whose exponentials can't overflow."""
    z = floats(plain(z))
    if z.ndim == 0 or z.shape[-1] == 0:
        raise ValueError(f"Softmax needs a list of scores, one per class, not shape {z.shape}.")
    top = z.max(axis=-1, keepdims=True)
    if np.isnan(top).any():
        raise ValueError("A score is NaN (not a number), so there are no probabilities to give.")
    if (top == -np.inf).any():
        raise ValueError("Every score is −∞, which rules out every class. One must be possible.")
    with np.errstate(invalid="ignore", over="ignore"):
        return np.where(z == top, 0, z - top)  # The `where` makes ∞ − ∞ a gap of 0.


@overload
def sigmoid(z: Tensor) -> Tensor: ...  # type: ignore[overload-overlap]
@overload
def sigmoid(z: ArrayLike) -> Array: ...
def sigmoid(z: Operand) -> Tensor | Array:
    """1 / (1 + exp(−z)): softmax for two classes whose scores differ by z."""
    if isinstance(z, Tensor):
        return z.sigmoid()
    z = floats(z)
    e = np.exp(-np.abs(z))  # At most 1, so it can't overflow.
    return np.where(z >= 0, 1, e) / (1 + e)


def entropy(p: ArrayLike) -> Array:
    """H = −Σ p[i] · ln p[i], in nats: the average surprise of a draw from p."""
    p = distribution(p)
    return 0 - (p * np.log(np.where(p > 0, p, 1))).sum(axis=-1)  # 0 · ln 0 counts as 0.


def sample(p: ArrayLike, rng: np.random.Generator, draws: int | None = None) -> Array:
    """Draw a class: the first whose running total of p passes a uniform random number.

    p has shape (..., classes). The result has shape (...), or (draws, ...) if `draws` is given.
    """
    totals = distribution(p).cumsum(axis=-1)
    rows = totals.shape[:-1]
    u = rng.random(rows if draws is None else (draws, *rows))
    return (totals / totals[..., -1:] <= u[..., None]).sum(axis=-1)


def top_k(p: ArrayLike, k: int) -> Array:
    """Keep the k likeliest classes, and scale them up to sum to 1 again."""
    if k < 1:
        raise ValueError(f"Top-k must keep at least one class, but k is {k}.")
    p = distribution(p)
    return keep_likeliest(p, np.asarray(k))


def top_p(p: ArrayLike, mass: float) -> Array:
    """Keep the fewest likeliest classes that together reach `mass`, and scale them up."""
    if not 0 < mass <= 1:
        raise ValueError(f"Top-p keeps a share above 0 and at most 1, but it is {mass}.")
    p = distribution(p)
    totals = np.sort(p)[..., ::-1].cumsum(axis=-1)
    short = totals < mass - 1e-12  # In floats, 0.6 + 0.3 falls a hair short of 0.9.
    return keep_likeliest(p, short.sum(axis=-1, keepdims=True) + 1)


def keep_likeliest(p: Array, count: Array) -> Array:
    """Zero all but the `count` likeliest classes of each row. The first wins a tie."""
    count = np.broadcast_to(np.minimum(count, p.shape[-1]), (*p.shape[:-1], 1))
    least = np.take_along_axis(np.sort(p), -count, axis=-1)
    above, tied = p > least, p == least
    room = count - above.sum(axis=-1, keepdims=True)
    kept = np.where(above | (tied & (tied.cumsum(axis=-1) <= room)), p, 0)
    return kept / kept.sum(axis=-1, keepdims=True)


def distribution(p: ArrayLike) -> Array:
    """p as an array, once it is known to hold probabilities."""
    p = floats(p)
    if p.ndim == 0 or not ((p >= 0).all() and (np.abs(p.sum(axis=-1) - 1) < 1e-3).all()):
        raise ValueError(
            "Probabilities are 0 or more and sum to 1. If these are scores, apply softmax first."
        )
    return p
