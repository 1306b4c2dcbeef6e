"""Bar charts. Bars lie flat, so that each has room for its name and its printed value."""

import math

from rich.cells import cell_len

from tui.charts.canvas import Canvas
from tui.charts.cells import shorten, shown
from tui.charts.figures import Axis, Bars
from tui.charts.frame import Area, heading, key, series_style, x_axis
from tui.charts.scale import Scale
from tui.text import number

EIGHTHS = " ▏▎▍▌▋▊▉"
LEAST_BAR = 6


def margin(figure: Bars) -> tuple[int, int]:
    """The widths of the names and of the printed values. The latter is steady as values move."""
    values = [value for group in figure.groups.values() for value in group]
    ends = [end for end in figure.lim if end is not None]
    printed = max((len(number(value, figure.fmt)) for value in values + ends), default=0)
    names = max(map(cell_len, figure.labels), default=0) + 2 * (figure.mark is not None)
    return min(names, 26), max(printed, 7 if figure.fmt == ".4g" else 0)


def draw_bars(canvas: Canvas, figure: Bars) -> None:
    theme, groups = canvas.theme, list(figure.groups.items())
    fills = "#=+:%o" if theme.ascii else "█▒▓░■◆"
    legend = [
        key(fills[i % 6], _style_of(i, name), name, theme) for i, (name, _) in enumerate(groups)
    ]
    top = heading(canvas, figure.title, legend=legend if len(groups) > 1 else [])
    scale = Scale.around([0, *(v for _, group in groups for v in group)], Axis(lim=figure.lim))

    count, each, room = len(figure.labels), max(len(groups), 1), canvas.height - top
    names, printed = margin(figure)
    names = min(names, max(3, canvas.width - printed - LEAST_BAR - 4))
    gutter = names + printed + 4
    # Too many bars for the height go into columns, like a newspaper's.
    columns = math.ceil(count / max(room // each, 1))
    columns = max(1, min(columns, canvas.width // (gutter + LEAST_BAR)))
    hidden = count > columns * (room // each)
    per_column = max(1, (room - 1) // each if hidden else math.ceil(count / columns))
    pitch = each + (per_column * (each + 1) - 1 <= room and not hidden)
    top += per_column * (each + 1) + 2 <= room
    fills = fills if pitch > 1 else fills.replace("█", "▇")  # So that neighbours don't merge.
    width = canvas.width // columns
    length = max(1, width - gutter - 1)
    zero = round(_clamp(scale.share(0)) * length)

    for i, name in enumerate(figure.labels[: columns * per_column]):
        x, y = i // per_column * width, top + i % per_column * pitch
        marked = i == figure.mark
        name = shorten(("◆ " if marked else "") + shown(name, theme), names)
        canvas.put(x + names - cell_len(name), y, name, "bold" if marked else "")
        for g, (group, values) in enumerate(groups):
            value = values[i]
            alone = 2 if marked else int(value < 0)
            style = _style_of(g if len(groups) > 1 else alone, group)
            finite = math.isfinite(value)
            text = number(value, figure.fmt).rjust(printed)
            canvas.put(x + names + 2, y + g, text, "" if finite else "bad")
            canvas.put(x + gutter - 1 + zero, y + g, "│", "faint")
            if not math.isnan(value):
                share = (scale.share(value) or 0) if finite else value
                reach = _clamp(share) * length - zero
                bar = _bar(reach if reach * value > 0 else 0, fills[g % 6])
                if not -1e-9 < share < 1 + 1e-9 and bar:
                    bar = "◂" + bar[1:] if value < 0 else bar[:-1] + "▸"  # It runs off the axis.
                start = x + gutter + zero - (len(bar) + 1) * (value < 0)
                canvas.put(start, y + g, bar, style if finite else "bad")

    bottom = top + per_column * pitch - (pitch > each)
    if hidden:
        more = f"… and {count - columns * per_column} more"
        canvas.put(0, canvas.height - 1, more, "dim")
    elif columns == 1 and bottom + 2 <= canvas.height:
        percent = figure.fmt.endswith("%")
        ticks = [
            (round(at * length) - 1, _percent(scale, at) if percent else text)
            for at, text in scale.ticks(length // 9)
        ]
        x_axis(canvas, Area(gutter, top, length, bottom - top), ticks)
        canvas.put(gutter - 1, bottom, "─" if zero else "└", "faint")
        canvas.put(gutter - 1 + zero, bottom, "┴" if zero else "└", "faint")


def _style_of(index: int, name: str) -> str:
    return "dim" if name.startswith("pinned") else series_style(index)


def _percent(scale: Scale, share: float) -> str:
    return f"{round(100 * (scale.low + share * (scale.high - scale.low)), 9) + 0:g}%"


def _clamp(share: float | None) -> float:
    return max(0, min(1, share or 0))


def _bar(reach: float, fill: str) -> str:
    """A bar of `reach` cells, to the left if that is negative."""
    if fill not in "█▇":
        return fill * round(abs(reach))
    whole, part = divmod(round(abs(reach) * 8), 8)
    if reach < 0:
        return ("▐" if part >= 4 else "▕" if part else "") + fill * whole
    return fill * whole + EIGHTHS[part].strip()
