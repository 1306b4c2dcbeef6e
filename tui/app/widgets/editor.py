"""The code editor: Textual's TextArea, in the app's colours, with Python's indentation."""

import re
from collections.abc import Callable
from functools import lru_cache

from rich.style import Style
from rich.text import Text
from textual import events
from textual.widgets import TextArea
from textual.widgets.text_area import TextAreaTheme

from tui.app.drawing.code import token_lines
from tui.app.widgets.line_input import run_binding
from tui.charts.theme import Theme
from tui.errors import Refusal
from tui.learner.drafts import MOST_CHARACTERS
from tui.text import clean

latest_token_lines = lru_cache(1)(token_lines)


class Editor(TextArea):
    def __init__(self, text: str) -> None:
        self.colours = Theme()
        super().__init__(clean(text), soft_wrap=True, show_line_numbers=True)
        self.cursor_blink = False  # An idle learner sends nothing.
        self.highlight_cursor_line = False

    def watch(self, *_: object, **__: object) -> None:
        """TextArea watches Textual's theme, which we don't use, and so would never be freed."""

    def get_line(self, line_index: int) -> Text:
        """The same colours as code has elsewhere. TextArea's own parser leaks at every key."""
        line, start = super().get_line(line_index), 0
        for text, name in latest_token_lines("\n".join(self.document.lines))[line_index]:
            if name:
                style = self.colours.style(name)
                line.stylize(
                    Style(color=style.color, italic=style.italic), start, start + len(text)
                )
            start += len(text)
        return line

    def use_theme(self, theme: Theme) -> None:
        if self.theme == (name := f"lab-{theme.mode}"):
            return
        self.colours = theme
        plain, dim, reverse = (theme.style(name) for name in ("", "dim", "reverse"))
        marked = theme.style("on faint") if theme.tints else reverse
        bracket = theme.style("accent bold")
        self.register_theme(TextAreaTheme(name, plain, dim, reverse, plain, dim, bracket, marked))
        self.theme = name

    def type(self, text: str) -> None:
        text = clean(text.replace("\r\n", "\n").replace("\r", "\n"))
        if len(self.text) + len(text) > MOST_CHARACTERS:
            raise Refusal(f"That would make the code longer than {MOST_CHARACTERS:,} characters.")
        self.replace(text, *self.selection, maintain_selection_offset=False)
        if len(text) > 1:  # A paste can be scrolled to only once its lines have their room.
            self.call_after_refresh(self.scroll_cursor_visible)

    def rewrite(self, text: str) -> None:
        """Replace everything, in a way that Ctrl+Z undoes."""
        self.history.checkpoint()
        self.replace(clean(text), (0, 0), self.document.end, maintain_selection_offset=False)
        self.history.checkpoint()

    def undo(self) -> None:
        self._replay(super().undo)

    def redo(self) -> None:
        self._replay(super().redo)

    def _replay(self, edits: Callable[[], None]) -> None:
        """TextArea scrolls to the cursor midway through, when its line may be gone. So it waits at
        the start, and the edits then put it where it belongs.
        """
        text, selection = self.text, self.selection
        self.move_cursor((0, 0))
        edits()
        if self.text == text:
            self.selection = selection

    async def press(self, event: events.Key) -> None:
        row, column = min(self.selection)
        before = self.document[row][:column]
        indent = len(before) - len(before.lstrip(" "))
        if event.is_printable and event.character:
            self.type(event.character)
        elif event.key == "enter":
            if re.search(r":\s*(#.*)?$", before) and not before.lstrip().startswith("#"):
                indent += 4
            self.type("\n" + " " * indent)
        elif event.key == "tab":
            self.insert(" " * (4 - column % 4))
        elif event.key == "shift+tab":
            self.delete((row, 0), (row, min(indent, 4)))
        elif event.key == "backspace" and before.isspace() and self.selection.is_empty:
            self.delete((row, (column - 1) // 4 * 4), (row, column))
        elif event.key == "ctrl+u" and before:  # TextArea would stop where the line is wrapped.
            self.delete((row, 0), (row, column))
        else:
            await run_binding(self, event.key)
