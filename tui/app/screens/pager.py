"""A screen of rows to scroll through: help, code, numbers."""

from collections.abc import Callable, Iterator, Sequence

from textual.app import ComposeResult

from tui.app.screens.view import Key, View, scroll_keys
from tui.app.widgets.prose import indented
from tui.app.widgets.sheet import Scroll, Sheet
from tui.charts.cells import Row, fit, wrap
from tui.charts.theme import Theme


class Pager(View):
    def __init__(
        self,
        title: str,
        content: Callable[[int, Theme], list[Row]],
        keys: Sequence[Key] = (),
        closes: str = "",
        live: bool = False,
    ) -> None:
        """`closes` is the key that opened this, and closes it again. `live` content can change."""
        super().__init__()
        self.caption, self.content, self.extra_keys, self.closes = title, content, keys, closes
        self.scroll, self.live = Scroll(), live
        self._made: dict[tuple[int, Theme], list[Row]] = {}

    def body(self) -> ComposeResult:
        yield Sheet(self._paint)

    def heading(self) -> tuple[str, Row]:
        return self.caption, []

    def own_keys(self) -> Iterator[Key]:
        yield Key(f"escape {self.closes}", self.app.pop_screen, "go back", "Esc:back")
        yield from self.extra_keys
        yield from scroll_keys(self.scroll)

    def _paint(self, width: int, height: int) -> list[Row]:
        if (key := (width, self.look)) not in self._made or self.live:
            self._made = {key: [[], *indented(self.content(width - 3, self.look), [("  ", "")])]}
        return self.scroll.window(self._made[key], width, height)


def help_rows(keys: list[Key], width: int, look: Theme) -> list[Row]:
    """A screen's keys, in two columns if there is room. Those that don't apply now are dim."""
    keys = list({key.help: key for key in keys if key.help}.values())
    columns = 2 if width >= 100 else 1
    size = width // columns
    entries: list[Row] = []
    for key in keys:
        label = fit([(key.label(look), "accent bold" if key.when else "dim")], 16)
        text = [(key.help, "" if key.when else "dim")]
        entries += wrap(text, size - 1, look, label, [(" " * 16, "")])
    count = -(-len(entries) // columns)
    return [
        [span for entry in entries[y::count] for span in fit(entry, size)] for y in range(count)
    ]
