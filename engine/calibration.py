"""Calibration: is a model that says 80% right 80% of the time? And how to make it so."""

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Array, floats
from engine.checks import checked_labels
from engine.probability import below_top, distribution, softmax

COLDEST, HOTTEST = 0.01, 100.0


def reliability(p: ArrayLike, labels: ArrayLike, bins: int = 10) -> tuple[Array, Array, Array]:
    """Sort the examples into equal bands of confidence, which is their top probability.

    p is (..., classes) and labels is (...). For each band that isn't empty, returns
    its mean confidence, its accuracy, and its share of the examples.
    """
    if bins < 1:
        raise ValueError(f"A reliability diagram needs at least one bin, but bins is {bins}.")
    p = distribution(p)
    checked_labels(labels, p.shape)  # Refuses labels that don't fit.
    p, labels = p.reshape(-1, p.shape[-1]), np.ravel(labels)
    confidence = p.max(axis=1)
    right = p.argmax(axis=1) == labels
    band = np.minimum(confidence * bins, bins - 1).astype(int)  # Certainty joins the top band.
    count, claimed, hits = (np.bincount(band, weights) for weights in (None, confidence, right))
    used = count > 0
    return claimed[used] / count[used], hits[used] / count[used], count[used] / len(p)


def calibration_error(p: ArrayLike, labels: ArrayLike, bins: int = 10) -> float:
    """Σ share · |confidence − accuracy| over the bands: the mean distance from the diagonal."""
    confidence, accuracy, share = reliability(p, labels, bins)
    return float(share @ np.abs(confidence - accuracy))


def fit_temperature(scores: ArrayLike, labels: ArrayLike) -> float:
    """The T from 0.01 to 100 at which softmax(scores / T) has the lowest cross-entropy.

    scores is (..., classes) and labels is (...). The loss has one valley, and its
    slope in 1 / T is the mean of Σ (p − y) · z. So the slope's sign says which half to keep.
    """
    z = floats(scores)
    right = checked_labels(labels, z.shape).places
    z = z.reshape(len(right), -1)
    if not np.isfinite(z).all():
        raise ValueError("Fitting a temperature needs finite scores, with no NaN or infinity.")
    z = np.asfortranarray(below_top(z))  # Sums along a row are far quicker in this layout.
    cold, hot = COLDEST, HOTTEST
    while hot / cold > 1 + 1e-6:
        middle = (cold * hot) ** 0.5
        too_sure = np.sum(softmax(z, middle) * z) > z.T.take(right).sum()
        cold, hot = (middle, hot) if too_sure else (cold, middle)
    return (cold * hot) ** 0.5
