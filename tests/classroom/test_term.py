"""A class from its roster to the next term, on a real sshd with Debian's default settings."""

import pwd
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.classroom.host import LOGITLAB, TEACHER, Host
from tests.classroom.people import asks_for_a_shell, export, open_exercise, pass_softmax, passes
from tests.homework.conftest import needs_sandbox
from tests.terminal import ROOT, Terminal
from tui.classroom import accounts
from tui.classroom.folder import ClassFolder
from tui.errors import Refusal

pytestmark = pytest.mark.xdist_group("sshd")
FORMAT_1 = Path(__file__).with_name("format1")  # As the first release wrote them.
RESTRICTED = "The app needs a terminal"


def make_accounts(host, roster):
    script = host.init(roster, "--accounts")
    assert script.returncode == 0, script.stderr
    starts = host.log.count("Server listening")
    done = host.run("root", "sh", "-c", script.stdout)
    if done.returncode == 0:
        host.wait_for_sshd(starts + 1)
    return done


def passwords(host):
    return dict(line.split(":") for line in (host.root / "passwords.txt").read_text().split())


def test_missing_accounts_get_passwords_only_once_sshd_restricts_them(bare_host):
    host, roster = bare_host, "Name,ID number,Email address\nN,S7,new1@example.edu\nL,S1,learner1\n"
    host.serve()
    (earlier := host.settings.with_name("a.conf")).write_text("Match User new1\nForceCommand id\n")
    assert "wouldn't restrict new1" in make_accounts(host, roster).stderr
    assert host.shell("getent shadow new1").stdout.startswith("new1:!:")
    assert not host.settings.exists()

    earlier.unlink()
    for _ in range(2):
        assert make_accounts(host, roster).returncode == 0
    assert (host.root / "passwords.txt").read_text().count(":") == 1
    assert (host.root / "passwords.txt").stat().st_mode & 0o777 == 0o600
    with Terminal(host.ssh_with_password("new1", passwords(host)["new1"], "-t")) as learner:
        learner.see("You are in a class").press("^C").ended()
    row = export(host)["new1"]
    assert (row["name"], row["student id"], row["e-mail"]) == ("N", "S7", "new1@example.edu")


def test_sixty_learners_can_be_at_the_password_prompt_at_once(can_host):
    names = [f"learner{n}" for n in range(60)]
    with Host(names) as host:
        host.settings.write_text(host.init("\n".join(names)).stdout)
        host.settings.with_name("a.conf").write_text("Match User learner*\nForceCommand echo in\n")
        hashed = host.shell("echo learner0:secret | chpasswd -c SHA256; getent shadow learner0")
        host.shell(f"sed -i 's|:[*]:|:{hashed.stdout.split(':')[1]}:|' /etc/shadow")
        host.serve()
        clients = [
            subprocess.Popen(
                host.ssh_with_password(name, "secret", "-nT", typing=3), stdout=subprocess.PIPE
            )
            for name in names
        ]
        assert [client.communicate()[0] for client in clients] == [b"in\n"] * 60


def test_no_failed_step_loosens_sshd(host):
    before = host.settings.read_text()
    assert "no such account: 'lerner3'" in host.init("lerner3\n", "--install").stderr
    assert "can't log in" in host.init("daemon\n", "--install").stderr
    assert "can't read" in host.init("learner3", "--lessons", copy_of_lessons(host, 0o700)).stderr
    (broken := host.settings.with_name("z.conf")).write_text("Nonsense yes\n")
    assert "Nonsense" in host.init("learner3\n", "--install").stderr
    broken.unlink()
    assert host.settings.read_text() == before

    # Someone may save what it prints and install that, without noticing that it failed.
    assert host.init("lerner3\n").stdout == before
    host.settings.unlink()
    assert "Match User learner1,learner2" in host.init("lerner3\n").stdout

    host.settings.write_text(before + "    MaxSessions 1\n")
    assert "would be lost" in host.init("learner3\n", "--install").stderr


def test_each_kind_of_forwarding_is_off_by_name(host):
    settings = host.shell("sshd -T -C user=learner1").stdout.splitlines()
    assert {"disableforwarding yes", "x11forwarding no", "allowagentforwarding no"} <= {*settings}


def test_a_directory_that_ignores_capitals_needs_a_group(monkeypatch):
    look_up = pwd.getpwnam
    accounts.check_spellings(["nobody"], [])
    monkeypatch.setattr(pwd, "getpwnam", lambda name: look_up(name.lower()))
    with pytest.raises(Refusal, match="--learner-group"):
        accounts.check_spellings(["nobody"], [])


def test_a_learner_group_restricts_its_members_whatever_they_are_called(host):
    host.shell("groupadd -U learner3 learners")
    assert host.init("learner1", "--learner-group", "learners", "--install").returncode == 0
    assert host.init("learner1", "--install").returncode == 0
    host.reload()
    assert "isn't on any class's roster" in asks_for_a_shell(host, "learner3")
    assert "instructors' group" in host.init("learner1", "--learner-group", "instructors").stderr


def copy_of_lessons(host, mode=0o755):
    (folder := host.root / "lessons").mkdir(mode)
    shutil.copy(ROOT / "lessons/01-softmax.md", folder)
    return folder


def see_the_pass(host, first=()):
    with host.log_in("learner1") as learner:
        for text, key in first:
            learner.see(text).press(key)
        open_exercise(learner).see("passed").press("^C").ended()


