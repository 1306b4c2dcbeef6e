"""A screen of rows to scroll through: help, code, numbers."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from textual.widget import Widget

from tui.app.context import AppContext
from tui.app.screens.view import View
from tui.app.shortcuts import Purpose, Shortcut
from tui.app.widgets.rows import ScrollPane
from tui.charts.cells import Row, indented
from tui.charts.theme import Theme

Content = Callable[[int, Theme], list[Row]]


class Pager(View):
    def __init__(
        self,
        context: AppContext,
        title: str,
        content: Content,
        keys: Sequence[Shortcut] = (),
        closes: str = "",
        live: bool = False,
    ) -> None:
        """`closes` is the key that opened this, and closes it again. `live` content can change."""
        super().__init__(context)
        self.caption, self.content, self.extra_keys = title, content, list(keys)
        self.closes, self.live = closes, live
        self.pane = ScrollPane()
        self._made_for: object = None

    def widgets(self) -> Iterable[Widget]:
        return [self.pane]

    def heading(self) -> tuple[str, Row]:
        return self.caption, []

    def own_keys(self) -> Iterator[Shortcut]:
        pane, long = self.pane, self.pane.max_scroll_y > 0
        yield Shortcut(f"escape {self.closes}", self.close, "go back", "back")
        yield from self.extra_keys
        yield Shortcut("up k", partial(pane.move, -1), "scroll")
        yield Shortcut("down j", partial(pane.move, 1), "scroll", "scroll", long, label="↑↓")
        moving = partial(Shortcut, purpose=Purpose.MOVING)
        yield moving("space pagedown", partial(pane.turn_page, 1), "next page", "page", long)
        yield moving("b pageup", partial(pane.turn_page, -1), "previous page")
        yield moving("home", partial(pane.go_to, 0), "top or bottom")
        yield moving("end", partial(pane.go_to, len(pane.rows)), "top or bottom")

    def replace_content(self, content: Content) -> None:
        self.content, self._made_for = content, None
        self.context.redraw()

    def update(self) -> None:
        rows = self.pane.rows
        if self.live or self._made_for != (self.area.width, self.colours):
            self._made_for = self.area.width, self.colours
            rows = [[], *indented(self.content(self.area.width - 4, self.colours), [("  ", "")])]
        self.pane.show(rows, self.body, self.colours)
