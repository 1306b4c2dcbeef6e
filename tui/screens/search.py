"""Search, which is the glossary until something is typed."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from tui.charts.cells import Row, shown, spread, wrap
from tui.course.search import Entry, search
from tui.screens.menu import Item, Menu
from tui.screens.view import Key
from tui.text import one_line

if TYPE_CHECKING:
    from tui.app import LogitLab


class Search(Menu):
    app: "LogitLab"

    def __init__(self, entries: list[Entry]) -> None:
        super().__init__()
        self.entries, self.typed = entries, ""
        self._items: dict[object, list[Item]] = {}

    def heading(self) -> tuple[str, Row]:
        return f"Search: {self.typed}_" if self.typed else "Glossary: type to search the course", []

    def keys(self) -> list[Key]:
        return list(self.own_keys())  # Letters are for typing here.

    def own_keys(self) -> Iterator[Key]:
        yield Key("escape", self.app.pop_screen, hint="Esc:back")
        yield Key("backspace", lambda: self._retype(self.typed[:-1]))
        yield Key("ctrl+u", lambda: self._retype(""))
        yield from self.list_keys("go there")

    def type_into(self, text: str) -> None:
        self._retype(self.typed + one_line(text))

    def _retype(self, typed: str) -> None:
        self.typed, self.cursor = typed[:80], 0

    def items(self, width: int) -> list[Item]:
        if (key := (self.typed, width, self.look)) not in self._items:
            found = [
                self._item(entry, min(width, 110)) for entry in search(self.entries, self.typed)
            ]
            self._items = {key: found or [Item([[], [("Nothing has all of those words.", "dim")]])]}
        return self._items[key]

    def _item(self, entry: Entry, width: int) -> Item:
        look, text = self.look, entry.text
        if not entry.is_term:
            at = max(0, text.casefold().find(next(iter(self.typed.casefold().split()), "")) - 30)
            text = ("…" + text[at:].partition(" ")[2] if at else text)[:width]
        place = f"{self.app.course.ids.index(entry.lesson.id) + 1}.{entry.step + 1}"
        title = [(shown(entry.title, look), "accent bold" if entry.is_term else "bold")]
        head = spread(title, [(shown(f" {entry.lesson.title} {place}", look), "dim")], width)
        body = wrap([(text, "")], width, look, [("  ", "")], [("  ", "")])
        action = partial(self.app.go, entry.lesson, entry.step)
        return Item([head, *body[: 4 if entry.is_term else 1]], action)
