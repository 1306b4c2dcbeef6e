"""A bubblewrap sandbox with Python, our two packages, and no network or writable file."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from tui.course.catalog import BUNDLED
from tui.errors import Refusal
from tui.lab.launch import ONE_THREAD
from tui.lab.version import ROOT

SECONDS = 20
MOST_REPLY_BYTES = 30_000_000
DATA = "/course"
START = "import sys; sys.path.insert(0, sys.argv[1]); import tui.homework.inside as i; i.serve()"
NEEDED = (
    "grade runs other people's code, so it needs Linux and the sandbox bubblewrap. "
    "Install it with: sudo apt install bubblewrap (or: sudo dnf install bubblewrap)"
)


class Stopped(Exception):
    """The code gave no proper reply."""


def command(private: Sequence[Path], data: Path) -> list[str]:
    """`private` paths stay hidden even if they lie in a system folder. `data` appears as DATA."""
    if not (bwrap := shutil.which("bwrap")):
        raise Refusal(NEEDED)
    python = Path(sys.executable)
    folders = [Path(folder) for folder in ("/usr", "/lib", "/lib64", sys.base_prefix)]
    packages = [Path(ROOT, "engine"), Path(ROOT, "tui")]
    packages += [Path(folder) for folder in sys.path if folder.endswith("-packages")]
    shown = {path for path in [*folders, python.resolve(), *packages] if path.exists()}
    mounts = {path: ["--ro-bind", path, path] for path in shown}
    covered = []
    for secret in {path.resolve() for path in [BUNDLED, *private]}:
        for folder in shown:
            if folder.resolve() in secret.parents:
                place = folder / secret.relative_to(folder.resolve())
                if secret.is_dir() and place not in shown:
                    mounts[place] = ["--tmpfs", place]
                    covered += ["--remount-ro", place]
                elif secret.is_file():
                    mounts[place] = ["--ro-bind", os.devnull, place]
    words: list[Any] = [bwrap, "--die-with-parent", "--new-session"]
    words += [f"--unshare-{kind}" for kind in ("net", "pid", "ipc", "uts", "cgroup-try")]
    words += ["--cap-drop", "ALL"]
    if os.getuid() == 0:  # So that it can stop being root.
        words += ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]
    for path in sorted(mounts):
        for parent in reversed(path.parents[:-1]):
            words += ["--dir", parent]
        words += mounts[path]
    words += ["--dir", "/dev", "--dev-bind", os.devnull, os.devnull, "--ro-bind", data, DATA]
    words += [*covered, "--remount-ro", "/", "--chdir", "/"]
    paths = os.pathsep.join(str(path) for path in packages[2:])
    words += ["--setenv", "PYTHONPATH", paths, python.resolve(), "-PSB", "-c", START, ROOT]
    return list(map(str, words))


class Sandbox:
    """It starts when it is first asked, and again after any code has brought it down."""

    def __init__(self, words: list[str]) -> None:
        self._words = words
        self._process: subprocess.Popen[bytes] | None = None

    def ask(self, task: dict[str, Any]) -> Any:
        process = self._process or self.start()
        assert process.stdin and process.stdout
        try:
            with _killed_when_late(process):
                process.stdin.write(json.dumps(task).encode() + b"\n")
                process.stdin.flush()
                return json.loads(process.stdout.readline(MOST_REPLY_BYTES))
        except (OSError, ValueError, RecursionError):
            self.close()
            raise Stopped from None

    def start(self) -> subprocess.Popen[bytes]:
        pipe = subprocess.PIPE
        self._process = process = subprocess.Popen(
            self._words, stdin=pipe, stdout=pipe, stderr=pipe, env=ONE_THREAD
        )
        assert process.stdout and process.stderr
        if process.stdout.readline() != b"ready\n":
            cause = process.stderr.read().decode(errors="replace").strip().rpartition("\n")[2]
            self.close()
            raise Refusal(
                f"The sandbox can't start here, so nothing was graded ({cause}). "
                "bubblewrap needs user namespaces, which some containers and systems turn off."
            )
        return process

    def close(self) -> None:
        if process := self._process:
            self._process = None
            with contextlib.suppress(OSError), process:
                process.kill()


@contextlib.contextmanager
def _killed_when_late(process: subprocess.Popen[bytes]) -> Iterator[None]:
    timer = threading.Timer(SECONDS, process.kill)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
