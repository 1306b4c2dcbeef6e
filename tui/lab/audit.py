"""Testing an exercise's checks: whatever is wrong should fail them, on every seed."""

from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile
from time import process_time

import numpy as np

from tui.lab.cases import Case, Checks, Function
from tui.lab.faults import silenced
from tui.lab.jobs import Attempt
from tui.lab.mutants import Mutant, mutants
from tui.lab.overtime import Overtime, define_stoppable, time_limit
from tui.lab.trials import Call, Trial, Watched

SEEDS = 5
FRESH_INPUTS = 60
MOST_TRIALS = 300
WITNESSES = 5
"""On a few extreme inputs, rounding alone tells two right functions apart."""
MOST_SECONDS = 12
LOOSEST_TOLERANCE = 1e-3


class Audit:
    def __init__(self, attempt: Attempt) -> None:
        self.attempt, self.checks = attempt, Checks(attempt)
        self.seeds = range(attempt.seed, attempt.seed + SEEDS)
        self.ends = process_time() + MOST_SECONDS
        self.rng = np.random.default_rng(attempt.seed)
        self.first_state = self.rng.bit_generator.state
        self.expected: dict[tuple[int, int], list[Call]] = {}

    def weaknesses(self) -> list[str]:
        """What is wrong with the checks. One mutant stands for each line of the solution."""
        with silenced():
            started = process_time()
            self.checks.passes(self.checks.solution, self.attempt.seed)
            self.patience = 0.05 + 5 * (process_time() - started)
            found = list(dict.fromkeys(self.faults_on_any_seed()))
            weak_lines = set()
            for mutant in mutants(self.attempt.solution):
                if self.out_of_time():
                    break
                if mutant.line not in weak_lines and (evidence := self.survival(mutant)):
                    weak_lines.add(mutant.line)
                    found.append(
                        f"The solution, {mutant.change} on its line {mutant.line}, {evidence}"
                    )
        return found

    def out_of_time(self) -> bool:
        return process_time() > self.ends

    def faults_on_any_seed(self) -> Iterator[str]:
        for seed in self.seeds:
            if self.out_of_time():
                return
            if not self.checks.passes(self.checks.solution, seed):
                yield "The solution fails its own checks on some seeds."
            for message in self.uncaught_mistakes(seed):
                yield f"No check catches this mistake on every seed: {message}"

    def uncaught_mistakes(self, seed: int) -> list[str]:
        caught: set[int] = set()

        def try_each(case: Case) -> bool:
            expected = self.checks.expected(case)
            for index, (_, wrong) in enumerate(self.checks.mistakes):
                if index not in caught and not case.run(wrong).agrees(expected, case.tolerance):
                    caught.add(index)
            return True

        self.checks.all(seed, try_each)
        return [message for i, (message, _) in enumerate(self.checks.mistakes) if i not in caught]

    def survival(self, mutant: Mutant) -> str:
        """The evidence that a mutant is wrong and yet can pass, if there is any."""
        if not (function := self.defined(mutant.source)):
            return ""
        try:
            passed = list(self.verdicts(function))
        except Overtime:
            return ""
        if not all(passed):
            return "passes the checks on some seeds, and fails on others." if any(passed) else ""
        if not (cases := self.cases_that_run(mutant)):
            return "passes the checks, since none of them runs that code."
        witnesses = self.witnesses(Watched(function, notes_inputs=False), cases)
        if len(witnesses) < WITNESSES:
            return ""
        return f"passes the checks. Yet {min(witnesses, key=len)}."

    def defined(self, source: str) -> Function | None:
        try:
            with time_limit(self.patience):
                return define_stoppable(self.attempt.function, source, "<mutant>")
        except (Exception, Overtime):
            return None

    def verdicts(self, function: Function) -> Iterator[bool]:
        """Whether it passes, on each seed. The check that it failed last is tried first."""
        failed = None

        def holds(case: Case) -> bool:
            nonlocal failed
            if not (agrees := self.checks.holds(function, case)):
                failed = case.number
            return agrees

        for seed in self.seeds:
            with time_limit(self.patience):
                passes = failed is None or self.checks.all(
                    seed, lambda case: case.number != failed or holds(case)
                )
                passes = passes and self.checks.all(seed, holds)
            yield passes

    def cases_that_run(self, mutant: Mutant) -> list[Case]:
        """The checks that run the code in which the mutant differs."""
        if not (tripwire := self.defined(mutant.tripwire)):
            return self.cases
        tripped = set()

        def try_case(case: Case) -> bool:
            if not self.checks.holds(tripwire, case):
                tripped.add(case.number)
            return True

        try:
            with time_limit(self.patience):
                self.checks.all(self.attempt.seed, try_case)
        except Overtime:
            return self.cases
        return [case for case in self.cases if case.number in tripped]

    @cached_property
    def cases(self) -> list[Case]:
        found: list[Case] = []

        def keep(case: Case) -> bool:
            found.append(case)
            return True

        self.checks.all(self.rng, keep)
        return found

    @cached_property
    def tolerance(self) -> float:
        return min(max(case.tolerance for case in self.cases), LOOSEST_TOLERANCE)

    @cached_property
    def solution(self) -> Watched:
        solution = define_stoppable(self.attempt.function, self.attempt.solution, "<solution>")
        return Watched(solution, notes_inputs=True)

    def witnesses(self, mutant: Watched, cases: list[Case]) -> list[str]:
        """Fresh inputs on which it differs. After the first, it is worth looking for longer."""
        found: list[str] = []
        for tried, (trial, expected) in enumerate(self.fresh_trials(cases), 1):
            words = self.difference(mutant, trial, expected)
            # The solution may differ from itself too, if it draws at random.
            if words and not self.difference(self.solution, trial, expected):
                found.append(words)
            if len(found) == WITNESSES or (tried == FRESH_INPUTS and not found):
                break
        return found

    def fresh_trials(self, cases: list[Case]) -> Iterator[tuple[Trial, list[Call]]]:
        """Each comes with the solution's calls, for as long as those have finite results."""
        for turn in range(MOST_TRIALS):
            if self.out_of_time():
                return
            trial = Trial(cases[turn % len(cases)], turn // len(cases))
            key = trial.case.number, trial.number
            if key not in self.expected:
                calls = self.run(self.solution, trial)
                self.expected[key] = list(takewhile(lambda call: call.finite, calls))
            if self.expected[key]:
                yield trial, self.expected[key]

    def difference(self, watched: Watched, trial: Trial, expected: list[Call]) -> str:
        for right, actual in zip(expected, self.run(watched, trial), strict=False):
            if words := right.contrast(actual, self.tolerance):
                return words
        return ""

    def run(self, watched: Watched, trial: Trial) -> list[Call]:
        self.rng.bit_generator.state = self.first_state  # A `via` may draw from it.
        try:
            with time_limit(self.patience):
                return watched.run(trial)
        except Overtime:
            return []
