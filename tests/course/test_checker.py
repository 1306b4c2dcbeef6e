"""Each fault is planted in a sound lesson, and must be reported at its line."""

import asyncio
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.terminal import ROOT
from tui.course.catalog import Course
from tui.course.checker import check_course
from tui.course.markup import misreadings
from tui.course.model import Goal, Lesson
from tui.course.parser import LessonParser, read_lesson
from tui.course.search import index, search

SOUND = (ROOT / "tui/course/example.md").read_text()
MEAN = "share = heads.mean()"


def problems(path):
    return asyncio.run(check_course(Course(path), lambda _: None))


def unseen(text):
    lesson = Lesson("coin", ROOT)
    LessonParser(lesson, text).parse()
    return [(p.line, p.message) for p in lesson.problems] + list(misreadings(lesson, text))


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
        ('True, False, True, True]), about="four flips")\ncheck(rng.random(50) < 0.7',
         "False, True])", "python exercise", "are weak"),
        ("< 0.01", "< 0", "goal id", "can't be reached"),
        ('at="flips=10000"', 'at="flips=20000"', "goal id", "can't be reached"),
        ("flips >= 1000 and abs(share - 0.7) < 0.01", "flips > 1", "goal id", "already reached"),
        ("60%<!--", "61%<!--", "61%", "says 61%, but share is 0.6"),
        ("= share -->", "= shore -->", "shore", "NameError"),
        ("## ", "## Odds\n\nText.\n\n<!-- primer name=odds -->\n\n## ", "## Odds", "no primer"),
    ],
)  # fmt: skip
def test_a_fault_is_reported_at_its_line(coin, old, new, at, message):
    text = SOUND.replace(old, new, 1)
    coin.write_text(text)
    line = text.count("\n", 0, text.index(at)) + 1
    found = problems(coin.parent)
    assert any(p.line == line and message in p.message for p in found), found


PROSE = "The more you flip, the less luck matters."
LIVE = "```python live id=settling"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (LIVE, "```live id=settling", "won't run"),
        (LIVE, "```python3 live id=settling", "won't run"),
        (LIVE, "```pyhton live id=settling", "won't run"),
        (LIVE, "```{python} live id=settling", "won't run"),
        (LIVE, "    " + LIVE, "won't run"),
        (LIVE, "> " + LIVE, "won't run"),
        (LIVE, "- " + LIVE, "won't run"),
        (LIVE, LIVE + " kepe", "no attribute"),
        (LIVE, LIVE + " keep=false", "takes no value"),
        (LIVE, "```python checks\ncheck([True])\n```\n" + LIVE, "replaces"),
        ("```python solution", "```python-solution", "won't run"),
        ("<!-- question id=ten -->\nYou flip it ten times. Will you see exactly seven heads?\n\n",
         "", "These options need"),
        *[("<!-- hint -->", f"<!-- {word} -->", "Did you mean")
          for word in ("Hint", "hints", "HINT 1", "hnit", "Try", "tyr", "try it", "keep", "Goal")],
        ("<!-- hint -->", "<!- hint ->", "A comment starts"),
        ("<!-- hint -->", "<!— hint —>", "A comment starts"),
        ("<!-- hint -->", "    <!-- hint -->", "unindented"),
        (PROSE, "<!-- try --> Move it.", "line of its own"),
        ("60%<!-- = share -->", "99%<!-- share -->", "isn't checked"),
        ("60%<!-- = share -->", "**99%** <!-- ≈ share -->", "isn't checked"),
        ("How many flips", "Do 10<!-- = flips --> flips", "only inside a step"),
        ("## Ten flips", "## Ten flips <!-- step id=a -->", "heading"),
        *[(PROSE, text, "emphasis") for text in ("w*x + b*1", "x**2 + y**2", "(a)*b*c", "__a__")],
        *[(PROSE, text, "is HTML") for text in ("x<sup>2</sup>", "a<br>b", "cd <folder> now")],
        *[(PROSE, text, "LaTeX") for text in (r"$\foo{x}$", r"\(x\)", r"\sqrt{a}", r"\alpha")],
        (PROSE, "It is w·x\n+ b.", "ends the paragraph"),
        ("## Write it", "##Write it", "needs a space"),
        ("counts the heads so far.", "counts them:\n\n    1, 1, 2", "takes one paragraph"),
        (PROSE, "![a coin](coin.png)", "image"),
        ("A bent coin", "<div>A bent coin", "won't be shown"),
        ("A bent coin", "<!-- later -->A bent coin", "won't be shown"),
        ("A bent coin", "[^1]: Bent\n\nA bent coin", "footnote"),
        ("A bent coin", "| a |\n| - |\n| |x| |\n\nA bent coin", "more cells"),
    ],
)  # fmt: skip
def test_what_would_not_be_seen_as_written_is_reported(old, new, message):
    text = SOUND.replace(old, new, 1)
    line = text.count("\n", 0, SOUND.index(old)) + 1
    found = unseen(text)
    assert any(0 <= at - line <= 2 and message in words for at, words in found), found


