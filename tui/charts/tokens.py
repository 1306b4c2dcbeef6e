"""Text coloured token by token."""

import math

from rich.cells import cell_len, chop_cells

from tui.charts.canvas import Canvas
from tui.charts.cells import Row, shown
from tui.charts.figures import ColouredText
from tui.charts.heading import heading, heading_rows
from tui.charts.scale import extent
from tui.charts.tables import draw_rows
from tui.charts.theme import Theme
from tui.text import number

# Without tints, a row of these goes under each row of text. There is one for each tint.
HEIGHTS, ASCII_HEIGHTS = "▁▂▃▅▆█", "_.:+*#"


def text_height(figure: ColouredText, width: int, theme: Theme) -> int:
    top = heading_rows(figure.title, "", _legend(figure, theme), width, theme)
    return len(top) + len(_rows(figure, width, theme))


def draw_text(canvas: Canvas, figure: ColouredText) -> None:
    top = heading(canvas, figure.title, legend=_legend(figure, canvas.theme))
    draw_rows(canvas, top, _rows(figure, canvas.width, canvas.theme))


def _legend(figure: ColouredText, theme: Theme) -> list[Row]:
    if not figure.values:
        return []
    low, high = (number(end, figure.fmt) for end in extent(figure.values, figure.lim))
    if theme.tints:
        swatches = [(" ", f"on t{level}") for level in range(len(HEIGHTS))]
    else:
        swatches = [(ASCII_HEIGHTS if theme.ascii else HEIGHTS, "warn")]
    return [[(f"{low} ", "dim"), *swatches, (f" {high} {shown(figure.label, theme)}", "dim")]]


def _levels(figure: ColouredText) -> list[int | None]:
    if not figure.values:
        return [None] * len(figure.tokens)
    low, high = extent(figure.values, figure.lim)
    levels: list[int | None] = []
    for value in figure.values:
        share = (value - low) / (high - low) if high > low else 0
        level = round(max(0, min(1, share)) * (len(HEIGHTS) - 1))
        levels.append(None if math.isnan(value) else level)
    return levels


def _lines(figure: ColouredText, width: int, theme: Theme) -> list[list[tuple[str, int]]]:
    """Pieces of text, each with its token's index. Lines break at a space, where there is one."""
    lines: list[list[tuple[str, int]]] = [[]]
    for i, token in enumerate(figure.tokens):
        text = shown(token.replace("\n", "↵"), theme) or "?"
        if not figure.values and not theme.tints:
            text += "│"
        for piece in chop_cells(text, max(width, 2)):
            line = lines[-1]
            if sum(cell_len(text) for text, _ in line) + cell_len(piece) > width:
                start = _start_of_word([*(text for text, _ in line), piece])
                if sum(cell_len(text) for text, _ in line[start:]) + cell_len(piece) > width:
                    start = len(line)
                lines[-1:] = [line[:start], line[start:]]
            lines[-1].append((piece, i))
        if token.endswith("\n"):
            lines.append([])
    return [line for line in lines if line]


def _start_of_word(pieces: list[str]) -> int:
    """Where the last word starts, or 0 if there is only one."""
    for i in range(len(pieces) - 1, 0, -1):
        if pieces[i - 1].endswith(" ") or (pieces[i].startswith(" ") and pieces[i].strip()):
            return i
    return 0


def _rows(figure: ColouredText, width: int, theme: Theme) -> list[Row]:
    levels, heights = _levels(figure), ASCII_HEIGHTS if theme.ascii else HEIGHTS
    rows: list[Row] = []
    for line in _lines(figure, width, theme):
        words: Row = []
        under: Row = []
        for text, i in line:
            level = levels[i]
            if not theme.tints:
                words.append((text, ""))
                under.append(((" " if level is None else heights[level]) * cell_len(text), "warn"))
            elif figure.values:
                words.append((text, "dim" if level is None else f"on t{level}"))
            else:
                words.append((text, f"on r{i % 4}"))
        rows += [words, under] if under and figure.values else [words]
    return rows
