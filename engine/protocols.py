"""How a Tensor behaves when it is treated as a NumPy array. There are no derivatives here.

Whatever is asked of it gives the right value and gradient, or an error that names the remedy.
"""

import inspect
import operator
from collections.abc import Callable, Iterator
from copy import copy
from functools import cache
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Array, floats
from engine.conversions import NOT_AN_ARRAY, refuse_unasked_conversion

# From a NumPy function to its version for Tensors. engine/numpy_functions.py fills it.
VERSIONS: dict[Any, Callable[..., Any]] = {}

BUILD = "Build it from operations that have one, or use x.data for the numbers alone."
REMEDIES = {
    "maximum": "Use x.relu() for max(x, 0), or np.where(a > b, a, b).",
    "minimum": "Use x.clip(None, most), or np.where(a < b, a, b).",
    "einsum": "Use @, with .swapaxes() and .sum().",
    "tensordot": "Use @, with .swapaxes() and .reshape().",
    "pad": "Use np.concatenate with an array of zeros.",
}

signature = cache(inspect.signature)


def call_version(function: Any, args: Any, options: dict[str, Any]) -> Any:
    """Do what `function(*args, **options)` means when one of the arguments is a Tensor."""
    name = function.__name__
    if function not in VERSIONS:
        raise TypeError(f"np.{name} has no gradient rule for a Tensor. {REMEDIES.get(name, BUILD)}")
    if options.get("out") is not None:
        raise TypeError(
            "A result with a gradient can't be written into an array. "
            "Write a = a + x in place of a += x, and leave out any out=."
        )
    version = VERSIONS[function]
    if options or not isinstance(function, np.ufunc):
        try:
            signature(version).bind(*args, **options)
        except TypeError as error:
            raise TypeError(
                f"np.{name} takes fewer options with a Tensor ({error}). "
                "Leave that out, or use x.data for the numbers alone."
            ) from None
    return version(*args, **options)


def method(function: Any) -> Callable[..., Any]:
    """x.name(...), as np.name(x, ...)."""
    return lambda self, *args, **options: call_version(function, (self, *args), options)


def in_place(symbol: str, operation: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    """x += y, as x = x + y. NumPy would change x under its other names too, so those expire."""

    def assign(self: Any, other: Any) -> Any:
        if not self.inputs:
            raise TypeError(
                f"{symbol}= can't change a leaf Tensor. To move a parameter, write "
                f"w.data {symbol}= …; to compute a new Tensor, write x = x {symbol} …"
            )
        new = operation(copy(self), other)  # The copy carries on in the record.
        self.private, self.expired = False, True
        return new

    return assign


class ArrayProtocols:
    """The numbers of a Tensor, and the methods through which Python and NumPy reach them.

    Backward rules hold on to arrays, which must not change before the rules run. So `array` is
    `private` until someone asks for `.data`, and is copied at that moment and for each later use.
    """

    __slots__ = ("array", "expired", "private")
    array: Array
    expired: bool
    private: bool

    @property
    def data(self) -> Array:
        """The numbers. Changing them has no effect on what has already been computed."""
        if self.private:
            self.array, self.private = self.array.copy("K"), False
        elif self.expired:
            raise ValueError(
                "This Tensor was replaced by += or the like, under another name. "
                "Write x = x + y there, and both the old and the new one can be used."
            )
        return self.array

    @data.setter
    def data(self, numbers: ArrayLike) -> None:
        if numbers is not self.array:
            self.array = floats(numbers)
        self.private = False

    def peek(self) -> Array:
        """The numbers, with no copy made, for a caller that neither changes nor keeps them."""
        return self.array if self.private else self.data

    def subtract(self, change: Array) -> None:
        """`self.data -= change`, but private numbers stay private, which saves copying them."""
        if self.private:
            self.array = np.asarray(self.array - change, self.array.dtype)
        else:
            self.data -= change

    @property
    def shape(self) -> tuple[int, ...]:
        return self.array.shape

    @property
    def ndim(self) -> int:
        return self.array.ndim

    @property
    def size(self) -> int:
        return self.array.size

    @property
    def dtype(self) -> np.dtype[Any]:
        return self.array.dtype

    def item(self) -> float:
        """The one number in this Tensor, with no gradient."""
        if self.array.size != 1:
            raise TypeError(
                f"A Tensor of shape {self.shape} isn't one number. Use x.data for its numbers, "
                "or NumPy's functions, such as np.exp, to work on them all."
            )
        numbers = self.peek()
        return float(numbers.item() if numbers.ndim else numbers)

    def tolist(self) -> Any:
        return self.peek().tolist()

    def __float__(self) -> float:
        refuse_unasked_conversion()
        return self.item()

    def __int__(self) -> int:
        refuse_unasked_conversion()
        return int(self.item())

    def __round__(self, digits: int | None = None) -> float:
        return round(self.item(), digits)

    def __bool__(self) -> bool:
        return bool(self.peek())

    def __len__(self) -> int:
        if self.ndim == 0:
            raise TypeError("This Tensor is one number, so it has no rows. Use float(x).")
        return self.shape[0]

    def __iter__(self) -> Iterator[Any]:
        return (self[row] for row in range(len(self)))  # type: ignore[index]

    def __contains__(self, number: Any) -> bool:
        return bool(np.any(self == number))

    def __repr__(self) -> str:
        return f"Tensor({np.array2string(np.asarray(self.array), separator=', ')})"

    def __format__(self, style: str) -> str:
        return format(self.item(), style) if style else repr(self)

    def __setitem__(self, index: Any, numbers: Any) -> NoReturn:
        raise TypeError(
            "A Tensor's entries can't be assigned. Use np.where(mask, new, x) to keep the "
            "gradient, or x.data[index] = new to change the numbers alone."
        )

    def __array__(self, *args: Any, **options: Any) -> NoReturn:
        raise TypeError(NOT_AN_ARRAY)

    def __array_function__(self, function: Any, types: Any, args: Any, options: Any) -> Any:
        return call_version(function, args, options)

    def __array_ufunc__(self, function: np.ufunc, how: str, *args: Any, **options: Any) -> Any:
        if how != "__call__":
            raise TypeError(
                f"np.{function.__name__}.{how} has no gradient rule for a Tensor. {BUILD}"
            )
        return call_version(function, args, options)

    def __eq__(self, other: object) -> Any:
        return self.peek() == plain(other)

    def __ne__(self, other: object) -> Any:
        return self.peek() != plain(other)

    def __lt__(self, other: Any) -> Array:
        return self.peek() < plain(other)

    def __le__(self, other: Any) -> Array:
        return self.peek() <= plain(other)

    def __gt__(self, other: Any) -> Array:
        return self.peek() > plain(other)

    def __ge__(self, other: Any) -> Array:
        return self.peek() >= plain(other)

    def __rfloordiv__(self, other: Any) -> Array:
        return other // self.peek()

    __hash__ = object.__hash__  # As a key, a Tensor is itself, whatever numbers it holds.

    __iadd__ = in_place("+", operator.add)
    __isub__ = in_place("-", operator.sub)
    __imul__ = in_place("*", operator.mul)
    __itruediv__ = in_place("/", operator.truediv)
    __ipow__ = in_place("**", operator.pow)
    __imatmul__ = in_place("@", operator.matmul)
    __floordiv__ = method(np.floor_divide)
    __mod__ = __rmod__ = method(np.remainder)  # It has no version, so this names a remedy.


def plain(x: Any) -> Any:
    """A Tensor's numbers, to read at once. Anything else is left as it is."""
    return x.peek() if isinstance(x, ArrayProtocols) else x
