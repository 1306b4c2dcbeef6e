"""The widget that everything is drawn on. It sends the terminal only the rows that changed."""

from collections.abc import Callable
from typing import Any

from rich.cells import cell_len
from rich.segment import Segment
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tui.charts.cells import Row, fit, spread
from tui.charts.theme import Theme

Painter = Callable[[int, int], list[Row]]


class Sheet(Widget):
    """Shows whatever `painter(width, height)` returns."""

    def __init__(self, painter: Painter, id: str | None = None) -> None:
        super().__init__(id=id)
        self.painter = painter
        self._rows: list[Row] = []
        self._strips: dict[int, Strip] = {}
        self._painted_for: tuple[int, int, Theme] | None = None

    @property
    def look(self) -> Theme:
        app: Any = self.app
        return app.look

    def redraw(self) -> None:
        width, height = self.size
        if not self.display or self._painted_for != (width, height, self.look):
            self._painted_for = None
            if self.display:
                self.refresh()
            return
        old, self._rows = self._rows, self._paint(width, height)
        changed = [y for y in range(height) if old[y] != self._rows[y]]
        for y in changed:
            self._strips.pop(y, None)
        if changed:
            ends = {y: width - _shared_tail(old[y], self._rows[y]) for y in changed}
            self.refresh(*(Region(0, y, max(end, 1), 1) for y, end in ends.items()))

    def _paint(self, width: int, height: int) -> list[Row]:
        rows = self.painter(width, height)[:height] if width and height else []
        return rows + [[]] * (height - len(rows))

    def render_lines(self, crop: Region) -> list[Strip]:
        """Rows go straight to the compositor, since a sheet has no border or padding to add."""
        width, height = self.size
        if self._painted_for != (width, height, self.look):
            self._painted_for = (width, height, self.look)
            self._rows, self._strips = self._paint(width, height), {}
        return [self.render_line(y).crop(*crop.column_span) for y in crop.line_range]

    def render_line(self, y: int) -> Strip:
        if y not in self._strips:
            width, style = self.size.width, self.look.style
            segments: list[Segment] = []
            for text, ink in fit(self._rows[y] if y < len(self._rows) else [], width):
                own = style(ink)
                if segments and (last := segments[-1]).style and _joins(last.style, own, text):
                    segments[-1] = Segment(last.text + text, last.style)
                elif text:
                    segments.append(Segment(text, own))
            self._strips[y] = Strip(segments, width)
        return self._strips[y]


def _joins(before: Any, style: Any, text: str) -> bool:
    """Every change of style costs bytes, so blanks take the one before where none can tell."""
    if before is style:
        return True
    return text.isspace() and before.bgcolor == style.bgcolor and before.reverse == style.reverse


def _shared_tail(old: Row, new: Row) -> int:
    """How many cells at the right end are certainly unchanged, of rows that fill their width."""
    if sum(cell_len(text) for text, _ in old) != sum(cell_len(text) for text, _ in new):
        return 0
    shared = 0
    for (a, a_style), (b, b_style) in zip(reversed(old), reversed(new), strict=False):
        if (a, a_style) != (b, b_style):
            if not any("on " in ink or "reverse" in ink for ink in (a_style, b_style)):
                shared += min(len(text) - len(text.rstrip(" ")) for text in (a, b))
            break
        shared += cell_len(a)
    return shared


class Scroll:
    """A window on rows that may not all fit."""

    def __init__(self) -> None:
        self.top = 0
        self.height = self.length = 0
        self._wanted: tuple[int, int] | None = None

    @property
    def at_end(self) -> bool:
        return self.top + self.height >= self.length

    def by(self, rows: int) -> None:
        self._wanted = None
        self._move_to(self.top + rows)

    def _move_to(self, top: int) -> None:
        self.top = max(0, min(top, self.length - self.height))

    def page(self, direction: int) -> None:
        self.by(direction * max(1, self.height - 2))

    def reveal(self, first: int, last: int) -> None:
        """Keep these rows in view, or else the first of them, until the reader scrolls."""
        self._wanted = (first, last)

    def window(self, rows: list[Row], width: int, height: int, hint: str = "more") -> list[Row]:
        self.height, self.length = height, len(rows)
        if self._wanted:
            first, last = self._wanted
            self.top = min(max(self.top, last + 2 - height), first)
        self._move_to(self.top)
        shown = rows[self.top : self.top + height]
        if not self.at_end and height > 1:
            shown[-1] = spread([], [(f"▾ {hint}  ", "accent")], width)
        return shown
