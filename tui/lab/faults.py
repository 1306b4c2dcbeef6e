"""Running someone's code, and putting what goes wrong into plain words."""

import ast
import contextlib
import io
import linecache
import traceback
from bdb import BdbQuit
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any

from engine.training import Diverged
from tui.errors import Refusal, Unclear
from tui.importing.models import NotDownloaded
from tui.lab.advice import advice, syntax_advice
from tui.lab.jobs import Failure

BLOCK, OWN = "<block>", "<your code>"
NO_DEBUGGER = "The debugger can't stop here. Use print(...) to see a value."


class Halt(BaseException):
    """A limit was reached. `except Exception` in the learner's code doesn't swallow it."""


class Cancelled(BaseException):
    """A newer job has arrived."""


class _Sink(io.StringIO):
    """Keeps the start of what is printed."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, 1000 - self.tell())])
        return len(text)


@contextlib.contextmanager
def silenced() -> Iterator[io.StringIO]:
    with contextlib.redirect_stdout(_Sink()) as sink, contextlib.redirect_stderr(sink):
        yield sink


def execute(
    source: str, filename: str, scope: dict[str, Any], tree: ast.Module | None = None
) -> dict[str, Any]:
    """Run `source` in `scope`, or else `tree`, which was made from it."""
    linecache.cache[filename] = (len(source), None, source.split("\n"), filename)
    scope.setdefault("__name__", "lesson")
    scope.setdefault("breakpoint", _no_debugger)
    exec(_compiled(tree or source, filename), scope)
    return scope


@lru_cache(16)
def _compiled(code: str | ast.Module, filename: str) -> CodeType:
    return compile(code, filename, "exec")


def _no_debugger(*args: Any, **named: Any) -> None:
    raise ValueError(NO_DEBUGGER)


def define(
    name: str,
    source: str,
    filename: str,
    scope: dict[str, Any] | None = None,
    tree: ast.Module | None = None,
) -> Any:
    """The function `name`, from running `source`."""
    function = execute(source, filename, scope or {}, tree).get(name)
    if not callable(function):
        raise ValueError(f"There is no function called {name}. Keep the line `def {name}(...):`.")
    return function


def quote(filename: str, line: int) -> tuple[str, str]:
    return f"line {line}", linecache.getline(filename, line).strip()


def explain(error: BaseException) -> Failure:
    """`error` as a message, with the innermost line of the block or the learner's code."""
    frames = list(traceback.walk_tb(error.__traceback__))
    ours = [(frame, line) for frame, line in frames if frame.f_code.co_filename in (BLOCK, OWN)]
    place = (ours[-1][0].f_code.co_filename, ours[-1][1]) if ours else None
    python_said = []
    match error:
        case Diverged():
            return Failure(str(error), diverged=True)
        case Unclear():
            return Failure(str(error), setting=error.setting, options=error.options)
        case NotDownloaded():
            return Failure(str(error), missing_model=error.name)
        case Refusal():
            return Failure(str(error))
        case ValueError() if type(error.__cause__) is TypeError and "Tensor" in str(
            error.__cause__
        ):
            message = str(error.__cause__)  # NumPy has put its own words over the engine's.
        case SyntaxError():
            message = syntax_advice(error)
            if error.filename in (BLOCK, OWN):
                place = error.filename, error.lineno or 1
        case SystemExit():
            message = "The code called exit(). Let it run to its end, or use return."
        case EOFError():
            message = "input() has nobody to ask here. Use an argument or a control."
        case BdbQuit():
            message = NO_DEBUGGER
        case MemoryError():
            message = "The code asked for more memory than it may have. Is an array too large?"
        case RecursionError():
            message = "A function kept calling itself, and never stopped."
        case Halt():
            message = str(error)
        case ValueError() if type(error).__module__.startswith(("engine", "tui")):
            return Failure(str(error)[:2000])  # Our words on a file stand alone.
        case ValueError() if ours and _is_about_a_setting(*frames[-1]):
            return Failure(str(error)[:2000] or type(error).__name__, ours[-1][1])
        case _ if (
            ours and not _raised_on_purpose(*frames[-1]) and (plain := advice(error, *ours[-1]))
        ):
            message = plain
            python_said = [(type(error).__name__, str(error).strip()[:300])]
        case ValueError() if type(error) is ValueError:
            message = str(error)
        case _:
            message = f"{type(error).__name__}: {error}"
    failure = Failure(message[:2000] or type(error).__name__)
    if place:
        failure.line, failure.details = place[1], [quote(*place), *python_said]
    return failure


def _is_about_a_setting(frame: FrameType, line: int) -> bool:
    """Whether the block, or GPT-2, turned down what was typed. No line of code is then at fault."""
    reads_settings = (
        frame.f_code.co_filename == BLOCK or frame.f_globals.get("__name__") == "engine.gpt2"
    )
    return reads_settings and _raised_on_purpose(frame, line)


def _raised_on_purpose(frame: FrameType, line: int) -> bool:
    """Whether a lesson or the engine chose this error's words, which then need no advice."""
    module = frame.f_globals.get("__name__", "")
    code = linecache.getline(frame.f_code.co_filename, line).strip()
    ours = frame.f_code.co_filename == BLOCK or module.startswith(("lesson", "engine"))
    return ours and code.startswith("raise ")
