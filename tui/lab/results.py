"""What a function gave back: comparing it with the solution's, and showing it to the learner."""

import inspect
import sys
from collections.abc import Mapping
from typing import Any

import numpy as np

from engine.tensor import Tensor

COLUMNS = 36
"""The room for a value, when the expected one and the learner's stand side by side."""
MOST_ITEMS = 8


def numbers(value: Any) -> Any:
    """`value` as an array of floats, or None if it is something else."""
    try:
        array = np.asarray(_without_tensors(value))
    except (ValueError, TypeError):
        return None
    return array.astype(np.float64) if array.dtype.kind in "biuf" else None


def _without_tensors(value: Any) -> Any:
    if isinstance(value, (list, tuple)):
        return [_without_tensors(item) for item in value]
    return value.data if isinstance(value, Tensor) else value


def is_sequence(value: Any) -> bool:
    return isinstance(value, (list, tuple)) or (isinstance(value, np.ndarray) and value.ndim > 0)


def is_finite(value: Any) -> bool:
    """Whether `value` holds no NaN and no infinity."""
    if (array := numbers(value)) is not None:
        return bool(np.isfinite(array).all())
    if isinstance(value, Mapping):
        return all(map(is_finite, value.values()))
    return not is_sequence(value) or all(map(is_finite, value))


def same(actual: Any, expected: Any, tolerance: float) -> bool:
    """Equal by value, whatever the container: a list passes for an array."""
    if isinstance(actual, BaseException) or isinstance(expected, BaseException):
        return type(actual) is type(expected) and str(actual) == str(expected)
    if type(actual) is type(expected) and type(actual) in (int, set) and actual == expected:
        return True  # NumPy can't hold a set, or a very long whole number.
    a, e = numbers(actual), numbers(expected)
    if a is not None and e is not None:
        if a.shape != e.shape:
            return False
        return bool((a == e).all() or _close(a, e, tolerance).all())
    if isinstance(actual, Mapping) and isinstance(expected, Mapping):
        return actual.keys() == expected.keys() and all(
            same(actual[key], expected[key], tolerance) for key in expected
        )
    if is_sequence(actual) and is_sequence(expected):
        return len(actual) == len(expected) and all(
            same(*pair, tolerance) for pair in zip(actual, expected, strict=True)
        )
    if isinstance(expected, str):
        return isinstance(actual, str) and actual == expected
    return actual is None and expected is None


def _close(a: Any, e: Any, tolerance: float) -> Any:
    return np.isclose(a, e, rtol=tolerance, atol=tolerance / 100, equal_nan=True)


def diagnose(actual: Any, expected: Any, tolerance: float) -> str:
    """What can be said of a wrong result without knowing the exercise."""
    if actual is None:
        return "Your function gave back None. Is a `return` missing?"
    if callable(actual) and not callable(expected):
        return "Your function gave back a function. To call one, put brackets after its name."
    if isinstance(expected, tuple) and len(expected) > 1:
        if not is_sequence(actual) or len(actual) != len(expected):
            return f"Return {len(expected)} values, with commas between them."
        for place, pair in enumerate(zip(actual, expected, strict=True), 1):
            if not same(*pair, tolerance):
                return f"Look at value {place} of {len(expected)}. {diagnose(*pair, tolerance)}"
    a, e = numbers(actual), numbers(expected)
    if a is None and e is not None and is_sequence(actual) and any(x is None for x in actual):
        return "Your function gave back None for some inputs. Does every path reach a `return`?"
    if a is None or e is None:
        return "The result isn't what was expected."
    if a.shape != e.shape:
        shapes = f"The result has shape {a.shape}, but should have shape {e.shape}."
        return f"{shapes} Is it transposed?" if a.shape == e.shape[::-1] else shapes
    if not np.isfinite(a).all() and np.isfinite(e).all():
        return "The result holds NaN or infinity. Look for a huge exp, a log of 0, or 0 / 0."
    return _diagnose_numbers(a, e, tolerance)


def _diagnose_numbers(a: Any, e: Any, tolerance: float) -> str:
    place = tuple(int(i) for i in np.argwhere(~_close(a, e, tolerance))[0])
    where = f"At {list(place)} you" if place else "You"
    contrast = f"{where} gave {a[place]:.9g}, not {e[place]:.9g}."
    if np.allclose(a, e, rtol=1e-3, atol=0):
        return f"That is close, but not close enough. {contrast} Is something rounded?"
    if np.allclose(a, -e, rtol=1e-6, atol=0):
        return "The sizes are right, but the sign is flipped."
    if len(np.unique(e[e != 0])) > 1 and a[place] and e[place] and np.isfinite(e).all():
        ratio = a[place] / e[place]
        if np.allclose(a, ratio * e, rtol=1e-6, atol=0):
            return f"In this check, every number is {ratio:.5g} times what it should be."
    if not place:
        return "That isn't the number that was expected."
    return f"The numbers aren't what was expected. {contrast}"


def render(value: Any) -> str:
    """A value as the learner should see it: short, and with its shape."""
    value = value.data if isinstance(value, Tensor) else value
    if isinstance(value, np.random.Generator):
        return "a random generator"
    if isinstance(value, float):
        return f"{value:.7g}"
    if isinstance(value, (np.ndarray, np.generic)):
        return _render_array(np.asarray(value))
    if isinstance(value, (list, tuple)):
        return _render_items(value)
    if inspect.isfunction(value):
        return f"the function {value.__name__}" if value.__name__.isidentifier() else "a function"
    text = repr(value)
    return f"a {type(value).__name__}" if " object at " in text else text[:300]


def _render_items(items: list[Any] | tuple[Any, ...]) -> str:
    parts = [render(item) for item in items[:MOST_ITEMS]]
    if len(items) > MOST_ITEMS:
        parts.append("…")
    if any(is_sequence(_without_tensors(item)) for item in items[:MOST_ITEMS]):
        return "\n".join(parts)
    if isinstance(items, list):
        return f"[{', '.join(parts)}]"
    return f"({parts[0]},)" if len(parts) == 1 else f"({', '.join(parts)})"


def _render_array(array: Any) -> str:
    """A row of a table is never split. It gives up digits to fit, down to two."""
    long_rows = array.ndim > 1 and array.shape[-1] > MOST_ITEMS
    for digits in (6, 5, 4, 3, 2):
        text = np.array2string(
            array,
            max_line_width=COLUMNS if array.ndim == 1 else sys.maxsize,
            separator=", " if array.ndim == 1 else " ",
            precision=digits,
            suppress_small=bool(array.dtype.kind == "f" and (np.abs(array) > 0.1).any()),
            floatmode="maxprec_equal",
            threshold=0 if long_rows else 25,
            edgeitems=2,
        )
        if max(map(len, text.split("\n"))) <= COLUMNS:
            break
    if not array.ndim:
        return text
    one_line = f"{text}  shape {array.shape}"
    return (
        one_line
        if len(one_line) <= COLUMNS and "\n" not in text
        else f"{text}\nshape {array.shape}"
    )
