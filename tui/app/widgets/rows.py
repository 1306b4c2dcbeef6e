"""Widgets that show rows of styled text."""

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.scrollbar import ScrollBar, ScrollBarRender
from textual.strip import Strip
from textual.widget import Widget

from tui.charts.cells import Row, fit, width_of
from tui.charts.theme import Theme


class WholeCellBar(ScrollBarRender):
    """A scroll bar with no fractions of a block, which not every terminal has."""

    VERTICAL_BARS = [" "] * 8


ScrollBar.renderer = WholeCellBar


def place(widget: Widget, region: Region | None) -> None:
    """Put a widget somewhere on its screen, or with None, hide it."""
    widget.display = region is not None
    if region is not None:
        widget.styles.offset = region.offset
        widget.styles.width, widget.styles.height = region.size


class RowView(Widget):
    """It sends the terminal only the rows that changed, and only as far as they changed."""

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.rows: list[Row] = []
        self._shown_as: tuple[Region | None, Theme] = None, Theme()
        self._strips: dict[int, Strip] = {}

    def show(self, rows: list[Row], region: Region | None, theme: Theme) -> None:
        height = region.height if region else 0
        old, self.rows = self.rows, rows[:height] + [[] for _ in range(height - len(rows))]
        if self._shown_as != (region, theme):
            self._shown_as, self._strips = (region, theme), {}
            place(self, region)
            self.refresh()
        elif region and (changed := [y for y in range(height) if old[y] != self.rows[y]]):
            for y in changed:
                self._strips.pop(y, None)
            ends = {y: _changed_width(old[y], self.rows[y], region.width) for y in changed}
            self.refresh(*(Region(0, y, end, 1) for y, end in ends.items()))

    def render_lines(self, crop: Region) -> list[Strip]:
        """Rows go straight to the compositor, since there is no border or padding to add."""
        start, end = crop.column_span
        return [self.render_line(y).crop_extend(start, end, None) for y in crop.line_range]

    def render_line(self, y: int) -> Strip:
        if y not in self._strips:
            region, theme = self._shown_as
            row = self.rows[y] if y < len(self.rows) else []
            self._strips[y] = strip_of(row, region.width if region else 0, theme)
        return self._strips[y]


class ScrollPane(ScrollView, can_focus=False):
    """Rows that may not all fit. Its last column is for the scroll bar."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Row] = []
        self._shown_as: tuple[Region, Theme] = Region(), Theme()

    def show(self, rows: list[Row], region: Region, theme: Theme) -> None:
        if (rows, (region, theme)) != (self.rows, self._shown_as):
            self.rows, self._shown_as = rows, (region, theme)
            place(self, region)
            self.virtual_size = Size(region.width - 1, len(rows))
            self.go_to(self.top)
            self.refresh()

    @property
    def top(self) -> int:
        return round(self.scroll_y)

    @property
    def max_scroll_y(self) -> int:
        """Known before Textual has laid the pane out, so that no key typed ahead is lost."""
        return max(0, len(self.rows) - self._shown_as[0].height)

    def go_to(self, top: int) -> None:
        self.scroll_to(y=top, animate=False, force=True, immediate=True)

    def move(self, rows: int) -> None:
        self.go_to(self.top + rows)

    def turn_page(self, direction: int) -> None:
        self.move(direction * max(1, self._shown_as[0].height - 1))

    def render_line(self, y: int) -> Strip:
        row = self.rows[self.top + y] if self.top + y < len(self.rows) else []
        return strip_of(row, self.scrollable_content_region.width, self._shown_as[1])


def strip_of(row: Row, width: int, theme: Theme) -> Strip:
    segments: list[Segment] = []
    for text, name in fit(row, width):
        style = theme.style(name)
        if segments and (last := segments[-1]).style and _joins(last.style, style, text):
            segments[-1] = Segment(last.text + text, last.style)
        elif text:
            segments.append(Segment(text, style))
    return Strip(segments, width)


def _joins(before: Style, style: Style, text: str) -> bool:
    """Every change of style costs bytes, so blanks take the one before where none can tell."""
    if before is style:
        return True
    return text.isspace() and before.bgcolor == style.bgcolor and before.reverse == style.reverse


def _changed_width(old: Row, new: Row, width: int) -> int:
    """How many cells from the left hold every difference between two rows."""
    end = max(width_of(old), width_of(new))
    if width_of(old) == width_of(new):
        for was, now in zip(reversed(old), reversed(new), strict=False):
            if was != now:
                if not any("on " in style or "reverse" in style for _, style in (was, now)):
                    end -= min(len(text) - len(text.rstrip(" ")) for text, _ in (was, now))
                break
            end -= cell_len(now[0])
    return max(1, min(end, width))
