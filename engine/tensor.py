"""Autograd: an array that remembers how it was computed, so that gradients can flow back.

Each operation returns its value together with one *rule* for each input. A rule takes g, the
gradient of the final result with respect to the output, and returns it for that input.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from itertools import accumulate, pairwise, starmap
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Array, floats
from engine.protocols import ArrayProtocols, plain

Rule = Callable[[Array], Array]
Axes = int | tuple[int, ...] | None


class Tensor(ArrayProtocols):
    """`Tensor(array)` is a leaf: `backward` adds its gradient to `.grad`, which starts as None.

    Plain arrays and numbers in an expression are constants, and get no gradient.
    """

    __slots__ = ("grad", "inputs", "op")

    def __init__(self, data: ArrayLike) -> None:
        self.array, self.private, self.expired = floats(data).copy(), True, False
        self.grad: Array | None = None
        self.op = "leaf"
        self.inputs: tuple[tuple[Operand, Rule], ...] = ()

    def backward(self, gradient: ArrayLike | None = None) -> None:
        """Find the gradient of this single number with respect to all that it came from."""
        for _ in self.backward_steps(gradient):
            pass

    def backward_steps(self, gradient: ArrayLike | None = None) -> Iterator[Tensor]:
        """The backward pass, yielding each tensor as soon as its gradient is complete."""
        waiting, arrived = self.history(), {self: first_gradient(self, gradient)}
        del self  # Each tensor is now freed after its turn, unless someone else holds it.
        while waiting:
            tensor = waiting.pop()
            g = arrived.pop(tensor)
            if tensor.inputs:
                tensor.grad = g
            else:  # Only leaves accumulate. Each gets an array of its own to change.
                total = g if tensor.grad is None else g + tensor.grad
                tensor.grad = np.array(total, tensor.array.dtype)
            for source, rule in tensor.inputs:
                if not isinstance(source, Tensor):
                    continue  # A constant needs no gradient.
                share = rule(g)
                if share.shape != source.array.shape:
                    share = unbroadcast(share, source.array.shape)
                arrived[source] = arrived[source] + share if source in arrived else share
            yield tensor

    def history(self) -> list[Tensor]:
        """Every tensor that this one came from, each after all of its inputs, and then itself."""
        order, seen = [], {self}
        path = [(self, iter(self.inputs))]  # A list, since recursion would limit the depth.
        while path:
            for source, _ in path[-1][1]:
                if isinstance(source, Tensor) and source not in seen:
                    seen.add(source)
                    if source.inputs:
                        path.append((source, iter(source.inputs)))
                        break
                    order.append(source)
            else:
                order.append(path.pop()[0])
        return order

    def __add__(self, other: Operand) -> Tensor:
        return add(self, other)

    def __radd__(self, other: Operand) -> Tensor:
        return add(other, self)

    def __sub__(self, other: Operand) -> Tensor:
        return subtract(self, other)

    def __rsub__(self, other: Operand) -> Tensor:
        return subtract(other, self)

    def __mul__(self, other: Operand) -> Tensor:
        return multiply(self, other)

    def __rmul__(self, other: Operand) -> Tensor:
        return multiply(other, self)

    def __truediv__(self, other: Operand) -> Tensor:
        return divide(self, other)

    def __rtruediv__(self, other: Operand) -> Tensor:
        return divide(other, self)

    def __pow__(self, other: Operand) -> Tensor:
        return power(self, other)

    def __rpow__(self, other: Operand) -> Tensor:
        return power(other, self)

    def __matmul__(self, other: Operand) -> Tensor:
        return matmul(self, other)

    def __rmatmul__(self, other: Operand) -> Tensor:
        return matmul(other, self)

    def __neg__(self) -> Tensor:
        return record("neg", -value(self), (self, lambda g: -g))

    def __pos__(self) -> Tensor:
        return record("copy", value(self), (self, lambda g: g))

    def __abs__(self) -> Tensor:
        """|x| has slope 1 where x is positive, and −1 where it is negative."""
        x = value(self)
        return record("abs", np.abs(x), (self, lambda g: g * np.sign(x)))

    def exp(self) -> Tensor:
        """eˣ is its own slope."""
        y = np.exp(value(self))
        return record("exp", y, (self, lambda g: g * y))

    def log(self) -> Tensor:
        """ln x has slope 1 / x."""
        x = value(self)
        return record("log", np.log(x), (self, lambda g: g / x))

    def sqrt(self) -> Tensor:
        """y = √x has slope 1 / 2y."""
        y = np.sqrt(value(self))
        return record("sqrt", y, (self, lambda g: g / (2 * y)))

    def relu(self) -> Tensor:
        """max(x, 0) has slope 1 where x is positive, and 0 elsewhere."""
        x = value(self)
        return record("relu", x.clip(0.0, np.inf), (self, lambda g: g * (x > 0.0)))

    def tanh(self) -> Tensor:
        """y = tanh x has slope 1 − y²."""
        y = np.tanh(value(self))
        return record("tanh", y, (self, lambda g: g * (1 - y * y)))

    def sigmoid(self) -> Tensor:
        """y = 1 / (1 + e⁻ˣ) has slope y · (1 − y)."""
        x = value(self)
        y = np.exp(np.minimum(x, 0)) / (1 + np.exp(-np.abs(x)))  # Neither exp can overflow.
        return record("sigmoid", y, (self, lambda g: g * y * (1 - y)))

    def sum(self, axis: Axes = None, *, keepdims: bool = False) -> Tensor:
        """Every term of a sum gets the sum's gradient."""
        x = value(self)
        y = x.sum(axis, keepdims=True)

        def spread(g: Array) -> Array:
            return np.broadcast_to(g.reshape(y.shape), x.shape)

        return record("sum", y if keepdims else y.squeeze(axis), (self, spread))

    def mean(self, axis: Axes = None, *, keepdims: bool = False) -> Tensor:
        """The sum, divided by the number of its terms."""
        total = self.sum(axis, keepdims=keepdims)
        return total / (self.size / max(total.size, 1))

    def max(self, axis: Axes = None, *, keepdims: bool = False) -> Tensor:
        """Only the largest entry gets the gradient. A tie shares it equally."""
        x = value(self)
        y = x.max(axis, keepdims=True)
        won = (x == y).astype(y.dtype)
        won /= won.sum(axis, keepdims=True)
        data = y if keepdims else y.squeeze(axis)
        return record("max", data, (self, lambda g: g.reshape(y.shape) * won))

    def reshape(self, *shape: Any) -> Tensor:
        """The same numbers in another shape; the gradient is shaped back."""
        x = value(self)
        return record("reshape", x.reshape(*shape), (self, lambda g: g.reshape(x.shape)))

    @property
    def T(self) -> Tensor:
        """The transpose; the gradient is transposed back."""
        return record("T", value(self).T, (self, lambda g: g.T))

    @property
    def mT(self) -> Tensor:
        """The transpose of each matrix in a stack of them."""
        return self.swapaxes(-1, -2)

    def swapaxes(self, axis1: int, axis2: int) -> Tensor:
        """Two axes trade places; in the gradient they trade back."""
        y = value(self).swapaxes(axis1, axis2)
        return record("swapaxes", y, (self, lambda g: g.swapaxes(axis1, axis2)))

    def transpose(self, *axes: Any) -> Tensor:
        """The axes in a new order, or reversed; the gradient's are put back in the old one."""
        y = value(self).transpose(*axes)
        if not axes or axes[0] is None:
            return self.T
        back = np.argsort(np.ravel(axes) % self.ndim)
        return record("transpose", y, (self, lambda g: g.transpose(back)))

    def __getitem__(self, index: Any) -> Tensor:
        """Each entry gets the gradients of all the places that it was copied to."""
        y, shape, size = self.peek()[index].copy(), self.shape, self.size
        index = deepcopy(index)  # The caller may change theirs.

        def gather(g: Array) -> Array:
            origins = np.arange(size).reshape(shape)[index]
            totals = np.bincount(origins.ravel(), g.ravel(), size)
            return totals.reshape(shape).astype(g.dtype, copy=False)

        return record("index", y, (self, gather))


