"""What progress says of solutions and ledgers, after the lessons or the course have changed."""

from dataclasses import replace

import pytest

from tests.learner.helpers import Sitting
from tui.course.catalog import Course
from tui.course.model import Exercise
from tui.homework.merging import ProgressMerge
from tui.lab.jobs import LedgerEntry, LedgerPage
from tui.lab.worker import Worker
from tui.learner.learner import Learner
from tui.learner.progress import Progress

COURSE = Course()
LESSON = COURSE["softmax"]
(EXERCISE,) = LESSON.all(Exercise)


def draft_with(learner, hints):
    """The exercise, as it is while its author gives it this many hints."""
    _, step = learner.find_exercise(EXERCISE.name)
    step = replace(step, parts=[replace(EXERCISE, hints=["A hint."] * hints)])
    return learner.exercise_draft(LESSON, step)


@pytest.mark.parametrize(("taken", "hints_later", "seen"), [(2, 1, False), (3, 5, True)])
def test_whether_the_solution_was_seen_outlasts_a_change_of_hints(taken, hints_later, seen):
    learner = Learner(COURSE, Worker())
    draft = draft_with(learner, 2)
    for _ in range(taken):
        draft.take_hint()
    draft.record.add_attempt("code", None)
    later = draft_with(learner, hints_later)
    assert later.solution_shown == seen
    assert learner.progress.lesson(LESSON).passed_after_solution(later.exercise) == seen


@pytest.mark.parametrize(("taken", "helped"), [(0, False), (3, True)])
def test_a_pass_from_the_first_release_is_judged_by_the_hints_it_had(taken, helped):
    learner = Learner(COURSE, Worker())
    draft = draft_with(learner, 2)
    draft.record.passed_code, draft.record.hints_taken = "code", taken
    assert draft.solution_shown == helped
    for _ in range(3):
        draft.take_hint()
    assert draft.solution_shown
    assert learner.progress.lesson(LESSON).passed_after_solution(draft.exercise) == helped


def test_an_unaided_pass_on_either_machine_stays_unaided():
    store, key = Progress.of(COURSE).store, "l/solution-at-pass/e"
    for theirs in (True, False, True):
        ProgressMerge(store, {key: theirs}).run()
    assert store.get(key) is False


@pytest.mark.parametrize(("ledger", "commit"), [({}, ""), ({"capstone/ledger/1/bet": 1}, "yes")])
def test_a_yes_from_the_first_release_locks_no_new_forecast(ledger, commit):
    store = Progress.of(COURSE).store
    for key, value in {"capstone/settings/commit": {"commit": "yes"}, **ledger}.items():
        store.set(key, value)
    store.save()
    with Sitting() as sitting:
        assert sitting.open("capstone/commit").experiment.settings["commit"] == commit


def test_a_ledger_has_the_same_seed_in_every_course(tmp_path):
    (tmp_path / "course.toml").write_text('name = "Short"\n[lessons]\ncapstone = 1\n')
    bundled = Progress.of(COURSE)
    seed = bundled.ledger("capstone").seed
    bundled.add_to_ledger(LedgerEntry("capstone", "1/bet", 1))
    page = Progress.of(Course(tmp_path)).ledger("capstone")
    assert page == LedgerPage("capstone", seed, {"1/bet": 1})
