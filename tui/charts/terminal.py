"""What this terminal can draw."""

import os
import sys

from tui import system
from tui.charts.theme import Theme


def terminal_theme(ascii: bool = False) -> Theme:
    term = os.environ.get("TERM", "")
    windows_console = system.WINDOWS and not term  # It sets neither TERM nor LANG.
    if os.environ.get("NO_COLOR") or term.startswith(("dumb", "vt")):
        depth = 0
    elif os.environ.get("COLORTERM", "").lower() in ("truecolor", "24bit") or windows_console:
        depth = 24
    else:
        depth = 8 if term.endswith(("256color", "kitty", "ghostty", "alacritty")) else 4
    # The Linux console's fonts have neither braille nor eighths of a block.
    return Theme("dark", depth, ascii or not locale_is_utf8() or term.startswith(("linux", "vt")))


def locale_is_utf8() -> bool:
    """Goes by the locale's name: one that SSH passed on counts, even if this host lacks it."""
    if system.WINDOWS:
        return True  # Python writes Unicode to its console, whatever the code page.
    ctype = os.environ.get("LC_CTYPE", "")
    if sys.flags.utf8_mode and ctype.endswith("UTF-8"):
        import psutil

        # Python sets this itself in place of C or a locale that it lacks. Ask what it was before.
        ctype = psutil.Process().environ().get("LC_CTYPE", "")
    return "utf" in (os.environ.get("LC_ALL") or ctype or os.environ.get("LANG", "")).lower()
