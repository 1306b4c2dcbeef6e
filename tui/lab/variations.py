"""Fresh inputs of the same kinds as a check's own, but of other values, sizes and signs."""

from dataclasses import replace
from typing import Any

import numpy as np

from engine.tensor import Tensor
from tui.lab.cases import Case


def nudged(case: Case, rng: np.random.Generator) -> Case:
    return replace(case, args=tuple(map(Variation(rng, boldly=False).of, case.args)))


class Variation:
    """Numbers move a little, or if `boldly`, may also change sign and scale, and arrays grow."""

    def __init__(self, rng: np.random.Generator, boldly: bool) -> None:
        self.rng, self.boldly = rng, boldly
        self.growth = int(rng.integers(3)) if boldly else 0
        # Growing every axis alike keeps arrays in step. Growing the first makes a square oblong.
        self.first_axis_only = rng.random() < 0.3
        # Some arguments mean something only as they are, so at times most of them are kept.
        self.share_kept = float(rng.choice([0.15, 0.6])) if boldly else 0

    def of(self, value: Any) -> Any:
        if self.boldly and self.rng.random() < self.share_kept:
            return value
        match value:
            case Tensor():
                return Tensor(self.array(value.data))
            case np.ndarray():
                return self.array(value)
            case bool():
                return bool(self.rng.integers(2))
            case int() | np.integer():
                return value + int(self.rng.integers(4))
            case float():
                return float(self.floats(np.asarray(value)))
            case list() if value and all(type(item) in (int, float) for item in value):
                return self.array(np.array(value)).tolist()
            case list():
                return [self.of(item) for item in value]
            case tuple() if type(value) is tuple:
                return tuple(self.of(item) for item in value)
            case dict() if type(value) is dict:
                return {key: self.of(item) for key, item in value.items()}
            case str() if value:
                return "".join(self.rng.choice(list(value), len(value) + self.growth))
        return value

    def array(self, array: Any) -> Any:
        if not array.size:
            return array
        shape = [
            size if axis and self.first_axis_only else size + self.growth
            for axis, size in enumerate(array.shape)
        ]
        match array.dtype.kind:
            case "f":
                return self.floats(np.resize(array, shape)).astype(array.dtype)
            case "b":
                return self.rng.random(shape) < 0.5
            case "i" | "u":  # These may be positions, so they often keep to their range.
                beyond = int(self.rng.choice([0, 3])) if self.boldly else 0
                return self.rng.integers(array.min(), int(array.max()) + 1 + beyond, shape)
        return self.rng.choice(array.ravel(), shape)

    def floats(self, array: Any) -> Any:
        near = array * self.rng.uniform(0.7, 1.3, array.shape)
        if not self.boldly or self.rng.random() < 0.3:
            return near
        if self.rng.random() < 0.3:  # Ties and zeros tell > from >=.
            return self.rng.integers(-1, 3, array.shape).astype(float)
        fresh = self.rng.normal(size=array.shape) * self.rng.choice([0.3, 1, 3, 30, 1000])
        return np.abs(fresh) if self.rng.random() < 0.5 else fresh
