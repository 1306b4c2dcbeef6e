"""Search, which is the glossary until something is typed."""

from functools import partial

from tui.app.context import AppContext
from tui.app.screens.menu import Finder
from tui.app.widgets.choice_list import MenuItem
from tui.charts.cells import shown, spread, wrap
from tui.course.search import Entry, index, search
from tui.learner.learner import Learner


class Search(Finder):
    TITLE_TEXT, VERB = "Glossary and search", "go there"

    def __init__(self, context: AppContext, learner: Learner) -> None:
        super().__init__(context)
        self.learner, self.entries = learner, index(learner.course)
        self._items: dict[object, list[MenuItem]] = {}

    def items(self, width: int) -> list[MenuItem]:
        if (key := (self.typed, width, self.colours)) not in self._items:
            found = [self._item(e, min(width, 110)) for e in search(self.entries, self.typed)]
            nothing = MenuItem([[], [("Nothing has all of those words.", "dim")]])
            self._items = {key: found or [nothing]}
        return self._items[key]

    def _item(self, entry: Entry, width: int) -> MenuItem:
        theme = self.colours
        number = self.learner.course.number(entry.lesson)
        place = f" {entry.lesson.title} " + (f"{number}.{entry.step + 1}" if number else "(primer)")
        title = [(shown(entry.title, theme), "accent bold" if entry.is_term else "bold")]
        head = spread(title, [(shown(place, theme), "dim")], width)
        if entry.is_term:
            body = wrap([(entry.text, "")], width, theme, [("  ", "")])
        else:
            body = [[("  " + shown(self._excerpt(entry.text)[: 2 * width], theme), "")]]
        return MenuItem([head, *body], partial(self._go, entry))

    def _excerpt(self, text: str) -> str:
        """From a little before the first word that was typed."""
        word = next(iter(self.typed.casefold().split()), "")
        start = text.casefold().find(word) - 30
        return "…" + text[start:].partition(" ")[2] if start > 0 else text

    def _go(self, entry: Entry) -> None:
        self.learner.open(entry.lesson, entry.step)
        self.close_all()
