"""The power law loss = floor + scale / size^exponent: fitting one, and judging the fit."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Array

EXPONENTS = (0.001, 4.0)  # Where `fit_with_floor` looks for an exponent.


@dataclass(frozen=True)
class PowerLaw:
    """floor + scale / size^exponent. `caveat` gives any reason to distrust it, in plain words."""

    floor: float
    scale: float
    exponent: float
    caveat: str = ""

    def excess(self, sizes: ArrayLike) -> Array:
        """How far above the floor the law puts the loss at each size."""
        return self.scale * np.asarray(sizes, dtype=np.float64) ** -self.exponent

    def loss(self, sizes: ArrayLike) -> Array:
        """The loss that the law predicts at each size."""
        return self.floor + self.excess(sizes)


def fit(sizes: ArrayLike, losses: ArrayLike, floor: float = 0.0) -> PowerLaw:
    """The straight line through ln(loss − floor) against ln(size). The exponent is −slope.

    A loss at or below the floor has no logarithm, so it is left out and the caveat says so.
    If fewer than two sizes remain there is no line, and the scale and exponent are NaN.
    """
    sizes, losses = measurements(sizes, losses)
    above = losses > floor
    caveat = ""
    if not above.all():
        caveat = f"Left out: {np.sum(~above)} of {len(losses)} losses, at or below the floor."
    if len(set(sizes[above])) < 2:
        caveat = f"No line: it needs two sizes with losses above the floor. {caveat}"
        return PowerLaw(floor, np.nan, np.nan, caveat.strip())
    slope, intercept = straight_line(np.log(sizes[above]), np.log(losses[above] - floor))
    return PowerLaw(floor, float(np.exp(intercept)), -slope, caveat)


def fit_with_floor(sizes: ArrayLike, losses: ArrayLike) -> PowerLaw:
    """Fit the floor as well: the law with the least Σ (predicted loss − loss)².

    Once the exponent is chosen, the loss is a straight line in size^−exponent, whose intercept
    is the floor. So try a range of exponents, and close in on the one whose line fits best.
    """
    sizes, losses = measurements(sizes, losses)
    if (different := len(set(sizes))) < 3:
        raise ValueError(f"Fitting the floor too takes at least three sizes, not {different}.")

    def law(exponent: float) -> PowerLaw:
        scale, floor = straight_line(sizes**-exponent, losses)
        return PowerLaw(floor, scale, float(exponent))

    low, high = EXPONENTS
    while high - low > 1e-9:
        tried = np.geomspace(low, high, 21)
        i = int(np.argmin([np.sum((law(e).loss(sizes) - losses) ** 2) for e in tried]))
        low, high = tried[max(i - 1, 0)], tried[min(i + 1, 20)]
    best, caveat = law(low), ""
    if best.scale <= 0:
        caveat = "These losses don't fall as the size grows, so they show no floor."
    elif low == EXPONENTS[0] or high == EXPONENTS[1] or not 0 <= best.floor < losses.min():
        caveat = "These losses don't pin down a floor, so don't trust the fitted one."
    return PowerLaw(best.floor, best.scale, best.exponent, caveat)


def local_slopes(sizes: ArrayLike, losses: ArrayLike, floor: float = 0.0) -> Array:
    """The exponent between each point and the next: −Δ ln(loss − floor) / Δ ln(size).

    One power law has the same slope everywhere. It is NaN beside a loss at or below the floor.
    """
    sizes, losses = measurements(sizes, losses)
    if (np.diff(sizes) <= 0).any():
        raise ValueError("Local slopes need each size to be larger than the one before.")
    excess = np.where(losses > floor, losses - floor, np.nan)
    return -np.diff(np.log(excess)) / np.diff(np.log(sizes))


def bootstrap(
    samples: ArrayLike,
    rng: np.random.Generator,
    statistic: Callable[[Array], ArrayLike] = np.mean,
    resamples: int = 2000,
) -> Array:
    """(low, high): the middle 95% of `statistic`, over samples redrawn with replacement.

    samples is (n, ...), and its n rows are what is redrawn. If the statistic is several numbers,
    then low and high are too.
    """
    samples = np.atleast_1d(samples)
    if len(samples) < 2:
        raise ValueError(f"A bootstrap needs at least two measurements, not {len(samples)}.")
    picks = rng.integers(len(samples), size=(resamples, len(samples)))
    results = np.array([statistic(samples[rows]) for rows in picks])
    return np.percentile(results, [2.5, 97.5], axis=0)


def straight_line(x: Array, y: Array) -> tuple[float, float]:
    """(slope, intercept) with the least Σ (slope · x + intercept − y)².

    slope = Σ (x − x̄)(y − ȳ) / Σ (x − x̄)², and the line passes through the means (x̄, ȳ).
    """
    dx, dy = x - x.mean(), y - y.mean()
    slope = (dx @ dy) / (dx @ dx)
    return float(slope), float(y.mean() - slope * x.mean())


def measurements(sizes: ArrayLike, losses: ArrayLike) -> tuple[Array, Array]:
    """Sizes (points,) and losses (points,) as arrays, once it is known that they can be fitted."""
    x, y = np.asarray(sizes, dtype=np.float64), np.asarray(losses, dtype=np.float64)
    if x.ndim != 1 or x.shape != y.shape:
        raise ValueError(
            f"A fit needs one loss for each size, but the shapes are {x.shape} and {y.shape}."
        )
    if not (np.isfinite(x) & (x > 0)).all():
        raise ValueError("Every size must be a number above 0, since the fit takes its logarithm.")
    if not np.isfinite(y).all():
        raise ValueError("A loss is infinite or NaN, and no power law passes through that.")
    return x, y