def test_work_outlasts_a_change_of_course_and_stays_out_of_the_next_class(host):
    with host.log_in("learner1") as learner:
        pass_softmax(open_exercise(learner)).press("^C").ended()
    host.shell(f"logitlab class init class --lessons {copy_of_lessons(host)}")
    see_the_pass(host, [("Run them only if you trust", "y")])
    assert passes(row := export(host)["learner1"]) == 1 and "exercises in temperature" not in row
    host.shell("logitlab class init class --bundled --jobs 2")
    assert ClassFolder.open(host.folder).cores == 2
    see_the_pass(host)
    assert passes(row := export(host)["learner1"]) == 1 and "exercises in temperature" in row

    host.shell("logitlab class remove class learner2")
    assert list(export(host)) == ["learner1"]
    assert "no longer in the class" in asks_for_a_shell(host, "learner2")

    (earlier,) = host.root.glob("home/learner1/.local/state/logitlab/class-*.json")
    kept = earlier.read_bytes()
    host.shell("logitlab class archive class")
    assert "has ended" in asks_for_a_shell(host, "learner1")
    assert host.run("learner1", "rm", host.folder / "learner1/work.json").returncode == 1
    assert "archived" in host.init("learner3").stderr

    assert host.init("learner1\nlearner3", "--install", folder=host.root / "next").returncode == 0
    host.reload()
    with host.log_in("learner1") as learner:
        assert "passed" not in open_exercise(learner).settle().words
        learner.press("^C").ended()
    assert passes(export(host, host.root / "next")["learner1"]) == 0
    assert passes(export(host)["learner1"]) == 1 and earlier.read_bytes() == kept
    assert "uid=" not in asks_for_a_shell(host, "learner2")

    host.shell("logitlab class reopen class")
    see_the_pass(host, [("Which class?", "1\r")])


def test_a_class_of_format_1_opens_whole_and_keeps_its_work(bare_host):
    host, state = bare_host, "home/learner1/.local/state/logitlab"
    host.shell(f"""
        install -d class; install -m 644 {FORMAT_1}/class.json class
        install -d -m 2775 -g instructors class/.instructors
        for a in learner1 learner2; do install -d -m 2750 -o $a -g instructors class/$a; done
        install -m 640 -o learner1 -g instructors {FORMAT_1}/status.json class/learner1
        mkdir -p {state}; cp {FORMAT_1}/progress.json {state}; chown -R learner1 home/learner1
    """)
    old = (FORMAT_1 / "logitlab.conf").read_text().replace("FOLDER", str(host.folder))
    host.settings.write_text(old.replace("PYTHON", sys.executable))
    host.serve()
    before = export(host)
    assert (before["learner1"]["name"], passes(before["learner1"])) == ("Learner Önë", 1)
    see_the_pass(host)

    host.shell("logitlab class init class --install")
    host.reload()
    assert "Learner" not in (host.folder / "class.json").read_text()
    assert RESTRICTED in asks_for_a_shell(host, "learner2")
    see_the_pass(host)
    after = export(host)
    for book in (before, after):
        del book["learner1"]["last seen"]
    assert after == before
    assert "# an old draft" in host.run(TEACHER, "cat", "class/learner1/work.json").stdout
    assert (host.root / state / "progress.json").read_text() == (
        FORMAT_1 / "progress.json"
    ).read_text()


def test_the_instructor_can_tell_a_pass_after_the_solution(host):
    with host.log_in("learner1") as learner:
        open_exercise(learner).press("^R").see("✗").press("^T", "^T", "^T", "y")
        pass_softmax(learner).press("^C").ended()
    row = export(host)["learner1"]
    assert row["passed after seeing the solution"] == "1"
    assert row["which those were"] == "softmax/write-softmax"
    with host.log_in(TEACHER, *LOGITLAB, "class", "watch", host.folder) as teacher:
        teacher.see("1 after").press("n").see("This divides the scores themselves", "1 learner")


@needs_sandbox
def test_a_lab_and_a_laptop_s_homework_reach_the_gradebook(host):
    with host.log_in("learner1") as learner:
        pass_softmax(open_exercise(learner)).press("^C").ended()
    home = host.root / "home"
    (home / "learner3/a.py").write_text("from engine import softmax")
    laptop = (
        "cd; logitlab test softmax/write-softmax a.py; logitlab hand-in work.json --name 'C Three'"
    )
    assert host.run("learner3", "sh", "-ec", laptop).returncode == 0
    desk = home / TEACHER
    (desk / "work.json").write_text((home / "learner3/work.json").read_text())
    (desk / "course.toml").write_text('name = "Lab 1"\n[lessons]\nsoftmax = 4\n')
    (desk / "book.csv").write_text(
        "Student,ID,SIS Login ID,Lab 1 (7)\n    Points Possible,,,4.00\n"
        '"One, A",1,learner1@example.edu,\n"Two, B",2,learner2,\n"Three, C",3,c3,\n'
    )
    grade = f"cd; logitlab grade {host.folder} work.json --lessons course.toml --gradebook book.csv"
    done = host.run(TEACHER, "sh", "-ec", grade)
    assert done.returncode == 0, done.stderr
    rows = (desk / "book-graded.csv").read_text().splitlines()
    assert [row.rpartition(",")[2] for row in rows[2:]] == ["4", "0", "4"]
    assert "4 of 4" in (desk / "feedback/learner1.txt").read_text()
    assert (
        "1 of"
        in host.run("learner1", "sh", "-c", "cd; logitlab hand-in a --class ../../class").stdout
    )
