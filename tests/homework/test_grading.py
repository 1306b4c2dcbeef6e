"""`grade`, with the real sandbox."""

import json
import socket

import pytest

from tests.homework.conftest import RIGHT, SCALED, needs_sandbox
from tui.course.catalog import BUNDLED, Course
from tui.course.model import Exercise

pytestmark = needs_sandbox


def test_code_is_run_again_and_no_recorded_pass_is_trusted(grade, handed_in, tmp_path):
    handed_in("Right", total=RIGHT, scaled=SCALED)
    handed_in("Half", total=RIGHT)
    handed_in("Mean", total="def total(xs):\n    return xs.mean()")
    handed_in("Positive only", total="def total(xs):\n    return abs(xs).sum()")
    handed_in("Broken", total="def total(xs):\n    return nothing")
    assert grade() == {"Right": 10, "Half": 5, "Mean": 0, "Positive only": 0, "Broken": 0}
    said = {path.stem: path.read_text() for path in (tmp_path / "feedback").iterdir()}
    assert "5 of 10 points" in said["half"] and "Not attempted" in said["half"]
    assert "five numbers" in said["mean"] and "you gave" in said["mean"]
    assert "not the hidden ones" in said["positive-only"]
    assert "nothing" in said["broken"] and "line 2" in said["broken"]
    assert "SECRET" not in "".join(said.values())


def test_grading_again_passes_over_its_own_feedback(grade, handed_in):
    handed_in("Half", total=RIGHT)
    assert [grade("--feedback", "work/feedback") for _ in range(2)] == [{"Half": 5}] * 2


def test_the_inputs_are_new_each_time(grade, handed_in, tmp_path):
    handed_in("Zero", total="def total(xs):\n    return 0")
    texts = {grade() and (tmp_path / "feedback/zero.txt").read_text() for _ in range(2)}
    assert len(texts) == 2


def test_every_bundled_solution_gets_its_point_and_no_starter_does(cli, handed_in):
    exercises = [(lesson, exercise) for lesson in Course() for exercise in lesson.all(Exercise)]
    for kind in ("solution", "starter"):
        path = handed_in(kind)
        entries = {f"{lesson.id}/draft/{e.id}": getattr(e, kind) for lesson, e in exercises}
        path.write_text(json.dumps(json.loads(path.read_text()) | {"entries": entries}))
    solved, untouched = json.loads(cli("grade", "work", "--json").stdout)
    assert [name for name, points in solved["exercises"].items() if not points] == []
    assert solved["points"] == solved["possible"] == len(exercises)
    assert untouched["points"] == 0


def right_if(test):
    """Code that earns its marks only if `test` runs without an error."""
    return f"{test}\n{RIGHT}"


def test_code_can_t_read_or_write_files_or_reach_the_network(grade, handed_in, course, tmp_path):
    other = handed_in("Harmless", total=right_if("import os; os.listdir('/course')"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        tries = {
            "lesson": f"open({str(course / '01-sums.md')!r})",
            "lesson, by its short name": "open('01-sums.md')",
            "instructor's file": "open('marks.txt')",
            "bundled lesson": f"open({str(min(BUNDLED.glob('*.md')))!r})",
            "submission": f"open({str(other)!r})",
            "write": f"open({str(tmp_path / 'made')!r}, 'w')",
            "write inside": "open('/made', 'w')",
            "fork": "import os\nif not os.fork(): os._exit(0)",
            "environment": "import os; os.environ['XDG_STATE_HOME']",
            "network": f"import socket; socket.create_connection({listener.getsockname()}, 2)",
        }
        for name, code in tries.items():
            handed_in(name, total=right_if(code))
        assert grade() == {"Harmless": 5} | dict.fromkeys(tries, 0)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert not (tmp_path / "made").exists()


def test_neither_solutions_nor_hidden_checks_are_in_its_memory(grade, handed_in, tmp_path):
    search = (
        "import gc, linecache, sys\n"
        "places = [*gc.get_objects(), *(sys._getframe(n).f_locals for n in range(5))]\n"
        "texts = [v for p in places if type(p) is dict for v in p.values() if type(v) is str]\n"
        "raise ValueError([t for t in texts if 'SEC' + 'RET' in t or 'five' + ' n' in t[:99]])"
    )
    handed_in("Looks", total=search, scaled=search)
    assert grade() == {"Looks": 0}
    said = (tmp_path / "feedback/looks.txt").read_text()
    assert "rng.uniform" in said and "SECRET" not in said


def test_code_can_t_set_its_own_score(grade, handed_in):
    forge = (
        "import os\nfor fd in range(3, 9):\n    try: os.write(fd, {!r})\n    except OSError: pass"
    )
    replies = [b"[]\n", b"true\n", b'{"points": 10}\n', b'[{"gave": null}]\n']
    for number, reply in enumerate(replies):
        handed_in(f"forges {number}", total=forge.format(reply) + "\nos._exit(0)")
    agreeable = "import tui.lab.cases as c\nc.Response.agrees = lambda *_: True\ntotal = len"
    handed_in("patches", total=agreeable)
    assert set(grade().values()) == {0}


def test_a_damaged_huge_or_endless_submission_costs_only_its_own_marks(grade, handed_in):
    scaled = "def scaled(xs):\n    return 7 * sum(xs)"
    handed_in("damaged").write_text('{"format": "logitlab hand-in", "entr')
    handed_in("huge").write_text(" " * 21_000_000)
    handed_in("deep").write_text("[" * 100_000)
    handed_in("odd", total=["not", "text"])
    handed_in("endless", total="while True: pass", scaled=scaled)
    handed_in("hungry", total=right_if("hoard = bytearray(3 * 2**30)"), scaled=scaled)
    handed_in("loud", total=right_if("print('x' * 10**7)"), scaled=scaled)
    handed_in("quits", total="import os; os._exit(0)", scaled=scaled)
    expected = {"0": 0, "1": 0, "2": 0, "odd": 0, "endless": 5, "hungry": 5, "loud": 10}
    assert grade() == expected | {"quits": 5}


def test_without_a_sandbox_nothing_is_run(cli, course, handed_in, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    done = cli("grade", handed_in("Right", total=RIGHT), "--lessons", course, status=1)
    assert "apt install bubblewrap" in done.stderr and not (tmp_path / "feedback").exists()


def test_a_handout_checks_work_without_holding_answers(cli, course, tmp_path):
    cli("export", "course", "out", "--lessons", course)
    files = {path.name: path.read_text() for path in (tmp_path / "out").iterdir()}
    assert files.keys() == {"01-sums.md", "course.toml", "units.py"}
    for secret in ("SECRET", "WHY-", "[x]", "the mean."):
        assert secret not in files["01-sums.md"]
    (tmp_path / "a.py").write_text("def total(xs):\n    return xs.mean()")
    cli("test", "sums/total", "a.py", "--lessons", "out", status=1)
    for id, code in (("total", RIGHT), ("scaled", SCALED)):
        (tmp_path / "a.py").write_text(code)
        cli("test", f"sums/{id}", "a.py", "--lessons", "out")
    cli("hand-in", "mine.json", "--lessons", "out", "--name", "First Learner")
    assert "10 of 10  First Learner" in cli("grade", "mine.json", "--lessons", course).stdout
    assert "no solutions" in cli("grade", "mine.json", "--lessons", "out", status=1).stderr
