"""How things look on this terminal: its colours, and whether it can go beyond ASCII.

Drawings name their styles, as in "dim" or "s0 bold on r1". `s` colours are for series,
`r` for regions and bands, `h` for the heat ramp, `d` for the signed ramp, and `t` for the ramp
that goes behind text.
"""

from dataclasses import dataclass
from functools import cache

from rich.style import Style

SERIES, RAMP = 6, 11

DARK = {
    "paper": "#17181c", "panel": "#26282f", "text": "#d9dbe0", "dim": "#8f939e",
    "faint": "#484b54", "accent": "#6cb6ff", "good": "#7ed491", "bad": "#ff8a80",
    "warn": "#ffc069", "code": "#d5b3ff", "contour": "#6c717d",
}  # fmt: skip
LIGHT = {
    "paper": "#fbfbfb", "panel": "#e6e7ea", "text": "#24262b", "dim": "#62666f",
    "faint": "#b9bcc3", "accent": "#0a5fc2", "good": "#17753a", "bad": "#c0281e",
    "warn": "#995500", "code": "#7438b8", "contour": "#9a9ea8",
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
BEHIND_TEXT = {
    ("dark", 24): "#22242a #3d3023 #5a3c1c #7a4616 #9a4514 #b8351c",
    ("dark", 8): "#262626 #444444 #5f5f00 #875f00 #af5f00 #d70000",
    ("light", 24): "#f1f1f2 #fdeccd #fedba3 #fec47c #fda562 #f9825a",
    ("light", 8): "#eeeeee #ffffd7 #ffd7af #ffd75f #ffaf5f #ff875f",
}
HEAT = "#1c1c30 #2d2263 #3b3a8c #2f5c9e #247ba0 #1e9a94 #38b582 #6fca66 #abd94f #e0e04a #fff3a0"
SIGNED = "#ffa940 #e08a2e #b36d26 #85521f #59391c #2a2a2c #1f3c5c #26568a #2f73b8 #4c96e0 #7cc0ff"
SIXTEEN = {
    "dim": "none", "faint": "none", "accent": "cyan", "good": "green", "bad": "red",
    "warn": "yellow", "code": "magenta", "s0": "cyan", "s1": "yellow", "s2": "green",
    "s3": "magenta", "s4": "none", "s5": "bright_blue",
}  # fmt: skip


@dataclass(frozen=True)
class Theme:
    mode: str = "dark"
    depth: int = 24
    """Bits of colour: 24, 8, 4, or 0 for none."""
    ascii: bool = False

    @property
    def tints(self) -> bool:
        """Whether backgrounds can carry data. If not, patterns of characters do."""
        return self.depth >= 8

    def style(self, style: str) -> Style:
        return _style(self, style)

    def colours(self) -> dict[str, str]:
        return _colours(self)


@cache
def _colours(theme: Theme) -> dict[str, str]:
    if not theme.tints:
        return SIXTEEN if theme.depth else {}
    dark = theme.mode == "dark"
    colours = dict(DARK if dark else LIGHT, black="#111111", white="#ffffff")
    ramps = {
        "s": DARK_SERIES if dark else LIGHT_SERIES,
        "r": REGIONS[theme.mode, theme.depth],
        "h": HEAT,
        "d": SIGNED,
        "t": BEHIND_TEXT[theme.mode, theme.depth],
    }
    for letter, ramp in ramps.items():
        colours |= {f"{letter}{i}": colour for i, colour in enumerate(ramp.split())}
    return colours


@cache
def _style(theme: Theme, style: str) -> Style:
    colours = theme.colours()
    front, _, back = f" {style} ".partition(" on ")
    names = ["text", *front.split()]
    colour = [colours[name] for name in names if colours.get(name, "none") != "none"]
    return Style(
        color=colour[-1] if colour else "default",
        bgcolor=colours.get(back.strip() or "paper", "default"),
        bold="bold" in names or None,
        italic=("italic" in names and theme.tints) or None,
        reverse="reverse" in names or None,
    )
