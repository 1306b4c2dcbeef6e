"""Keys that describe themselves, to the footer and to the list of keys."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tui.charts.cells import Row, fit, spread, width_of, wrap
from tui.charts.theme import Theme

NAMES = {"escape": "Esc", "pageup": "PgUp", "pagedown": "PgDn"}
ARROWS = {"left": "←", "right": "→", "up": "↑", "down": "↓"}
PAIRS = {"←→": "Left/Right", "↑↓": "Up/Down"}


@dataclass
class Shortcut:
    keys: str
    """Characters or Textual's key names, with spaces between."""
    action: Callable[[], object]
    help: str = ""
    hint: str = ""
    """A word or two for the footer."""
    when: object = True
    label: str = ""
    """What the footer calls the key, if not by its first name."""
    pinned: bool = False
    """Whether the footer always has room for it."""

    def names(self, theme: Theme) -> list[str]:
        known = NAMES if theme.ascii else NAMES | ARROWS
        return [known.get(key, key if len(key) == 1 else key.title()) for key in self.keys.split()]

    def footer_label(self, theme: Theme) -> str:
        label = self.label or self.names(theme)[0].replace("Ctrl+", "^")
        return PAIRS.get(label, label) if theme.ascii else label


def hint_row(shortcuts: Sequence[Shortcut], width: int, theme: Theme) -> Row:
    """The first hints that fit, and at the right, the pinned ones."""

    def hint(shortcut: Shortcut) -> Row:
        label = shortcut.footer_label(theme)
        return [(f" {label}", "accent bold on panel"), (f" {shortcut.hint} ", "dim on panel")]

    hinted = [shortcut for shortcut in shortcuts if shortcut.when and shortcut.hint]
    right = [span for shortcut in hinted if shortcut.pinned for span in hint(shortcut)]
    left: Row = []
    room = width - width_of(right)
    for shortcut in hinted:
        if not shortcut.pinned and (size := width_of(spans := hint(shortcut))) <= room:
            left += spans
            room -= size
    return spread(left, right, width, "on panel")


def help_rows(shortcuts: Sequence[Shortcut], width: int, theme: Theme) -> list[Row]:
    """A screen's keys, in two columns if there is room. Those that don't apply now are dim."""
    by_help: dict[str, Shortcut] = {}
    for shortcut in shortcuts:
        if shortcut.help and (shortcut.when or shortcut.help not in by_help):
            by_help[shortcut.help] = shortcut
    columns = 2 if width >= 100 else 1
    size = width // columns
    entries: list[Row] = []
    for shortcut in by_help.values():
        key_style, text_style = ("accent bold", "") if shortcut.when else ("dim", "dim")
        label = fit([(" ".join(shortcut.names(theme)), key_style)], 16)
        entries += wrap([(shortcut.help, text_style)], size - 1, theme, label)
    count = -(-len(entries) // columns)
    return [
        [span for entry in entries[y::count] for span in fit(entry, size)] for y in range(count)
    ]
