"""A lab through a real sshd, with a user id for each person."""

import json
import subprocess

import pytest

from tests.classroom.host import LOGITLAB, TEACHER
from tests.classroom.people import export, open_exercise, watch
from tests.terminal import eventually

# Learners' ids are the machine's, whatever the namespace, so these tests must not overlap.
pytestmark = pytest.mark.xdist_group("sshd")


def test_a_lab_from_login_to_gradebook(host):
    with host.log_in("learner1") as learner, watch(host) as teacher:
        open_exercise(learner).press("enter", "# my idea", "^R").see("✗")
        learner.press("^G", "Why exp?", "enter").see("^R check")
        teacher.see("1 of 2 here", "HAND UP", "softmax/", "not yet", "[/]Second", "Why exp?")
        teacher.press("enter").see("# my idea", "Failed checks in a row: 1")
        teacher.press("r", "It keeps them positive.", "enter").see("Sent to learner1 alone")
        learner.see("writes to you: It keeps them positive.").press("^G").see("To you alone")
        learner.press("escape", "backspace", "a too").see("# my idea too")
        teacher.press("escape").lose("HAND UP").press("w", "Ten minutes left.", "enter")
        learner.see("writes to everyone: Ten minutes left.")

        teacher.press("i", "temperature/bars").see("One dial").press("enter")
        teacher.press("temperature=0.5", "enter").see("Everyone is invited")
        learner.see("invites you").press("escape", "J").see("▸ temperature 0.5", "52.2%")
        learner.press("n", "1").see("Heat does help")

        teacher.press("a", "enough heat").see("1 answered").press("enter").see("First answers of 1")
        assert "learner1" not in teacher.settle().words
        teacher.press("escape", "escape", "n").see("Most-missed", "enough heat", "1 of 1")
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
    assert "Second" not in (host.folder / "class.json").read_text()
    assert host.run(TEACHER, "cat", status).returncode == 0
    assert host.run("learner1", "cat", progress).returncode == 0
    for command in (
        ["cat", status],
        ["cat", status.with_name("work.json")],
        ["cat", progress],
        ["cat", desk / "people.json"],
        ["ls", host.folder / ".messages/learner1"],
        ["touch", host.folder / ".messages/learner2/messages.json"],
        ["touch", desk / "messages.json"],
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
        entries["softmax/mistakes/write-softmax"] = [rude, 7, {}]
        stored = {"version": 1, "connected": True, "since": 1e308, "entries": entries, **fields}
        plant(f"printf %s '{json.dumps(stored)}' > \"$0\"")
        teacher.see("1 of 2 here", "[/]]0;owned=cmd()").press("enter").see("Latest exercise")
        teacher.press("escape", "c").see("Nobody has committed")
        assert "cmd" not in teacher.press("escape", "n").see("1 learner").words
        assert "owned" not in teacher.screen.title and "cmd" not in str(export(host))
        assert teacher.press("q").ended() == 0


@pytest.mark.parametrize("scp", [["scp"], ["scp", "-O"]], ids=["by SFTP", "as older clients do"])
def test_learners_copy_their_own_files_and_nobody_else_s(host, tmp_path, scp):
    def copy(*words):
        return subprocess.run(
            [*scp, *host.client_options(), *words], capture_output=True, text=True
        )

    (mine := tmp_path / "my data.csv").write_text("x,y\n1,2\n")
    mine.chmod(0o644)
    assert copy("-p", mine, "learner1@127.0.0.1:").returncode == 0
    (back := tmp_path / "back").mkdir()
    assert copy("learner1@127.0.0.1:*.csv", back).returncode == 0
    assert (back / mine.name).read_text() == mine.read_text()

    host.run("learner1", "sh", "-c", "cp ~/*.csv ~/open.csv; chmod 644 ~/open.csv")
    for path in (host.root / "home/learner1/open.csv", host.folder / ".instructors/people.json"):
        assert copy(f"learner2@127.0.0.1:{path}", back).returncode == 1
    assert len(list(back.iterdir())) == 1


def test_sftp_starts_in_the_learner_s_home(host):
    sftp = ["sftp", *host.client_options(), "-b", "-", "learner1@127.0.0.1"]
    done = subprocess.run(sftp, input="pwd\n", capture_output=True, text=True)
    assert f"{host.root}/home/learner1" in done.stdout
