"""NumPy's functions for Tensors, so that np.dot(a, b) and np.stack([a, b]) keep their gradients.

Most are built from the operations in tensor.py, and so need no rule of their own.
"""

import math
from collections.abc import Callable, Iterable
from typing import Any, NoReturn

import numpy as np

from engine import tensor
from engine.arrays import Array
from engine.protocols import BUILD, VERSIONS, method, plain
from engine.tensor import Axes, Operand, Tensor, record, value

Function = Callable[..., Any]

# Functions of one number, each with its slope.
SLOPES: dict[np.ufunc, Callable[[Array], Array]] = {
    np.square: lambda x: 2 * x,
    np.reciprocal: lambda x: -1 / x**2,
    np.exp2: lambda x: np.exp2(x) * math.log(2),
    np.expm1: np.exp,
    np.log2: lambda x: 1 / (x * math.log(2)),
    np.log10: lambda x: 1 / (x * math.log(10)),
    np.log1p: lambda x: 1 / (1 + x),
    np.sin: np.cos,
    np.cos: lambda x: -np.sin(x),
    np.tan: lambda x: 1 / np.cos(x) ** 2,
    np.arctan: lambda x: 1 / (1 + x**2),
    np.sinh: np.cosh,
    np.cosh: np.sinh,
}

# A small nudge doesn't move what these return, so a plain array loses no gradient.
FLAT: tuple[Function, ...] = (
    *(np.equal, np.not_equal, np.less, np.less_equal, np.greater, np.greater_equal),
    *(np.isnan, np.isinf, np.isfinite, np.isclose, np.allclose, np.array_equal, np.any, np.all),
    *(np.argmax, np.argmin, np.argsort, np.nonzero, np.count_nonzero),
    *(np.sign, np.floor, np.ceil, np.round, np.around, np.floor_divide),
    *(np.shape, np.ndim, np.size, np.zeros_like, np.ones_like),
)

# These only move, repeat or drop the entries of their first argument, or put zeros among them.
MOVERS: tuple[Function, ...] = (
    *(np.squeeze, np.expand_dims, np.moveaxis, np.broadcast_to, np.flip, np.roll, np.tile),
    *(np.repeat, np.take, np.take_along_axis, np.delete, np.diag, np.diagonal, np.tril, np.triu),
    *(np.split, np.array_split, np.hsplit, np.vsplit),
)

# The same, for a list of arrays.
JOINERS: tuple[Function, ...] = (np.vstack, np.hstack, np.dstack, np.column_stack)

# x.name(...) means np.name(x, ...) for these.
METHODS = (
    *("all", "any", "argmax", "argmin", "argsort", "astype", "clip", "copy", "cumsum", "diagonal"),
    *("dot", "min", "nonzero", "ravel", "repeat", "round", "squeeze", "std", "take", "trace"),
    "var",
)


def with_slope(function: np.ufunc) -> Function:
    def version(a: Tensor) -> Tensor:
        x = value(a)
        return record(function.__name__, function(x), (a, lambda g: g * SLOPES[function](x)))

    return version


def on_numbers(function: Function) -> Function:
    def version(*args: Any, **options: Any) -> Any:
        return function(*map(plain, args), **{name: plain(x) for name, x in options.items()})

    return version


def moving(function: Function) -> Function:
    """Run `function` on the entries' positions, to see where each goes, and then index by them."""

    def version(a: Operand, *args: Any, **options: Any) -> Any:
        if any(isinstance(x, Tensor) for x in (*args, *options.values())):
            raise TypeError("Positions and counts can't be Tensors. Use x.data.astype(int).")
        a = as_tensor(a)
        entries = tensor.concatenate([np.zeros(1, a.dtype), ravel(a)])  # Position 0 is a zero.
        moved = function(np.arange(1, a.size + 1).reshape(a.shape), *args, **options)
        return [entries[part] for part in moved] if isinstance(moved, list) else entries[moved]

    return version


def joining(function: Function) -> Function:
    """As `moving`, with the positions counted on from one part to the next."""

    def version(parts: Iterable[Operand]) -> Tensor:
        tensors, positions, start = list(map(as_tensor, parts)), [], 0
        for part in tensors:
            positions.append(np.arange(start, start + part.size).reshape(part.shape))
            start += part.size
        return concatenate(tensors, axis=None)[function(positions)]

    return version


def as_tensor(x: Operand) -> Tensor:
    return x if isinstance(x, Tensor) else Tensor(x)


def ravel(a: Operand) -> Tensor:
    return as_tensor(a).reshape(-1)


def concatenate(parts: Iterable[Operand], axis: int | None = 0) -> Tensor:
    if axis is None:
        return tensor.concatenate(map(ravel, parts))
    return tensor.concatenate(parts, axis)


def dot(a: Operand, b: Operand) -> Tensor:
    if np.ndim(a) == 0 or np.ndim(b) == 0:
        return tensor.multiply(a, b)
    if np.ndim(b) > 2:
        raise TypeError("np.dot doesn't multiply stacks of matrices pair by pair. Use a @ b.")
    return tensor.matmul(a, b)


def smallest(a: Tensor, axis: Axes = None, *, keepdims: bool = False) -> Tensor:
    return -(-a).max(axis, keepdims=keepdims)