@pytest.mark.parametrize(
    "text",
    [
        "It costs $5, or $10 with *two* coins, **bold** ones (*really*), and 2 * 3 * 4 = 24.",
        "`w*x + b*1`, `<sup>`, `$x$` and w\\*x + b\\*1, where a < b and b > c. これは*大切*です",
        "<!-- TODO: reword -->\n<!-- note -->\n\nSee [this](https://example.com), in C:\\logs.",
        "Since 1713 <!-- find the source -->, or 1714<!-- TODO -->:\n- one item",
        "<details><summary>More</summary>\n\nText\n\n</details>",
        "````markdown\n```python live id=x\n<!-- Hint -->\n```\n````\n\n```python\nx = 1\n```",
    ],
)
def test_what_is_seen_as_written_is_not_reported(text):
    assert unseen(SOUND.replace("A bent coin", f"{text}\n\nA bent coin")) == []


@pytest.mark.parametrize("code", ['open("data.csv")', 'path = "./data.csv"', 'Path("sets") / "a"'])
def test_a_file_beside_the_lesson_is_found_from_any_folder(coin, monkeypatch, code):
    coin.with_name("data.csv").touch()
    coin.with_name("sets").mkdir()
    text = SOUND.replace(MEAN, f"from pathlib import Path; {code}; {MEAN}")
    coin.write_text(text)
    monkeypatch.chdir(coin.parent.parent)
    assert problems(coin) == []


def test_text_that_an_option_would_swallow_is_reported(coin):
    coin.write_text(SOUND.replace("one time in four.\n", "one time in four.\n\n    p = 0.27\n"))
    assert any("joins it" in problem.message for problem in problems(coin))


def test_a_file_that_is_found_only_from_here_is_reported(coin, monkeypatch):
    coin.with_name("data.csv").touch()
    coin.write_text(SOUND.replace(MEAN, f"open('course/data.csv'); {MEAN}"))
    monkeypatch.chdir(coin.parent.parent)
    assert any("folder that you are in" in problem.message for problem in problems(coin))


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
    text = SOUND[:start] + typed + SOUND[start + cut :]
    assert all(1 <= line <= text.count("\n") + 2 for line, _ in unseen(text))


def test_each_bundled_lesson_is_well_formed_and_has_a_goal():
    for lesson in Course():
        assert lesson.problems == [] and lesson.all(Goal), lesson.id
        assert unseen(lesson.path.read_text(encoding="utf-8")) == [], lesson.id


def test_search_reaches_every_step_and_each_term_is_defined_once():
    entries = index(Course())
    assert all(entry in search(entries, entry.title.upper()) for entry in entries)
    terms = [entry.title.casefold() for entry in search(entries, "")]
    assert "softmax" in terms
    assert [term for term in terms if terms.count(term) > 1] == []


def test_only_the_settings_that_need_an_absent_model_are_skipped(cli, block, tmp_path, monkeypatch):
    monkeypatch.setenv("LOGITLAB_MODELS", str(tmp_path / "no-models"))
    code = (
        "from tui.importing.models import load_model\n"
        'model = choice("gpt2", ["gpt2", "none"])\n'
        'show(size=1 if model == "none" else load_model(model).model.design.width)'
    )
    _, folder, _ = block(code, "It is 768<!-- = size --> or 1<!-- = size; model=none -->.")
    assert cli("check", folder).stdout.splitlines() == [
        "Skipped one/try wherever it needs gpt2: not downloaded.",
        "No problems in 1 lesson.",
    ]
    block(code, "It is 2<!-- = size; model=none -->.")
    assert "The text says 2, but size is 1." in cli("check", folder, status=1).stdout
