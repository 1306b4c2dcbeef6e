"""A list to choose from."""

from collections.abc import Callable
from dataclasses import dataclass

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.strip import Strip
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from tui.charts.cells import Row, fit
from tui.charts.theme import Theme

GUTTER = 3


@dataclass
class MenuItem:
    """Without an action, its rows are a heading, which the cursor passes over."""

    rows: list[Row]
    action: Callable[[], object] | None = None


class ChoiceList(OptionList, can_focus=False):
    def __init__(self) -> None:
        super().__init__()
        self.items: list[MenuItem] = []
        self._shown_as: object = None
        self._colours = Theme()

    def show(self, items: list[MenuItem], width: int, theme: Theme) -> None:
        self.items, self._colours = items, theme
        if self._shown_as != (look := ([item.rows for item in items], width, theme)):
            self._shown_as, cursor, top = look, self.cursor, self.scroll_y
            self.set_options(Option(_text(i, width, theme), disabled=not i.action) for i in items)
            self.scroll_to(y=top, animate=False, force=True)
            self.cursor = cursor

    @property
    def _choosable(self) -> list[int]:
        return [index for index, item in enumerate(self.items) if item.action]

    @property
    def cursor(self) -> int:
        """The highlighted item's place among those that can be chosen."""
        return sum(index < (self.highlighted or 0) for index in self._choosable)

    @cursor.setter
    def cursor(self, place: int) -> None:
        if choosable := self._choosable:
            self.highlighted = choosable[max(0, min(place, len(choosable) - 1))]
            if place <= 0:
                self.scroll_to(y=0, animate=False, force=True)  # So that its heading shows.

    def move(self, by: int) -> None:
        self.cursor += by

    def choose(self) -> None:
        if self.highlighted is not None and (action := self.items[self.highlighted].action):
            action()

    def render_line(self, y: int) -> Strip:
        """The highlighted item also gets a mark, which needs no colour."""
        strip = super().render_line(y)
        above = sum(len(item.rows) for item in self.items[: self.highlighted or 0])
        if self.highlighted is None or y + self.scroll_offset.y != above:
            return strip
        mark = Strip([Segment(" ▸ ", self._colours.style("accent bold on panel"))])
        return Strip.join([mark, strip.crop(GUTTER)])


def _text(item: MenuItem, width: int, theme: Theme) -> Text:
    def foreground(name: str) -> Style:
        style = theme.style(name)
        return Style(color=style.color, bold=style.bold, italic=style.italic)

    rows = (fit([(" " * GUTTER, ""), *row], width) for row in item.rows)
    lines = (Text.assemble(*((text, foreground(name)) for text, name in row)) for row in rows)
    return Text("\n", no_wrap=True).join(lines)
