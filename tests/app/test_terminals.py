"""Ways to end, and terminals of every kind."""

import re
import signal
import termios

import pytest

from tests.terminal import eventually, family, processes

LOOP = "import subprocess\nsubprocess.Popen(['sleep', '600'])\nshow(looping=1)\nwhile True: pass"
ENDINGS = {
    "q": lambda t: t.press("q"),
    "Ctrl+C": lambda t: t.press("^C"),
    "SIGTERM": lambda t: t.process.send_signal(signal.SIGTERM),
    "SIGINT": lambda t: t.process.send_signal(signal.SIGINT),
}


def looping(app, block, **options):
    t = app(*block(LOOP), **options).see("your rights").press("y").see("looping 1")
    everyone = family(t.process.pid)
    assert len(everyone) == 4
    return t, everyone


@pytest.mark.parametrize("ending", ENDINGS)
def test_an_ending_restores_the_terminal_and_leaves_no_process(app, block, ending):
    t, everyone = looping(app, block)
    ENDINGS[ending](t)
    assert t.ended() == 0
    assert t.output.rindex(b"\x1b[?1049l") > t.output.rindex(b"\x1b[?1049h")
    assert not t.screen.cursor.hidden and termios.tcgetattr(t.fd) == t.modes
    eventually(lambda: not processes().keys() & everyone)


@pytest.mark.parametrize("handler", [signal.SIG_DFL, signal.SIG_IGN])
def test_a_closed_terminal_saves_and_leaves_no_process(app, block, saved, handler):
    before = signal.signal(signal.SIGHUP, handler)
    try:
        t, everyone = looping(app, block)
    finally:
        signal.signal(signal.SIGHUP, before)
    t.hang_up()
    eventually(lambda: not processes().keys() & everyone)
    assert saved()["position"] == "one/try"


def test_ctrl_c_stops_a_command_and_its_worker(app, block):
    t = app("run", *block("for i in range(10**9): show(progress=i / 1e9)")).see("running")
    everyone = family(t.process.pid)
    assert t.press("^C").ended() == 130 and b"Traceback" not in t.output
    eventually(lambda: not processes().keys() & everyone)


def tour(t):
    """Bars, curves, the code, the help, an editor and the map."""
    t.see("25.8%").press("end").see("34.2%").press("n", "s", "right").see("Chance at every")
    t.press("i").see("def softmax").press("escape", "?").see("raise the control")
    t.press("escape", "e").see("Editing").press("é", "escape", "m").see("lessons done")
    assert t.press("q").ended() == 0
    return t.output


def colours(output):
    return {code for codes in re.findall(rb"\x1b\[([\d;]*)m", output) for code in codes.split(b";")}


@pytest.mark.parametrize("term", ["xterm-256color", "xterm", "screen", "tmux", "linux"])
def test_each_terminal_gets_only_colours_that_it_has(app, term):
    output = tour(app("temperature/bars", size=(80, 24), env={"TERM": term}))
    assert not re.search(rb"[\[;][34]8;2;\d+;\d+;\d+", output)
    assert (b"38;5;" in output) == ("256" in term)


def test_no_color_sends_no_colour(app):
    output = tour(app("temperature/bars", env={"NO_COLOR": "1"}))
    assert colours(output) <= {b"", b"0", b"1", b"7", b"39", b"49"}


@pytest.mark.parametrize(("words", "env"), [(["--ascii"], {}), ([], {"LANG": "C"})])
def test_ascii_sends_only_ascii(app, words, env):
    assert tour(app("temperature/bars", *words, env=env)).isascii()


def test_the_light_theme_is_remembered(app):
    def paper(t):
        return t.see("25.8%").screen.buffer[1][0].bg

    t = app("temperature/bars")
    dark = paper(t)
    t.press("d").until(lambda: paper(t) != dark).press("q").ended()
    assert paper(app()) > dark


def test_stray_bytes_do_not_end_the_app(app):
    t = app("temperature/bars").see("25.8%")
    t.type(b"\xe9\xff\x80")
    t.settle().press("end").see("34.2%")


def test_an_idle_app_sends_nothing(app):
    t = app("temperature/bars").see("25.8%").press("e").see("Editing").settle(1)
    assert t.receive(1.5) == b""
