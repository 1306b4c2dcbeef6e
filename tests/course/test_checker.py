"""Each fault is planted in a sound lesson, and must be reported at its line."""

import asyncio
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.terminal import ROOT
from tui.course.catalog import Course
from tui.course.checker import check_course
from tui.course.model import Goal, Lesson
from tui.course.parser import Parser, read_lesson
from tui.course.search import index, search

SOUND = (ROOT / "tui/course/example.md").read_text()
MEAN = "share = heads.mean()"


def problems(path):
    return asyncio.run(check_course(Course(path), lambda _: None))


@pytest.mark.parametrize(
    ("old", "new", "at", "message"),
    [
        ("# Flipping a coin", "Flipping", "Flipping", "starts with its title"),
        ("id=settling", "id=flips", "id=flips\nimport numpy as np\n\nflips = slider(2",
         "Duplicate"),
        ("live id=flips", "live", "```python live\n", "needs id="),
        ("live id=flips", "alive id=flips", "alive", "Unknown block"),
        ("- [x] Usually", "- [ ] Usually", "question id", "exactly one"),
        ("  > It happens about one time in four.\n", "", "- [x]", "needs feedback"),
        (MEAN, "share = = 1", "share = =", "invalid syntax"),
        ("slider(0, 0, 20)", "slider(50, 0, 20)", "slider(50", "from 0 to 20"),
        ("slider(0, 0, 20)", "slider(0, 0, flips)", "0, flips", "literals"),
        (MEAN, "share = heads.average()", "average", "fails at its defaults"),
        (MEAN, MEAN + " + 0 // (flips - 1)", "0 //", "fails at flips=1:"),
        (MEAN, MEAN + " + 0 // (seed - 20)", "0 //", "fails at seed=20:"),
        ("    return heads\n", "    return heads.cumsum() / (np.arange(len(heads)) + 1)\n",
         "python exercise", "starter of running-share passes"),
        ("    return np.cumsum(heads) /", "    return np.cumsun(heads) /",
         "python exercise", "solution of running-share fails"),
        ("np.cumsum(h) / len(h)", "solution(h)", "python exercise", "No check catches"),
        ("< 0.01", "< 0", "goal id", "can't be reached"),
        ('at="flips=10000"', 'at="flips=20000"', "goal id", "can't be reached"),
        ("flips >= 1000 and abs(share - 0.7) < 0.01", "flips > 1", "goal id", "already reached"),
        ("60%<!--", "61%<!--", "61%", "says 61%, but share is 0.6"),
        ("= share -->", "= shore -->", "shore", "NameError"),
    ],
)  # fmt: skip
def test_a_fault_is_reported_at_its_line(coin, old, new, at, message):
    text = SOUND.replace(old, new, 1)
    coin.write_text(text)
    line = text.count("\n", 0, text.index(at)) + 1
    found = problems(coin.parent)
    assert any(p.line == line and message in p.message for p in found), found


def test_the_command_prints_file_and_line_and_fails(cli, coin):
    coin.with_name("02-coin.md").write_text(SOUND)
    assert cli("check", "course", status=1).stdout.startswith("course/02-coin.md:1: Duplicate")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_windows_files_load_the_same(coin, encoding):
    def essence(lesson):
        parts = [p for step in lesson.steps for p in step.parts]
        return (
            lesson.title,
            lesson.digest,
            [replace(p, code=0) if hasattr(p, "code") else p for p in parts],
        )

    clean = read_lesson(coin, "coin")
    coin.write_text(SOUND, encoding, newline="\r\n")
    assert essence(read_lesson(coin, "coin")) == essence(clean)
    assert problems(coin) == []


@given(st.integers(0, len(SOUND)), st.integers(0, 40), st.text("`#<!->[x]=\"' \n\0é", max_size=6))
def test_no_slip_of_the_keyboard_crashes_the_parser(start, cut, typed):
    text, lesson = SOUND[:start] + typed + SOUND[start + cut :], Lesson("coin", ROOT)
    Parser(lesson, text).parse()
    assert all(1 <= problem.line <= text.count("\n") + 2 for problem in lesson.problems)


def test_each_bundled_lesson_is_well_formed_and_has_a_goal():
    for lesson in Course():
        assert lesson.problems == [] and lesson.all(Goal), lesson.id


def test_search_reaches_every_step_and_each_term_is_defined_once():
    entries = index(Course())
    assert all(entry in search(entries, entry.title.upper()) for entry in entries)
    terms = [entry.title.casefold() for entry in search(entries, "")]
    assert "softmax" in terms
    assert [term for term in terms if terms.count(term) > 1] == []
