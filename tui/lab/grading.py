"""Checking an exercise: the learner's function against the solution, value by value."""

import copy
import inspect
import sys
from collections.abc import Callable, Mapping
from types import FrameType
from typing import Any

import numpy as np

from engine.tensor import Tensor
from tui.lab.faults import OWN, Cancelled, define, execute, explain, quote
from tui.lab.jobs import Attempt, Failure, Outcome

Function = Callable[..., Any]


class Failed(BaseException):
    """Ends the checks at the first that fails."""


class Grader:
    """Gives an exercise's checks their `check` and `mistake`."""

    def __init__(self, attempt: Attempt) -> None:
        self.attempt = attempt
        self.solution = define(attempt.function, attempt.solution, "<solution>")
        self.theirs = define(attempt.function, attempt.own_code, OWN)
        self.mistakes: list[tuple[str, Function]] = []
        self.caught: set[Function] = set()
        self.outcome = Outcome()
        self.returned_at: int | None = None

    def grade(self) -> Outcome:
        scope = {"np": np, "rng": np.random.default_rng(self.attempt.seed)}
        scope |= {"solution": self.solution, "check": self.check, "mistake": self.mistake}
        try:
            execute(self.attempt.checks, "<checks>", scope)
        except Failed:
            return self.outcome
        if not self.outcome.answers:
            raise ValueError("This exercise's checks never call check(...).")
        missed = [message for message, wrong in self.mistakes if wrong not in self.caught]
        if self.attempt.audit and missed:
            raise ValueError(f"No check catches this mistake: {missed[0]}")
        return self.outcome

    def mistake(self, message: str, wrong: Function) -> None:
        self.mistakes.append((message, wrong))

    def check(
        self, *args: Any, about: str = "", via: Function | None = None, tolerance: float = 1e-6
    ) -> None:
        def run(function: Function) -> Any:
            fresh = copy.deepcopy(args)
            return via(function, *fresh) if via else function(*fresh)

        def tried(wrong: Function) -> Any:
            try:
                return run(wrong)
            except Exception as error:
                return error

        expected = run(self.solution)
        if self.attempt.audit:
            self.caught |= {f for _, f in self.mistakes if not same(tried(f), expected, tolerance)}
        title, inputs = [("check", about)] if about else [], self.inputs(args, via)
        try:
            sys.setprofile(self.note_return)
            actual = run(self.theirs)
        except Cancelled:
            raise
        except BaseException as error:
            actual, failure = error, explain(error)
            failure.details = title + failure.details + inputs
        else:
            if same(actual, expected, tolerance):
                self.outcome.answers.append(about or f"check {len(self.outcome.answers) + 1}")
                return
            details = [*title, ("expected", render(expected)), ("you gave", render(actual))]
            details += [quote(OWN, self.returned_at)] if self.returned_at else []
            failure = Failure(diagnose(actual, expected), self.returned_at, details + inputs)
        finally:
            sys.setprofile(None)
        for message, wrong in self.mistakes:
            if same(actual, tried(wrong), tolerance):
                raised = isinstance(actual, BaseException)
                failure.message = f"{message} ({failure.message})" if raised else message
                break
        self.outcome.failure = failure
        raise Failed

    def note_return(self, frame: FrameType, event: str, arg: Any) -> None:
        if event == "return" and frame.f_code is getattr(self.theirs, "__code__", None):
            self.returned_at = frame.f_lineno

    def inputs(self, args: tuple[Any, ...], via: Function | None) -> list[tuple[str, str]]:
        names = list(inspect.signature(via or self.solution).parameters)[1 if via else 0 :]
        names += ["input"] * len(args)
        return [(name, render(arg)) for name, arg in zip(names, args, strict=False)]


def numbers(value: Any) -> Any:
    """`value` as an array of floats, or None if it is something else."""
    try:
        array = np.asarray(value.data if isinstance(value, Tensor) else value)
    except (ValueError, TypeError):
        return None
    return array.astype(np.float64) if array.dtype.kind in "biuf" else None


def same(actual: Any, expected: Any, tolerance: float) -> bool:
    """Equal by value, whatever the container: a list passes for an array."""
    if isinstance(actual, BaseException) or isinstance(expected, BaseException):
        return type(actual) is type(expected) and str(actual) == str(expected)
    a, e = numbers(actual), numbers(expected)
    if a is not None and e is not None:
        close = a.shape == e.shape and np.allclose(a, e, tolerance, tolerance / 100, equal_nan=True)
        return bool(close)
    if isinstance(actual, Mapping) and isinstance(expected, Mapping):
        return actual.keys() == expected.keys() and all(
            same(actual[key], expected[key], tolerance) for key in expected
        )
    if _is_sequence(actual) and _is_sequence(expected):
        return len(actual) == len(expected) and all(
            same(*pair, tolerance) for pair in zip(actual, expected, strict=True)
        )
    if isinstance(expected, str):
        return isinstance(actual, str) and actual == expected
    return actual is None and expected is None


def _is_sequence(value: Any) -> bool:
    return isinstance(value, (list, tuple)) or (isinstance(value, np.ndarray) and value.ndim > 0)


def diagnose(actual: Any, expected: Any) -> str:
    """What can be said of a wrong result without knowing the exercise."""
    if actual is None:
        return "Your function gave back None. Is a `return` missing?"
    a, e = numbers(actual), numbers(expected)
    if a is None or e is None:
        return "The result isn't what was expected."
    if a.shape != e.shape:
        cause = (
            "Is it transposed?" if a.shape == e.shape[::-1] else "Look at the axes that you use."
        )
        return f"The result has shape {a.shape}, but should have shape {e.shape}. {cause}"
    if not np.isfinite(a).all() and np.isfinite(e).all():
        return "The result holds NaN or infinity. Look for a huge exp, a log of 0, or 0 / 0."
    if np.allclose(a, -e):
        return "The sizes are right, but the sign is flipped."
    ratios = a[e != 0] / e[e != 0]
    if ratios.size > 1 and ratios[0] and np.allclose(ratios, ratios[0]):
        return f"Every number is {ratios[0]:.4g} times what it should be."
    return "The numbers aren't what was expected."


def render(value: Any) -> str:
    """A value as the learner should see it: short, and with its shape."""
    value = value.data if isinstance(value, Tensor) else value
    if isinstance(value, (np.ndarray, np.generic)):
        with np.printoptions(6, threshold=16, edgeitems=2, linewidth=60, floatmode="maxprec_equal"):
            text = np.array2string(np.asarray(value), separator=", ")
        gap = "\n" if "\n" in text or len(text) > 40 else "  "
        return f"{text}{gap}shape {value.shape}" if value.ndim else text
    if isinstance(value, float):
        return f"{value:.7g}"
    if isinstance(value, (list, tuple)):
        parts = [render(item) for item in value[:8]] + ["…"] * (len(value) > 8)
        tall = any("shape" in part for part in parts)
        if tall:
            return "\n".join(parts)
        if isinstance(value, tuple):
            return f"({', '.join(parts)}{',' * (len(parts) == 1)})"
        return f"[{', '.join(parts)}]"
    if isinstance(value, np.random.Generator):
        return "a random generator"
    if inspect.isfunction(value):
        return f"the function {value.__name__}" if value.__name__.isidentifier() else "a function"
    text = repr(value)
    return f"a {type(value).__name__}" if " object at " in text else text[:300]
