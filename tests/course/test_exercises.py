"""The bundled exercises, tried with right and wrong answers on many seeds."""

import re
import textwrap

import pytest

from tests.course import (
    answers,
    answers_chatbot,
    answers_gradients,
    answers_language,
    answers_scaling,
    answers_softmax,
    answers_training,
)
from tui.course.catalog import Course
from tui.course.library import parts_of
from tui.course.model import Exercise
from tui.lab import makers
from tui.lab.faults import BLOCK, execute, explain
from tui.lab.grading import Grader
from tui.lab.library import Library
from tui.lab.own_function import function_for_block
from tui.lab.results import same

RIGHT = answers.RIGHT | answers_gradients.RIGHT | answers_language.RIGHT | answers_training.RIGHT
WRONG = answers.WRONG | answers_gradients.WRONG | answers_language.WRONG | answers_training.WRONG
RIGHT |= answers_scaling.RIGHT
WRONG |= answers_scaling.WRONG
RIGHT |= answers_softmax.RIGHT
WRONG |= answers_softmax.WRONG
RIGHT |= answers_chatbot.RIGHT
WRONG |= answers_chatbot.WRONG
STEPS = {step.exercise.id: step for lesson in Course() for step in lesson.steps if step.exercise}
SLOW_BLOCKS = {
    "best-temperature",
    "interval",
    "write-generate",
    "fit-law",
    "forecaster",
}  # These train first.
SLOW_BLOCKS.add("next-token-model")
SLOW_BLOCKS |= {"write-bpe", "write-block", "write-decoding"}  # These keep, or need GPT-2.
SEEDS = range(100, 108)
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


@pytest.fixture(autouse=True, scope="module")
def library_of_solutions():
    with Library([part.attempt("") for part in parts_of(Course())]).installed():
        yield


def written(exercise: Exercise, body):
    """The starter, with `body` in its function. A pair is a replacement in the solution."""
    if isinstance(body, tuple):
        assert body[0] in exercise.solution
        return exercise.solution.replace(*body)
    head = re.match(r"(?s).*^def [^\n]*\n", exercise.starter, re.M)[0]
    return f"import math\nimport numpy as np\n{head}{textwrap.indent(body, '    ')}"


def failure(id, body, seed):
    exercise = STEPS[id].exercise
    try:
        return Grader(exercise.attempt(written(exercise, body), seed)).grade().failure
    except SyntaxError as error:
        return explain(error)


def test_every_exercise_has_right_and_wrong_answers():
    assert RIGHT.keys() == WRONG.keys() == STEPS.keys()


@pytest.mark.slow
@pytest.mark.parametrize("id", RIGHT)
def test_the_checks_have_no_weakness(id):
    exercise = STEPS[id].exercise
    outcome = Grader(exercise.attempt(exercise.solution, 50, audit=True)).grade()
    assert (outcome.failure, outcome.answers) == (None, [])


@pytest.mark.parametrize("id", RIGHT)
def test_a_right_answer_passes_on_every_seed(id):
    for body in RIGHT[id]:
        assert [failure(id, body, seed) for seed in SEEDS] == [None] * len(SEEDS), body


@pytest.mark.parametrize("id", WRONG)
def test_a_wrong_answer_fails_on_every_seed_and_is_told_why(id):
    for body, words in WRONG[id].items():
        for seed in SEEDS:
            found = failure(id, body, seed)
            assert found and words in found.message, (body, str(found))


@pytest.mark.parametrize("id", [id for id in RIGHT if id not in SLOW_BLOCKS])
def test_a_right_answer_draws_the_solutions_chart(id, capsys):
    step = STEPS[id]

    def last_frame(code):
        job, shown = step.experiment({}, passed=code), []
        function, is_theirs = function_for_block(job.exercise)
        assert is_theirs == bool(code)

        def show(*figures, progress=None, **values):
            shown[:] = figures, values, progress

        execute(
            job.source, BLOCK, {**makers.MAKERS, "show": show, step.exercise.function: function}
        )
        return [float(n) for n in re.findall(r"-?\d+\.?\d*(?:e-?\d+)?", repr(makers.frame(*shown)))]

    expected = last_frame(step.exercise.solution if step.exercise.repair else "")
    assert expected
    for body in RIGHT[id]:
        assert same(last_frame(written(step.exercise, body)), expected, 1e-4), body
        assert "solution took over" not in capsys.readouterr().out
