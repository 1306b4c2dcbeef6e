"""What the instructor and the learners do again and again on a test host."""

import csv
import io
import subprocess

from tests.classroom.host import LOGITLAB, TEACHER


def watch(host):
    return host.log_in(TEACHER, *LOGITLAB, "class", "watch", host.folder).see("of 2 here")


def export(host, folder=None):
    done = host.run(TEACHER, *LOGITLAB, "class", "export", folder or host.folder)
    assert done.returncode == 0, done.stderr
    rows = csv.DictReader(io.StringIO(done.stdout.removeprefix("\ufeff")))
    return {row["account"]: row for row in rows}


def open_exercise(learner):
    learner.see("instructors can see").press("/", "write softmax", "enter", "e")
    return learner.see("^R check")


def asks_for_a_shell(host, user):
    """What they are told."""
    done = subprocess.run(host.ssh(user, "-T", "id"), capture_output=True, text=True, input="")
    return done.stdout + done.stderr


def pass_softmax(learner):
    """From the open exercise, by changing the starter's last line."""
    learner.press("end", *["backspace"] * len("z / z.sum()"))
    return learner.paste("np.exp(z) / np.exp(z).sum()").press("^R").see("✓ passed")


def passes(row):
    return next(int(value) for key, value in row.items() if key.startswith("exercises passed"))
