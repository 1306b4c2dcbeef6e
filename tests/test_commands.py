import csv
import json
import os
import subprocess

import pytest

from tests.terminal import APP, ROOT
from tui import __version__
from tui.charts.terminal import terminal_theme
from tui.course.catalog import Course
from tui.system import WINDOWS

on_windows = pytest.mark.skipif(not WINDOWS, reason="It is about Windows.")


def values(cli, *words):
    return json.loads(cli("run", *words, "--json").stdout)["values"]


def test_version_and_help(cli):
    assert cli("--version").stdout == f"logitlab {__version__}\n"
    assert {"list", "run", "check", "classify", "class", "doctor"} <= {
        *cli("--help").stdout.split()
    }
    for command in ("run", "check"):
        assert "runs the course's code" in " ".join(cli(command, "--help").stdout.split())


def test_list(cli):
    lessons = json.loads(cli("list", "--json").stdout)
    assert [len(lessons), lessons[0]["id"], lessons[-1]["id"]] == [20, "softmax", "real-model"]
    assert [row["steps"] for row in lessons] == [len(lesson.steps) for lesson in Course()]
    assert all(row["questions"] >= 2 and row["exercises"] >= 1 for row in lessons)
    assert lessons[0]["title"] in cli("list").stdout


def test_run_prints_charts_or_values(cli):
    assert "42.6%" in cli("run", "temperature/bars").stdout
    p = values(cli, "temperature/bars", "--set", "temperature=0,5")["p"]
    assert p == pytest.approx([0.5217, 0.1919, 0.2863], abs=5e-5)


def test_linked_blocks_default_to_the_reference_experiments(cli):
    assert values(cli, "softmax-regression/train")["loss"] == pytest.approx(0.305170, abs=1e-6)
    hidden = values(cli, "hidden-layer/train")
    assert (hidden["loss"], hidden["accuracy"]) == pytest.approx((0.136150, 143 / 150), abs=1e-6)
    assert hidden["held_out_loss"] == pytest.approx(0.82, abs=0.03)
    sweep = values(cli, "scaling-law/sweep")
    losses = [3.812309, 3.673828, 3.420745, 3.158427, 2.990956, 2.938081, 2.916034]
    assert [*sweep["losses"], sweep["floor"]] == pytest.approx([*losses, 2.904051], abs=1e-6)
    assert sweep["exponent"] == pytest.approx(0.6521, abs=5e-5)


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        ("", 1, "run LESSON/BLOCK"),
        ("temprature", 1, "Did you mean temperature?"),
        ("run temperature", 1, "temperature/bars"),
        ("run temperature/none", 1, "It has: bars"),
        ("run temperature/bars --set heat=1", 1, "The controls are: temperature"),
        ("run temperature/bars --set temperature=-1", 1, "from 0.05 to 10"),
        ("run temperature/bars --set temperature=nan", 1, "from 0.05 to 10"),
        ("run temperature/bars --set temperature", 1, "NAME=VALUE"),
        ("--set temperature=1", 1, "needs a block"),
        ("run", 2, "LESSON/BLOCK"),
        ("--bogus", 2, "--help"),
        ("check nowhere", 1, "no folder nowhere"),
        ("--lessons . list", 1, "has no lessons"),
        ("classify none.csv --json", 1, "no file 'none.csv'"),
        ("text . --json", 1, "a folder"),
        ("class watch .", 1, "needs a Linux host" if WINDOWS else "class init"),
        ("class init here", 1, "needs a Linux host" if WINDOWS else "--roster"),
        ("run temperature/bars --class .", 1, "needs a Linux host" if WINDOWS else "class init"),
    ],
)
def test_a_mistake_gets_a_line_or_two(cli, words, status, cause):
    done = cli(*words.split(), status=status)
    assert cause in done.stderr
    assert len(done.stderr.splitlines()) <= 2 and not done.stdout


def test_over_ssh_without_a_terminal_it_suggests_t(cli, monkeypatch):
    monkeypatch.setenv("SSH_CONNECTION", "127.0.0.1 1 127.0.0.1 22")
    assert "ssh -t" in cli(status=1).stderr


def test_json_has_no_nan_and_printing_does_not_break_it(cli, block):
    words = block("print('hello')\nshow(x=float('nan'), y=[1, float('inf')])")
    assert values(cli, *words) == {"x": None, "y": [1, None]}


def test_a_failing_block_fails_the_command(cli, block):
    assert "ZeroDivisionError" in cli("run", *block("1 / 0"), status=1).stderr


def test_new_writes_a_sound_course_and_never_overwrites(cli, tmp_path):
    cli("new", "mine")
    assert "No problems in 1 lesson." in cli("check", "mine").stdout
    (tmp_path / "mine/01-coin.md").write_text("my work")
    cli("new", "mine", status=1)
    assert (tmp_path / "mine/01-coin.md").read_text() == "my work"


def test_listing_a_course_runs_nothing(cli, block, tmp_path):
    cli(*block("open('ran', 'w')")[:2], "list")
    assert not (tmp_path / "ran").exists()


