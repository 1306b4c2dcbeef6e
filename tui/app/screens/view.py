"""What every screen shares: a header, a footer with its keys, messages and a prompt."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from rich.cells import cell_len
from textual import events
from textual.app import ComposeResult
from textual.geometry import Region, Size
from textual.screen import Screen
from textual.strip import Strip
from textual.widget import Widget

from tui.app.context import AppContext
from tui.app.drawing.step_layout import WIDE
from tui.app.private_textual import forget_closed_widgets
from tui.app.shortcuts import Shortcut, hint_row
from tui.app.widgets.line_input import LineInput
from tui.app.widgets.rows import RowView, place
from tui.charts.cells import Row, fit, shorten, shown, spread, wrap
from tui.charts.theme import Theme

SMALLEST = Size(64, 20)


@dataclass
class Prompt:
    """`accept` gets the text at Enter. A ValueError from it is shown, and typing goes on."""

    label: str
    accept: Callable[[str], object]
    verb: str = "set"
    help: str = ""
    replaceable: bool = False
    """Whether the first thing typed replaces the text. That suits a number, but not a list."""
    in_place: bool = False
    """Whether the screen puts the input somewhere in its body, and not in the footer."""


class View(Screen[None], inherit_bindings=False):
    """After every key and every piece of news, it is asked to `update`, and then to draw."""

    AUTO_FOCUS = ""

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self.context = context
        self.prompt: Prompt | None = None
        self.choices: list[Shortcut] = []
        self.message: Row = []
        self.input = LineInput()
        self._header, self._footer, self._notice = RowView(), RowView(), RowView("too-small")

    # For each kind of screen to fill in.

    def widgets(self) -> Iterable[Widget]:
        raise NotImplementedError

    def heading(self) -> tuple[str, Row]:
        """The header's title, and what stands at its right."""
        raise NotImplementedError

    def own_keys(self) -> Iterator[Shortcut]:
        raise NotImplementedError

    def update(self) -> None:
        """Work out whatever keys depend on. This happens even when drawing has to wait."""

    def draw_body(self) -> None:
        """Show things as they are, and change nothing."""

    def takes_letters(self) -> bool:
        """Whether letters are for typing here, and so can't be keys."""
        return False

    def type_into(self, text: str) -> None:
        """Take text that no key claimed, or that was pasted."""

    async def unclaimed(self, event: events.Key) -> None:
        if event.is_printable and event.character:
            self.type_into(event.character)

    # Its surroundings.

    @property
    def colours(self) -> Theme:
        return self.context.theme

    @property
    def area(self) -> Size:
        """The window's size, or the least that can be laid out."""
        width, height = self.app.size
        return Size(max(width, SMALLEST.width), max(height, SMALLEST.height))

    @property
    def wide(self) -> bool:
        return self.area.width >= WIDE

    @property
    def body(self) -> Region:
        return Region(0, 1, self.area.width, self.area.height - 1 - self._footer_height())

    def open(self, screen: "View") -> None:
        self.context.unfinished.append(self.app.push_screen(screen))

    def close(self) -> None:
        self.app.pop_screen()

    def close_all(self) -> None:
        """Go back to the app's first screen."""
        while len(self.app.screen_stack) > 1:
            self.app.pop_screen()

    def compose(self) -> ComposeResult:
        yield from (self._header, *self.widgets(), self._footer, self.input, self._notice)

    def on_mount(self) -> None:
        self.call_next(self.context.redraw)

    def on_unmount(self) -> None:
        forget_closed_widgets()

    def on_screen_resume(self) -> None:
        self.context.redraw()

    def on_resize(self) -> None:
        self.context.redraw()

    def render_lines(self, crop: Region) -> list[Strip]:
        """Its widgets cover nearly all of it. Textual would work out each row's style even so."""
        return [Strip.blank(crop.width, self.colours.style(""))] * crop.height

    # Keys.

    def all_keys(self) -> list[Shortcut]:
        return [*self.own_keys(), *self.context.common_keys()]

    def keys(self) -> list[Shortcut]:
        """Those that apply now."""
        if self.choices:
            return self.choices
        if self.prompt:
            return [
                Shortcut("enter", self._accept_prompt, hint=self.prompt.verb),
                Shortcut("escape up down tab", self.cancel_prompt, hint="cancel"),
            ]
        return list(self.own_keys()) if self.takes_letters() else self.all_keys()

    async def press(self, event: events.Key) -> None:
        name = event.character if event.is_printable and event.key != "space" else event.key
        shortcut = next((s for s in self.keys() if s.when and name in s.keys.split()), None)
        if self.choices and not shortcut:
            return
        self.choices, self.message = [], []
        if shortcut:
            shortcut.action()
        elif self.prompt:
            await self.input.press(event)
        else:
            await self.unclaimed(event)

    def paste(self, text: str) -> None:
        if self.prompt:
            self.input.add(text)
        elif not self.choices:
            self.type_into(text)

    # Talking to the user.

    def say(self, text: str, style: str = "") -> None:
        """Show a message in the footer, until the next key."""
        self.message = [(text, f"{style} bold on panel")]

    def offer(self, question: str, *choices: Shortcut) -> None:
        """Ask for one key of a few. Escape declines them all."""
        self.say(question)
        self.choices = [*choices, Shortcut("escape", lambda: None, hint="cancel")]

    def ask(self, prompt: Prompt, text: str = "") -> None:
        self.prompt = prompt
        self.input.begin(text, prompt.replaceable)

    def cancel_prompt(self) -> None:
        self.prompt = None

    def _accept_prompt(self) -> None:
        prompt, self.prompt = self.prompt, None
        try:
            if prompt:
                prompt.accept(self.input.value)
        except ValueError as error:
            self.prompt = prompt
            self.say(str(error), "bad")
            if prompt and prompt.replaceable:
                self.input.select_all()

    # Drawing.

    def draw_frame(self) -> None:
        theme, (width, height) = self.colours, self.area
        self._header.show([self._header_row(width)], Region(0, 0, width, 1), theme)
        rows = self._message_rows()
        if self.prompt and not self.prompt.in_place:
            rows.append(self._prompt_row(self.prompt, width))
        elif self._footer_height() > len(rows):
            rows.append(hint_row(self.keys(), width, theme))
        footer = Region(0, height - len(rows), width, len(rows))
        self._footer.show([fit(row, width, "on panel") for row in rows], footer, theme)
        if not self.prompt and not self.keeps_input():
            place(self.input, None)
        self._draw_notice()

    def keeps_input(self) -> bool:
        """Whether the line of typing stays, with no prompt."""
        return False

    def _header_row(self, width: int) -> Row:
        title, right = self.heading()
        left = [(" Logit Lab  ", "accent bold"), (shown(title, self.colours), "bold")]
        row = spread(left, [(" ", ""), *right, (" ", "")], width)
        return [(text, f"{style} on panel") for text, style in row]

    def _message_rows(self) -> list[Row]:
        if not self.message:
            return []
        margin = [(" ", "on panel")]
        rows = wrap(self.message, self.area.width - 1, self.colours, margin, margin)
        return rows if len(rows) <= 5 else [*rows[:4], [*rows[4][:-1], (" …", "on panel")]]

    def _footer_height(self) -> int:
        """A message takes the place of the keys, unless it is waiting for one of them."""
        messages = len(self._message_rows())
        return messages + 1 if self.prompt or self.choices or not messages else messages

    def _prompt_row(self, prompt: Prompt, width: int) -> Row:
        """The label and the way out. The input is put over the gap between them."""
        label = f" {shorten(shown(prompt.label, self.colours), 24)} "
        keys = hint_row(self.keys(), len(prompt.verb) + 20, self.colours)
        room = width - cell_len(label) - len(prompt.verb) - 20
        help = shown(prompt.help, self.colours)
        typing = max(14, cell_len(self.input.value) + 2, room - cell_len(help) - 1)
        if typing + cell_len(help) >= room:
            typing, help = room, ""
        place(self.input, Region(cell_len(label), self.area.height - 1, typing, 1))
        left = [(label, "accent bold on panel"), (" " * typing + help, "dim on panel")]
        return spread(left, keys, width, "on panel")

    def _draw_notice(self) -> None:
        size = self.app.size
        if size == self.area:
            return self._notice.show([], None, self.colours)
        text = (
            f"This window is {size.width}x{size.height}. Logit Lab needs at least "
            f"{SMALLEST.width}x{SMALLEST.height}, and is best from 80x24. "
            "Enlarge it, or press Ctrl+C."
        )
        self._notice.show(
            wrap([(text, "warn")], size.width, self.colours), size.region, self.colours
        )
