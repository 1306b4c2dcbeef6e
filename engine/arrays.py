"""The one kind of value that the engine computes with: an array of floats."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


def floats(values: ArrayLike) -> Array:
    """`values` as an array of floats. Floats keep their precision; the rest become float64."""
    array = np.asarray(values)
    return array if array.dtype.kind == "f" else array.astype(np.float64)
