"""Exercises, saved drafts, and writing a course."""

import signal

import pytest

from tests.terminal import eventually, family, processes

DRAFT = "coin/draft/running-share"
UNTYPE = ["backspace"] * len("heads")


@pytest.fixture
def editor(app, coin):
    """Opens the example's exercise, with the cursor after `return heads`."""

    def start(**options):
        t = app("--lessons", coin.parent, "coin/running-share", **options).see("running_share")
        if "your rights" in t.settle().words:
            t.press("y")
        return t.press("e").see("^R check")

    return start


@pytest.mark.parametrize("size", [(80, 24), (120, 36)])
def test_wrongly_then_rightly_and_it_stays_done(editor, app, coin, size):
    t = editor(size=size).press(*UNTYPE, "np.cumsum(heads) / len(heads)", "^R")
    t.see("Divide by the flips so far", "expected", "you gave")
    t.press("^T").see("Hint 1 of 2").press("^T", "^T").see("last hint").press("y").see("Solution")
    t.press(" * len(heads) / (1 + np.arange(len(heads)))", "^R")
    t.see("All 2 checks passed").press("escape").see("Drawn by your running_share")
    assert t.press("q").ended() == 0
    app("--lessons", coin.parent).see("Exercise passed", "Drawn by your")


def test_an_endless_loop_fails_the_check_and_the_editor_goes_on(editor, saved):
    t = editor().press(" if all(iter(lambda: 1, 0)) else 0", "^R").see("Stopped after")
    t.until(lambda: DRAFT in saved()).press("^L", "y").until(lambda: DRAFT not in saved())


def test_what_an_attempt_prints_is_shown(editor):
    editor().press(" if print(6 * 7007) else 0", "^R").see("Your code printed", "42042")


def test_code_is_coloured_as_it_is_typed(editor):
    t = editor().press(" + 'é' + 77 # why").see("77 # why").settle()
    y, line = next((y, line) for y, line in enumerate(t.screen.display) if "# why" in line)
    styles = {t.screen.buffer[y][line.index(word)].fg for word in ("return", "+", "é", "77", "why")}
    assert len(styles) == 5


def test_a_long_paste_scrolls_to_its_end(editor):
    editor(size=(80, 24)).paste("".join(f"\n# line {n}" for n in range(40))).see("# line 39")


def test_a_caret_for_a_power_is_named(editor):
    editor(size=(80, 24)).press(" ^ 0.5", "^R").see("written x ** y")


def test_enter_indents(editor, saved):
    editor().press("enter", "if x:", "enter", "y", "enter", "backspace", "z")
    eventually(lambda: "    if x:\n        y\n    z" in saved().get(DRAFT, ""))


def test_undo_takes_back_a_line_that_made_the_code_taller_than_its_pane(app, saved):
    t = app("softmax/write-softmax", size=(80, 24)).see("e write it").press("e").see("^R check")
    t.press("down", "enter").settle().press("^Z", "x")
    t.until(lambda: saved().get("softmax/draft/write-softmax", "").endswith("\nx"))
    assert t.press("escape", "q").ended() == 0


def test_the_learner_s_own_editor(editor, saved):
    t = editor(env={"EDITOR": 'sh -c \'echo "# from outside" >> "$0"\''})
    t.press("^O").see("# from outside").press("escape", "q").ended()
    assert saved()[DRAFT].endswith("# from outside\n")
    editor(env={"EDITOR": "no-such-editor"}).press("^O").see("didn't start")


def test_a_draft_saves_itself_and_survives_kill_9(editor, saved):
    for word in ("one", "two", "three"):
        t = editor().press(f" # {word}")
        t.until(lambda word=word: word in saved().get(DRAFT, ""))
        everyone = family(t.process.pid)
        t.press(" and more").process.send_signal(signal.SIGKILL)
        eventually(lambda everyone=everyone: not processes().keys() & everyone)
    editor().see("# one", "# two", "# three")


def test_two_windows_keep_each_other_s_work(app, saved):
    one, two = app("temperature/bars").see("25.8%"), app("temperature/curves").see("▸ temperature")
    for t in (one, two):
        t.press("end", "q").ended()
    assert {"temperature/settings/bars", "temperature/settings/curves"} <= saved().keys()


def test_an_unwritable_state_folder_is_reported_and_the_lesson_goes_on(app, state):
    state.parent.write_text("a file where the folder should be")
    t = app("temperature/bars").see("isn't being saved").press("end").see("34.2%")
    t.press("q").ended()
    assert b"couldn't be saved" in t.output


def test_a_course_runs_only_once_agreed_and_asks_again_when_it_changes(app, block, tmp_path):
    words, ran = block("open('ran', 'w')\nshow(version=1)"), tmp_path / "ran"
    t = app(*words).see("your rights").press("n", "g", "e", "c", "i", "n", "p").settle(1)
    t.press("q").ended()
    assert not ran.exists()
    app(*words).see("your rights").press("y").see("version 1").press("q").ended()
    t = app(*words).see("version 1")
    ran.unlink()
    block("open('ran', 'w')\nshow(version=22)")
    t.see("until you agree").settle(1)
    assert not ran.exists()


def test_an_author_sees_each_save(app, block):
    t = app(*block("show(version=1)")).see("your rights").press("a").see("version 1")
    block("show(version=")
    t.see("01-one.md:6:")
    block("show(version=333)")
    t.see("version 333")
