"""Stopping a Tensor from becoming a plain number, and so losing its gradient, unasked.

`array[i] = x` and `math.exp(x)` both simply call float(x), and neither has a hook of its own. The
only sign of the difference is the instruction that the user's code is running.
"""

import dis
import math
import sys
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any

NOT_AN_ARRAY = (
    "A NumPy array can't hold a Tensor, since its gradient would be lost. Join Tensors with "
    "np.stack([a, b]) or np.concatenate. For the numbers alone, use x.data or float(x)."
)
NO_SLOPE = {"ceil", "floor", "isclose", "isfinite", "isinf", "isnan"}  # These lose nothing.


def refuse_unasked_conversion() -> None:
    """Raise an error unless the caller's caller is asking for a plain number in so many words."""
    user = sys._getframe(1).f_back
    if user is None:
        return
    names = names_called(user.f_code, user.f_lasti)
    storing = dis.opname[user.f_code.co_code[user.f_lasti]] == "STORE_SUBSCR"
    if storing or names[-1:] in (["fill"], ["fromiter"]):
        raise TypeError(NOT_AN_ARRAY)
    name = math_function(names, user)
    if name and name not in NO_SLOPE:
        raise TypeError(
            f"math.{name} would lose this Tensor's gradient. Use NumPy's functions, such as "
            "np.exp(x), to keep it, or give it float(x) for the number alone."
        )


def math_function(names: list[str], frame: FrameType) -> str | None:
    """The function from `math` that these names stand for in this frame, if there is one."""
    match names:
        case [module, name] if meaning(module, frame) is math:
            return name
        case [name] if getattr(function := meaning(name, frame), "__self__", None) is math:
            return function.__name__
    return None


def meaning(name: str, frame: FrameType) -> Any:
    return frame.f_locals.get(name, frame.f_globals.get(name))


@lru_cache(64)
def names_called(code: CodeType, offset: int) -> list[str]:
    """The names that the call at this offset begins with, such as ["math", "exp"]."""
    steps = {step.offset: step for step in dis.get_instructions(code)}
    starts = {
        at: (step.positions.lineno, step.positions.col_offset)
        for at, step in steps.items()
        if step.positions
    }
    return [
        step.argval
        for at, step in steps.items()
        if step.opname.startswith("LOAD_") and starts.get(at) == starts.get(offset)
    ]
