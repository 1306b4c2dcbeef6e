"""Answers, goals, scores, review and moving about, with no terminal."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.learner.helpers import Sitting, write_course
from tui.course.arithmetic import read_answer
from tui.course.model import Question
from tui.learner.progress import Progress

LESSON = """
## Guess

<!-- primer name=logs -->

<!-- question id=guess within=0.01 -->
What is ln 27?

- [x] 3.30
  > Right.
- [ ] 1.43
  > That is log10.

<!-- question id=guess-2 again=guess within=0.01 -->
What is ln 8?

- [x] 2.08
  > Right again.

~~~python live id=play
points = slider(1, 0, 9)
path = file()
label = text("", of="path")
show(score=points, locked=ledger.add("first", points), seed=ledger.seed)
~~~

<!-- goal id=five when="points == 5" at="points=5" -->
Reach five.
"""


@pytest.fixture
def course(tmp_path):
    folder = write_course(tmp_path / "course", one=LESSON)
    write_course(folder / "primers", logs="## First\n\nOne.\n\n## Second\n\nTwo.\n")
    return folder


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("ln(27)", math.log(27)), ("ln 27", math.log(27)), ("np.log(27)", math.log(27)),
        ("2*1.0986", 2.1972), ("2 x 3", 6), ("-ln(1/3)", math.log(3)), ("e^2", math.e**2),
        ("2**-1", 0.5), ("√9", 3), ("1/(1+exp(-0.5))", 0.6224593312), ("0,5", 0.5), ("50%", 0.5),
    ],
)  # fmt: skip
def test_an_answer_can_be_a_sum(typed, value):
    assert read_answer(typed) == pytest.approx(value)


@given(st.text("0123456789.+-*/^() elnxpsqrt_'[],\0", max_size=30) | st.just("9**9**9**9"))
def test_whatever_is_typed_gives_a_number_or_a_plain_refusal(typed):
    try:
        assert math.isfinite(read_answer(typed))
    except ValueError as error:
        assert "isn't a number" in str(error)


@pytest.mark.parametrize(
    ("typed", "right", "feedback"),
    [("ln(27)", True, "Right."), ("1.43", False, "log10"), ("7", False, "Not near enough")],
)
def test_a_typed_answer_is_judged_and_reveals_the_experiment(course, typed, right, feedback):
    with Sitting(course) as sitting:
        step = sitting.open("one")
        with pytest.raises(ValueError, match="isn't a number"):
            step.answer(question := step.open_question, "lots")
        assert step.experiment is None and step.goals == []
        step.answer(question, typed)
        assert step.verdict(question).right == right and feedback in step.verdict(question).feedback
        assert step.experiment and step.record.missed() == ([] if right else [question])


def test_only_a_variant_makes_up_for_a_miss(course):
    with Sitting(course) as sitting:
        step, learner = sitting.open("one"), sitting.learner
        (question,) = step.lesson.all(Question)
        step.answer(question, "1.43")
        step.answer(question, "3.30")
        sitting.finish(lambda experiment: experiment.change({"points": 5}))
        for typed, mastered in (("3.30", False), ("ln(8)", True)):
            assert step.record.finished and not step.record.mastered
            learner.review(step.lesson, question)
            assert learner.step.open_question.prompt == "What is ln 8?"
            learner.step.answer(learner.step.open_question, typed)
            assert step.record.mastered == mastered


def test_goals_the_first_score_and_the_ledger_are_saved(course):
    with Sitting(course) as sitting:
        first = sitting.run("one/play", "points=2").frame.values
        assert sitting.learner.step.goals[0][1] is False
        assert Progress.of(sitting.learner.course).ledger("one").entries == {"first": 2}
        sitting.finish(lambda experiment: experiment.change({"points": 5}))
    with Sitting(course) as sitting:
        experiment = sitting.run("one/play", "points=7")
        assert experiment.frame.values == first | {"score": 7}
        assert experiment.record.score["score"] == 2 and sitting.learner.step.goals[0][1]


def test_an_edited_block_earns_no_goal_and_no_score(course):
    with Sitting(course) as sitting:
        experiment = sitting.open("one/play").experiment
        sitting.learner.block_draft(experiment).write("points = 5\nshow(score=100)")
        experiment.follow_code()
        assert sitting.finish(lambda e: e.run()).frame.values == {"score": 100}
        assert not experiment.record.score and not sitting.learner.step.goals[0][1]


def test_choosing_another_file_forgets_what_was_said_of_the_last(course):
    with Sitting(course) as sitting:
        sitting.open("one/play", "path=a.csv", "label=kind", "points=3")
        settings = sitting.finish(lambda experiment: experiment.change({"path": "/b.csv"})).settings
        assert settings == {"points": 3, "path": "/b.csv", "label": ""}


def test_a_primer_is_unnumbered_and_leads_back_to_its_step(course):
    with Sitting(course) as sitting:
        learner, step = sitting.learner, sitting.open("one")
        learner.open_primer(*step.primers)
        assert learner.course.ids == ["one"] and learner.step.place == "logs/first"
        assert learner.turn(1) and learner.turn(1) and learner.step.place == "one/play"


def test_progress_follows_a_course_that_is_moved_but_not_one_that_is_copied(course, tmp_path):
    def answered(folder):
        with Sitting(folder) as sitting:
            return sitting.open("one").open_question is None

    with Sitting(course) as sitting:
        step = sitting.open("one")
        step.answer(step.open_question, "3.3")
    assert not answered(write_course(tmp_path / "twin", one=LESSON))
    assert answered(course.rename(tmp_path / "renamed"))
    assert answered((tmp_path / "renamed").rename(course))


def test_a_file_from_another_editor_is_checked_and_recorded(cli, tmp_path, state):
    def record():
        return Progress.of(sitting.learner.course).latest_exercise

    with Sitting() as sitting:
        sitting.attempt("softmax/write-softmax", "def softmax(z):\n    return 'typed in the app'")
    file, start = tmp_path / "mine.py", "import numpy as np\ndef softmax(z):\n    return "
    file.write_text(start + "np.exp(z)")
    done = cli("test", "softmax/write-softmax", "mine.py", status=1)
    assert "expected" in done.stdout and record().failures_in_a_row == 2
    file.write_text(right := start + "np.exp(z) / np.exp(z).sum()", "utf-8-sig", newline="\r\n")
    assert "checks passed" in cli("test", "softmax/write-softmax", "mine.py").stdout
    assert (record().passed_code, record().draft, record().failures_in_a_row) == (right, right, 0)
    (displaced,) = state.glob("*.py")
    assert "typed in the app" in displaced.read_text() and displaced.name in done.stderr
    assert "Name an exercise" in cli("test", "temperature/bars", "mine.py", status=1).stderr
    assert "no file" in cli("test", "softmax/write-softmax", "none.py", status=1).stderr
