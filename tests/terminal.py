"""A real process on a real pty, with its screen emulated. The tests and benchmarks share it."""

import contextlib
import os
import select
import signal
import struct
import subprocess
import sys
import time
from pathlib import Path
from unittest import SkipTest

import psutil
import pyte

if sys.platform != "win32":
    import fcntl
    import termios

ROOT = Path(__file__).resolve().parents[1]
APP = [sys.executable, "-m", "tui"]
PATIENCE = int(os.environ.get("TEST_PATIENCE", "60"))  # Only a broken test waits this long.
KEYS = {
    "up": "\x1b[A", "down": "\x1b[B", "right": "\x1b[C", "left": "\x1b[D", "home": "\x1b[H",
    "end": "\x1b[F", "enter": "\r", "tab": "\t", "space": " ", "backspace": "\x7f",
    "pageup": "\x1b[5~", "pagedown": "\x1b[6~", "escape": "\x1b",
}  # fmt: skip


def take_the_terminal():
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    for number in (signal.SIGINT, signal.SIGQUIT):  # A shell's background job ignores these.
        signal.signal(number, signal.SIG_DFL)


class Terminal:
    def __init__(self, command, size=(120, 36), env=None, cwd=ROOT):
        if sys.platform == "win32":
            raise SkipTest("Windows has no pty.")
        self.fd, theirs = os.openpty()
        self.screen = pyte.Screen(*size)
        self.screen.write_process_input = self.type
        self.stream = pyte.ByteStream(self.screen)
        self.output = b""
        self.resize(*size)
        self.modes = termios.tcgetattr(theirs)
        self.process = subprocess.Popen(
            [*map(str, command)],
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            env={"PYTHONPATH": str(ROOT)} | os.environ | (env or {}),
            cwd=cwd,
            start_new_session=True,
            preexec_fn=take_the_terminal,
        )
        os.close(theirs)

    def resize(self, columns, lines):
        self.screen.resize(lines, columns)
        fcntl.ioctl(self.fd, termios.TIOCSWINSZ, struct.pack("HHHH", lines, columns, 0, 0))

    @property
    def text(self):
        return "\n".join(self.screen.display)

    @property
    def words(self):
        """The screen's text with its line breaks and padding gone."""
        return " ".join(self.text.replace("▎", " ").split())

    def type(self, text):
        data = text.encode() if isinstance(text, str) else text
        with contextlib.suppress(OSError):
            while data:
                data = data[os.write(self.fd, data) :]

    def press(self, *keys):
        for key in keys:
            if key == "escape":
                self.settle(0.05, most=0.5)
            self.type(
                chr(ord(key[1]) & 31) if len(key) == 2 and key[0] == "^" else KEYS.get(key, key)
            )
            if key == "escape":  # Followed at once by a letter, it would be Alt and that letter.
                self.read(2)
                self.settle(0.3)
        return self

    def paste(self, text):
        self.type(f"\x1b[200~{text}\x1b[201~")
        return self

    def receive(self, seconds):
        """The bytes that arrive first, if any do within this time."""
        with contextlib.suppress(OSError):
            if select.select([self.fd], [], [], seconds)[0]:
                return os.read(self.fd, 1 << 16)
        return b""

    def read(self, seconds=0.02):
        data = self.receive(seconds)
        self.output += data
        self.stream.feed(data)
        return data

    def settle(self, quiet=0.2, most=5):
        """Read until nothing has come for `quiet` seconds, or for `most` in all."""
        deadline = time.monotonic() + most
        while self.read(quiet) and time.monotonic() < deadline:
            pass
        return self

    def until(self, condition, what="the condition"):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, f"Waited in vain for {what}:\n{self.text}"
            self.read()
        return self

    def see(self, *texts):
        return self.until(lambda: all(text in self.words for text in texts), texts)

    def lose(self, text):
        return self.until(lambda: text not in self.words, f"{text!r} to go")

    def ended(self):
        self.until(lambda: self.process.poll() is not None, "the end")
        self.settle(0)
        return self.process.returncode

    def hang_up(self):
        os.close(self.fd)
        self.fd = os.open(os.devnull, os.O_RDWR)

    def close(self):
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        os.close(self.fd)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()


def processes():
    """Each living process's id, and its parent's."""
    living = {}
    for pid in psutil.pids():
        with contextlib.suppress(psutil.Error):
            process = psutil.Process(pid)
            if psutil.WINDOWS or process.status() != psutil.STATUS_ZOMBIE:
                living[pid] = process.ppid()
    return living


def family(pid):
    """A process and all of its descendants, eldest first."""
    members = [pid]
    with contextlib.suppress(psutil.Error):  # psutil isn't misled by a dead parent's reused id.
        members += [child.pid for child in psutil.Process(pid).children(recursive=True)]
    return members


def wait_until_gone(pids):
    def survivors():
        living = processes()
        return [process for process in watched if process.pid in living and process.is_running()]

    watched = []  # As objects, which can tell when an id has passed to another process.
    for pid in pids:
        with contextlib.suppress(psutil.NoSuchProcess):
            watched.append(psutil.Process(pid))
    try:
        eventually(lambda: not survivors())
    except AssertionError:
        raise AssertionError([process.cmdline() for process in survivors()]) from None


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "Waited in vain."
        time.sleep(0.02)
