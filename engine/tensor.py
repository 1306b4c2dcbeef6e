"""Autograd: an array that remembers how it was computed, so that gradients can flow back.

Each operation returns its value together with one *rule* for each input. A rule takes g, the
gradient of the final result with respect to the output, and returns it for that input.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Array, floats
from engine.probability import sigmoid

Rule = Callable[[Array], Array]
Axis = int | tuple[int, ...] | None


class Tensor:
    """`Tensor(array)` is a leaf: `backward` adds its gradient to `.grad`, which starts as None.

    Plain arrays and numbers in an expression are constants, and get no gradient.
    """

    __slots__ = ("data", "grad", "inputs", "op")
    __array_ufunc__ = None  # Makes `array + tensor` call our __radd__.

    def __init__(self, data: ArrayLike) -> None:
        self.data: Array = floats(data).copy()
        self.grad: Array | None = None
        self.op = "leaf"
        self.inputs: tuple[tuple[Operand, Rule], ...] = ()

    def backward(self, gradient: ArrayLike | None = None) -> None:
        """Find the gradient of this single number with respect to all that it came from."""
        for _ in self.backward_steps(gradient):
            pass

    def backward_steps(self, gradient: ArrayLike | None = None) -> Iterator[Tensor]:
        """The backward pass, yielding each tensor as soon as its gradient is complete."""
        if gradient is None and self.data.size != 1:
            raise ValueError(
                f"backward() starts from one number, but this has shape {self.shape}. "
                "Take its .sum() or .mean() first."
            )
        seed = np.empty(self.data.shape, self.data.dtype)
        seed[...] = 1 if gradient is None else gradient
        arrived = {self: seed}
        for tensor in reversed(self.history()):
            g = arrived.pop(tensor)
            if tensor.inputs:
                tensor.grad = g
            else:  # Only leaves accumulate. Each gets an array of its own to change.
                total = g if tensor.grad is None else g + tensor.grad
                tensor.grad = np.array(total, tensor.data.dtype)
            for source, rule in tensor.inputs:
                if not isinstance(source, Tensor):
                    continue  # A constant needs no gradient.
                share = rule(g)
                if share.shape != source.data.shape:
                    share = unbroadcast(share, source.data.shape)
                arrived[source] = arrived[source] + share if source in arrived else share
            yield tensor

    def history(self) -> list[Tensor]:
        """Every tensor that this one came from, each after all of its inputs, and then itself."""
        order, seen = [], {self}
        stack = [(self, iter(self.inputs))]  # A stack, since recursion would limit the depth.
        while stack:
            for source, _ in stack[-1][1]:
                if isinstance(source, Tensor) and source not in seen:
                    seen.add(source)
                    if source.inputs:
                        stack.append((source, iter(source.inputs)))
                        break
                    order.append(source)
            else:
                order.append(stack.pop()[0])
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
        return result("neg", -self.data, (self, lambda g: -g))

    def exp(self) -> Tensor:
        """eˣ is its own slope."""
        y = np.exp(self.data)
        return result("exp", y, (self, lambda g: g * y))

    def log(self) -> Tensor:
        """ln x has slope 1 / x."""
        x = self.data
        return result("log", np.log(x), (self, lambda g: g / x))

    def relu(self) -> Tensor:
        """max(x, 0) has slope 1 where x is positive, and 0 elsewhere."""
        x = self.data
        return result("relu", x.clip(0.0, np.inf), (self, lambda g: g * (x > 0.0)))

    def tanh(self) -> Tensor:
        """y = tanh x has slope 1 − y²."""
        y = np.tanh(self.data)
        return result("tanh", y, (self, lambda g: g * (1 - y * y)))

    def sigmoid(self) -> Tensor:
        """y = 1 / (1 + e⁻ˣ) has slope y · (1 − y)."""
        y = sigmoid(self.data)
        return result("sigmoid", y, (self, lambda g: g * y * (1 - y)))

    def sum(self, axis: Axis = None, keepdims: bool = False) -> Tensor:
        """Every term of a sum gets the sum's gradient."""
        x = self.data
        y = x.sum(axis, keepdims=True)
        spread: Rule = lambda g: np.broadcast_to(g.reshape(y.shape), x.shape)  # noqa: E731
        return result("sum", y if keepdims else y.squeeze(axis), (self, spread))

    def mean(self, axis: Axis = None, keepdims: bool = False) -> Tensor:
        """The sum, divided by the number of its terms."""
        total = self.sum(axis, keepdims)
        return total / (self.data.size / max(total.data.size, 1))

    def max(self, axis: Axis = None, keepdims: bool = False) -> Tensor:
        """Only the largest entry gets the gradient. A tie shares it equally."""
        y = self.data.max(axis, keepdims=True)
        won = (self.data == y).astype(y.dtype)
        won /= won.sum(axis, keepdims=True)
        data = y if keepdims else y.squeeze(axis)
        return result("max", data, (self, lambda g: g.reshape(y.shape) * won))

    def reshape(self, *shape: Any) -> Tensor:
        """The same numbers in another shape; the gradient is shaped back."""
        x = self.data
        return result("reshape", x.reshape(*shape), (self, lambda g: g.reshape(x.shape)))

    @property
    def T(self) -> Tensor:
        """The transpose; the gradient is transposed back."""
        return result("T", self.data.T, (self, lambda g: g.T))

    def __getitem__(self, index: Any) -> Tensor:
        """Each entry gets the gradients of all the places that it was copied to."""
        x = self.data

        def gather(g: Array) -> Array:
            origins = np.arange(x.size).reshape(x.shape)[index]
            totals = np.bincount(origins.ravel(), g.ravel(), x.size)
            return totals.reshape(x.shape).astype(g.dtype, copy=False)

        return result("index", x[index], (self, gather))

    @property
    def shape(self) -> tuple[int, ...]:
        return self.data.shape

    def __float__(self) -> float:
        return float(self.data.item())

    def __repr__(self) -> str:
        return f"Tensor({np.array2string(np.asarray(self.data), separator=', ')})"


