"""What a block hands to a maker, checked and turned into plain data."""

import re
from collections.abc import Callable, Mapping
from functools import partial, wraps
from typing import Any, ParamSpec, TypeVar

import numpy as np

from engine.arrays import Array
from engine.tensor import Tensor
from tui.charts.figures import Limits
from tui.lab.readouts import Readout

P = ParamSpec("P")
T = TypeVar("T")


def lazy(maker: Callable[P, T]) -> Callable[P, Callable[[], T]]:
    @wraps(maker)
    def later(*args: P.args, **kwargs: P.kwargs) -> Callable[[], T]:
        return partial(maker, *args, **kwargs)

    return later


def now(item: Any) -> Any:
    """What `item` stands for, once every function in the way has been called."""
    while callable(item):
        item = item()
    return item


def plain(value: Any) -> Any:
    """`value` as numbers, strings, lists and dicts, which the app can read without NumPy."""
    if isinstance(value, Readout):
        return plain(now(value.value))
    value = value.data if isinstance(value, Tensor) else value
    if isinstance(value, (np.ndarray, np.generic)):
        if value.size > 100_000:
            return f"an array of shape {value.shape}"
        return value.tolist() if value.dtype.kind in "biuf" else plain(value.tolist())
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple, range)):
        return [plain(item) for item in value[:100_000]]
    if type(value) is int and value.bit_length() > 1000:
        return np.inf if value > 0 else -np.inf
    return value if value is None or type(value) in (bool, int, float) else str(value)[:100_000]


def as_array(values: Any, dimensions: int, what: str) -> Array:
    values = values.data if isinstance(values, Tensor) else values
    if isinstance(values, (list, tuple)) and any(isinstance(v, Tensor) for v in values):
        values = plain(values)
    array = np.asarray(values, dtype=np.float64)
    if array.ndim != dimensions:
        kind = ("one number", "a list of numbers", "a table of numbers")[dimensions]
        raise ValueError(f"{what} must be {kind}, but the shape is {array.shape}.")
    return array


def as_names(labels: Any, count: int, what: str) -> list[str]:
    names = [str(label)[:200] for label in (range(count) if labels is None else labels)]
    if len(names) != count:
        raise ValueError(f"{what}: there are {len(names)} labels for {count} entries.")
    return names


def as_limits(lim: Any) -> Limits:
    low, high = (None, None) if lim is None else lim
    return (None if low is None else float(low), None if high is None else float(high))


def as_format(fmt: str) -> str:
    if re.search(r"\d{3}", fmt) or len(format(0.5, fmt)) > 40 or not fmt.isprintable():
        raise ValueError(f"The format {fmt!r} doesn't give a short number.")
    return str(fmt)
