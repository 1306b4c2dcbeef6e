"""A lab through a real sshd, with a user id for each person."""

import csv
import io
import json
import os
import subprocess

import pytest

from tests.classroom.host import LOGITLAB, TEACHER, Host, obstacle
from tests.terminal import eventually

# Learners' ids are the machine's, whatever the namespace, so these tests must not overlap.
pytestmark = pytest.mark.xdist_group("sshd")


@pytest.fixture
def host():
    if reason := obstacle():
        (pytest.fail if os.environ.get("REQUIRE_SSHD") else pytest.skip)(reason)
    with Host(["learner1", "learner2", "learner3"]) as host:
        done = host.init("Lab A\n\nName;Login\n=1+1;Learner1\n[/]Second;learner2\n")
        assert done.returncode == 0, done.stderr
        host.serve(done.stdout)
        yield host


def watch(host):
    return host.log_in(TEACHER, *LOGITLAB, "class", "watch", host.folder).see("of 2 here")


def export(host):
    done = host.run(TEACHER, *LOGITLAB, "class", "export", host.folder)
    assert done.returncode == 0, done.stderr
    rows = csv.DictReader(io.StringIO(done.stdout.removeprefix("\ufeff")))
    return {row["account"]: row for row in rows}


def open_exercise(learner):
    learner.see("instructors can see").press("/", "write softmax", "enter", "e")
    return learner.see("^R check")


def test_a_lab_from_login_to_gradebook(host):
    with host.log_in("learner1") as learner, watch(host) as teacher:
        open_exercise(learner).press("enter", "# my idea", "^R", "^G").see("✗")
        teacher.see("1 of 2 here", "HAND UP", "softmax/", "not yet", "[/]Second")
        teacher.press("enter").see("# my idea", "Failed checks in a row: 1").press("escape")

        teacher.press("i", "temperature/bars").see("One dial").press("enter")
        teacher.press("temperature=0.5", "enter").see("Everyone is invited")
        learner.see("invites you").press("escape", "J").see("▸ temperature 0.5", "52.2%")
        learner.press("n", "1").see("Heat does help")

        teacher.press("a", "enough heat").see("1 answered").press("enter").see("First answers of 1")
        assert "learner1" not in teacher.settle().words
        learner.press("/", "write softmax", "enter", "e").see("# my idea")
        assert learner.press("^C").ended() == 0
    book = export(host)
    assert [book["learner1"][key] for key in ("name", "results are", "right first time")] == [
        "'=1+1", "self-reported", "0",
    ]  # fmt: skip
    assert book["learner1"]["last seen"] and not book["learner2"]["last seen"]


def test_a_dropped_connection_loses_nothing_and_leaves_nothing(host):
    with host.log_in("learner1") as learner:
        open_exercise(learner).press("enter", "# half a thought").see("# half a thought")
        assert len(host.processes("learner1")) >= 3
        learner.process.kill()
    eventually(lambda: not host.processes("learner1"))
    with host.log_in("learner1") as learner:
        learner.see("Write softmax").press("e").see("# half a thought")


def test_ssh_gives_only_the_app(host):
    done = subprocess.run(
        host.ssh("learner1", "-T", "id"), capture_output=True, text=True, input=""
    )
    assert "ssh -t" in done.stderr and "uid=" not in done.stdout
    forward = host.ssh("learner1", "-W", f"127.0.0.1:{host.port}")
    assert "prohibited" in subprocess.run(forward, capture_output=True, text=True, input="").stderr


def test_learners_cannot_reach_each_other_s_work_or_pose_as_the_instructor(host):
    with host.log_in("learner1") as learner:
        open_exercise(learner).press("x", "^C").ended()
    status, desk = host.folder / "learner1/status.json", host.folder / ".instructors"
    (progress,) = host.root.glob("home/learner1/.local/state/logitlab/class-*.json")
    assert (status.parent.stat().st_mode & 0o7777, status.stat().st_mode & 0o777) == (0o2750, 0o640)
    assert host.run(TEACHER, "cat", status).returncode == 0
    assert host.run("learner1", "cat", progress).returncode == 0
    for command in (
        ["cat", status],
        ["cat", progress],
        ["touch", status.with_name("other")],
        ["mv", status.parent, host.folder / "moved"],
        ["touch", desk / "invitation.json"],
        ["touch", host.folder / "class.json"],
    ):
        assert "Permission denied" in host.run("learner2", *command).stderr
    assert (
        "for instructors" in host.run("learner2", *LOGITLAB, "class", "export", host.folder).stderr
    )


def test_latecomers_are_added_and_nothing_is_lost(host):
    host.run("learner1", "touch", kept := host.folder / "learner1/kept")
    assert "Match User learner1,learner2,learner3\n" in host.init("learner3\n").stdout
    assert kept.exists() and export(host)["learner2"]["name"] == "[/]Second"
    assert "for instructors alone" in host.init(TEACHER).stderr


def test_a_learner_s_bad_file_harms_neither_the_dashboard_nor_the_export(host):
    def plant(script):
        assert host.run("learner1", "sh", "-c", f'rm -rf "$0"; {script}', status).returncode == 0

    status, rude = host.folder / "learner1/status.json", "[/]\x1b]0;owned\x07=cmd()"
    with watch(host) as teacher:
        for script, problem in {
            'echo "{" > "$0"': "damaged",
            'truncate -s 50G "$0"': "too large",
            'ln -s ../class.json "$0"': "a link",
            'mkfifo "$0"': "ordinary file",
        }.items():
            plant(script)
            teacher.see(problem)
            assert problem in export(host)["learner1"]["problem"]
        fields = dict.fromkeys(["position", "writing", "code", "failure"], rude)
        entries = {"temperature/first/ranking": rude, "capstone/score/commit": {"low": rude}}
        stored = {"version": 1, "connected": True, "since": 1e308, "entries": entries, **fields}
        plant(f"printf %s '{json.dumps(stored)}' > \"$0\"")
        teacher.see("1 of 2 here", "[/]]0;owned=cmd()").press("enter").see("Latest exercise")
        teacher.press("escape", "c").see("Nobody has committed")
        assert "owned" not in teacher.screen.title and "cmd" not in str(export(host))
        assert teacher.press("q").ended() == 0
