"""The function that a block gets for its step's exercise.

The learner's function works on copies of the block's arguments, and the solution runs beside it.
So the block gets the kinds of value that its author expects, and never a wrong one.
"""

import copy
import inspect
import math
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from engine.tensor import Tensor
from tui.lab.cases import Checks, Function
from tui.lab.facts import facts_of, match
from tui.lab.faults import OWN, define, explain, silenced
from tui.lab.jobs import Attempt
from tui.lab.overtime import Overtime, define_stoppable, time_limit
from tui.lab.results import is_finite, is_sequence, numbers, same

ROUNDING = 1e-4
"""A block's inputs can be more extreme than the checks', and right answers then differ more."""
COMPARED_CALLS = 25


def function_for_block(passed: Attempt) -> tuple[Function, bool]:
    """The function, and whether it is the learner's: only if their code passes today's checks."""
    return _provide(passed, OWN, math.inf, lambda: None)


def part_for_library(
    passed: Attempt, filename: str, on_fault: Callable[[], None]
) -> tuple[Function, bool]:
    """The same for a part of `mine`. Training may call it, so only its first calls are compared."""
    return _provide(passed, filename, COMPARED_CALLS, on_fault)


def _provide(
    passed: Attempt, filename: str, compared_calls: float, on_fault: Callable[[], None]
) -> tuple[Function, bool]:
    passes, tolerance = _verdict(passed) if passed.own_code else (False, None)
    if not passes:
        return define(passed.function, passed.stand_in or passed.solution, "<solution>"), False
    with silenced():
        theirs = define(passed.function, passed.own_code, filename)
        if inspect.isclass(theirs) or passed.expected:  # There is nothing to compare it with.
            return theirs, True
        guard = Guard(passed, theirs, filename, tolerance, compared_calls, on_fault)

    def function(*args: Any, **named: Any) -> Any:
        return guard.call(args, named)

    function.__name__ = passed.function
    vars(function)["made_from"] = passed  # All that a kept result's key needs to know of it.
    return function, True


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
            if passed.expected:
                return True, None
            calls = checks.direct_calls(passed.seed)
            with time_limit(passed.seconds):
                follows = all(c.run(theirs).agrees(c.run(checks.solution), ROUNDING) for c in calls)
    except (Exception, SystemExit, Overtime):
        return False, None
    return True, max([ROUNDING, *(call.tolerance for call in calls)]) if follows else None


class Guard:
    """Calls the learner's function, and lets the solution take over if that goes wrong."""

    def __init__(
        self,
        passed: Attempt,
        theirs: Function,
        filename: str,
        tolerance: float | None,
        compared_calls: float,
        on_fault: Callable[[], None],
    ) -> None:
        self.passed, self.theirs, self.tolerance, self.on_fault = (
            passed,
            theirs,
            tolerance,
            on_fault,
        )
        self.stoppable = define_stoppable(passed.function, passed.own_code, filename)
        self.solution = define(passed.function, passed.solution, "<solution>")
        self.calls, self.compared_calls = 0, compared_calls
        self.overruled = False

    def call(self, args: tuple[Any, ...], named: dict[str, Any]) -> Any:
        if self.overruled:
            return self.solution(*args, **named)
        if self.calls >= self.compared_calls or not _is_data((args, named)):
            return self.theirs(*args, **named)
        self.calls += 1
        try:
            their_args, their_named = copy.deepcopy((args, named))
        except (TypeError, RecursionError):
            return self.theirs(*args, **named)
        expected = self.solution(*args, **named)
        try:
            with silenced() as printed, time_limit(self.passed.seconds):
                actual = self.stoppable(*their_args, **their_named)
                actual = list(actual) if isinstance(actual, Iterator) else actual
        except Overtime:
            return self.overrule("took too long", expected)
        except (Exception, SystemExit) as error:
            return self.overrule(f"failed ({explain(error).message.rstrip('.')})", expected)
        if self.calls == 1:  # A block may call it thousands of times.
            print(printed.getvalue(), end="")
        if isinstance(expected, Iterator):
            expected = list(expected)
        if not _is_data(expected):  # It holds the library's own objects, which have no measure.
            return actual
        comparable = self.tolerance is not None and is_finite(expected)
        if comparable and not same(actual, expected, self.tolerance or 0):
            return self.overrule("gave a wrong result", expected)
        if self.compared_calls < math.inf and (
            type(actual) is not type(expected)
            or not _left_alike((their_args, their_named), (args, named))
        ):
            self.compared_calls = math.inf  # Left alone, it would hand on or leave other things.
        return _in_the_form_of(expected, actual)

    def overrule(self, trouble: str, expected: Any) -> Any:
        name = self.passed.function
        print(f"Your {name} {trouble} on this experiment's input, so the solution took over.")
        self.overruled = True
        self.on_fault()
        return expected


def _left_alike(their_arguments: Any, arguments: Any) -> bool:
    """Whether two functions left their copies of the arguments in the same state."""
    actual, expected = (facts_of({"arguments": each}) for each in (their_arguments, arguments))
    return all(match(actual.get(name, []), expected[name], ROUNDING) for name in expected)


def _is_data(value: Any) -> bool:
    """Whether it can be copied and compared, as an iterator or a library's object can't."""
    if isinstance(value, dict):
        return all(map(_is_data, value.values()))
    if isinstance(value, (list, tuple)):
        return all(map(_is_data, value[:50]))
    defined_in_course = type(value).__module__ == "lesson"
    return not defined_in_course and not isinstance(value, Iterator)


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
