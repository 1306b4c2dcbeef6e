"""Moving through lessons and working their experiments, by real key presses."""

import os
import shlex
import signal
import subprocess
import sys

import pytest

from tests.terminal import ROOT, family
from tui.course.catalog import Course

STREAM = "for i in range(10**9):\n    show(i=i, progress=i / 1e9)"


@pytest.mark.parametrize("size", [(80, 24), (120, 36), (200, 50)])
def test_a_control_moves_its_chart(app, size):
    t = app("temperature/bars", size=size).see("25.8%", "▸ temperature 1")
    t.press("right").see("temperature 1.2", "41.0%")
    t.press("enter", "99", "enter").see("from 0.05 to 10")
    t.press("0,5", "enter").see("52.2%", "19.2%")
    t.press("enter", "0.2", "enter").see("Goal reached")
    t.press("r").see("42.6%", "25.8%")


def test_the_first_start_shows_the_map_and_later_ones_resume(app):
    t = app().see(f"0 of {len(Course().ids)} lessons done")
    t.press("down", "enter", "end").see("▸ temperature 10")
    assert t.press("q").ended() == 0
    app().see("▸ temperature 10").press("m").see("lessons done")


def test_it_follows_a_resize_and_says_when_it_is_too_small(app):
    t = app("temperature/bars").see("step 1 of")
    t.resize(50, 12)
    t.see("is 50x12", "64x20")
    t.resize(80, 24)
    t.lose("64x20").press("right").see("▸ temperature 1.2", "q quit")


def test_a_question_hides_its_experiment_and_a_miss_comes_up_for_review(app, coin):
    t = app("--lessons", coin.parent, "coin").see("your rights").press("y").see("seven heads?")
    assert "Share of flips" not in t.settle().words
    t.press("enter").see("likeliest count", "Share of flips")
    t.press("m").see("review 1 missed").press("r").see("seven heads?")
    t.press("enter", "2").see("one time in four").press("m").see("lessons done")
    assert "missed" not in t.settle().words


def test_nothing_locks_the_learner_out(app, coin):
    app("--lessons", coin.parent, "coin").see("your rights").press("y", "n").see("running_share")


def test_a_run_can_be_paused_stepped_and_restarted(app, block):
    def count():
        return int(t.settle(0.5).words.split(" i ")[1].split()[0].replace(",", ""))

    t = app(*block(STREAM)).see("your rights").press("y").see("x pause")
    t.press("x").see("paused")
    paused = count()
    t.press(".").until(lambda: count() == paused + 1)
    t.press("g").see("x pause")


def test_pin_zoom_numbers_code_engine_and_help(app):
    t = app("temperature/bars").see("25.8%")
    t.press("f", "end").see("pinned", "25.8%", "34.2%")
    t.press("z").lose("one division").press("escape").see("one division")
    t.press("t").see("The numbers", "0.426013").press("escape")
    t.press("c").see("slider(1.0, 0.05, 10").press("i").see("def softmax(z: Operand")
    t.press("escape", "escape", "?").see("reset the controls").press("escape").see("One dial")


def test_search_and_the_glossary_lead_to_a_step(app):
    t = app().see("lessons done").press("/").see("Glossary")
    t.press("entropy").see("average surprise").press("enter").see("How unsure is it?")


def test_the_link_reopens_the_step_with_its_settings(app):
    t = app("temperature/bars").see("25.8%").press("right", "l").see("logitlab temperature/bars")
    _, *words = shlex.split(t.settle().screen.display[-1])
    t.press("end", "q").ended()
    app(*words).see("▸ temperature 1.2")


def test_a_script_and_a_table_are_saved_and_never_overwrite_unasked(app, tmp_path):
    script = tmp_path / "temperature-bars.py"
    script.write_text("mine")
    t = app("temperature/bars", "--set", "temperature=0.5").see("52.2%")
    t.press("w", "s", "enter").see("exists already").press("escape")
    assert script.read_text() == "mine"
    t.press("w", "s", "enter", "y").see("Saved")
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    assert "52.2%" in subprocess.check_output([sys.executable, script], env=env, text=True)
    t.press("w", "c", "enter").see("bars.csv").see("Saved")
    assert "picnic,0.5217" in (tmp_path / "temperature-bars.csv").read_text()


def test_text_stays_text_on_the_screen_and_in_a_spreadsheet(app, block, tmp_path):
    code = "show(bars(['[/] [MASK]', '=1+1', '\\x1b]0;owned\\x07'], [1, 2, 3], title='[b]T'))"
    t = app(*block(code)).see("your rights").press("y").see("[/] [MASK] 1", "[b]T")
    t.press("w", "c", "enter").see("Saved")
    assert "owned" not in t.screen.title
    assert "\n'=1+1," in (tmp_path / "one-try.csv").read_text()


def test_a_block_can_be_edited_and_restored(app):
    t = app("temperature/bars").see("25.8%").press("e").see("Editing")
    t.paste("show(mine=6 * 7); 1 / 0\n").press("^R").see("ZeroDivisionError", "mine 42", "edited")
    t.press("u", "y").see("Chance of each activity", "25.8%").lose("edited")


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("{}['oops']", "no key 'oops'"),
        ("weights = 1; weigths", "Did you mean weights?"),
        ("show(bars(['a'], [1e999 - 1e999]))", "a NaN"),
        ("show(looping=1)\n    while True: pass", "looping 1"),
        ("import os; os.kill(os.getpid(), 9)", "crashed or was killed"),
    ],
)
def test_a_fault_is_shown_in_place_and_the_app_goes_on(app, block, fault, message):
    t = app(*block(f"bad = toggle(True)\nif bad:\n    {fault}\nelse:\n    show(well=1)"))
    t.see("your rights").press("y").see(message).press("right").see("well 1")


def test_settings_are_carried_to_a_later_block_and_can_be_changed_there(app, block):
    later = "## Later\n\n```python live id=later after=try\nn = slider(7, 0, 9)\nshow(got=n)\n```"
    t = app(*block("n = slider(1, 0, 9)\nshow(set=n)", later)).see("your rights")
    t.press("y", "n").see("got 7").press("p", "right").see("set 2").press("n").see("got 2")
    t.press("r").see("got 7").press("p").see("set 2").press("n").see("got 7")


def test_a_diverging_rate_suggests_a_lower_one(app):
    app("hidden-layer/train", "--set", "lr=50").see("diverged", "lower learning rate")


def test_the_app_outlives_its_whole_worker(app):
    t = app("temperature/bars").see("25.8%")
    for pid in reversed(family(t.process.pid)[1:]):
        os.kill(pid, signal.SIGKILL)
    t.settle().press("end").see("34.2%")


def test_a_file_is_chosen_inside_the_app(app, tmp_path):
    rows = [f"{i},{i % 5},{['ant', 'bee'][i > 30]}" for i in range(60)]
    (tmp_path / "my table.csv").write_text("\n".join(["size,age,kind", *rows]))
    t = app("playground/your-table").see("Enter to choose").press("enter").see("Choose a file")
    t.press("my", "enter").see("my table.csv", "Enter to choose").press("enter")
    t.see("Which is right?").press("enter").see("“kind”", "bee")
