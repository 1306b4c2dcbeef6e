"""A long result is computed once, and is never stale."""

import contextlib
import json
import os
import shutil
import sqlite3
import subprocess
import sys

import pytest

from tests.learner.helpers import Sitting, write_course
from tests.terminal import ROOT
from tui.lab.cache import Cache
from tui.lab.jobs import Reuse
from tui.learner.folders import cache_folder

SLOW = """
def slow(n):
    with open({tally!r}, "a") as tally:
        tally.write("x")
    return n * n
"""


@pytest.fixture
def course(tmp_path):
    """Writes blocks that share `slow`, as one/a, one/b and so on. `.computed` counts its calls."""

    class Writer:
        folder, tally = tmp_path / "course", tmp_path / "tally"

        def __call__(self, *blocks, slow=SLOW, fence="", more=""):
            slow = slow.format(tally=str(self.tally))
            steps = (
                f"## Step\n\n~~~python live id={id} {fence}\n{slow}\n{code}\n~~~\n"
                for id, code in zip("abc", blocks, strict=False)
            )
            return write_course(self.folder, one="\n".join(steps) + more)

        @property
        def computed(self):
            return len(self.tally.read_text()) if self.tally.exists() else 0

    return Writer()


def values(folder, *assignments, target="one/a"):
    with Sitting(folder) as sitting:
        experiment = sitting.run(target, *assignments)
        assert not experiment.failure, experiment.failure
        return experiment.frame.values


def test_a_view_control_an_earlier_setting_a_later_step_and_a_restart_compute_nothing(course):
    first = "n = slider(3, 1, 9)\nview = slider(1, 1, 9)\nshow(y=view * keep(slow, n))"
    folder = course(first, "\n\n\nshow(y=keep(slow, 3))")
    with Sitting(folder) as sitting:
        assert sitting.run("one/a").reuse is Reuse.NONE
        seen = sitting.finish(lambda experiment: experiment.change({"view": 2}))
        assert (seen.frame.values, seen.reuse, course.computed) == ({"y": 18}, Reuse.ALL, 1)
        sitting.finish(lambda experiment: experiment.change({"n": 4}))
        sitting.finish(lambda experiment: experiment.change({"n": 3}))
        assert (sitting.run("one/b").frame.values, course.computed) == ({"y": 9}, 2)
    assert (values(folder, "n=4"), course.computed) == ({"y": 16}, 2)


def test_fresh_computes_again(course, cli):
    folder = course("show(y=keep(slow, 3))")
    words = "--lessons", folder, "run", "one/a", "--json"
    kept = [json.loads(cli(*words, *extra).stdout)["kept"] for extra in ([], [], ["--fresh"])]
    assert (kept, course.computed) == ([False, True, False], 2)


def test_a_whole_block_is_kept_with_its_goal_and_what_it_printed(course, state):
    goal = '\n<!-- goal id=big when="y > 50" at="n=8" -->\nGet past fifty.\n'
    code = "import time\nn = slider(3, 1, 9)\ntime.sleep(0.1)\nprint('hi')\ny = slow(n)\nshow(y=y)"
    folder = course(code, fence="keep", more=goal)
    values(folder, "n=8")
    shutil.rmtree(state)
    with Sitting(folder) as sitting:
        experiment = sitting.run("one/a", "n=8")
        assert (experiment.reuse, experiment.frame.printed) == (Reuse.ALL, "hi\n")
        assert sitting.learner.step.goals[0][1] and course.computed == 1


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("def f(): return 1", "def f(): return 2"),
        ("k = 1\ndef f(): return k", "k = 2\ndef f(): return k"),
        ("def g(): return 1\ndef f(): return g()", "def g(): return 2\ndef f(): return g()"),
        ("def f(k=1): return k", "def f(k=2): return k"),
        ("f = (lambda k: lambda: k)(1)", "f = (lambda k: lambda: k)(2)"),
        ("class C: k = 1\ndef f(): return C.k", "class C: k = 2\ndef f(): return C.k"),
        (
            "import numpy as np\nw = np.ones(9999)\ndef f(): return w.max()",
            "import numpy as np\nw = np.ones(9999)\nw[5000] = 2\ndef f(): return w.max()",
        ),
        (
            "import math\nmath.k = 1\ndef f(): return math.k",
            "import math\nmath.k = 2\ndef f(): return math.k",
        ),
    ],
)
def test_changing_anything_that_a_function_uses_computes_it_again(course, before, after):
    assert [values(course(f"{code}\nshow(y=keep(f))"))["y"] for code in (before, after)] == [1, 2]


