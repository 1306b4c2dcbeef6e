"""The code editor: Textual's TextArea, in the app's colours, with Python's indentation."""

import re
from collections.abc import Callable

from textual import events
from textual.widgets import TextArea
from textual.widgets.text_area import TextAreaTheme

from tui.app.widgets.code import STYLES, token_lines
from tui.charts.theme import Theme
from tui.text import clean

MOST_CHARACTERS = 50_000


class Editor(TextArea):
    def __init__(self, text: str) -> None:
        super().__init__(clean(text), soft_wrap=True, show_line_numbers=True)
        self.cursor_blink = False  # An idle learner sends nothing.
        self.highlight_cursor_line = False

    def watch(self, *_: object, **__: object) -> None:
        """TextArea watches Textual's theme, which we don't use, and so would never be freed."""

    def _build_highlight_map(self) -> None:
        """The same colours as code has elsewhere. TextArea's own parser leaks at every key."""
        self._line_cache.clear()
        self._highlights.clear()
        for row, line in enumerate(token_lines(self.text)):
            end = 0
            for text, ink in line:
                start, end = end, end + len(text.encode())
                self._highlights[row] += [(start, end, ink)] if ink and text else []

    def dress(self, look: Theme) -> None:
        if self.theme == (name := f"lab-{look.mode}"):
            return
        syntax = {ink: look.style(ink) for ink in STYLES.values()}
        plain, dim, reverse = (look.style(ink) for ink in ("", "dim", "reverse"))
        marked = look.style("on faint") if look.tints else reverse
        bracket = look.style("accent bold")
        self.register_theme(
            TextAreaTheme(name, plain, dim, reverse, plain, dim, bracket, marked, syntax)
        )
        self.theme = name
        self.styles.background = look.colours().get("paper", "ansi_default")

    def type(self, text: str) -> None:
        text = clean(text.replace("\r\n", "\n").replace("\r", "\n"))
        if len(self.text) + len(text) > MOST_CHARACTERS:
            raise ValueError(
                f"That would make the code longer than {MOST_CHARACTERS:,} characters."
            )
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
            opens = re.search(r":\s*(#.*)?$", before) and not before.lstrip().startswith("#")
            self.type("\n" + " " * (indent + 4 * bool(opens)))
        elif event.key == "tab":
            self.insert(" " * (4 - column % 4))
        elif event.key == "shift+tab":
            self.delete((row, 0), (row, min(indent, 4)))
        elif event.key == "backspace" and before.isspace() and self.selection.is_empty:
            self.delete((row, (column - 1) // 4 * 4), (row, column))
        elif active := self.screen.active_bindings.get(event.key):
            await self.app.run_action(active.binding.action, active.node)
