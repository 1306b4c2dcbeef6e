"""Bar charts. Bars lie flat, so that each has room for its name and its printed value."""

import math
from dataclasses import dataclass

from rich.cells import cell_len

from tui.charts.canvas import Area, Canvas
from tui.charts.cells import Row, shorten, shown
from tui.charts.figures import Axis, Bars
from tui.charts.guard import Bar, Curve, Dots, Layer, Ticks, render
from tui.charts.heading import heading, heading_rows, key
from tui.charts.pens import BEYOND, NEGATIVE, NEUTRAL, PLAIN, Pen, is_class, pens_for
from tui.charts.scale import AxisScale
from tui.charts.theme import Theme
from tui.text import number

EIGHTHS = " ▏▎▍▌▋▊▉"
FILLS, ASCII_FILLS = "█▒▓░▚▞", "#=+:%o"
LEAST_BAR = 6
GAPS = 4  # Two cells after the name, one after the value, and the axis.


def margin(figure: Bars) -> tuple[int, int]:
    """The widths of the names and of the printed values. The latter is steady as values move."""
    values = [value for group in figure.groups.values() for value in group]
    ends = [end for end in figure.lim if end is not None]
    printed = max((len(number(value, figure.fmt)) for value in values + ends), default=0)
    if figure.fmt == ".4g":
        printed = max(printed, 7)
    names = max(map(cell_len, figure.labels), default=0)
    if figure.mark is not None:
        names += 2
    return min(names, 26), printed


