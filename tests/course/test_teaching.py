"""What the bundled lessons promise: no question gives itself away, and each lesson builds."""

import os
import re

import pytest

from tui.course.catalog import Course
from tui.course.library import IMPORTS_MINE, needed_by, parts_of
from tui.course.model import Exercise, Question

COURSE = Course()
# While writing, ONLY_LESSONS=softmax,overflow holds just those to the course-wide shares.
CHOSEN = os.environ.get("ONLY_LESSONS", ",".join(COURSE.ids)).split(",")


def choices(lessons, variants):
    asked = [question for id in lessons for question in COURSE[id].all(Question)]
    if variants:
        asked = [variant for question in asked for variant in question.variants]
    return [question for question in asked if question.within is None]


def score_of_extreme(question, extreme, measure):
    """The chance of being right by picking an option with the least or most of something."""
    best = extreme(map(measure, question.options))
    picked = [option for option in question.options if measure(option) == best]
    return sum(option.right for option in picked) / len(picked)


def has_reason(option):
    return bool(re.search(r"[,:;] |\b(since|because|as|so)\b", option.text))


STRATEGIES = {
    "shortest": lambda q: score_of_extreme(q, min, lambda option: len(option.text)),
    "longest": lambda q: score_of_extreme(q, max, lambda option: len(option.text)),
    "no reason": lambda q: score_of_extreme(q, min, has_reason),
    "a reason": lambda q: score_of_extreme(q, max, has_reason),
    "first": lambda q: q.options[0].right,
    "second": lambda q: q.options[1].right,
    "third": lambda q: q.options[min(2, len(q.options) - 1)].right,
    "last": lambda q: q.options[-1].right,
}


@pytest.mark.parametrize("variants", [False, True])
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_no_way_of_guessing_beats_chance(strategy, variants):
    questions = choices(CHOSEN, variants)
    chance = sum(1 / len(question.options) for question in questions) / len(questions)
    score = sum(map(STRATEGIES[strategy], questions)) / len(questions)
    assert abs(score - chance) <= 0.10, f"{score:.0%} against {chance:.0%}, on {len(questions)}"


@pytest.mark.parametrize("id", COURSE.ids)
def test_a_lesson_asks_again_builds_and_ends_with_a_recap(id):
    lesson = COURSE[id]
    assert [question.id for question in lesson.all(Question) if not question.variants] == []
    assert lesson.steps[-1].id == "recap" and not lesson.steps[-1].exercise
    assert any(not exercise.repair for exercise in lesson.all(Exercise))


@pytest.mark.parametrize("id", COURSE.paths)
def test_every_experiment_with_controls_says_what_to_try(id):
    steps = [step for step in COURSE[id].steps if step.block and step.block.code.controls]
    assert [step.id for step in steps if not step.instruction] == []


@pytest.mark.parametrize("id", COURSE.ids)
def test_the_library_needs_only_numpy(id):
    for exercise in COURSE[id].all(Exercise):
        imported = re.findall(
            r"^\s*(?:from|import) (\w+)", exercise.starter + exercise.solution, re.M
        )
        assert set(imported) <= {"numpy", "mine", "math", "collections"}, exercise.id


def test_the_course_has_six_repairs_and_runs_most_of_the_library_again():
    exercises = [exercise for lesson in COURSE for exercise in lesson.all(Exercise)]
    assert sum(exercise.repair for exercise in exercises) >= 6
    sources = [step.block.code.source for lesson in COURSE for step in lesson.steps if step.block]
    sources = list(filter(IMPORTS_MINE.search, sources + [e.solution for e in exercises]))
    parts = parts_of(COURSE)
    assert len(needed_by(sources, parts, lambda _: "")) >= 0.75 * len(parts)
