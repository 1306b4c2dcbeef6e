"""What commands print besides their charts: JSON, notices, and a line of status."""

import json
import math
import shutil
import sys
from collections.abc import Iterable
from typing import Any

from tui import system
from tui.text import one_line


def print_json(value: Any) -> None:
    print(json.dumps(_finite(value), indent=2))


def _finite(value: Any) -> Any:
    """JSON has no NaN or infinity, so they become null."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def print_notices(notices: Iterable[str]) -> None:
    for notice in notices:
        print(f"logitlab: {one_line(notice)}", file=sys.stderr)


def show_status(text: str) -> None:
    """Replace the last line of status, if anyone is watching. An empty one clears it."""
    if system.is_terminal(2):
        width = shutil.get_terminal_size().columns - 1
        print(f"\r{one_line(text)[:width]:{width}}\r", end="", file=sys.stderr, flush=True)
