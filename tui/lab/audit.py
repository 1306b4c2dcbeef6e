"""Testing an exercise's checks: whatever is wrong should fail them, on every seed."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice
from time import process_time
from typing import Any

import numpy as np

from tui.lab.cases import Case, Checks, Function, Response
from tui.lab.faults import silenced
from tui.lab.jobs import Attempt
from tui.lab.mutants import Mutant, mutants
from tui.lab.overtime import Overtime, define_stoppable, time_limit
from tui.lab.results import is_finite, render
from tui.lab.variations import varied

SEEDS = 5
FRESH_INPUTS = 120
WITNESSES = 5
"""On a few extreme inputs, rounding alone tells two right functions apart."""
MOST_SECONDS = 12
LOOSEST_TOLERANCE = 1e-3


class Audit:
    def __init__(self, attempt: Attempt) -> None:
        self.attempt, self.checks = attempt, Checks(attempt)
        self.seeds = range(attempt.seed, attempt.seed + SEEDS)
        self.ends = process_time() + MOST_SECONDS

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
        try:
            with time_limit(self.patience):
                function = define_stoppable(self.attempt.function, mutant.source, "<mutant>")
        except (Exception, Overtime):
            return ""
        passed = []
        for seed in self.seeds:
            try:
                with time_limit(self.patience):
                    passed.append(self.checks.passes(function, seed))
            except Overtime:
                return ""
        if not all(passed):
            return "passes the checks on some seeds, and fails on others." if any(passed) else ""
        differences = filter(None, (self.difference(function, *pair) for pair in self.fresh_inputs))
        witnesses = list(islice(differences, WITNESSES))
        if len(witnesses) < WITNESSES:
            return ""
        return f"passes the checks. Yet {min(witnesses, key=len)}."

    def difference(self, function: Function, case: Case, expected: Response) -> str:
        try:
            with time_limit(self.patience):
                actual = case.run(_showing_changes(function))
        except Overtime:
            return ""
        if actual.agrees(expected, case.tolerance):
            return ""
        inputs = ", ".join(f"{name} = {text}" for name, text in case.inputs(self.checks.solution))
        words = f"for {inputs}, it gives {render(actual.value)}, not {render(expected.value)}"
        return " ".join(words.split())

    @cached_property
    def fresh_inputs(self) -> list[tuple[Case, Response]]:
        """Inputs that the checks don't use, for which the solution has one finite answer."""
        solution = define_stoppable(self.attempt.function, self.attempt.solution, "<solution>")
        solution = _showing_changes(solution)
        models = self.checks.direct_calls(self.seeds.stop)
        if not models:
            return []
        tolerance = min(max(model.tolerance for model in models), LOOSEST_TOLERANCE)
        rng, found = np.random.default_rng(self.attempt.seed), []
        variations = [
            varied(models[i % len(models)], rng, boldly=rng.random() < 0.8)
            for i in range(FRESH_INPUTS)
        ]
        for case in models + variations:
            if self.out_of_time():
                break
            case = replace(case, tolerance=tolerance)
            try:
                with time_limit(self.patience):
                    first, second = case.run(solution), case.run(solution)
            except Overtime:
                continue
            if not first.raised and is_finite(first.value) and first.agrees(second, tolerance):
                found.append((case, first))
        return found


def _showing_changes(function: Function) -> Function:
    """A function that returns nothing works in place, so its result is its arguments."""

    def call(*args: Any) -> Any:
        result = function(*args)
        return args if result is None else result

    return call
