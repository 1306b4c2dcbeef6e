"""The files beside this one were written by commit 95319a7, and must go on working."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.learner.helpers import Sitting
from tests.terminal import ROOT

HERE = Path(__file__).parent
SCRIPTS = json.loads((HERE / "scripts.json").read_text(encoding="utf-8"))
OWN_FILES = ("playground/your-table", "language-model/your-text", "compute-optimal/your-runs")
RUN_ALL = """
import json, sys
from engine import sweep
from tui.lab import makers, script

sweep.standard_sweep.__defaults__ = 0, (1e8, 3e8, 1e9)  # The same code, on less compute.
for name, source in json.load(sys.stdin).items():
    print(name, file=sys.stderr)
    script._last.clear()
    exec(source, {"__name__": "__main__"})
    frame = makers.frame(*script._last)
    assert frame.figures or frame.values
"""


def test_progress_opens_whole_and_stays_whole(state):
    state.mkdir(parents=True)
    shutil.copy(HERE / "progress.json", state)
    before = json.loads((state / "progress.json").read_text())["entries"]
    with Sitting() as sitting:
        learner = sitting.learner
        assert learner.progress.theme == "light"
        assert learner.last_place()[0].id == "temperature"
        assert sitting.run("softmax/yours").outcome.used_own_code
        assert sitting.open("temperature/bars").experiment.settings["temperature"] == 0.05
        edited = sitting.run("temperature/curves")
        assert edited.edit.startswith("# mine") and edited.frame.figures and not edited.failure
    after = json.loads((state / "progress.json").read_text())["entries"]
    assert before.items() <= after.items()


@pytest.mark.parametrize("moved", [False, True])
def test_an_author_s_course_runs_with_its_progress(state, tmp_path, moved):
    (course := tmp_path / "course").mkdir()
    shutil.copy(HERE / "01-coin.md", course)
    name = hashlib.sha256(os.fsencode(tmp_path / "elsewhere" if moved else course)).hexdigest()
    state.mkdir(parents=True)
    shutil.copy(HERE / "course-progress.json", state / f"course-{name[:16]}.json")
    with Sitting(course) as sitting:
        lesson = sitting.learner.course["coin"]
        assert sitting.learner.progress.trusts(lesson)
        assert sitting.learner.progress.lesson(lesson).question("ten").ever_right
        assert sitting.run("coin/flips").frame.values == {"share": 0.6}
        assert sitting.run("coin/settling").outcome.used_own_code


def test_an_author_s_course_is_still_sound(cli):
    assert "No problems" in cli("check", HERE / "01-coin.md").stdout


@pytest.mark.slow
def test_saved_scripts_still_run():
    scripts = {name: source for name, source in SCRIPTS.items() if name not in OWN_FILES}
    done = subprocess.run(
        [sys.executable, "-c", RUN_ALL],
        input=json.dumps(scripts),
        capture_output=True,
        encoding="utf-8",
        cwd=ROOT,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    )
    assert done.returncode == 0, done.stderr[-1500:]


def test_a_saved_script_runs_beside_files_with_our_modules_names(tmp_path):
    for name in ("engine", "random", "numpy"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('shadowed')")
    (tmp_path / "saved.py").write_text(SCRIPTS["temperature/bars"], encoding="utf-8")
    command, env = [sys.executable, "saved.py"], os.environ | {"PYTHONPATH": str(ROOT)}
    assert "42.6%" in subprocess.check_output(command, cwd=tmp_path, env=env, encoding="utf-8")