Operand = Tensor | ArrayLike


def value(x: Operand) -> Any:
    """The numbers in x as they are now. Nobody else can change them, so a rule may keep them."""
    if isinstance(x, Tensor):
        return x.array if x.private else x.data.copy("K")
    if type(x) is np.ndarray and x.dtype.kind == "f":
        return x.copy("K")
    if isinstance(x, (int, float)):
        return x  # A Python number stays one, so that float32 stays float32.
    return floats(x).copy("K")


def record(op: str, data: Array, *inputs: tuple[Operand, Rule]) -> Tensor:
    """The output of an operation, linked to each of its inputs and that input's rule.

    The operation must have taken its numbers from `value`. If it didn't, use `result`.
    """
    out = Tensor.__new__(Tensor)
    out.array, out.private, out.expired = data, True, False
    out.grad, out.op, out.inputs = None, op, inputs
    return out


def uncopied(array: Array) -> Tensor:
    """A leaf on this very array, for one that is too large to copy and that nobody will change."""
    return record("leaf", array)


def result(op: str, data: ArrayLike, *inputs: tuple[Operand, Rule]) -> Tensor:
    """The output of an operation of your own, linked to each input and that input's rule.

    Its rules may read the inputs' `.data`, so they refuse to run once that has changed.
    """
    before = [(source, value(source)) for source, _ in inputs]

    def guarded(rule: Rule) -> Rule:
        def run(g: Array) -> Array:
            for source, old in before:
                now = source.array if isinstance(source, Tensor) else source
                if not np.array_equal(now, old, equal_nan=True):
                    raise ValueError(
                        f"An input of {op!r} has changed since the forward pass. "
                        "Call backward() first, and change it afterwards."
                    )
            return floats(rule(g.copy()))

        return run

    return record(op, floats(data).copy(), *((source, guarded(rule)) for source, rule in inputs))


