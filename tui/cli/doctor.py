"""`doctor`: what this terminal can draw, and what to change if something looks wrong."""

import os
import platform
import shutil
from argparse import Namespace

from tui import __version__, system
from tui.charts.cells import Row, wrap
from tui.charts.printing import print_rows
from tui.charts.terminal import locale_is_utf8, terminal_theme
from tui.charts.theme import RAMP, SERIES, Theme

GLYPHS = {
    "bars": "█▉▊▋▌▍▎▏ ▇ ▒▓░ ▀",
    "curves": "⣀⡠⠤⠔⠒⠊⠉⠑⠒⠢⠤⢄⣀",
    "points": "▘▝▖▗▚▞▄ ▪ •",
    "markers": "● ▲ ■ ◆ ▼ × ○ ◉ ◌ ✓ ✗ ▸",
    "arrows": "⇠⇢⇡⇣",
    "frames": "└─┬─┤ ━━● ╌╌ ╰╯",
    "formulas": "Σ α β √ ≈ − · ² ∞",
}
DEPTHS = {24: "millions", 8: "256", 4: "16", 0: "none"}


def run(args: Namespace) -> None:
    theme, (columns, lines) = terminal_theme(args.ascii), shutil.get_terminal_size()
    terminal = system.is_terminal(0) and system.is_terminal(1)
    facts: dict[str, Row] = {
        "Logit Lab": [(f"{__version__} on Python {platform.python_version()}", "")],
        "TERM": [(os.environ.get("TERM", "not set"), "")],
        "size": [(f"{columns}x{lines}" if terminal else "not a terminal", "")],
        "glyphs": [("ASCII only" if theme.ascii else "Unicode", "")],
        "colours": [(DEPTHS[theme.depth] + "  ", "")],
    }
    facts["colours"] += [("##", f"s{i}") for i in range(SERIES) if theme.depth]
    facts["colours"] += [("  ", f"on h{i}") for i in range(RAMP) if theme.tints]
    facts |= {name: [(sample, "")] for name, sample in GLYPHS.items()}
    remedy = "Windows Terminal" if system.WINDOWS else "a font such as DejaVu Sans Mono"
    advice = {
        "There is no terminal here, so only `run` works. Over SSH, use ssh -t.": not terminal,
        "Enlarge the window to 80x24 or more.": terminal and (columns < 80 or lines < 24),
        "The locale isn't UTF-8. For smoother charts: export LANG=C.UTF-8": not locale_is_utf8(),
        "NO_COLOR is set. Unset it for colour.": "NO_COLOR" in os.environ and not theme.depth,
        "If the terminal has 256 colours, set TERM=xterm-256color (or tmux-256color, or "
        "screen-256color) for tinted maps.": theme.depth == 4,
        "If the terminal has 24-bit colour, set COLORTERM=truecolor.": theme.depth == 8,
        f"If any glyph above is a box or a question mark, use {remedy}, or start with "
        "--ascii.": not theme.ascii,
    }
    rows = [[(f"{name:>10}  ", "bold"), *row] for name, row in facts.items()]
    rows = [wrap(row[1:], 999, theme, row[:1])[0] if theme.ascii else row for row in rows] + [[]]
    for text in [text for text, applies in advice.items() if applies] or ["Nothing to change."]:
        rows += wrap([(text, "")], min(columns, 100), theme, [("- ", "")], [("  ", "")])
    print_rows(rows, theme if system.is_terminal(1) else Theme(depth=0, ascii=theme.ascii))
