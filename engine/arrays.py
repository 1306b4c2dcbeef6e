"""The one kind of value that the engine computes with: an array of floats."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


def floats(values: ArrayLike) -> Array:
    """`values` as an array of floats. Floats keep their precision; the rest become float64."""
    array = np.asarray(values)
    return array if array.dtype.kind == "f" else array.astype(np.float64)


@lru_cache(16)
def ones(count: int, dtype: np.dtype[Any]) -> Array:
    """ones(n).dot(x) is the sum of x's n rows, in half the time that x.sum(axis=0) takes."""
    vector = np.ones(count, dtype)
    vector.flags.writeable = False  # Every caller gets the same one.
    return vector
