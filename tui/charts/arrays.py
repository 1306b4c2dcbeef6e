"""An array of numbers, with some of its cells lit."""

from rich.cells import cell_len

from tui.charts.canvas import Canvas
from tui.charts.cells import shorten, shown
from tui.charts.figures import LitArray
from tui.charts.heading import heading
from tui.text import number

LONGEST_NAME = 14


def array_size(figure: LitArray) -> tuple[int, int]:
    """The width and the height that show all of it."""
    names, across = _widths(figure)
    title = 1 if figure.title else 0
    return names + across * len(figure.columns), title + 1 + len(figure.matrix)


def _widths(figure: LitArray) -> tuple[int, int]:
    """Of the rows' names, and of a column: its widest entry, with a space or bracket each side."""
    numbers = [len(number(value, figure.fmt)) for row in figure.matrix for value in row]
    heads = [min(cell_len(name), LONGEST_NAME) for name in figure.columns]
    names = min(max(map(cell_len, figure.rows), default=0), LONGEST_NAME)
    return names + 1, max(numbers + heads, default=0) + 2


def draw_array(canvas: Canvas, figure: LitArray) -> None:
    theme, top = canvas.theme, heading(canvas, figure.title)
    left, across = _widths(figure)
    height, width = len(figure.matrix), len(figure.columns)
    room_down, room_across = canvas.height - top - 1, (canvas.width - left) // across
    if height > room_down or width > room_across:
        room_down -= 1
    first_row, first_column = min(figure.lit, default=(0, 0))
    rows = _window(height, room_down, first_row)
    columns = _window(width, room_across, first_column)

    for place, j in enumerate(columns):
        name = shorten(shown(figure.columns[j], theme), across - 2)
        canvas.put(left + (place + 1) * across - 1 - cell_len(name), top, name, "dim")
    lit = set(figure.lit)
    for y, i in enumerate(rows, top + 1):
        name = shorten(shown(figure.rows[i], theme), left - 1)
        canvas.put(left - 1 - cell_len(name), y, name, "dim")
        for place, j in enumerate(columns):
            text = number(figure.matrix[i][j], figure.fmt)
            if (i, j) not in lit:
                canvas.put(left + place * across, y, f"{text} ".rjust(across))
            elif theme.tints:
                canvas.put(left + place * across, y, f"{text} ".rjust(across), "bold on t3")
            else:
                canvas.put(left + place * across, y, f"[{text}]".rjust(across), "warn bold")
    if len(rows) < height or len(columns) < width:
        sign = shorten(f"… {len(rows)} × {len(columns)} of {height} × {width}", canvas.width)
        canvas.put(0, min(top + 1 + len(rows), canvas.height - 1), sign, "dim")


def _window(count: int, room: int, wanted: int) -> range:
    """As many of `count` indices as there is room for, with `wanted` among them."""
    start = 0 if wanted < room else min(wanted, count - max(room, 0))
    return range(start, min(count, start + room))
