"""The function that a block gets for its step's exercise.

The learner's function works on copies of the block's arguments, and the solution runs beside it.
So the block gets the kinds of value that its author expects, and never a wrong one.
"""

import copy
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from engine.tensor import Tensor
from tui.lab.cases import Checks, Function
from tui.lab.faults import OWN, define, explain, silenced
from tui.lab.jobs import Attempt
from tui.lab.overtime import Overtime, define_stoppable, time_limit
from tui.lab.results import is_finite, is_sequence, numbers, same

ROUNDING = 1e-4
"""A block's inputs can be more extreme than the checks', and right answers then differ more."""


def function_for_block(passed: Attempt) -> tuple[Function, bool]:
    """The function, and whether it is the learner's: only if their code passes today's checks."""
    solution = define(passed.function, passed.solution, "<solution>")
    passes, tolerance = _verdict(passed) if passed.own_code else (False, None)
    if not passes:
        return solution, False
    with silenced():
        theirs = define_stoppable(passed.function, passed.own_code, OWN)
    guarded: Any = _guarded(passed.function, theirs, solution, tolerance, passed.seconds)
    guarded.made_from = passed  # All that a kept result's key needs to know of it.
    return guarded, True


@lru_cache(32)
def _verdict(passed: Attempt) -> tuple[bool, float | None]:
    """Whether the code passes, and how closely it follows the solution.

    That is None if it passes with answers of its own, as code that draws at random may.
    """
    try:
        with silenced():
            checks = Checks(passed)
            with time_limit(passed.seconds):
                theirs = define_stoppable(passed.function, passed.own_code, OWN)
                if not checks.passes(theirs, passed.seed):
                    return False, None
            calls = checks.direct_calls(passed.seed)
            with time_limit(passed.seconds):
                follows = all(c.run(theirs).agrees(c.run(checks.solution), ROUNDING) for c in calls)
    except (Exception, SystemExit, Overtime):
        return False, None
    return True, max([ROUNDING, *(call.tolerance for call in calls)]) if follows else None


def _guarded(
    name: str, theirs: Function, solution: Function, tolerance: float | None, seconds: float
) -> Function:
    called = overruled = False

    def function(*args: Any, **named: Any) -> Any:
        nonlocal called, overruled
        if overruled:
            return solution(*args, **named)
        try:
            their_args, their_named = copy.deepcopy((args, named))
        except (TypeError, RecursionError):  # An iterator, say, which only one of them can use.
            return theirs(*args, **named)
        expected = solution(*args, **named)
        try:
            with silenced() as printed, time_limit(seconds):
                actual = theirs(*their_args, **their_named)
                actual = list(actual) if isinstance(actual, Iterator) else actual
        except Overtime:
            trouble = "took too long"
        except (Exception, SystemExit) as error:
            trouble = f"failed ({explain(error).message.rstrip('.')})"
        else:
            if not called:  # A block may call it thousands of times.
                print(printed.getvalue(), end="")
                called = True
            if isinstance(expected, Iterator):
                expected = list(expected)
            if tolerance is None or not is_finite(expected) or same(actual, expected, tolerance):
                return _in_the_form_of(expected, actual)
            trouble = "gave a wrong result"
        print(f"Your {name} {trouble} on this experiment's input, so the solution took over.")
        overruled = True
        return expected

    function.__name__ = name
    return function


def _in_the_form_of(expected: Any, actual: Any) -> Any:
    """The learner's numbers, in the solution's containers and types."""
    if isinstance(expected, Tensor):
        return expected  # Only its history leads back to the block's own tensors.
    if isinstance(expected, (np.ndarray, np.generic, int, float)):
        array, dtype = numbers(actual), np.asarray(expected).dtype
        if array is None or dtype.kind not in "biuf" or np.array_equal(array, expected):
            return expected
        array = (array if dtype.kind == "f" else array.round()).astype(dtype)
        return array if array.ndim or isinstance(expected, np.ndarray) else type(expected)(array)
    if isinstance(expected, dict) and isinstance(actual, dict) and actual.keys() == expected.keys():
        return {key: _in_the_form_of(expected[key], actual[key]) for key in expected}
    if isinstance(expected, (list, tuple)) and is_sequence(actual):
        items = list(actual)
        if len(items) == len(expected):
            items = list(map(_in_the_form_of, expected, items))
        return getattr(type(expected), "_make", type(expected))(items)  # A named tuple has _make.
    return expected if callable(expected) or expected is None else actual
