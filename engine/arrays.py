"""The one kind of value that the engine computes with: an array of floats."""

from functools import lru_cache
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
FEW_ROWS = 128  # Up to this many, a product with one-hot rows is the quickest way to add into them.


def floats(values: ArrayLike) -> Array:
    """`values` as an array of floats. Floats keep their precision; the rest become float64."""
    array = np.asarray(values)
    if array is not values and isinstance(values, np.ndarray) and np.ma.is_masked(values):
        raise TypeError("A masked array would lose its mask here. Use its .filled(0), or np.where.")
    if array.dtype.kind == "f":
        return array
    if array.dtype.kind in "Oc":  # NumPy would turn None into NaN, and 1 + 2j into 1.
        for item in array.flat:
            if not isinstance(item, Number) or isinstance(item, (complex, np.complexfloating)):
                raise TypeError(f"Only real numbers can be used here, and {item!r} isn't one.")
    return array.astype(np.float64)


def one_hot(indices: Array, count: int, dtype: np.dtype[Any]) -> Array:
    """(..., count) for indices (...): a row of zeros for each, with a 1 at that index.

    It keeps a (count, count) table, so it is for counts of up to FEW_ROWS.
    """
    return identity(count, dtype).take(indices, axis=0)


@lru_cache(4)
def identity(count: int, dtype: np.dtype[Any]) -> Array:
    table = np.eye(count, dtype=dtype)
    table.flags.writeable = False  # Every caller gets the same one.
    return table


def as_rows(x: Array) -> Array:
    """(..., size) as a table, (examples, size), whatever its leading axes are."""
    return x if x.ndim == 2 else x.reshape(-1, x.shape[-1])


def sum_by_index(indices: Array, rows: Array, count: int) -> Array:
    """(count, size), whose row i is the sum of the rows (..., size) with index i in (...)."""
    size = rows.shape[-1]
    if count <= FEW_ROWS:
        return one_hot(indices.ravel(), count, rows.dtype).T @ as_rows(rows)
    places = indices.reshape(-1, 1).astype(np.intp) * size + np.arange(size)
    totals = np.bincount(places.ravel(), rows.ravel(), count * size)
    return totals.reshape(count, size).astype(rows.dtype)


def sum_rows(x: Array) -> Array:
    """x.sum(axis=0) for a vector or a table, as a product with ones: that takes half the time."""
    return ones(len(x), x.dtype).dot(x)


@lru_cache(16)
def ones(count: int, dtype: np.dtype[Any]) -> Array:
    vector = np.ones(count, dtype)
    vector.flags.writeable = False  # Every caller gets the same one.
    return vector


def keep_freed_memory() -> None:
    """Have the memory that one training step frees kept for the next, which can halve its time.

    On Linux, malloc gives spare memory back to the system once there is twice as much as the
    largest block that it has freed. This block is never touched, so it costs nothing.
    """
    np.empty(16_000_000, np.uint8)
