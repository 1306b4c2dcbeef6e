"""`show` and the figure makers for a block that was saved as a script.

The last frame is printed when the script ends.
"""

import atexit
from typing import Any

from tui.charts.printing import output_theme, print_frame
from tui.lab import makers

globals().update(makers.MAKERS)
__all__ = ["show", *makers.MAKERS]

_last: list[Any] = []


def show(*figures: Any, progress: Any = None, **values: Any) -> None:
    _last[:] = figures, values, progress


@atexit.register
def _print_last() -> None:
    if _last:
        print_frame(makers.frame(*_last), output_theme())
