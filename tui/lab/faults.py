"""Running someone's code, and putting what goes wrong into plain words."""

import linecache
import traceback
from typing import Any

from engine.training import Diverged
from tui.errors import Unclear
from tui.lab.jobs import Failure

BLOCK, OWN = "<block>", "<your code>"


class Halt(BaseException):
    """A limit was reached. `except Exception` in the learner's code doesn't swallow it."""


class Cancelled(BaseException):
    """A newer job has arrived."""


def execute(source: str, filename: str, scope: dict[str, Any]) -> dict[str, Any]:
    linecache.cache[filename] = (len(source), None, source.split("\n"), filename)
    scope.setdefault("__name__", "lesson")
    exec(compile(source, filename, "exec"), scope)
    return scope


def define(name: str, source: str, filename: str) -> Any:
    """The function `name`, from running `source`."""
    function = execute(source, filename, {}).get(name)
    if not callable(function):
        raise ValueError(f"There is no function called {name}. Keep the line `def {name}(...):`.")
    return function


def quote(filename: str, line: int) -> tuple[str, str]:
    return f"line {line}", linecache.getline(filename, line).strip()


def explain(error: BaseException) -> Failure:
    """`error` as a message, with the innermost line of the block or the learner's code."""
    places = [(f.f_code.co_filename, n) for f, n in traceback.walk_tb(error.__traceback__)]
    match error:
        case Diverged():
            return Failure(str(error), diverged=True)
        case Unclear():
            return Failure(str(error), setting=error.setting, options=error.options)
        case SyntaxError():
            message = f"Python can't read this: {error.msg}."
            places.append((error.filename or "", error.lineno or 1))
        case SystemExit():
            message = "The code called exit(). Let it run to its end, or use return."
        case EOFError():
            message = "input() has nobody to ask here. Use an argument or a control."
        case MemoryError():
            message = "The code asked for more memory than it may have. Is an array too large?"
        case RecursionError():
            message = "A function kept calling itself, and never stopped."
        case TypeError() if "bitwise_xor" in str(error) or "for ^" in str(error):
            message = "In Python a power is written x ** y. The sign ^ means something else."
        case Halt():
            message = str(error)
        case ValueError() if type(error).__module__.startswith(("builtins", "engine", "tui")):
            message = str(error)
            if type(error).__module__ != "builtins":  # The engine's words on a file stand alone.
                return Failure(message[:2000])
        case _:
            message = f"{type(error).__name__}: {error}"
    failure = Failure(message[:2000] or type(error).__name__)
    if ours := [place for place in places if place[0] in (BLOCK, OWN)]:
        failure.line, failure.details = ours[-1][1], [quote(*ours[-1])]
    return failure
