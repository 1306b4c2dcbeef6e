"""Checking an exercise: the learner's function against the solution, value by value."""

import contextlib
import sys
from types import FrameType
from typing import Any

import numpy as np

from tui.lab.audit import Audit
from tui.lab.cases import Case, Checks, Response
from tui.lab.faults import OWN, Halt, define, explain, quote, silenced
from tui.lab.jobs import Attempt, Failure, Outcome
from tui.lab.results import diagnose, is_finite, render, same
from tui.lab.variations import nudged

SEEDS_TO_MATCH = 3
INPUTS_TO_MATCH = 6


class Grader:
    def __init__(self, attempt: Attempt) -> None:
        self.attempt, self.checks = attempt, Checks(attempt)
        self.theirs = define(attempt.function, attempt.own_code, OWN)
        self.outcome = Outcome()

    def grade(self) -> Outcome:
        """The answers name the checks that passed or, after an audit, the checks' weaknesses."""
        if not self.checks.all(self.attempt.seed, self.try_case):
            return self.outcome
        if not self.outcome.answers:
            raise ValueError("This exercise's checks never call check(...).")
        if self.attempt.audit:
            return Outcome(answers=Audit(self.attempt).weaknesses())
        return self.outcome

    def try_case(self, case: Case) -> bool:
        expected = self.checks.expected(case)
        try:
            actual = case.run(self.theirs)
        except Halt as halt:
            actual = Response(halt)
        if actual.agrees(expected, case.tolerance):
            self.outcome.answers.append(case.about or f"check {len(self.outcome.answers) + 1}")
            return True

        failure = self.contrast(case, actual, expected)
        # These run their code again. If the time runs out, the failure stands as it is.
        with contextlib.suppress(Halt), silenced():
            if not actual.raised and (line := self.returning_line(case)):
                failure.line = line
                failure.details.append(quote(OWN, line))
            if message := self.named_mistake(case, actual):
                failure.message, failure.named_mistake = message, True
        if case.about:
            failure.details.insert(0, ("check", case.about))
        failure.details += case.inputs(self.checks.solution)
        self.outcome.failure = failure
        return False

    def contrast(self, case: Case, actual: Response, expected: Response) -> Failure:
        if actual.raised:
            return explain(actual.value)
        position = actual.wrong_gradient(expected, case.tolerance)
        if position is None or not same(actual.value, expected.value, case.tolerance):
            message = diagnose(actual.value, expected.value, case.tolerance)
            wanted, given = render(expected.value), render(actual.value)
        else:
            name, _ = case.inputs(self.checks.solution)[position]
            message = (
                f"The numbers are right, but {name} doesn't get its gradient, so it couldn't "
                "learn. Keep to tensors throughout: .data and float() drop autograd's record."
            )
            wanted = render(expected.gradients[position])
            given = "no gradient"
            if position in actual.gradients:
                given = render(actual.gradients[position])
        return Failure(message, details=[("expected", wanted), ("you gave", given)])

    def returning_line(self, case: Case) -> int | None:
        """Where their function returns from, unless the check sees it return from several."""
        lines = set()

        def watch(frame: FrameType, event: str, arg: Any) -> None:
            if event == "return" and frame.f_code is getattr(self.theirs, "__code__", None):
                lines.add(frame.f_lineno)

        sys.setprofile(watch)
        try:
            case.run(self.theirs)
        finally:
            sys.setprofile(None)
        return lines.pop() if len(lines) == 1 else None

    def named_mistake(self, failed: Case, actual: Response) -> str | None:
        """The first mistake that does just what their code does, on every input that is tried."""
        if isinstance(actual.value, Halt):
            return None
        if actual.raised and "NoneType" in str(actual.value):
            return None  # Every None gives the same error, whatever made it.
        suspects, tried = list(self.checks.mistakes), set()

        def narrow(case: Case) -> bool:
            inputs = (case.about, case.via is None, *map(render, case.args))
            if suspects and inputs not in tried:
                tried.add(inputs)
                theirs = actual if case is failed else case.run(self.theirs)
                suspects[:] = [
                    (message, wrong)
                    for message, wrong in suspects
                    if _alike(theirs, case.run(wrong), case.tolerance)
                ]
            return bool(suspects)

        narrow(failed)
        for seed in range(self.attempt.seed, self.attempt.seed + SEEDS_TO_MATCH):
            self.checks.all(seed, narrow)
        rng = np.random.default_rng(0)
        for _ in range(INPUTS_TO_MATCH - len(tried)):
            case = nudged(failed, rng)
            expected = case.run(self.checks.solution)
            if not expected.raised and is_finite(expected.value):
                narrow(case)
        return suspects[0][0] if suspects else None


def _alike(first: Response, second: Response, tolerance: float) -> bool:
    return first.agrees(second, tolerance) and first.gradients.keys() == second.gradients.keys()