Operand = Tensor | ArrayLike


def result(op: str, data: Array, *inputs: tuple[Operand, Rule]) -> Tensor:
    """The output of an operation, linked to each of its inputs and that input's rule."""
    out = Tensor.__new__(Tensor)
    out.data, out.grad, out.op, out.inputs = data, None, op, inputs
    return out


def value(x: Operand) -> Any:
    """The numbers in x. A Python number stays one, so that float32 stays float32."""
    if isinstance(x, Tensor):
        return x.data
    return x if isinstance(x, (int, float)) else floats(x)


def unbroadcast(g: Array, shape: tuple[int, ...]) -> Array:
    """Sum g down to `shape`: a number that was used many times gets all of those gradients."""
    g = g.sum(axis=tuple(range(g.ndim - len(shape))))
    return g.sum(axis=tuple(i for i, n in enumerate(shape) if n == 1), keepdims=True)


def paired(a: Operand, b: Operand) -> tuple[Any, Any]:
    """The numbers in a and b, once it is known that they can be combined entry by entry."""
    x, y = value(a), value(b)
    try:
        np.broadcast(x, y)
    except ValueError:
        raise ValueError(
            f"Shapes {x.shape} and {y.shape} can't be combined entry by entry. "
            "Reading from the right, each pair of sizes must be equal, or one of them 1."
        ) from None
    return x, y


def add(a: Operand, b: Operand) -> Tensor:
    """x + y passes the gradient to both, unchanged."""
    x, y = paired(a, b)
    return result("+", x + y, (a, lambda g: g), (b, lambda g: g))


def subtract(a: Operand, b: Operand) -> Tensor:
    """x − y has slopes 1 and −1."""
    x, y = paired(a, b)
    return result("-", x - y, (a, lambda g: g), (b, lambda g: -g))


def multiply(a: Operand, b: Operand) -> Tensor:
    """x · y has slopes y and x."""
    x, y = paired(a, b)
    return result("*", x * y, (a, lambda g: g * y), (b, lambda g: g * x))


def divide(a: Operand, b: Operand) -> Tensor:
    """q = x / y has slopes 1 / y and −q / y."""
    x, y = paired(a, b)
    q = x / y
    return result("/", q, (a, lambda g: g / y), (b, lambda g: -g * q / y))


def power(a: Operand, b: Operand) -> Tensor:
    """xʸ has slopes y · xʸ⁻¹ and xʸ · ln x. Both are 0 where xʸ is flat: x⁰, and 0ʸ."""
    x, y = paired(a, b)
    out = x**y
    return result(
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
    return result(
        "@",
        out,
        (a, lambda g: unbroadcast(g.reshape(shape) @ Y.mT, X.shape).reshape(x.shape)),
        (b, lambda g: unbroadcast(X.mT @ g.reshape(shape), Y.shape).reshape(y.shape)),
    )
