import errno
import json
import random
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from filelock import FileLock

from tests.terminal import ROOT
from tui.course.catalog import Course
from tui.course.model import Exercise, Goal, Question
from tui.learner.progress import Progress
from tui.learner.store import Store

WRITER = """
import itertools, os, pathlib, sys
from tui.learner.store import Store
store = Store(pathlib.Path(sys.argv[1]))
for n in itertools.count((store.get("n") or 0) + 1):
    store.set("n", n)
    store.set("draft", str(n) * 20_000)
    store.save()
    os.write(1, b"%d " % n)
"""


@pytest.fixture
def path(state):
    state.mkdir(parents=True)
    return state / "progress.json"


def test_kills_in_mid_write_leave_a_whole_file_and_no_litter(path):
    rng = random.Random(0)
    for _ in range(10 if sys.platform == "win32" else 100):
        command = [sys.executable, "-c", WRITER, path]
        with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) as writer:
            said = writer.stdout.read(2)
            time.sleep(rng.uniform(0, 0.01))
            writer.kill()
            last = int((said + writer.stdout.read()).split()[-1])
        store = Store(path)
        assert store.get("n") >= last and store.get("draft") == str(store.get("n")) * 20_000
        assert store.take_notices() == []
    assert len(list(path.parent.iterdir())) <= 3


def test_two_copies_keep_each_other_s_entries(path):
    one, two = Store(path), Store(path)
    for n in range(3):
        one.set(f"one/{n}", n)
        two.set(f"two/{n}", n)
        one.save()
        two.save()
    assert len(Store(path).entries()) == 6


def test_a_draft_that_two_copies_edit_is_kept_twice(path):
    one, two = Store(path), Store(path)
    for store, code in ((one, "first"), (two, "second")):
        store.open_draft("a/draft/b")
        store.set("a/draft/b", code)
    one.save()
    two.save()
    (kept,) = path.parent.glob("*.py")
    assert (kept.read_text(), Store(path).get("a/draft/b")) == ("first", "second")
    assert str(kept) in two.take_notices()[0]


@pytest.mark.parametrize(
    "damage", [b"", b'{"version": 1, "entr', b"\xff\x00", b"[]", b'{"version": 1, "entries": 3}']
)
def test_a_damaged_file_is_kept_aside_and_reported(path, damage):
    path.write_bytes(damage)
    store = Store(path)
    store.set("a", 1)
    store.save()
    (kept,) = path.parent.glob("*damaged*")
    assert kept.read_bytes() == damage and str(kept) in store.take_notices()[0]
    assert Store(path).get("a") == 1


def test_a_newer_file_is_left_untouched(path):
    path.write_text(newer := json.dumps({"version": 2, "lessons": []}))
    store = Store(path)
    store.set("a", 1)
    store.save()
    (notice,) = store.take_notices()
    assert path.read_text() == newer and "newer" in notice and store.get("a") == 1


@pytest.mark.unix
def test_a_full_disk_is_reported_once_and_the_work_is_saved_later(path):
    import resource

    store, limits = Store(path), resource.getrlimit(resource.RLIMIT_FSIZE)
    store.set("old", 1)
    store.save()
    store.set("draft", "x" * 50_000_000)
    resource.setrlimit(resource.RLIMIT_FSIZE, (40_000_000, limits[1]))
    try:
        store.save()
        store.save()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    (notice,) = store.take_notices()
    assert "isn't being saved" in notice and Store(path).entries() == {"old": 1}
    store.save()
    assert Store(path).entries().keys() == {"old", "draft"}


def test_a_copy_that_is_stopped_with_the_lock_does_not_hang_another(path):
    store = Store(path)
    store.set("a", 1)
    with FileLock(path.with_suffix(".lock")):
        store.save()
    assert "another window" in store.take_notices()[0] and store.unsaved


@pytest.mark.unix
def test_it_is_saved_on_a_disk_that_has_no_locks(path, monkeypatch):
    def flock(*_):
        refusals.append(OSError(errno.ENOLCK, "No locks available"))
        raise refusals[-1]

    refusals, store = [], Store(path)
    monkeypatch.setattr("fcntl.flock", flock)
    store.set("a", 1)
    store.save()
    assert refusals and store.take_notices() == [] and Store(path).entries() == {"a": 1}


def test_it_is_saved_while_another_copy_is_reading_the_file(path):
    store = Store(path)
    store.set("a", 1)
    store.save()
    store.set("a", 2)
    with open(path, "rb") as reading:
        threading.Timer(0.2, reading.close).start()
        store.save()
    assert store.take_notices() == [] and Store(path).get("a") == 2


def test_it_is_saved_later_if_something_holds_the_file_open_for_long(path):
    store = Store(path)
    store.set("a", 1)
    store.save()
    store.set("a", 2)
    with open(path, "rb"):
        store.save()
        assert store.unsaved == bool(store.take_notices()) == (sys.platform == "win32")
    store.save()
    assert Store(path).get("a") == 2 and not list(path.parent.glob(".*"))


def test_rewording_and_reordering_lose_nothing(coin):
    progress = Progress.of(course := Course(coin.parent))
    (question,) = course["coin"].all(Question)
    progress.lesson(course["coin"]).question(question.id).add_answer("Yes, since", right=False)
    progress.store.save()
    head, first, second = coin.read_text().replace("Yes, since", "Yes:").split("\n## ")
    coin.rename(coin.with_name("07-coin.md")).write_text("\n## ".join([head, second, first]))
    course = Course(coin.parent)
    assert [q.id for q in Progress.of(course).lesson(course["coin"]).missed()] == [question.id]


def test_a_version_1_file_opens_whole(path):
    shutil.copy(sample := Path(__file__).with_name("progress-1.json"), path)
    progress = Progress.of(course := Course())
    assert progress.store.entries() == json.loads(sample.read_text())["entries"]
    record = progress.lesson(lesson := course["softmax"])
    steps = {step.id for step in lesson.steps if record.step(step.id).seen}
    assert steps == {"tomorrow", "scores", "divide", "exponentials", "shift", "sigmoid", "yours"}
    assert [record.count_done(kind) for kind in (Question, Goal, Exercise)] == [2, 3, 1]
