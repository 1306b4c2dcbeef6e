"""Search, which is the glossary until something is typed."""

from functools import partial
from typing import TYPE_CHECKING

from tui.app.screens.menu import Finder, Item
from tui.charts.cells import Row, shown, spread, wrap
from tui.course.search import Entry, search

if TYPE_CHECKING:
    from tui.app.course_app import LogitLab


class Search(Finder):
    app: "LogitLab"
    VERB = "go there"

    def __init__(self, entries: list[Entry]) -> None:
        super().__init__()
        self.entries = entries
        self._items: dict[object, list[Item]] = {}

    def heading(self) -> tuple[str, Row]:
        return self.title_with_typing("Search" if self.typed else "Glossary and search")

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
