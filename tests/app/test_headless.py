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
    """A learner at the app."""

    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    @property
    def words(self):
        strips = self.app.screen._compositor.render_strips()
        return " ".join(" ".join(strip.text for strip in strips).replace("▎", " ").split())

    async def press(self, *keys):
        await self.pilot.press(*keys)

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self.pilot.pause()

    async def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, f"Waited in vain:\n{self.words}"
            await asyncio.sleep(0.02)

    async def see(self, *texts):
        await self.until(lambda: all(text in self.words for text in texts))


def sit(folder, target, scenario, trust="y"):
    """Opens a course, answers whether to trust it if `trust` is a key, and plays the scenario."""

    async def main():
        app = LogitLab(learner, Theme(), course.opening(target, []) if target else None)
        app.suspend = contextlib.nullcontext  # There is no terminal to give up.
        async with app.run_test(size=(120, 36)) as pilot:
            seat = Seat(app, pilot)
            if trust:
                await seat.see("your rights")
                await seat.press(trust)
            await scenario(seat)

    learner = Learner(course := Course(folder), Worker())
    try:
        asyncio.run(main())
    finally:
        learner.save()
        gc.unfreeze()


def test_a_control_reruns_its_block_even_from_an_endless_loop(block):
    async def scenario(seat):
        await seat.see("square 9")
        await seat.press("right")
        await seat.see("square 16")
        await seat.press("right")
        await seat.see("square 25")
        await seat.press("r")
        await seat.see("square 9")

    code = "n = slider(3, 1, 9)\nshow(square=n * n)\nwhile n == 4: pass"
    sit(*block(code)[1:], scenario)


def test_a_bundled_lesson_draws_its_chart():
    async def scenario(seat):
        await seat.see("25.8%", "█")
        await seat.press("end")
        await seat.see("34.2%")

    sit(None, "temperature/bars", scenario, trust=None)


def test_an_answer_and_a_setting_are_saved_unasked_and_come_back(coin, saved):
    async def first(seat):
        await seat.see("exactly seven heads?")
        await seat.press("down", "enter")
        await seat.see("one time in four", "60.0%")
        await seat.press("end")
        await seat.until(lambda: saved().get("coin/settings/flips") == {"flips": 10000})

    async def second(seat):
        await seat.see("Ten flips", "Share of flips", "✓")
        assert seat.app.learner.step.open_question is None
        assert seat.app.learner.step.own_experiment.settings["flips"] == 10000

    sit(coin.parent, "coin", first)
    sit(coin.parent, None, second, trust=None)


def test_an_exercise_fails_and_then_passes(coin, saved):
    async def scenario(seat):
        await seat.press("e", *["backspace"] * len("heads"))
        await seat.paste("np.cumsum(heads) / len(heads)")
        await seat.press("ctrl+r")
        await seat.see("Divide by the flips so far")
        await seat.paste(" * len(heads) / (1 + np.arange(len(heads)))  # Σ ≈ 東")
        await seat.press("ctrl+r")
        await seat.see("All 2 checks passed")
        await seat.press("escape")
        await seat.see("Drawn by your running_share")

    sit(coin.parent, "coin/running-share", scenario)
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

    async def scenario(seat):
        await seat.press("e", "ctrl+o")
        await seat.see("# Σ")
        await seat.press("ctrl+r")
        await seat.see("All 2 checks passed")
        assert not {"\r", "\ufeff"} & set(seat.app.learner.progress.store.get(DRAFT))

    sit(coin.parent, "coin/running-share", scenario)
    assert not list(state.rglob("errors.log"))


@pytest.mark.skipif(sys.platform != "win32", reason="Notepad is the usual editor only on Windows.")
def test_without_an_editor_notepad_opens(coin, tmp_path, monkeypatch):
    (tmp_path / "notepad.bat").write_text("@echo # from Notepad>>%1")
    monkeypatch.setenv("PATH", str(tmp_path), prepend=";")
    monkeypatch.delenv("EDITOR", raising=False)

    async def scenario(seat):
        await seat.press("e", "ctrl+o")
        await seat.see("# from Notepad")

    sit(coin.parent, "coin/running-share", scenario)


def test_a_missing_editor_is_named(coin, monkeypatch):
    async def scenario(seat):
        await seat.press("e", "ctrl+o")
        await seat.see("no-such-editor --wait didn't start")

    monkeypatch.setenv("EDITOR", "no-such-editor --wait")
    sit(coin.parent, "coin/running-share", scenario)


def test_an_author_sees_each_save(block):
    async def scenario(seat):
        await seat.see("version 1")
        block("show(version=")
        await seat.see("01-one.md:6:")
        block("show(version='Σ 333')")
        await seat.see("version Σ 333")

    sit(*block("show(version=1)")[1:], scenario, trust="a")
