"""The right results for an exercise's checks, worked out on the instructor's side."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tui.course.catalog import Course
from tui.course.library import LibraryPart, with_library
from tui.errors import Refusal
from tui.lab.cases import Checks, Response
from tui.lab.faults import explain, silenced
from tui.lab.jobs import Attempt
from tui.lab.library import Library
from tui.lab.recording import frozen, public_checks, thawed
from tui.lab.surroundings import inside


@dataclass(frozen=True)
class Expected:
    about: str
    inputs: list[tuple[str, str]]
    tolerance: float
    response: Response


@dataclass(frozen=True)
class AnswerKey:
    checks: str
    """As they may be shown to a learner's code."""
    cases: list[Expected]


def answer_key(course: Course, part: LibraryPart, seeds: Sequence[int], hidden: bool) -> AnswerKey:
    exercise = part.exercise
    where = f"{part.lesson.path}:{exercise.line}"
    if not exercise.solution:
        raise Refusal(f"{where}: this copy has no solutions. Use the instructor's own course.")
    checks = public_checks(f"{exercise.checks}\n{exercise.hidden_checks if hidden else ''}")
    attempt = replace(exercise.attempt("", 0), checks=checks)
    attempt = with_library(attempt, course, part.lesson, part.step)
    try:
        with silenced(), inside(attempt.folder), Library(attempt.library).installed():
            return AnswerKey(checks, _cases(attempt, exercise.starter, seeds))
    except Exception as error:
        cause = explain(error).message
        raise Refusal(
            f"{where}: the checks can't be used away from the solution. {cause}"
        ) from None


def _cases(attempt: Attempt, starter: str, seeds: Sequence[int]) -> list[Expected]:
    """The checks run as they will for a learner, with the starter under the name `solution`."""
    checks, apart = Checks(attempt), Checks(replace(attempt, solution=starter))
    cases = []
    for seed in seeds:
        pairs = zip(*(c.responses(checks.solution, seed) for c in (checks, apart)), strict=True)
        for (case, right), (_, given) in pairs:
            if right.raised:
                raise right.value
            response = Response(*thawed(frozen((right.value, right.gradients))))
            if not given.agrees(response, case.tolerance):
                raise ValueError(
                    "Use `solution` only in mistake(...), and draw at random only from `rng`."
                )
            cases.append(
                Expected(case.about, case.inputs(checks.solution), case.tolerance, response)
            )
    if not cases:
        raise ValueError("They never call check(...).")
    return cases
