import json
import os
import shutil
import subprocess

import pytest
from hypothesis import settings

from tests.terminal import APP, PATIENCE, ROOT, Terminal
from tui.lab.launch import ONE_THREAD
from tui.system import WINDOWS, once_free

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")

# Hundreds of processes start, and each would otherwise compile the whole product again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# Several tests run at once, and spare BLAS threads would only spin.
os.environ |= ONE_THREAD

# Windows skips the classroom, whatever opens a Terminal, and whatever is marked `unix`.
collect_ignore = ["classroom", "app/test_terminals.py"] if WINDOWS else []


def pytest_configure(config):
    config.addinivalue_line("markers", "unix: needs something that Windows hasn't got")
    config.addinivalue_line("markers", "slow: runs much of the course; choose it with -m slow")


def pytest_runtest_setup(item):
    if WINDOWS and item.get_closest_marker("unix"):
        pytest.skip("It needs Unix.")


@pytest.fixture(autouse=True)
def state(tmp_path, monkeypatch):
    """Each test has folders of its own and a known terminal, and fails if the app logs an error."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    for name, value in (("TERM", "xterm-256color"), ("LANG", "C.UTF-8")):
        if WINDOWS:
            monkeypatch.delenv(name, raising=False)
        else:
            monkeypatch.setenv(name, value)
    for name in ("NO_COLOR", "COLORTERM", "LC_ALL", "LC_CTYPE", "COLUMNS", "LINES", "VISUAL"):
        monkeypatch.delenv(name, raising=False)
    for name in ONE_THREAD:  # NumPy has read them by now, and the product must set its own.
        monkeypatch.delenv(name)
    yield (folder := tmp_path / "state" / "logitlab")
    if (log := folder / "errors.log").exists():
        pytest.fail(f"The app met an unexpected error:\n{log.read_text(encoding='utf-8')}")


@pytest.fixture
def saved(state):
    """Reads the entries that are on disk now."""

    def read():
        files = [*state.glob("progress.json"), *state.glob("course-????????????????.json")]
        return json.loads(once_free(files[0].read_bytes))["entries"] if files else {}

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
            encoding="utf-8",
            cwd=tmp_path,
            env={"PYTHONPATH": str(ROOT)} | os.environ,
            timeout=5 * PATIENCE,
        )
        assert "Traceback" not in done.stderr
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run


@pytest.fixture
def background(tmp_path):
    """Starts a command without a terminal. The test ends it, or else the fixture does."""
    started = []

    def start(*words):
        process = subprocess.Popen(
            [*APP, *map(str, words)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            cwd=tmp_path,
            env={"PYTHONPATH": str(ROOT)} | os.environ,
        )
        started.append(process)
        return process

    yield start
    for process in started:
        process.kill()
        process.communicate(timeout=PATIENCE)


@pytest.fixture
def like_a_mac(tmp_path, monkeypatch):
    """Every Python that starts has 8 kB socket buffers, no rlimits, and doesn't fork."""
    (folder := tmp_path / "like-a-mac").mkdir()
    shutil.copy(ROOT / "tests/like_a_mac.py", folder / "sitecustomize.py")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(folder), str(ROOT)]))
    monkeypatch.setattr("tui.system.START_METHOD", "spawn")


@pytest.fixture(params=["native", pytest.param("like a Mac", marks=pytest.mark.unix)])
def any_system(request):
    if request.param != "native":
        request.getfixturevalue("like_a_mac")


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
        (tmp_path / "course/01-one.md").write_text(text, encoding="utf-8")
        return "--lessons", tmp_path / "course", "one/try"

    return write
