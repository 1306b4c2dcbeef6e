"""`show`, the figure makers and the rest, for a block that was saved as a script.

The last frame is printed when the script ends. A script computes everything, and keeps nothing.
"""

import os
import sys

# The script's folder comes first on the path, where an engine.py or random.py would shadow ours.
if not sys.flags.safe_path and not os.path.isfile(os.path.join(sys.path[0], "tui", "system.py")):
    sys.path.append(sys.path.pop(0))

import atexit
from typing import Any

from tui import system
from tui.charts.printing import output_theme, print_frame
from tui.lab import makers
from tui.lab.block import block_names
from tui.lab.jobs import Attempt, LedgerPage, TrainedRun
from tui.lab.keeping import Keeper
from tui.lab.ledger import Ledger
from tui.lab.library import Library
from tui.lab.surroundings import enter as use_folder
from tui.lab.training import Trainer

_last: list[Any] = []


def _show(*figures: Any, progress: Any = None, **values: Any) -> None:
    _last[:] = figures, values, progress


def use_library(**sources: str) -> None:
    """Make the module `mine`, from the code of each of its parts."""
    parts = [Attempt(source, name, "", "", 0) for name, source in sources.items()]
    sys.modules["mine"] = Library(parts, checked=False).module


@atexit.register
def _print_last() -> None:
    if _last:
        system.print_any_character()
        print_frame(makers.frame(*_last), output_theme())


_keeper = Keeper(None, fresh=True)
_ledger = Ledger(LedgerPage(), lambda _: None)
_names = block_names(_show, _keeper, Trainer(_keeper, lambda _: None), _ledger)
globals().update(_names)
__all__ = ["TrainedRun", "use_folder", "use_library", *_names]
