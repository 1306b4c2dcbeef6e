"""How things look on this terminal: its colours, and whether it can go beyond ASCII.

Drawings name their colours with *inks*, such as "dim" or "s0 bold on r1". `s` inks are for series,
`r` for decision regions, `h` for the heat ramp and `d` for the signed ramp.
"""

import os
import sys
from dataclasses import dataclass
from functools import cache

from rich.style import Style

SERIES, RAMP = 6, 11

DARK = {
    "paper": "#17181c", "panel": "#26282f", "text": "#d9dbe0", "dim": "#8f939e",
    "faint": "#484b54", "accent": "#6cb6ff", "good": "#7ed491", "bad": "#ff8a80",
    "warn": "#ffc069", "code": "#d5b3ff",
}  # fmt: skip
LIGHT = {
    "paper": "#fbfbfb", "panel": "#e6e7ea", "text": "#24262b", "dim": "#62666f",
    "faint": "#b9bcc3", "accent": "#0a5fc2", "good": "#17753a", "bad": "#c0281e",
    "warn": "#995500", "code": "#7438b8",
}  # fmt: skip
DARK_SERIES = "#6cb6ff #ffb454 #7ed491 #f78fd0 #d9dbe0 #5fd7d7"
LIGHT_SERIES = "#0a5fc2 #b85c00 #17753a #b02a8c #44474f #007c85"
# Tints that 24-bit colour can show, and the nearest that stay apart among 256 colours.
REGIONS = {
    ("dark", 24): "#1d3450 #4a3518 #1e3f2a #48243f #383a41 #144144",
    ("dark", 8): "#00005f #5f0000 #005f00 #5f005f #444444 #005f5f",
    ("light", 24): "#d3e6fb #fde5c4 #d2efd8 #f8d8ee #e0e0e3 #ccf0f0",
    ("light", 8): "#afd7ff #ffd7af #afffaf #ffd7ff #dadada #afffff",
}
HEAT = "#1c1c30 #2d2263 #3b3a8c #2f5c9e #247ba0 #1e9a94 #38b582 #6fca66 #abd94f #e0e04a #fff3a0"
SIGNED = "#ffa940 #e08a2e #b36d26 #85521f #59391c #2a2a2c #1f3c5c #26568a #2f73b8 #4c96e0 #7cc0ff"
SIXTEEN = {
    "dim": "none", "faint": "none", "accent": "cyan", "good": "green", "bad": "red",
    "warn": "yellow", "code": "magenta", "s0": "cyan", "s1": "yellow", "s2": "green",
    "s3": "magenta", "s4": "none", "s5": "red",
}  # fmt: skip


@dataclass(frozen=True)
class Look:
    theme: str = "dark"
    depth: int = 24
    """Bits of colour: 24, 8, 4, or 0 for none."""
    ascii: bool = False

    @classmethod
    def of_terminal(cls, ascii: bool = False) -> "Look":
        term = os.environ.get("TERM", "")
        if os.environ.get("NO_COLOR") or term.startswith(("dumb", "vt")):
            depth = 0
        elif os.environ.get("COLORTERM", "").lower() in ("truecolor", "24bit"):
            depth = 24
        else:
            depth = 8 if term.endswith(("256color", "kitty", "ghostty", "alacritty")) else 4
        # The Linux console's fonts have neither braille nor eighths of a block.
        return cls("dark", depth, ascii or not locale_is_utf8() or term.startswith(("linux", "vt")))

    @property
    def tints(self) -> bool:
        """Whether backgrounds can carry data. If not, patterns of characters do."""
        return self.depth >= 8

    def style(self, ink: str) -> Style:
        return _style(self, ink)

    def colours(self) -> dict[str, str]:
        return _colours(self)


def locale_is_utf8() -> bool:
    """Goes by the locale's name: one that SSH passed on counts, even if this host lacks it."""
    ctype = os.environ.get("LC_CTYPE", "")
    if sys.flags.utf8_mode and ctype == "C.UTF-8":  # Python's own upgrade of the C locale.
        ctype = ""
    return "utf" in (os.environ.get("LC_ALL") or ctype or os.environ.get("LANG", "")).lower()


@cache
def _colours(look: Look) -> dict[str, str]:
    if not look.tints:
        return SIXTEEN if look.depth else {}
    dark = look.theme == "dark"
    colours = dict(DARK if dark else LIGHT, black="#111111", white="#ffffff")
    ramps = {
        "s": DARK_SERIES if dark else LIGHT_SERIES,
        "r": REGIONS[look.theme, look.depth],
        "h": HEAT,
        "d": SIGNED,
    }
    for letter, ramp in ramps.items():
        colours |= {f"{letter}{i}": colour for i, colour in enumerate(ramp.split())}
    return colours


@cache
def _style(look: Look, ink: str) -> Style:
    colours = look.colours()
    front, _, back = f" {ink} ".partition(" on ")
    names = ["text", *front.split()]
    colour = [colours[name] for name in names if colours.get(name, "none") != "none"]
    return Style(
        color=colour[-1] if colour else "default",
        bgcolor=colours.get(back.strip() or "paper", "default"),
        bold="bold" in names or None,
        italic=("italic" in names and look.tints) or None,
        reverse="reverse" in names or None,
    )