def first_gradient(start: Tensor, given: ArrayLike | None) -> Array:
    """Where the backward pass begins: a number's slope for itself is 1."""
    x = start.peek()
    if given is None and x.size != 1:
        raise ValueError(
            f"backward() starts from one number, but this has shape {x.shape}. "
            "Take its .sum() or .mean() first."
        )
    g = np.empty(x.shape, x.dtype)
    g[...] = 1 if given is None else plain(given)
    return g


def unbroadcast(g: Array, shape: tuple[int, ...]) -> Array:
    """Sum g down to `shape`: a number that was used many times gets all of those gradients."""
    total = g.sum(axis=tuple(range(g.ndim - len(shape))))
    if total.ndim == len(shape):
        total = total.sum(axis=tuple(i for i, n in enumerate(shape) if n == 1), keepdims=True)
    if total.shape != shape:
        raise ValueError(
            f"A gradient of shape {g.shape} doesn't fit a Tensor of shape {shape}. A rule must "
            "return its input's shape, and .data must keep its shape until backward()."
        )
    return total


def paired(a: Operand, b: Operand) -> tuple[Any, Any]:
    """The numbers in a and b, once it is known that they can be combined entry by entry."""
    x, y = value(a), value(b)
    if isinstance(a, Tensor) and isinstance(b, Tensor) and x.shape == y.shape:
        return x, y
    try:
        np.broadcast(x, y)
    except ValueError:
        raise ValueError(
            f"Shapes {x.shape} and {y.shape} can't be combined entry by entry. "
            "Reading from the right, each pair of sizes must be equal, or one of them 1."
        ) from None
    if getattr(a, "dtype", None) == np.bool_:  # As in NumPy, a mask leaves float32 as float32.
        x = x.astype(np.float32)
    if getattr(b, "dtype", None) == np.bool_:
        y = y.astype(np.float32)
    return x, y


