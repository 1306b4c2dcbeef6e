"""Passed exercises join `mine`, and later steps run them."""

import subprocess
import sys

import pytest

from tests.learner.helpers import Sitting, write_course
from tests.terminal import ROOT

FIRST = """
## Double

~~~python exercise id=double
def double(x):
    return x
~~~

~~~python solution
def double(x):
    return 2 * x
~~~

~~~python checks
check(rng.uniform(1, 9, 4))
~~~

## Box

~~~python exercise id=box
class Box:
    def size(self, x):
        return 0
~~~

~~~python solution
class Box:
    def size(self, x):
        return x + 1
~~~

~~~python checks
check(rng.uniform(1, 9), via=lambda Box, x: Box().size(x))
~~~
"""
SECOND = """
## Use

~~~python live id=use keep
import numpy as np
from mine import Box, double

x = slider(3, 0, 1000)
show(twice=double(np.array([x])), size=Box().size(x), by=getattr(Box, "by", "course"))
~~~

## Grow

~~~python exercise id=grow
from mine import Box


def grow(x):
    return x
~~~

~~~python solution
def grow(x):
    return x + 2
~~~

~~~python checks
check(rng.uniform(100, 900))
~~~

## Mend

~~~python exercise id=mend repair
def halve(x):
    return x // 2
~~~

~~~python solution
def halve(x):
    return x / 2
~~~

~~~python checks
check(rng.uniform(1, 9))
~~~

~~~python live id=symptom
show(half=halve(3))
~~~
"""
OWN_BOX = "class Box:\n    by = 'me'\n    def size(self, x):\n        return 1 + x\n"
SMALL_BOX = "class Box:\n    def size(self, x):\n        return [x + 1][int(x) // 100]\n"
GROW = "from mine import Box\ndef grow(x):\n    return Box().size(x) + 1\n"


@pytest.fixture
def course(tmp_path):
    return write_course(tmp_path / "course", first=FIRST, second=SECOND)


def test_the_solution_fills_a_skipped_part_until_the_learner_s_takes_its_place(course):
    with Sitting(course) as sitting:
        before = sitting.run("second/use")
        assert before.frame.values == {"twice": [6], "size": 4, "by": "course"}
        assert (before.own_parts, before.lent_parts) == ([], ["Box", "double"])
        assert not sitting.attempt("first/box", OWN_BOX).failure
        after = sitting.run("second/use")
        assert (after.frame.values["by"], after.own_parts) == ("me", ["Box"])


def test_a_part_that_fails_in_a_later_experiment_is_named(course):
    with Sitting(course) as sitting:
        assert not sitting.attempt("first/box", SMALL_BOX).failure
        outcome = sitting.run("second/use", "x=500").outcome
        assert outcome.failure.message.startswith("In your Box: ")
        assert outcome.faulty_part == "first/box"


def test_a_part_that_is_wrong_on_a_later_input_cannot_make_the_chart_lie(course):
    with Sitting(course) as sitting:
        sly = "def double(x):\n    return 2 * x % 100\n"
        assert not sitting.attempt("first/double", sly).failure
        outcome = sitting.run("second/use", "x=500").outcome
        assert outcome.frame.values["twice"] == [1000] and outcome.faulty_part == "first/double"
        assert "Your double gave a wrong result" in outcome.frame.printed


def test_a_later_exercise_names_the_earlier_part_that_fails_it(course):
    with Sitting(course) as sitting:
        assert not sitting.attempt("first/box", SMALL_BOX).failure
        outcome = sitting.attempt("second/grow", GROW)
        assert "your earlier Box" in outcome.failure.message and outcome.faulty_part == "first/box"
        assert not sitting.attempt("second/grow", GROW.replace("+ 1", "+ 5")).faulty_part
        assert not sitting.attempt("first/box", OWN_BOX).failure
        assert not sitting.attempt("second/grow", GROW).failure


def test_an_exercise_cannot_import_itself_or_what_comes_later(course):
    with Sitting(course) as sitting:
        for name in ("double", "Box"):
            code = f"from mine import {name} as other\ndef double(x):\n    return other(x)"
            assert (
                f"no {name} at this point" in sitting.attempt("first/double", code).failure.message
            )


def test_a_repair_shows_its_symptoms_until_it_is_mended_and_joins_nothing(course):
    with Sitting(course) as sitting:
        assert sitting.run("second/symptom").frame.values == {"half": 1}
        assert not sitting.attempt("second/mend", "def halve(x):\n    return 0.5 * x").failure
        assert sitting.run("second/symptom").frame.values == {"half": 1.5}
        assert [part.name for part in sitting.learner.library.parts()] == ["double", "Box", "grow"]


def test_a_saved_script_carries_the_library_with_it(course, tmp_path):
    with Sitting(course) as sitting:
        sitting.attempt("first/box", OWN_BOX)
        (tmp_path / "saved.py").write_text(sitting.run("second/use").script(), encoding="utf-8")
    command = [
        sys.executable,
        "-c",
        f"import runpy; runpy.run_path({str(tmp_path / 'saved.py')!r})",
    ]
    assert "by me" in subprocess.check_output(command, cwd=ROOT, text=True)


def test_export_writes_a_project_that_marks_what_is_not_theirs(course, cli, tmp_path):
    (course / "project").mkdir()
    (course / "project/train.py").write_text("import mine\nprint(mine.Box.by, mine.grow(1))")
    (tmp_path / "box.py").write_text(OWN_BOX)
    cli("--lessons", course, "test", "first/box", "box.py")
    assert "yours: 1 of 3" in cli("--lessons", course, "export", "code", "out").stdout
    out = tmp_path / "out"
    assert subprocess.check_output([sys.executable, "-E", "train.py"], cwd=out).split() == [
        b"me",
        b"3",
    ]
    assert "NOT YET YOURS" in (out / "mine/double.py").read_text()
    assert (out / "mine/box.py").read_text() == OWN_BOX
    assert "left as it is" in cli("--lessons", course, "export", "code", "out", status=1).stderr


def test_the_scratch_prompt_has_the_step_s_variables_and_the_library(course):
    lines = ["y = x + 1", "from mine import double", "double(y)", "1 / 0", "y"]
    with Sitting(course) as sitting:
        step = sitting.open("second/use", "x=20")
        session = sitting.do(lambda: sitting.learner.scratch(step, lambda: None))
        sitting.do(
            lambda: [session.enter(line, 70) for line in lines],
            lambda: session.exchanges[-1].outcome,
        )
    opening, _, _, doubled, failed, last = (exchange.outcome for exchange in session.exchanges)
    assert opening.answers == ["x"] and doubled.frame.printed == "42\n"
    assert "zero" in failed.failure.message and last.frame.printed == "21\n"
