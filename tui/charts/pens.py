"""Which colour and marker a name gets, so that it looks the same in every chart."""

from collections.abc import Iterable
from dataclasses import dataclass

from tui.charts.guard import QUARTERS
from tui.charts.theme import SERIES, Theme

CLASSES = {"picnic": 0, "kite": 1, "read": 2}
NEUTRAL, PLAIN, NEGATIVE = 4, 5, 3
RECURRING = {"training": 5, "held out": 3, "validation": 1, "floor": 2, "now": NEUTRAL}
MARKERS, ASCII_MARKERS = "■×▲▼◆•", "*o#x@+"
BEYOND = {"left": "⇠", "right": "⇢", "top": "⇡", "bottom": "⇣"}
"""Something lies past this end of an axis."""


@dataclass(frozen=True)
class Pen:
    index: int

    @property
    def style(self) -> str:
        return f"s{self.index}"

    @property
    def tint(self) -> str:
        return f"r{self.index}"

    def marker(self, theme: Theme, alone: bool = False) -> str:
        """A point is a quarter of a cell, unless only its shape can tell it from the others."""
        if theme.ascii:
            return ASCII_MARKERS[self.index]
        return QUARTERS if theme.depth or alone else MARKERS[self.index]


def marker_sample(marker: str) -> str:
    """What stands for a marker in a legend."""
    return "▪" if marker == QUARTERS else marker


def is_class(name: str) -> bool:
    return _key(name) in CLASSES


def pens_for(names: Iterable[str]) -> dict[str, Pen]:
    """The course's own names get their fixed pens, and the rest get what is left, in order."""
    fixed = CLASSES | RECURRING
    distinct = list(dict.fromkeys(names))
    pens: dict[str, Pen] = {}
    for name in sorted(distinct, key=lambda name: not is_class(name)):
        if _key(name) in fixed and (pen := Pen(fixed[_key(name)])) not in pens.values():
            pens[name] = pen
    free = [Pen(i) for i in range(SERIES) if Pen(i) not in pens.values()]
    others = [name for name in distinct if name not in pens]
    for i, name in enumerate(others):
        pens[name] = free[i % len(free)] if free else Pen(i % SERIES)
    return pens


def _key(name: str) -> str:
    return name.lower().replace("-", " ").removesuffix(" loss")
