"""`logitlab sweep`, on this machine."""

import csv
import json
import re

import pytest

from tests.terminal import eventually, family, wait_until_gone
from tui.cli.sweep import ProgressBar
from tui.learner.runs import RunList

SMALL = ("sweep", "--budgets", "1e7")


def listed(cli):
    return list(csv.DictReader(cli("runs").stdout.splitlines()))


def test_any_number_of_jobs_gives_the_same_runs_and_lists_them_once(cli):
    one = json.loads(cli(*SMALL, "--jobs", 1, "--json").stdout)
    assert "6 runs, of which 6 had been kept" in cli(*SMALL).stdout
    assert json.loads(cli(*SMALL, "--jobs", 2, "--json", "--fresh").stdout) == one
    assert sorted((int(r["params"]), int(r["tokens"]), float(r["loss"])) for r in listed(cli)) == [
        (run["params"], run["tokens"], run["loss"]) for run in one
    ]
    cli(*SMALL, "--seed", 1, "--jobs", 1)
    assert len({run["loss"] for run in listed(cli)}) == 12


def test_files_in_the_working_folder_shadow_nothing_in_the_pool(any_system, cli, tmp_path):
    for name in ("engine", "random", "signal", "pickle"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('shadowed')")
    assert len(json.loads(cli(*SMALL, "--jobs", 2, "--json").stdout)) == 6


def test_after_a_kill_no_process_is_left_and_it_goes_on(background, cli):
    words = ("sweep", "--budgets", "1e9", "--jobs", 2)
    command = background(*words)
    eventually(lambda: RunList().all())
    everyone = family(command.pid)
    command.kill()
    wait_until_gone(everyone)
    assert len(everyone) >= 3 and (before := len(RunList().all())) < 7
    assert int(re.search(r"7 runs, of which (\d)", cli(*words).stdout)[1]) >= before
    assert len(listed(cli)) == 7


def test_it_shows_a_bar_and_an_estimate_and_goes_on_after_ctrl_c(app, cli):
    words = ("sweep", "--budgets", "1e9", "--jobs", 2)
    t = app(*words).until(lambda: RunList().all())
    everyone = family(t.process.pid)
    assert t.press("^C").ended() == 130 and b"Traceback" not in t.output
    wait_until_gone(everyone)
    assert re.search(rb"\[#*\.+\] +\d+%  \d of 7 runs", t.output)
    stopped = re.search(r"Stopped after (\d) run", t.words)[1]
    assert re.search(f"7 runs, of which [{stopped}-6] had been kept", cli(*words).stdout)
    assert len(listed(cli)) == 7


def test_the_estimate_counts_only_the_work_since_it_resumed(monkeypatch, capsys):
    clock = iter([0, 0, 60, 7200])
    monkeypatch.setattr("tui.cli.sweep.monotonic", lambda: next(clock))
    monkeypatch.setattr("tui.system.is_terminal", lambda _: False)
    bar = ProgressBar(8)
    for share, finished in [(0.5, 4), (0.75, 5), (0.75, 6)]:
        bar.show(share, finished)
    assert capsys.readouterr().err.splitlines() == [
        "[##################......]  75%  5 of 8 runs, about 60 s left",
        "[##################......]  75%  6 of 8 runs, about 2.0 h left",
    ]


@pytest.mark.parametrize(
    ("words", "cause"),
    [("--budgets lots", "3e9,1e10"), ("--budgets 1e30", "1e14"), ("--seed -1", "whole number")],
)
def test_a_mistake_is_named(cli, words, cause):
    assert cause in cli("sweep", *words.split(), status=1).stderr
