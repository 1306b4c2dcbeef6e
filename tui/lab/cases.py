"""An exercise's checks, as a series of cases that a function can be tried on."""

import contextlib
import copy
import inspect
import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from engine.tensor import Tensor
from tui.lab.faults import Cancelled, Halt, define, execute
from tui.lab.jobs import Attempt
from tui.lab.overtime import Overtime
from tui.lab.recording import from_json
from tui.lab.results import render, same

Function = Callable[..., Any]
RECORDED_SEED = 0


@dataclass
class Response:
    """What a function did with one case."""

    value: Any
    """What it returned, or the error that it raised."""
    gradients: dict[int, Any] = field(default_factory=dict)
    """If it returned a tensor: what flows back from that, by the position of each argument."""

    @property
    def raised(self) -> bool:
        return isinstance(self.value, BaseException)

    def wrong_gradient(self, expected: "Response", tolerance: float) -> int | None:
        """The position of the first argument that doesn't get the gradient that it should."""
        for position, gradient in expected.gradients.items():
            if not same(self.gradients.get(position), gradient, tolerance):
                return position
        return None

    def agrees(self, expected: "Response", tolerance: float) -> bool:
        if not same(self.value, expected.value, tolerance):
            return False
        return self.wrong_gradient(expected, tolerance) is None


@dataclass
class Case:
    """One call of `check`."""

    args: tuple[Any, ...]
    about: str = ""
    via: Function | None = None
    tolerance: float = 1e-6
    number: int = 0

    def run(self, function: Function) -> Response:
        args = copy.deepcopy(self.args)
        try:
            value = self.via(function, *args) if self.via else function(*args)
            value = list(value) if isinstance(value, Iterator) else value
        except (Cancelled, Halt, Overtime):
            raise
        except BaseException as error:
            return Response(error)
        return Response(value, gradients(value, args))

    def inputs(self, solution: Function) -> list[tuple[str, str]]:
        """Each argument's name, and its value as text."""
        names = list(inspect.signature(self.via or solution).parameters)
        if self.via:
            names = names[1:]
        names += ["input"] * len(self.args)
        return [(name, render(arg)) for name, arg in zip(names, self.args, strict=False)]


def gradients(value: Any, args: tuple[Any, ...]) -> dict[int, Any]:
    """If `value` is a tensor: what flows back from it, by the position of each argument."""
    if not isinstance(value, Tensor):
        return {}
    tensors = {position: _tensors_in(arg) for position, arg in enumerate(args)}
    for group in tensors.values():
        for tensor in group:
            tensor.grad = None
    try:  # Unequal weights, because a plain sum of chances has no slope at all.
        value.backward(np.cos(np.arange(value.data.size)).reshape(value.shape))
    except (ValueError, RuntimeError):
        return {}
    return {
        position: [tensor.grad for tensor in group]
        for position, group in tensors.items()
        if any(tensor.grad is not None for tensor in group)
    }


def _tensors_in(value: Any) -> list[Tensor]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, (list, tuple)):
        return [tensor for item in value for tensor in _tensors_in(item)]
    return [value] if isinstance(value, Tensor) else []


class _Enough(BaseException):
    """Leaves the checks early."""


class Checks:
    """An exercise's `checks` block, with its solution and the mistakes that it names."""

    def __init__(self, attempt: Attempt) -> None:
        self.source = attempt.checks
        self.solution: Function = define(attempt.function, attempt.solution, "<solution>")
        self.mistakes: list[tuple[str, Function]] = []
        self.recorded = from_json(attempt.expected) if attempt.expected else None
        """If the solution is withheld: its response to each case at RECORDED_SEED."""

    def all(self, seed: int | np.random.Generator, holds: Callable[[Case], bool]) -> bool:
        """Whether `holds` is true of every case. It stops at the first that isn't.

        Each case is handed over while the block is running, since a `via` may use its variables.
        """

        def check(
            *args: Any, about: str = "", via: Function | None = None, tolerance: float = 1e-6
        ) -> None:
            if not holds(Case(args, about, via, tolerance, next(numbers))):
                raise _Enough

        def mistake(message: str, wrong: Function) -> None:
            self.mistakes.append((message, wrong))

        self.mistakes, numbers = [], itertools.count()
        seed = RECORDED_SEED if self.recorded else seed
        scope = {"np": np, "rng": np.random.default_rng(seed), "solution": self.solution}
        with contextlib.suppress(_Enough):
            execute(self.source, "<checks>", scope | {"check": check, "mistake": mistake})
            return True
        return False

    def responses(self, function: Function, seed: int) -> list[tuple[Case, Response]]:
        """What a function does with every case, right or wrong."""
        found: list[tuple[Case, Response]] = []

        def record(case: Case) -> bool:
            found.append((case, case.run(function)))
            return True

        self.all(seed, record)
        return found

    def expected(self, case: Case) -> Response:
        if self.recorded:
            return Response(*self.recorded[case.number])
        response = case.run(self.solution)
        if response.raised:
            raise response.value
        return response

    def holds(self, function: Function, case: Case) -> bool:
        return case.run(function).agrees(self.expected(case), case.tolerance)

    def passes(self, function: Function, seed: int) -> bool:
        return self.all(seed, lambda case: self.holds(function, case))

    def direct_calls(self, seed: int) -> list[Case]:
        """The first calls that each check makes of the function itself, through `via` or not."""
        calls: list[Case] = []

        def record(case: Case) -> bool:
            most = len(calls) + 3

            def spy(*args: Any, **named: Any) -> Any:
                if len(calls) < most and not named:
                    calls.append(Case(copy.deepcopy(args), case.about, None, case.tolerance))
                return self.solution(*args, **named)

            case.run(spy)
            return True

        self.all(seed, record)
        return calls
