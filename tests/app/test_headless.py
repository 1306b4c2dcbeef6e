"""The whole app under Textual's pilot. It needs no terminal, so it runs on Windows too."""

import asyncio
import contextlib
import gc
import sys
import time

import pytest
from textual import events

from tests.terminal import PATIENCE
from tui.app.course_app import LogitLab
from tui.charts.theme import Theme
from tui.course.catalog import Course
from tui.lab.worker import Worker
from tui.learner.learner import Learner

DRAFT = "coin/draft/running-share"
SOLUTION = "np.cumsum(heads) / np.arange(1, len(heads) + 1)"


class Seat:
    """A learner at the app, which runs only while one of these methods waits."""

    def __init__(self, app, pilot, run):
        self.app, self.pilot, self.run = app, pilot, run

    @property
    def words(self):
        strips = self.app.screen._compositor.render_strips()
        return " ".join(" ".join(strip.text for strip in strips).replace("▎", " ").split())

    def press(self, *keys):
        self.run(self.pilot.press(*keys))
        return self

    def paste(self, text):
        async def post():
            self.app.post_message(events.Paste(text))
            await self.pilot.pause()

        self.run(post())
        return self

    def until(self, condition):
        async def wait():
            deadline = time.monotonic() + PATIENCE
            while not condition():
                assert time.monotonic() < deadline, f"Waited in vain:\n{self.words}"
                await asyncio.sleep(0.02)

        self.run(wait())
        return self

    def see(self, *texts):
        return self.until(lambda: all(text in self.words for text in texts))


@contextlib.contextmanager
def sit(folder, target, trust="y"):
    """Opens a course, and answers whether to trust it if `trust` is a key."""

    async def start():
        app = LogitLab(learner, Theme(), course.opening(target, []) if target else None)
        app.suspend = contextlib.nullcontext  # There is no terminal to give up.
        return Seat(app, await running.enter_async_context(app.run_test(size=(120, 36))), loop.run)

    learner, running = Learner(course := Course(folder), Worker()), contextlib.AsyncExitStack()
    with asyncio.Runner() as loop:
        try:
            seat = loop.run(start())
            yield seat.see("your rights").press(trust) if trust else seat
        finally:
            loop.run(running.aclose())
            learner.save()
            gc.unfreeze()


def test_a_control_reruns_its_block_even_from_an_endless_loop(block):
    code = "n = slider(3, 1, 9)\nshow(square=n * n)\nwhile n == 4: pass"
    with sit(*block(code)[1:]) as seat:
        seat.see("square 9").press("right").see("square 16").press("right").see("square 25")
        seat.press("r").see("square 9")


def test_a_bundled_lesson_draws_its_chart():
    with sit(None, "temperature/bars", trust=None) as seat:
        seat.see("25.8%", "█").press("end").see("34.2%")


def test_an_answer_and_a_setting_are_saved_unasked_and_come_back(coin, saved):
    with sit(coin.parent, "coin") as seat:
        seat.see("exactly seven heads?").press("down", "enter").see("one time in four", "60.0%")
        seat.press("end").until(lambda: saved().get("coin/settings/flips") == {"flips": 10000})
    with sit(coin.parent, None, trust=None) as seat:
        step = seat.see("Ten flips", "Share of flips", "✓").app.learner.step
        assert step.open_question is None and step.own_experiment.settings["flips"] == 10000


def test_an_exercise_fails_and_then_passes(coin, saved):
    with sit(coin.parent, "coin/running-share") as seat:
        seat.press("e", *["backspace"] * len("heads")).paste("np.cumsum(heads) / len(heads)")
        seat.press("ctrl+r").see("Divide by the flips so far")
        seat.paste(" * len(heads) / (1 + np.arange(len(heads)))  # Σ ≈ 東")
        seat.press("ctrl+r").see("All 2 checks passed")
        seat.press("escape").see("Drawn by your running_share")
    assert saved()[DRAFT].rstrip().endswith("# Σ ≈ 東")


def test_what_notepad_would_save_comes_back_from_the_editor(coin, saved, tmp_path, monkeypatch):
    (editor := tmp_path / "my editor.py").write_text(
        "import sys\n"
        "code = open(sys.argv[1], encoding='utf-8').read()\n"
        f"code = code.replace('return heads', 'return {SOLUTION}  # \\u03a3')\n"
        "with open(sys.argv[1], 'w', encoding='utf-8-sig', newline='\\r\\n') as file:\n"
        "    file.write(code)"
    )
    monkeypatch.setenv("EDITOR", f'"{sys.executable}" "{editor}"')
    monkeypatch.setenv("XDG_STATE_HOME", str(state := tmp_path / "Zoë & %OS% $HOME"))
    with sit(coin.parent, "coin/running-share") as seat:
        seat.press("e", "ctrl+o").see("# Σ").press("ctrl+r").see("All 2 checks passed")
        assert not {"\r", "\ufeff"} & set(seat.app.learner.progress.store.get(DRAFT))
    assert not list(state.rglob("errors.log"))


@pytest.mark.skipif(sys.platform != "win32", reason="Notepad is the usual editor only on Windows.")
def test_without_an_editor_notepad_opens(coin, tmp_path, monkeypatch):
    (tmp_path / "notepad.bat").write_text("@echo # from Notepad>>%1")
    monkeypatch.setenv("PATH", str(tmp_path), prepend=";")
    monkeypatch.delenv("EDITOR", raising=False)
    with sit(coin.parent, "coin/running-share") as seat:
        seat.press("e", "ctrl+o").see("# from Notepad")


def test_a_missing_editor_is_named(coin, monkeypatch):
    monkeypatch.setenv("EDITOR", "no-such-editor --wait")
    with sit(coin.parent, "coin/running-share") as seat:
        seat.press("e", "ctrl+o").see("no-such-editor --wait didn't start")


def test_an_author_sees_each_save(block):
    with sit(*block("show(version=1)")[1:], trust="a") as seat:
        seat.see("version 1")
        block("show(version=")
        seat.see("01-one.md:6:")
        block("show(version='Σ 333')")
        seat.see("version Σ 333")