def variance(a: Tensor, axis: Axes = None, *, ddof: int = 0, keepdims: bool = False) -> Tensor:
    total = ((a - a.mean(axis, keepdims=True)) ** 2).sum(axis, keepdims=keepdims)
    return total / max(a.size / total.size - ddof, 0)


def deviation(a: Tensor, axis: Axes = None, *, ddof: int = 0, keepdims: bool = False) -> Tensor:
    return variance(a, axis, ddof=ddof, keepdims=keepdims).sqrt()


def norm(a: Tensor, *, axis: Axes = None, keepdims: bool = False) -> Tensor:
    return (a * a).sum(axis, keepdims=keepdims).sqrt()


def cumsum(a: Tensor, axis: int | None = None) -> Tensor:
    """An entry counts towards every later total, so it gets all of their gradients."""
    if axis is None:
        return cumsum(ravel(a), 0)
    totals = value(a).cumsum(axis)
    return record("cumsum", totals, (a, lambda g: np.flip(np.flip(g, axis).cumsum(axis), axis)))


def sort(a: Tensor, axis: int | None = -1) -> Any:
    return moving(np.take_along_axis)(a, np.argsort(a.peek(), axis), axis)


def clip(
    a: Operand, a_min: Any = None, a_max: Any = None, *, min: Any = None, max: Any = None
) -> Tensor:
    least = min if a_min is None else a_min  # NumPy has two names for each limit.
    most = max if a_max is None else a_max
    clipped = +as_tensor(a)
    if least is not None:
        clipped = tensor.where(clipped < least, least, clipped)
    if most is not None:
        clipped = tensor.where(clipped > most, most, clipped)
    return clipped


def where(condition: Operand, *choices: Operand) -> Any:
    if not choices:
        return np.where(plain(condition))
    return tensor.where(condition, *choices)


def logaddexp(a: Operand, b: Operand) -> Tensor:
    """ln(eˣ + eʸ) has slopes that are the softmax of x and y."""
    x, y = tensor.paired(a, b)
    out = np.logaddexp(x, y)
    return record(
        "logaddexp", out, (a, lambda g: g * np.exp(x - out)), (b, lambda g: g * np.exp(y - out))
    )


def astype(a: Tensor, dtype: Any) -> Any:
    x = value(a)
    if np.dtype(dtype).kind not in "biuf":
        raise TypeError(f"A Tensor holds real numbers. Use x.data.astype for {np.dtype(dtype)}.")
    if np.dtype(dtype).kind != "f":
        return x.astype(dtype)  # Whole numbers have no slope.
    return record("astype", x.astype(dtype), (a, lambda g: g.astype(x.dtype)))


def missing(name: str) -> property:
    def refuse(self: Tensor) -> NoReturn:
        raise AttributeError(f"An array's .{name} has no gradient rule for a Tensor. {BUILD}")

    return property(refuse)


BUILT: dict[Function, Function] = {
    np.add: tensor.add,
    np.subtract: tensor.subtract,
    np.multiply: tensor.multiply,
    np.divide: tensor.divide,
    np.power: tensor.power,
    np.matmul: tensor.matmul,
    np.negative: Tensor.__neg__,
    np.positive: Tensor.__pos__,
    np.copy: Tensor.__pos__,
    np.absolute: Tensor.__abs__,
    np.exp: Tensor.exp,
    np.log: Tensor.log,
    np.sqrt: Tensor.sqrt,
    np.tanh: Tensor.tanh,
    np.logaddexp: logaddexp,
    np.sum: Tensor.sum,
    np.mean: Tensor.mean,
    np.max: Tensor.max,
    np.amax: Tensor.max,
    np.min: smallest,
    np.amin: smallest,
    np.var: variance,
    np.std: deviation,
    np.linalg.norm: norm,
    np.cumsum: cumsum,
    np.trace: lambda a: moving(np.diagonal)(a).sum(-1),
    np.dot: dot,
    np.outer: lambda a, b: ravel(a)[:, None] * ravel(b),
    np.reshape: lambda a, shape: a.reshape(shape),
    np.ravel: ravel,
    np.transpose: lambda a, axes=None: a.transpose(axes),
    np.swapaxes: Tensor.swapaxes,
    np.concatenate: concatenate,
    np.append: lambda a, values, axis=None: concatenate([a, values], axis),
    np.stack: tensor.stack,
    np.where: where,
    np.clip: clip,
    np.sort: sort,
    np.astype: astype,
}


def install() -> None:
    """Give Tensors these functions, and an answer for each method that an array has."""
    VERSIONS.update(BUILT)
    VERSIONS.update({function: with_slope(function) for function in SLOPES})
    VERSIONS.update({function: on_numbers(function) for function in FLAT})
    VERSIONS.update({function: moving(function) for function in MOVERS})
    VERSIONS.update({function: joining(function) for function in JOINERS})
    methods = {name: getattr(np, name) for name in METHODS} | {"flatten": np.ravel}
    for name in dir(np.ndarray):
        if not name.startswith("_") and not hasattr(Tensor, name):
            setattr(Tensor, name, method(methods[name]) if name in methods else missing(name))
