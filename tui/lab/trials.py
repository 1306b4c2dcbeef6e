"""Running a check on fresh inputs, and noting all that the function does, whatever a `via` sees."""

import functools
import inspect
import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from tui.lab.cases import Case, Function, gradients
from tui.lab.facts import Facts, facts_of, identical, match
from tui.lab.results import is_finite, render
from tui.lab.variations import Variation

MOST_CALLS = 10
MOST_YIELDED = 100
MOST_INPUTS_SHOWN = 8
RESULT = "its result"


@dataclass(frozen=True)
class Trial:
    """A check, with its arguments varied, or those that its `via` hands on, or both."""

    case: Case
    number: int
    """Trial 0 varies nothing."""


@dataclass
class Call:
    """One call that a check made: of the function, of a method, or of its own `via`."""

    name: str
    before: Facts
    after: Facts = field(default_factory=dict)
    """The result, and the arguments as it left them."""
    error: BaseException | None = None
    finite: bool = False
    """Whether it returned, and with no NaN or infinity."""

    @functools.cached_property
    def effects(self) -> Facts:
        """The result, and whatever the call changed."""
        return {
            name: values
            for name, values in self.after.items()
            if not identical(self.before.get(name), values) and is_finite(values)
        }

    def contrast(self, actual: "Call", tolerance: float) -> str:
        """How `actual` differs from this call, in words. It is empty if it doesn't."""
        if actual.error:
            return f"{self.occasion()} raises {type(actual.error).__name__}"
        for name, values in self.effects.items():
            given = actual.after.get(name, [])
            if not match(given, values, tolerance):
                verb = "gives" if name == RESULT else f"leaves {name} as"
                return f"{self.occasion()} {verb} {_shown(given)}, not {_shown(values)}"
        return ""

    def occasion(self) -> str:
        inputs = [
            f"{name} = {_shown(values)}"
            for name, values in self.before.items()
            if values[0] is not None and not name.startswith("len(")
        ]
        if not inputs:
            return self.name
        return f"for {', '.join(inputs[:MOST_INPUTS_SHOWN])}, {self.name}"


def _shown(values: list[Any]) -> str:
    return " ".join(" and ".join(map(render, values)).split()) or "nothing"


class _TooManyCalls(BaseException):
    """Leaves a `via` early."""


class Watched:
    """A function or a class, each call of which from outside is noted. A class is changed."""

    def __init__(self, function: Function, notes_inputs: bool) -> None:
        """Only the solution's inputs need noting, since a mutant is given the same."""
        self.notes_inputs = notes_inputs
        self.calls: list[Call] = []
        self.variation: Variation | None = None
        self.inside = False
        if inspect.isclass(function):
            self.function: Function = self.watch_methods(function)
        else:
            self.function = self.watch(function)

    def run(self, trial: Trial) -> list[Call]:
        case, rng = trial.case, np.random.default_rng([trial.case.number, trial.number])
        variation = Variation(rng, boldly=rng.random() < 0.8) if trial.number else None
        self.calls, self.variation = [], variation
        if case.via and variation and rng.random() < 0.6:
            # A text may be an instruction to the `via`, such as a formula.
            args = [arg if isinstance(arg, str) else variation.of(arg) for arg in case.args]
            case = replace(case, args=tuple(args))
            self.variation = variation if rng.random() < 0.3 else None
        response = case.run(self.function)
        calls, self.calls = self.calls, []
        if case.via and not self.variation:
            calls.append(_whole_check(case, response.value))
        return calls

    def watch_methods(self, kind: type) -> type:
        for name in dir(kind):
            member = inspect.getattr_static(kind, name)
            if inspect.isfunction(member):
                setattr(kind, name, self.watch(member, fixed=1))
            elif isinstance(member, property) and member.fget:
                setattr(kind, name, member.getter(self.watch(member.fget, fixed=1)))
            elif isinstance(member, (staticmethod, classmethod)):
                setattr(kind, name, type(member)(self.watch(member.__func__)))
        return kind

    def watch(self, function: Function, fixed: int = 0) -> Function:
        """The first `fixed` arguments, such as `self`, are never varied."""
        signature = inspect.signature(function)

        @functools.wraps(function)
        def watched(*args: Any, **named: Any) -> Any:
            if self.inside:
                return function(*args, **named)
            if len(self.calls) >= MOST_CALLS:
                raise _TooManyCalls
            if self.variation:
                args = (*args[:fixed], *map(self.variation.of, args[fixed:]))
                named = {name: self.variation.of(arg) for name, arg in named.items()}
            self.inside = True
            try:
                return self.note(function, signature.bind(*args, **named))
            finally:
                self.inside = False

        return watched

    def note(self, function: Function, bound: inspect.BoundArguments) -> Any:
        before = facts_of(bound.arguments) if self.notes_inputs else {}
        call = Call(getattr(function, "__name__", "it"), before)
        self.calls.append(call)
        try:
            result = seen = function(*bound.args, **bound.kwargs)
            if isinstance(result, Iterator) and not hasattr(result, "__dict__"):
                seen = list(itertools.islice(result, MOST_YIELDED))
                result = itertools.chain(seen, result)
        except Exception as error:
            call.error = error
            raise
        gradients(result, tuple(bound.arguments.values()))  # They are left in each `.grad`.
        call.after, call.finite = facts_of({RESULT: seen, **bound.arguments}), is_finite(seen)
        return self.watch(result) if inspect.isfunction(result) else result


def _whole_check(case: Case, value: Any) -> Call:
    call = Call("the check's via", facts_of({"args": case.args}))
    if isinstance(value, BaseException):
        call.error = value
    else:
        call.after, call.finite = facts_of({RESULT: value}), is_finite(value)
    return call
