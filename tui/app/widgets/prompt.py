"""One line of typing, in the footer."""

from collections.abc import Callable
from dataclasses import dataclass

from rich.cells import cell_len

from tui.charts.cells import Row, shown
from tui.charts.theme import Theme
from tui.text import one_line


@dataclass
class Prompt:
    """`accept` gets the text at Enter. A ValueError from it is shown, and typing goes on."""

    label: str
    accept: Callable[[str], object]
    text: str = ""
    help: str = ""
    selected: bool = True
    """The text that was offered is replaced by the first thing typed."""
    after: str = ""
    """What lies to the right of the cursor."""

    def type(self, characters: str) -> None:
        self.text = (("" if self.selected else self.text) + one_line(characters))[:4000]
        self.selected = False

    def edit(self, key: str) -> None:
        before, after = self.text, self.after
        self.text, self.after = {
            "backspace": ("" if self.selected else before[:-1], after),
            "delete": ("" if self.selected else before, after[1:]),
            "ctrl+u": ("", after),
            "left": (before[:-1], before[-1:] + after),
            "right": (before + after[:1], after[1:]),
            "home": ("", before + after),
            "end": (before + after, ""),
        }.get(key, (before, after))
        self.selected = False

    def row(self, width: int, look: Theme) -> Row:
        label, text = f" {shown(self.label, look)} ", shown(self.text, look)
        while text and cell_len(label + text) > width - 2:
            text = text[1:]
        after = shown(self.after, look) + " "
        return [
            (label, "accent bold on panel"),
            (text, "reverse" if self.selected else "on panel"),
            (after[0], "on panel" if self.selected and text else "reverse"),
            (after[1:] + "  ", "on panel"),
            (shown(self.help, look), "dim on panel"),
        ]
