"""What every screen shares: a header, a footer, and keys that describe themselves."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from textual import events
from textual._styles_cache import StylesCache
from textual.app import ComposeResult
from textual.containers import Container
from textual.geometry import Region
from textual.screen import Screen
from textual.strip import Strip

from tui.app.widgets.prompt import Prompt
from tui.app.widgets.sheet import Scroll, Sheet
from tui.charts.cells import Row, fit, shown, spread, width_of, wrap
from tui.charts.theme import Theme

if TYPE_CHECKING:
    from tui.app.base import BaseApp

SMALLEST, WIDE = (64, 20), 110
NAMES = {
    "left": "←", "right": "→", "up": "↑", "down": "↓", "escape": "Esc", "pageup": "PgUp",
    "pagedown": "PgDn",
}  # fmt: skip


@dataclass
class Key:
    keys: str
    """Characters or Textual's key names, with spaces between."""
    action: Callable[[], object]
    help: str = ""
    hint: str = ""
    """For the footer: the key's label, a colon, and a word or two."""
    when: object = True

    def label(self, look: Theme) -> str:
        names = [key if len(key) == 1 else key.title() for key in self.keys.split()]
        if not look.ascii:
            names = [NAMES.get(name.lower(), name) for name in names]
        return " ".join(names)


def covered(crop: Region) -> list[Strip]:
    """Rows for a widget that its children cover. Textual would style each, and show none."""
    return [Strip.blank(crop.width)] * crop.height


class Body(Container):
    def render_lines(self, crop: Region) -> list[Strip]:
        return covered(crop)


