import json
import os
import shutil
import subprocess

import pytest
from hypothesis import settings

from tests.terminal import APP, PATIENCE, ROOT, Terminal

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def state(tmp_path, monkeypatch):
    """Each test has folders of its own and a known terminal, and fails if the app logs an error."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setenv("LANG", "C.UTF-8")
    for name in ("NO_COLOR", "COLORTERM", "LC_ALL", "LC_CTYPE", "COLUMNS", "LINES", "VISUAL"):
        monkeypatch.delenv(name, raising=False)
    yield (folder := tmp_path / "state" / "logitlab")
    if (log := folder / "errors.log").exists():
        pytest.fail(f"The app met an unexpected error:\n{log.read_text(encoding='utf-8')}")


@pytest.fixture
def saved(state):
    """Reads the entries that are on disk now."""

    def read():
        files = [*state.glob("progress.json"), *state.glob("course-????????????????.json")]
        return json.loads(files[0].read_text())["entries"] if files else {}

    return read


@pytest.fixture
def app(tmp_path):
    """Starts the app on a pty, in the test's own folder."""
    started = []

    def start(*words, **options):
        started.append(Terminal([*APP, *words], **{"cwd": tmp_path, **options}))
        return started[-1]

    yield start
    for terminal in started:
        terminal.close()


@pytest.fixture
def cli(tmp_path):
    """Runs a command without a terminal. None may end in a traceback."""

    def run(*words, status=0):
        done = subprocess.run(
            [*APP, *map(str, words)],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            cwd=tmp_path,
            env={"PYTHONPATH": str(ROOT)} | os.environ,
            timeout=5 * PATIENCE,
        )
        assert "Traceback" not in done.stderr
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run


@pytest.fixture
def coin(tmp_path):
    """The lesson that `new` writes, in a course of its own."""
    (tmp_path / "course").mkdir()
    return shutil.copy(ROOT / "tui/course/example.md", tmp_path / "course/01-coin.md")


@pytest.fixture
def block(tmp_path):
    """Writes a course whose one experiment is one/try, and returns the words that open it."""

    def write(code, more=""):
        (tmp_path / "course").mkdir(exist_ok=True)
        text = f"# One\n\n## Try\n\n```python live id=try\n{code}\n```\n\n{more}"
        (tmp_path / "course/01-one.md").write_text(text)
        return "--lessons", tmp_path / "course", "one/try"

    return write