@pytest.mark.parametrize("fence", ["", "keep"])
@pytest.mark.parametrize(
    "read",
    [
        "Path(FOLDER, 'data.txt').read_text()",
        "[p.read_text() for p in Path(FOLDER).glob('*.txt')][0]",
        "str(__import__('sqlite3').connect(FILE).execute('select k from t').fetchone()[0])",
        "str(__import__('helper').k)",
    ],
)
def test_changing_a_file_computes_it_again_even_at_the_same_size_and_time(
    course, tmp_path, fence, read
):
    (data := tmp_path / "data").mkdir()
    code = f"import sys, time\nfrom pathlib import Path\nFOLDER = {str(data)!r}\n"
    code += f"FILE = {str(data / 'k.db')!r}\n"  # SQLite opens this without Python's knowing.
    code += f"sys.path.append(FOLDER)\ndef f():\n    time.sleep(0.06)\n    return {read}\n"
    with Sitting(course(code + "show(y=keep(f))", fence=fence)) as sitting:
        for k in "1221":
            for name, text in (("data.txt", k), ("helper.py", f"k = {k}")):
                (data / name).write_text(text)
                os.utime(data / name, (1e9, 1e9))
            with contextlib.closing(sqlite3.connect(data / "k.db")) as db:
                db.executescript(f"drop table if exists t; create table t as select {k} as k")
            assert sitting.run("one/a").frame.values == {"y": k}


def test_changing_the_learner_s_function_computes_it_again(course):
    exercise = (
        "\n~~~python exercise id=e\ndef g(x): return 0\n~~~\n~~~python solution\n"
        "def g(x): return x\n~~~\n~~~python checks\ncheck(rng.random())\n~~~\n"
    )
    with Sitting(course("show(y=keep(lambda: slow(g(3))))", more=exercise)) as sitting:
        for code, computed in (("def g(x): return x + 0", 1), ("def g(x): return x * 1", 2)):
            assert not sitting.attempt("one/e", code).failure
            for _ in range(2):
                assert (sitting.run("one/a").frame.values, course.computed) == ({"y": 9}, computed)


def test_changing_the_engine_computes_it_again(course, tmp_path):
    copy = tmp_path / "copy"
    for package in ("engine", "tui"):
        shutil.copytree(
            ROOT / package, copy / package, ignore=shutil.ignore_patterns("__pycache__")
        )
    folder = course("import engine\ndef f(): return getattr(engine, 'K', 1)\nshow(y=keep(f))")
    command = [sys.executable, "-m", "tui", "--lessons", folder, "run", "one/a", "--json"]
    assert json.loads(subprocess.check_output(command, cwd=copy))["values"] == {"y": 1}
    with open(copy / "engine/__init__.py", "a") as file:
        file.write("K = 2\n")
    assert json.loads(subprocess.check_output(command, cwd=copy))["values"] == {"y": 2}


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("seen = []\ndef f(): seen.append(1)\nkeep(f)\nshow(y=len(seen))", 1),
        (
            "import random as r\nr.seed(1)\nkeep(lambda: r.random())\nshow(y=r.randrange(99))",
            97,
        ),
    ],
)
def test_a_function_with_effects_is_not_skipped(course, code, expected):
    folder = course(code)
    assert [values(folder)["y"] for _ in range(2)] == [expected] * 2


def damage(path):
    path.write_bytes(path.read_bytes()[:-3] + b"bad")


def block_the_folder(path):
    shutil.rmtree(path.parent)
    path.parent.write_text("a file where the folder should be")


@pytest.mark.parametrize(
    "accident", [damage, block_the_folder, lambda path: path.write_bytes(b""), os.unlink]
)
def test_a_damaged_or_deleted_cache_costs_only_time(course, accident):
    folder = course("show(y=keep(slow, 3))")
    values(folder)
    accident(*cache_folder().iterdir())
    assert (values(folder), course.computed) == ({"y": 9}, 2)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
def test_a_result_that_others_could_have_written_is_not_loaded(course):
    folder = course("show(y=keep(slow, 3))")
    values(folder)
    next(cache_folder().iterdir()).chmod(0o666)
    assert (values(folder), course.computed) == ({"y": 9}, 2)


def test_two_copies_share_it(course):
    folder = course("show(y=keep(slow, 3))")
    with Sitting(folder) as one, Sitting(folder) as two:
        assert [copy.run("one/a").reuse for copy in (one, two)] == [Reuse.NONE, Reuse.ALL]


def test_the_cache_stays_within_its_limit_and_drops_what_was_used_longest_ago(tmp_path):
    cache = Cache(tmp_path / "kept", most_bytes=3500)
    for age, key in enumerate("abc"):
        cache.put(key, bytes(1000))
        os.utime(cache.folder / key, (age, age))
    cache.get("a")
    cache.put("d", bytes(1000))
    cache.put("huge", bytes(4000))
    assert sorted(path.name for path in cache.folder.iterdir()) == ["a", "c", "d"]


def test_what_this_very_run_computed_is_not_marked_as_kept(course):
    with Sitting(course("show(y=keep(slow, 3) + keep(slow, 3))")) as sitting:
        assert (sitting.run("one/a").reuse, course.computed) == (Reuse.NONE, 1)
        assert sitting.run("one/a").reuse is Reuse.ALL
