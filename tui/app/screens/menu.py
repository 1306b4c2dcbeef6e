"""A screen with a list to choose from."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from textual.app import ComposeResult

from tui.app.screens.view import Key, View
from tui.app.widgets.sheet import Scroll, Sheet
from tui.charts.cells import Row, fit
from tui.text import one_line


@dataclass
class Item:
    """Rows of a list. Without an action they are a heading, which the cursor passes over."""

    rows: list[Row]
    action: Callable[[], object] | None = None


class Menu(View):
    def __init__(self) -> None:
        super().__init__()
        self.cursor = 0
        self.scroll = Scroll()

    def items(self, width: int) -> list[Item]:
        raise NotImplementedError

    def body(self) -> ComposeResult:
        yield Sheet(self.list_rows)

    def actions(self) -> list[Callable[[], object]]:
        return [item.action for item in self.items(self.app.size.width - 4) if item.action]

    def move(self, by: int) -> None:
        self.cursor = max(0, min(self.cursor + by, len(self.actions()) - 1))

    def choose(self) -> None:
        if actions := self.actions():
            actions[min(self.cursor, len(actions) - 1)]()

    def list_keys(self, verb: str = "open") -> Iterator[Key]:
        yield Key("down tab", lambda: self.move(1), "next in the list", "↑↓:choose")
        yield Key("up shift+tab", lambda: self.move(-1), "previous in the list")
        yield Key("pagedown", lambda: self.move(8), "further down")
        yield Key("pageup", lambda: self.move(-8), "further up")
        yield Key("home", lambda: self.move(-self.cursor), "first")
        yield Key("end", lambda: self.move(10**6), "last")
        yield Key("enter", self.choose, verb, f"Enter:{verb}")

    def list_rows(self, width: int, height: int) -> list[Row]:
        rows: list[Row] = []
        index = 0
        for item in self.items(width - 4):
            chosen = item.action is not None and index == self.cursor
            if chosen:
                self.scroll.reveal(len(rows) - 1 if index else 0, len(rows) + len(item.rows) - 1)
            for y, row in enumerate(item.rows):
                line = [(" ▸ " if chosen and not y else "   ", "accent bold"), *row]
                if chosen:
                    line = [(text, f"{ink} on panel") for text, ink in fit(line, width)]
                rows.append(line)
            index += item.action is not None
        return self.scroll.window(rows, width, height)


class Finder(Menu):
    """A list that follows what is typed."""

    VERB = "open"

    def __init__(self) -> None:
        super().__init__()
        self.typed = ""

    def keys(self) -> list[Key]:
        return list(self.own_keys())  # Letters are for typing here.

    def own_keys(self) -> Iterator[Key]:
        yield Key("escape", self.app.pop_screen, hint="Esc:back")
        yield Key("backspace", lambda: self.retype(self.typed[:-1]))
        yield from self.list_keys(self.VERB)
        yield Key("ctrl+u", lambda: self.retype(""), hint="^U:clear", when=self.typed)

    def type_into(self, text: str) -> None:
        self.retype(self.typed + one_line(text))

    def retype(self, typed: str) -> None:
        self.typed, self.cursor = typed[:4000], 0

    def matches(self, text: str) -> bool:
        return all(word in text.casefold() for word in self.typed.casefold().split())

    def title_with_typing(self, title: str) -> tuple[str, Row]:
        return f"{title}: {self.typed}_", [("" if self.typed else "type to find", "dim")]
