"""Keys that describe themselves, to the footer and to the list of keys."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum

from tui.charts.cells import Row, spread, width_of
from tui.charts.theme import Theme

NAMES = {"escape": "Esc", "pageup": "PgUp", "pagedown": "PgDn"}
ARROWS = {"left": "←", "right": "→", "up": "↑", "down": "↓"}
PAIRS = {"←→": "Left/Right", "↑↓": "Up/Down"}


class Purpose(Enum):
    """The headings of the list of keys, in its order."""

    START = "All you need to start"
    CLASS = "In class"
    QUESTION = "At a question"
    MOVING = "Moving about"
    EXPERIMENT = "Working an experiment"
    LOOKING = "Looking closer"
    OWN_WORK = "Your own work"
    OTHER = "Other keys"


@dataclass
class Shortcut:
    keys: str
    """Characters or Textual's key names, with spaces between."""
    action: Callable[[], object]
    help: str = ""
    """For the list of keys, where those that say the same share a line."""
    hint: str = ""
    """A word or two for the footer."""
    when: object = True
    label: str = ""
    """What the footer calls the key, if not by its first name."""
    pinned: bool = False
    """Whether the footer always has room for it."""
    purpose: Purpose = Purpose.START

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
