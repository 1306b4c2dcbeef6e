"""All that can be seen of a value from outside, named piece by piece, to compare two objects."""

import pickle
from collections import deque
from collections.abc import Iterator, Mapping
from types import FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from engine.tensor import Tensor
from tui.lab.results import same

Facts = dict[str, list[Any]]
"""Copies of plain values, by names such as `self.W.data`.

The objects in a list that another object holds share their names, and may come in any order:
a model's parameters can be listed either way round. Where order matters, a result shows it.
"""

PLAIN = (type(None), int, float, str, np.generic)
NOT_OBJECTS = (tuple, dict, type, FunctionType, MethodType, ModuleType)
DEEPEST = 3
MOST_ITEMS = 50


def facts_of(values: Mapping[str, Any]) -> Facts:
    found: Facts = {}
    for name, value in values.items():
        for path, piece in _pieces(name, value, 0):
            found.setdefault(path, []).append(piece)
    return found


def identical(first: Any, second: Any) -> bool:
    """A quick test of two facts, or of any two parts of them: no bit differs."""
    return pickle.dumps(first) == pickle.dumps(second)


def match(actual: list[Any], expected: list[Any], tolerance: float) -> bool:
    """Whether two facts of one name hold the same values, in any order."""
    if identical(actual, expected):
        return True
    left = list(actual)
    for wanted in expected:
        places = (i for i, value in enumerate(left) if same(value, wanted, tolerance))
        if (place := next(places, None)) is None:
            return False
        del left[place]
    return not left


def _pieces(name: str, value: Any, depth: int) -> Iterator[tuple[str, Any]]:
    if isinstance(value, PLAIN):
        yield name, value
    elif isinstance(value, np.ndarray) and value.dtype != object:
        yield name, value.copy()
    elif isinstance(value, Tensor):
        yield from _pieces(name, value.data, depth)
        yield from _pieces(f"{name}.grad", value.grad, depth)
    elif isinstance(value, (list, tuple, deque)):
        yield from _items(name, list(value), depth)
    elif isinstance(value, dict):
        yield f"len({name})", len(value)
        for key, item in value.items():
            yield from _pieces(f"{name}[{_words(key)}]", item, depth)
    elif isinstance(value, (set, frozenset)):
        yield name, sorted(map(_words, value))
    elif not _is_object(value):
        yield name, _words(value)
    elif depth < DEEPEST:
        for attribute in [*getattr(value, "__dict__", ()), *getattr(value, "__slots__", ())]:
            if not attribute.startswith("_"):
                held = getattr(value, attribute, None)
                yield from _pieces(f"{name}.{attribute}", held, depth + 1)


def _items(name: str, items: list[Any], depth: int) -> Iterator[tuple[str, Any]]:
    if items and all(isinstance(item, PLAIN) for item in items):
        yield name, items
        return
    yield f"len({name})", len(items)
    for place, item in enumerate(items[:MOST_ITEMS]):
        in_any_order = depth > 0 and _is_object(item)
        yield from _pieces(f"{name}[{'…' if in_any_order else place}]", item, depth)


def _is_object(value: Any) -> bool:
    if isinstance(value, NOT_OBJECTS):
        return False
    return hasattr(value, "__dict__") or hasattr(value, "__slots__")


def _words(value: Any) -> str:
    """What stands for a value that has no parts to look at. Its address changes on each run."""
    text = repr(value)
    return f"a {type(value).__name__}" if " at 0x" in text else text