class View(Screen[None], inherit_bindings=False):
    """Keys are handled at once and in order, so typing ahead of a slow link is safe."""

    app: "BaseApp"
    AUTO_FOCUS = ""

    def __init__(self) -> None:
        super().__init__()
        self.prompt: Prompt | None = None
        self.choices: list[Key] = []
        self.message: Row = []
        self._sheets: list[Sheet] = []
        self._footer = Sheet(self._footer_rows, "footer")

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def heading(self) -> tuple[str, Row]:
        """The header's title, and what stands at its right."""
        raise NotImplementedError

    def own_keys(self) -> Iterator[Key]:
        raise NotImplementedError

    def lay_out(self, width: int, height: int) -> None:
        """Size the body's parts, for a body of this size."""

    def type_into(self, text: str) -> None:
        """Take text that no key claimed, or that was pasted."""

    @property
    def look(self) -> Theme:
        return self.app.look

    @property
    def wide(self) -> bool:
        return self.app.size.width >= WIDE

    def compose(self) -> ComposeResult:
        yield Sheet(self._header_rows, "header")
        yield Body(*self.body(), id="body")
        yield self._footer
        yield Sheet(self._too_small_rows, "too-small")

    def on_mount(self) -> None:
        self._sheets = list(self.query(Sheet))
        self.redraw()

    def on_unmount(self) -> None:
        StylesCache.get_inner_outer.cache_clear()  # It would keep a thousand closed widgets' rows.

    def render_lines(self, crop: Region) -> list[Strip]:
        return covered(crop)

    def on_screen_resume(self) -> None:
        self.redraw()

    def on_resize(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        if not self._sheets or not self.is_current or self.app.must_wait():
            return
        width, height = self.app.size
        self.set_class(width < SMALLEST[0] or height < SMALLEST[1], "-too-small")
        self.set_class(self.wide, "-wide")
        self._footer.styles.height = footer = len(self._footer_rows(width, 0))
        self.lay_out(width, height - 1 - footer)
        for sheet in self._sheets:
            sheet.redraw()

    def keys(self) -> list[Key]:
        return self.choices or [*self.own_keys(), *self.app.common_keys()]

    async def press(self, event: events.Key) -> None:
        name = event.character if event.is_printable and event.key != "space" else event.key
        if not self.choices:
            self.message = []
        if self.prompt:
            self._edit_prompt(self.prompt, event)
        elif key := next((k for k in self.keys() if k.when and name in k.keys.split()), None):
            if self.choices:
                self.choices, self.message = [], []
            key.action()
        elif not self.choices:
            await self.unclaimed(event)

    async def unclaimed(self, event: events.Key) -> None:
        if event.is_printable and event.character:
            self.type_into(event.character)

    def paste(self, text: str) -> None:
        if self.prompt:
            self.prompt.type(text.strip("\r\n"))
        else:
            self.type_into(text)

    def _edit_prompt(self, prompt: Prompt, event: events.Key) -> None:
        if event.key in ("enter", "escape"):
            self.prompt = None
            try:
                if event.key == "enter":
                    prompt.accept(prompt.text + prompt.after)
            except ValueError as error:
                self.prompt, prompt.selected = prompt, not prompt.after
                self.say(str(error), "bad")
        elif event.is_printable and event.character:
            prompt.type(event.character)
        else:
            prompt.edit(event.key)

    def say(self, text: str, ink: str = "") -> None:
        """Show a message in the footer, until the next key."""
        self.message = [(text, f"{ink} bold on panel")]

    def offer(self, question: str, *choices: Key) -> None:
        """Ask for one key of a few. Escape declines them all."""
        self.say(question)
        self.choices = [*choices, Key("escape", lambda: None, hint="Esc:cancel")]

    def _header_rows(self, width: int, _: int) -> list[Row]:
        title, right = self.heading()
        left = [
            (" Logit Lab  ", "accent bold on panel"),
            (shown(title, self.look), "bold on panel"),
        ]
        right = [(text, f"{ink} on panel") for text, ink in [(" ", ""), *right, (" ", "")]]
        return [spread(left, right, width, "on panel")]

    def _footer_rows(self, width: int, _: int) -> list[Row]:
        margin = [(" ", "on panel")]
        rows = wrap(self.message, width - 1, self.look, margin, margin)[:5] if self.message else []
        if self.prompt:
            rows.append(self.prompt.row(width, self.look))
        elif self.choices or not rows:
            rows.append(self._hints(width))
        return [fit(row, width, "on panel") for row in rows]

    def _hints(self, width: int) -> Row:
        """The first hints that fit, and always those for help and quitting."""
        hints: list[Row] = []
        for key in self.keys():
            if key.when and key.hint:
                label, _, words = key.hint.rpartition(":")
                if self.look.ascii:
                    label = label.replace("←→", "Left/Right").replace("↑↓", "Up/Down")
                hints.append(
                    [(f" {label}", "accent bold on panel"), (f" {words} ", "dim on panel")]
                )
        last = [span for hint in hints if hint[0][0] in (" ?", " q") for span in hint]
        row: Row = []
        for hint in hints:
            if hint[0] not in last and width_of(row + hint + last) <= width:
                row += hint
        return spread(row, last, width, "on panel")

    def _too_small_rows(self, width: int, height: int) -> list[Row]:
        text = (
            f"This window is {width}x{height}. Logit Lab needs at least "
            f"{SMALLEST[0]}x{SMALLEST[1]}, and is best from 80x24. Enlarge it, or press Ctrl+C."
        )
        return wrap([(text, "warn")], width, self.look)


def scroll_keys(scroll: Scroll, when: object = True) -> Iterator[Key]:
    yield Key("down j", lambda: scroll.by(1), "scroll down", "↑↓:scroll", when)
    yield Key("up k", lambda: scroll.by(-1), "scroll up", when=when)
    yield Key("space pagedown", lambda: scroll.page(1), "next page", "Space:page", when)
    yield Key("b pageup", lambda: scroll.page(-1), "previous page", when=when)
    yield Key("home", lambda: scroll.by(-scroll.length), "top", when=when)
    yield Key("end", lambda: scroll.by(scroll.length), "bottom", when=when)
