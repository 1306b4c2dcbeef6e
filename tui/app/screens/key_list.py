"""The list of a screen's keys: first the few that a newcomer needs, then the rest by purpose."""

from collections.abc import Sequence
from functools import partial
from itertools import zip_longest

from tui.app.context import AppContext
from tui.app.screens.pager import Pager
from tui.app.shortcuts import Purpose, Shortcut
from tui.charts.cells import Row, fit, wrap
from tui.charts.theme import Theme

KEYS_WIDTH = 21
TWO_COLUMNS_FROM = 100


class KeyList(Pager):
    def __init__(self, context: AppContext, shortcuts: list[Shortcut]) -> None:
        super().__init__(context, "Keys", partial(key_rows, shortcuts), closes="?")


def key_rows(shortcuts: Sequence[Shortcut], width: int, theme: Theme) -> list[Row]:
    size = width // 2 if width >= TWO_COLUMNS_FROM else width
    groups = []
    for purpose in Purpose:
        if listed := [s for s in shortcuts if s.purpose is purpose and s.help and s.keys]:
            groups.append(_group_rows(purpose, listed, size - 1, theme))
    if size == width:
        return _stacked(groups)
    # The rest stand below the first group, in two columns that are as even as they can be.
    first, *rest = groups
    cuts = [(_stacked(rest[:count]), _stacked(rest[count:])) for count in range(len(rest), -1, -1)]
    left, right = min(cuts, key=lambda columns: max(map(len, columns)))
    below = [[*fit(a, size), *b] for a, b in zip_longest(left, right, fillvalue=Row())]
    return _stacked([first, below])


def _group_rows(purpose: Purpose, listed: list[Shortcut], width: int, theme: Theme) -> list[Row]:
    """Keys that don't apply now are dim, and don't head the list."""
    rows: list[Row] = [[(purpose.value, "bold")]]
    if purpose is Purpose.START:
        listed = sorted(listed, key=lambda shortcut: not shortcut.when)
    for help in dict.fromkeys(shortcut.help for shortcut in listed):
        alike = [shortcut for shortcut in listed if shortcut.help == help]
        key_style, style = ("accent bold", "") if any(s.when for s in alike) else ("dim", "dim")
        label = fit([(f"  {_names(alike, theme)}", key_style)], KEYS_WIDTH)
        rows += wrap([(help, style)], width, theme, label)
    return rows


def _names(alike: list[Shortcut], theme: Theme) -> str:
    """The first key of each, and then their other keys if those fit."""
    names = [shortcut.names(theme) for shortcut in alike]
    usual = " ".join(dict.fromkeys(first for first, *_ in names))
    others = " ".join(name for _, *more in names for name in more)
    both = f"{usual} or {others}"
    return both if others and len(both) <= KEYS_WIDTH - 3 else usual


def _stacked(groups: list[list[Row]]) -> list[Row]:
    """One below another, with an empty row between."""
    return [row for group in groups if group for row in ([], *group)][1:]