def bar_heights(figure: Bars, width: int, theme: Theme) -> tuple[int, int]:
    count, each = len(figure.labels), len(figure.groups)
    top = len(heading_rows(figure.title, "", _legend(figure, theme), width, theme))
    spaced = count * (each + 1) - 1
    if spaced < 8:
        least = spaced
    elif count * each <= 8:
        least = count * each
    else:
        columns = max(1, width // (sum(margin(figure)) + 12))
        least = max(8, math.ceil(count / columns) * each)
    most = spaced + 1 if count <= 6 else count * each
    return top + max(least, 1), top + most + 2


def draw_bars(canvas: Canvas, figure: Bars) -> None:
    top = heading(canvas, figure.title, legend=_legend(figure, canvas.theme))
    count, each, room = len(figure.labels), max(len(figure.groups), 1), canvas.height - top
    names, printed = margin(figure)
    names = min(names, max(3, canvas.width - printed - LEAST_BAR - GAPS))
    gutter = names + printed + GAPS

    # Too many bars for the height go into columns, like a newspaper's.
    columns = math.ceil(count / max(room // each, 1))
    columns = max(1, min(columns, canvas.width // (gutter + LEAST_BAR)))
    per_column = math.ceil(count / columns)
    if per_column * each > room:
        per_column = max(0, room - 1) // each
        more = f"… and {count - columns * per_column} more"
        canvas.put(0, canvas.height - 1, more, "dim")
        room -= 1
    if per_column == 0:
        return
    gap = 1 if per_column * (each + 1) - 1 <= room else 0
    height = per_column * (each + gap) - gap
    has_axis = columns == 1 and height + 2 <= room
    if height + 3 <= room:
        top += 1

    width = canvas.width // columns
    values = [0.0, *(value for group in figure.groups.values() for value in group)]
    scale = AxisScale.around(values, Axis(lim=figure.lim))
    for column in range(columns):
        area = Area(column * width + gutter, top, max(2, width - gutter - 1), height)
        indices = range(column * per_column, min(count, (column + 1) * per_column))
        BarColumn(canvas, figure, area, scale, gap).draw(indices, names, printed, has_axis)


@dataclass
class BarColumn:
    """Some of a chart's bars, one under another, with their names and values left of `area`."""

    canvas: Canvas
    figure: Bars
    area: Area
    scale: AxisScale
    gap: int

    def __post_init__(self) -> None:
        # If any bar can be negative, a line at zero takes one of the area's columns.
        self.signed = self.scale.low < 0
        self.length = self.area.width - 1 if self.signed else self.area.width
        self.zero = round(_clamp(self.scale.share(0) or 0) * self.length)

    def draw(self, indices: range, names: int, printed: int, has_axis: bool) -> None:
        canvas, figure, area = self.canvas, self.figure, self.area
        styles = _styles(figure)
        layers: list[Layer] = []
        if self.signed:
            ends = [(self.zero + 0.5, 0.5), (self.zero + 0.5, area.height - 0.5)]
            layers.append(Curve(ends, "│", "faint"))
        for place, i in enumerate(indices):
            top = place * (len(figure.groups) + self.gap)
            marked = i == figure.mark
            name = shown(figure.labels[i], canvas.theme)
            name = shorten(f"▸ {name}" if marked else name, names)
            start = area.x - GAPS - printed - cell_len(name)
            canvas.put(start, area.y + top, name, "bold" if marked else "")
            for group, values in enumerate(figure.groups.values()):
                finite = math.isfinite(values[i])
                text = number(values[i], figure.fmt).rjust(printed)
                canvas.put(
                    area.x - 2 - printed, area.y + top + group, text, "" if finite else "bad"
                )
                fill = _fill(group, canvas.theme)
                if fill == "█" and not self.gap:
                    fill = "▇"  # So that neighbours don't merge.
                style = styles[group][i] if finite else "bad"
                layers += self._bar(top + group, values[i], fill, style)
        x_ticks = self._ticks() if has_axis else None
        rows = render(layers, area.width, area.height, x_ticks, None if self.signed else [])
        for y, row in enumerate(rows, area.y):
            canvas.write(area.x if self.signed else area.x - 1, y, row)

    def _bar(self, row: int, value: float, fill: str, style: str) -> list[Layer]:
        """Whole cells, and then a tip: a part of a cell, or an arrow if it runs off the axis."""
        if math.isnan(value):
            return []
        share = (self.scale.share(value) or 0) if math.isfinite(value) else value
        reach = _clamp(share) * self.length - self.zero
        cells = abs(reach) if reach * value > 0 else 0
        whole, eighths = divmod(round(cells * 8), 8)
        if value and not -1e-9 < share < 1 + 1e-9:
            whole, tip = max(0, round(cells) - 1), BEYOND["right" if share > 1 else "left"]
        elif fill not in "█▇":
            whole, tip = round(cells), " "
        elif value > 0:
            tip = EIGHTHS[eighths]
        else:
            tip = " ▕▕▕▐▐▐▐"[eighths]
        if value < 0:
            first, last = self.zero - whole, self.zero - 1
            tip_column = max(first - 1, 0)
        else:
            first = self.zero + 1 if self.signed else 0
            last, tip_column = first + whole - 1, min(first + whole, self.area.width - 1)
        bar = Bar(row, first, last, fill, style)
        return [bar] if tip == " " else [bar, Dots([(tip_column + 0.5, row + 0.5)], tip, style)]

    def _ticks(self) -> Ticks:
        scale, ticks = self.scale, []
        for share, text in scale.ticks(self.length // 9):
            if self.figure.fmt.endswith("%"):
                text = f"{round(100 * (scale.low + share * (scale.high - scale.low)), 9):zg}%"
            column = round(share * self.length)
            ticks.append((column if self.signed else max(column - 1, 0), text))
        return ticks


def _by_class(figure: Bars) -> bool:
    return figure.classes or any(map(is_class, figure.labels))


def _group_styles(figure: Bars) -> list[str]:
    """Where colour tells the classes apart, the groups differ by their fill alone."""
    pens = pens_for(figure.groups)
    styles = []
    for name in figure.groups:
        pen = Pen(NEUTRAL) if _by_class(figure) else pens[name]
        styles.append("dim" if name in figure.pinned else pen.style)
    return styles


def _styles(figure: Bars) -> list[list[str]]:
    """The style of each bar of each group."""
    classes = pens_for(figure.labels) if _by_class(figure) else {}
    alone = len(figure.groups) - len(figure.pinned) == 1
    styles = []
    for (name, values), style in zip(figure.groups.items(), _group_styles(figure), strict=True):
        if name in figure.pinned or not (classes or alone):
            styles.append([style] * len(values))
        elif classes:
            styles.append([classes[label].style for label in figure.labels])
        else:
            styles.append([Pen(NEGATIVE if value < 0 else PLAIN).style for value in values])
    return styles


def _legend(figure: Bars, theme: Theme) -> list[Row]:
    if len(figure.groups) < 2:
        return []
    styles = _group_styles(figure)
    if len(figure.groups) - len(figure.pinned) == 1 and not _by_class(figure):
        styles[0] = Pen(PLAIN).style
    return [key(_fill(i, theme), styles[i], name, theme) for i, name in enumerate(figure.groups)]


def _fill(group: int, theme: Theme) -> str:
    fills = ASCII_FILLS if theme.ascii else FILLS
    return fills[group % len(fills)]


def _clamp(share: float) -> float:
    return max(0, min(1, share))
