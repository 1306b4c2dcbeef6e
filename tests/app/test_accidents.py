"""Things that go wrong around the app, and keys that come at a bad moment."""

import shutil
import signal
import sys
import time

import pytest

from tests.terminal import Terminal, eventually

DRAFT = "coin/draft/running-share"
COUNTING = """
import time
open('starts', 'a').write('x')
for i in range(10**9):
    show(i=i, progress=i / 1e9)
    time.sleep(0.01)
"""
BROKEN_KEY = """
import sys
from tui.cli import main
from tui.learner.experiment import OpenExperiment
OpenExperiment.pin = lambda self: 1 / 0
sys.exit(main())
"""


@pytest.fixture
def editor(app, coin):
    def start(command):
        t = app("--lessons", coin.parent, "coin/running-share", env={"EDITOR": str(command)})
        return t.see("your rights").press("y", "e").see("^R check")

    return start


def script(tmp_path, text):
    (path := tmp_path / "my editor").write_text(text)
    path.chmod(0o755)
    return path


def test_an_unexpected_error_is_reported_and_logged_and_the_learner_carries_on(state, saved):
    with Terminal([sys.executable, "-c", BROKEN_KEY, "temperature/bars"]) as t:
        t.see("25.8%").press("right", "f").see("Something went wrong", "ZeroDivisionError")
        assert t.press("right").see("temperature 1.5").press("q").ended() == 0
    assert saved()["temperature/settings/bars"] == {"temperature": 1.5}
    assert "Traceback" in (state / "errors.log").read_text()
    (state / "errors.log").unlink()


def test_a_late_reply_opens_nothing(app):
    t = app("temperature/bars").see("25.8%").press("i?").see("Keys").press("?").see("def softmax")
    t.press("escape", "ie").see("def softmax").press("escape", "e").see("Editing")
    assert t.press("escape", "q").ended() == 0


def test_looking_at_things_does_not_restart_a_run(app, block, tmp_path):
    t = app(*block(COUNTING)).see("your rights").press("y").see("x pause")
    for key, sign in (("i", "uses nothing"), ("c", "The code of"), ("?", "Keys"), ("m", "done")):
        t.press(key).see(sign).press("escape").see("x pause")
    assert (tmp_path / "starts").read_text() == "x"


def test_a_lesson_that_is_deleted_while_search_is_open(app, coin):
    shutil.copy(coin, other := coin.with_name("02-other.md"))
    t = app("--lessons", coin.parent).see("your rights").press("y", "/", "other ten").see("2.1")
    other.unlink()
    time.sleep(1)
    t.press("enter").see("no longer in").press("escape").see("of 1 lessons")


def test_a_working_folder_that_is_deleted(app, block, tmp_path):
    (gone := tmp_path / "gone").mkdir()
    t = app(*block("path = file()\nshow(path=path)"), cwd=gone).see("your rights").press("y")
    t.see("Enter to choose")
    gone.rmdir()
    t.press("enter").see("working folder has gone").press("escape")
    t.press("w", "s", "enter").see("wasn't saved")


def test_an_editor_that_returns_at_once_is_followed(editor, state, saved):
    t = editor("true").press("^O").see("Whenever you save it there")
    (path,) = state.glob("*/*.py")
    path.write_text("# saved later\n")
    t.see("# saved later").press("escape")
    path.write_text("# saved later still\n")
    t.press("e").see("# saved later still")
    eventually(lambda: saved().get(DRAFT) == "# saved later still\n")


@pytest.mark.parametrize(
    ("text", "sign"),
    [('echo "# no first line" >> "$1"', "# no first line"), ("#!/bin/sh\nexit 1", "with status 1")],
)
def test_an_odd_editor_leads_back_to_the_app(editor, tmp_path, text, sign):
    editor(script(tmp_path, text)).press("^O").see(sign).press("escape").see("e write it")


@pytest.mark.parametrize("key", ["^C", "\x1c"])
def test_interrupting_the_editor_does_not_end_the_app(editor, tmp_path, key):
    t = editor(script(tmp_path, "#!/bin/sh\nulimit -c 0\necho waiting\nexec sleep 600"))
    t.press("^O").see("waiting").press(key).see("was interrupted").press("escape").see("e write it")


def test_a_slow_link_holds_drawing_back_and_no_late_answer_reaches_the_shell(app, block):
    t = app(*block("n = slider(0, 0, 999, step=1)\nshow(note(f'{n} ' * 300), n=n)"))
    t.see("your rights").press("y")
    for n in range(1, 61):
        t.press("right").see(f"{n} {n} {n}")
    assert b"\x1b[6n" in t.output
    late = []
    t.screen.write_process_input = late.append
    before = len(t.output)
    for _ in range(60):
        t.press("right").settle(0.01)
    assert len(t.output) - before < 20_000 and "120 120" not in t.words
    t.press("q").settle(0.5)
    assert t.process.poll() is None
    while t.process.poll() is None:
        t.type(late.pop() if late else "")
        t.read()
    assert not late and t.ended() == 0


def test_a_signal_ends_the_app_while_the_editor_is_open(editor, tmp_path):
    t = (
        editor(script(tmp_path, "#!/bin/sh\necho waiting\nexec sleep 600"))
        .press("^O")
        .see("waiting")
    )
    t.process.send_signal(signal.SIGTERM)
    assert t.ended() == 0
