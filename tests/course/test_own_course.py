"""course.toml, formulas and `export html`."""

import json

import pytest

from tests.homework.conftest import LESSON, RIGHT
from tests.learner.helpers import write_course
from tui.course.catalog import Course
from tui.course.formulas import with_unicode_formulas
from tui.errors import Refusal
from tui.learner.progress import Progress


@pytest.fixture
def course(tmp_path):
    folder = write_course(tmp_path / "stats", sums=LESSON)
    (folder / "units.py").write_text("FACTOR = 7\n")
    (folder / "course.toml").write_text('name = "Stats"\n[lessons]\noverflow = 2\nsums = 10\n')
    return folder


def test_a_course_lists_bundled_lessons_beside_its_own(cli, course):
    listed = json.loads(cli("list", "--lessons", course, "--json").stdout)
    assert [lesson["id"] for lesson in listed] == ["overflow", "sums"]
    assert "14" in cli("run", "sums/bars", "--lessons", course / "course.toml").stdout


@pytest.mark.parametrize(
    ("text", "cause"),
    [("[lessons]\nsoftmx = 1", "Did you mean softmax"), ("[lessons]\nsums = 'ten'", "points")],
)
def test_a_slip_in_the_course_s_file_is_named(course, text, cause):
    (course / "course.toml").write_text(text)
    with pytest.raises(Refusal, match=cause):
        Course(course)


def test_a_course_with_an_empty_name_goes_by_its_folder(course):
    (course / "course.toml").write_text('name = ""\n[lessons]\nsums = 1\n')
    assert Course(course).plan.name == "stats"


def test_a_bundled_lesson_s_progress_is_the_same_in_every_course(course):
    own = Progress.of(Course(course))
    own.lesson(Course()["overflow"]).exercise("any").passed_code = RIGHT
    own.store.save()
    assert Progress.of(Course()).lesson(Course()["overflow"]).exercise("any").passed_code == RIGHT


def test_consent_lapses_when_a_module_beside_the_lesson_changes(course):
    progress = Progress.of(Course(course))
    progress.trust(Course(course))
    assert progress.trusts(Course(course)["sums"])
    (course / "units.py").write_text("FACTOR = 8\n")
    assert not progress.trusts(Course(course)["sums"])


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (r"$\alpha x^2$", "αx²"),
        (r"$x_1 \le \mu$", "x₁≤μ"),
        (r"$\frac{1}{n}\sum_{i=1}^{n} x_i$", "(1/n)∑ᵢ₌₁ⁿxᵢ"),
        ("costs $5 and $6", "costs$5and$6"),
        ("`$x_1$`", "`$x_1$`"),
    ],
)
def test_formulas_are_shown_in_unicode(typed, shown):
    assert "".join(with_unicode_formulas(typed).split()) == shown


def test_pages_stand_alone_and_hold_answers_only_when_asked(cli, course, tmp_path):
    cli("export", "html", "plain", "--lessons", course)
    cli("export", "html", "full", "--lessons", course, "--answers")
    plain, full = ((tmp_path / name / "sums.html").read_text("utf-8") for name in ("plain", "full"))
    assert "<svg" in plain and "Scaled" in plain and "x₁" in plain and "Sometimes" in plain
    assert "src=" not in plain and "<link" not in plain
    for answer in ("WHY-SO", "SECRET-SOLUTION", "Start from nothing"):
        assert answer in full and answer not in plain
    assert "SECRET-CHECK" not in full
    assert "sums.html" in (tmp_path / "plain/index.html").read_text("utf-8")


def test_a_page_says_at_which_settings_its_charts_were_drawn(cli, coin, tmp_path):
    cli("export", "html", "pages", "--lessons", coin.parent)
    assert "Drawn at: flips 10, seed 0." in (tmp_path / "pages/coin.html").read_text("utf-8")