def test_files_in_the_working_folder_shadow_nothing(cli, tmp_path):
    for name in ("engine", "random", "numpy", "json", "lessons", "argparse"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('shadowed')")
    assert len(values(cli, "temperature/bars")["p"]) == 3


def test_ascii_output_is_ascii(cli):
    assert cli("run", "scaling-law/sweep", "--ascii").stdout.isascii()
    assert cli("doctor", "--ascii").stdout.isascii()
    assert set("▘▝▖▗▚▞▄▪•▼⇠⇢⇡⇣◉◌") < set(cli("doctor").stdout)


@on_windows
def test_windows_gets_unicode_and_colour_with_neither_lang_nor_term():
    theme = terminal_theme()
    assert not {"LANG", "TERM"} & os.environ.keys() and (theme.depth, theme.ascii) == (24, False)


def test_output_sent_to_a_file_is_utf_8_with_single_line_ends(block, tmp_path):
    def saved_from(*words):
        with open(tmp_path / "out", "wb") as file:
            subprocess.run([*APP, *map(str, words)], stdout=file, cwd=ROOT, check=True)
        data = (tmp_path / "out").read_bytes()
        assert b"\r\r" not in data and b"\x1b" not in data
        return data.decode("utf-8")

    chart = saved_from("run", *block("print('Σ 東')\nshow(bars(['é', 'b'], [1, 2]))"))
    assert set("Σ東é█") < set(chart)
    saved_from("sweep", "--budgets", "1e7", "--jobs", 1)
    assert [len(row) for row in csv.reader(saved_from("runs").splitlines())] == [7] * 7


def test_a_long_result_is_kept_until_a_file_that_it_read_changes(cli, block, tmp_path):
    words = block("def read():\n    return open('n.txt').read()\nshow(n=keep(read))")
    said = []
    for text in ("1", "1", "2"):
        (tmp_path / "n.txt").write_text(text)
        done = json.loads(cli("run", *words, "--json").stdout)
        said.append((done["values"]["n"], done["kept"]))
    assert said == [("1", False), ("1", True), ("2", False)]


def test_an_exercise_is_checked_from_a_file_as_notepad_saves_it(cli, coin, tmp_path):
    words = ("test", "--lessons", coin.parent, "coin/running-share", "mine.py")
    code = "import numpy as np\r\ndef running_share(h):  # Σ\r\n    return np.cumsum(h) / "
    (tmp_path / "mine.py").write_bytes((code + "len(h)").encode("utf-8-sig"))
    assert "Divide by the flips so far" in cli(*words, status=1).stdout
    (tmp_path / "mine.py").write_bytes((code + "np.arange(1, len(h) + 1)").encode("utf-8-sig"))
    assert "✓ All 2 checks passed" in cli(*words).stdout


@pytest.mark.unix
def test_a_locale_that_is_not_utf_8_gets_ascii(cli, monkeypatch):
    monkeypatch.setenv("LANG", "C")
    assert cli("run", "temperature/bars").stdout.isascii()
    assert "export LANG=C.UTF-8" in cli("doctor").stdout


def test_classify_text_and_fit_answer_in_json(cli, tmp_path):
    rows = [f"{i % 7};{i % 2 * 5 + i % 3},5;{['low', ' High'][i % 2]}" for i in range(80)]
    (tmp_path / "table.csv").write_text("\n".join(["Survey", "", "a;b;kind", *rows]))
    found = json.loads(cli("classify", "table.csv", "--label", "kind", "--json").stdout)
    assert (found["rows"], [*found["classes"].values()]) == (80, [40, 40])
    assert found["held_out_accuracy"] == 1

    words = " ".join(f"Der Bär grüßt {n} Möwen." for n in range(400))
    (tmp_path / "text.txt").write_text(words, "latin-1")
    found = json.loads(cli("text", "text.txt", "--json").stdout)
    assert found["characters"] == len(words) and 0 < found["held_out_loss"] < found["best_n_gram"]

    runs = [
        f"{n}M,{d}B,{1.7 + 400 / (n * 1e6) ** 0.34 + 410 / (d * 1e9) ** 0.28}"
        for n in (10, 40, 150, 600)
        for d in (1, 4, 20, 100)
    ]
    (tmp_path / "runs.csv").write_text("\n".join(["params,tokens,loss", *runs]))
    found = json.loads(cli("fit", "runs.csv", "--json").stdout)
    assert [found[k] for k in ("E", "alpha", "beta")] == pytest.approx([1.7, 0.34, 0.28], abs=1e-3)
    assert {"A", "B", "intervals"} <= found.keys()


@pytest.mark.unix
def test_a_block_with_a_symbol_that_no_file_name_can_hold_is_kept(cli, block, monkeypatch):
    for name, value in {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}.items():
        monkeypatch.setenv(name, value)
    words = block('show(x=keep(len, "reading…"))')
    assert json.loads(cli("run", *words, "--json").stdout)["values"] == {"x": 8}