def add(a: Operand, b: Operand) -> Tensor:
    """x + y passes the gradient to both, unchanged."""
    x, y = paired(a, b)
    return record("+", x + y, (a, lambda g: g), (b, lambda g: g))


def subtract(a: Operand, b: Operand) -> Tensor:
    """x − y has slopes 1 and −1."""
    x, y = paired(a, b)
    return record("-", x - y, (a, lambda g: g), (b, lambda g: -g))


def multiply(a: Operand, b: Operand) -> Tensor:
    """x · y has slopes y and x."""
    x, y = paired(a, b)
    return record("*", x * y, (a, lambda g: g * y), (b, lambda g: g * x))


def divide(a: Operand, b: Operand) -> Tensor:
    """q = x / y has slopes 1 / y and −q / y."""
    x, y = paired(a, b)
    q = x / y
    return record("/", q, (a, lambda g: g / y), (b, lambda g: -g * q / y))


def power(a: Operand, b: Operand) -> Tensor:
    """xʸ has slopes y · xʸ⁻¹ and xʸ · ln x. Both are 0 where xʸ is flat: x⁰, and 0ʸ."""
    x, y = paired(a, b)
    out = x**y
    return record(
        "**",
        out,
        (a, lambda g: g * y * x ** (y - (y != 0))),
        (b, lambda g: g * out * np.log(x + (x == 0))),
    )


def matmul(a: Operand, b: Operand) -> Tensor:
    """X @ Y sends G @ Yᵀ back to X, and Xᵀ @ G back to Y."""
    x, y = np.asarray(value(a)), np.asarray(value(b))
    try:
        out = x @ y
    except ValueError:
        raise ValueError(
            f"Shapes {x.shape} @ {y.shape} don't fit: the left needs as many columns as the "
            "right has rows. Is a .T missing?"
        ) from None
    # A vector acts as one row on the left, and as one column on the right.
    X, Y = (x[None] if x.ndim == 1 else x), (y[:, None] if y.ndim == 1 else y)
    shape = (*np.broadcast_shapes(X.shape[:-2], Y.shape[:-2]), X.shape[-2], Y.shape[-1])
    return record(
        "@",
        out,
        (a, lambda g: unbroadcast(g.reshape(shape) @ Y.mT, X.shape).reshape(x.shape)),
        (b, lambda g: unbroadcast(X.mT @ g.reshape(shape), Y.shape).reshape(y.shape)),
    )


def where(condition: Operand, a: Operand, b: Operand) -> Tensor:
    """x where the condition holds, and y elsewhere. The one that was chosen gets the gradient."""
    chosen, (x, y) = np.array(plain(condition), bool), paired(a, b)
    return record(
        "where",
        floats(np.where(chosen, x, y)),
        (a, lambda g: np.where(chosen, g, 0)),
        (b, lambda g: np.where(chosen, 0, g)),
    )


def concatenate(parts: Iterable[Operand], axis: int = 0) -> Tensor:
    """The parts, joined along an axis that they have. Each gets its own slice of the gradient."""
    parts = list(parts)
    arrays = [value(part) for part in parts]
    joined = np.concatenate(arrays, axis)
    edges = accumulate((x.shape[axis] for x in arrays), initial=0)

    def cut(start: int, stop: int) -> Rule:
        return lambda g: g.swapaxes(0, axis)[start:stop].swapaxes(0, axis)

    return record("concatenate", joined, *zip(parts, starmap(cut, pairwise(edges)), strict=True))


def stack(parts: Iterable[Operand], axis: int = 0) -> Tensor:
    """The parts, side by side along a new axis. Each gets its own layer of the gradient."""
    parts = list(parts)

    def layer(i: int) -> Rule:
        return lambda g: np.moveaxis(g, axis, 0)[i]

    stacked = np.stack([value(part) for part in parts], axis)
    return record("stack", stacked, *((part, layer(i)) for i, part in enumerate(parts)))
