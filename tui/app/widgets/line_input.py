"""One line of typing."""

from textual import events
from textual.widget import Widget
from textual.widgets import Input

from tui.text import one_line

MOST_CHARACTERS = 4000


async def run_binding(widget: Widget, key: str) -> None:
    """Do what a focused widget does for a key, now. A posted key could be overtaken."""
    active = widget.screen.active_bindings.get(key)
    if active and active.node is widget:
        await widget.run_action(active.binding.action)


class LineInput(Input):
    def __init__(self) -> None:
        super().__init__(select_on_focus=False)
        self.cursor_blink = False  # An idle learner sends nothing.

    def begin(self, text: str, selected: bool = False) -> None:
        """If `selected`, the first thing typed replaces the text."""
        self.value = one_line(text)
        self.action_end()
        if selected:
            self.select_all()
        self.display = True
        self.screen.set_focus(self)

    def add(self, text: str) -> None:
        room = max(0, MOST_CHARACTERS - len(self.value) + len(self.selected_text))
        self.replace(one_line(text.strip("\r\n").replace("\r", " "))[:room], *self.selection)

    async def press(self, event: events.Key) -> None:
        if event.is_printable and event.character:
            self.add(event.character)
        else:
            await run_binding(self, event.key)
