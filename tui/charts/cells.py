"""Rows of styled text."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from rich.cells import cell_len, chop_cells, set_cell_size

from tui.charts.theme import Theme
from tui.text import clean, one_line, spell

Span = tuple[str, str]
"""Some text and its style."""
Row = list[Span]


def shown(text: str, theme: Theme) -> str:
    """Anyone's text, made fit to draw on one line."""
    return spell(one_line(text)) if theme.ascii else one_line(text)


def width_of(row: Sequence[Span]) -> int:
    return sum(cell_len(text) for text, _ in row)


def shorten(text: str, width: int) -> str:
    if cell_len(text) <= width:
        return text
    return set_cell_size(text, width - 1) + "…" if width > 0 else ""


def fit(row: Row, width: int, style: str = "") -> Row:
    """`row` cut short, or padded with spaces, to exactly `width` cells."""
    fitted: Row = []
    last = len(row) - 1
    for i, (text, own) in enumerate(row):
        size = cell_len(text)
        if size > width or (size == width > 0 and i < last and width_of(row[i + 1 :])):
            return [*fitted, (shorten(text + "  ", width), own)]
        fitted.append((text, own))
        width -= size
    return [*fitted, (" " * width, style)] if width > 0 else fitted


def spread(left: Row, right: Row, width: int, style: str = "") -> Row:
    """One row with `left` and `right` at its ends. The left gives way."""
    return fit(fit(left, max(0, width - width_of(right)), style) + right, width, style)


def wrap(
    spans: Iterable[Span],
    width: int,
    theme: Theme,
    first: Sequence[Span] = (),
    rest: Sequence[Span] = (),
) -> list[Row]:
    """Anyone's text as wrapped rows, after the prefix `first` on the first and `rest` on others."""
    room, later = (max(2, width - width_of(prefix)) for prefix in (first, rest))
    rows: list[Row] = [[]]
    used, gap = 0, None
    for word in _words(spans, theme, min(room, later)):
        size = width_of(word)
        if word[0][0] == "\n":
            rows.append([])
            used, gap, room = 0, None, later
        elif word[0][0].startswith(" "):
            gap = word
        else:
            if used and used + size + width_of(gap or []) > room:
                rows.append([])
                used, room = 0, later
            elif gap:
                rows[-1] += gap
                used += width_of(gap)
            rows[-1] += word
            used, gap = used + size, None
    return [[*(rest if i else first), *_joined(row)] for i, row in enumerate(rows)]


def _words(spans: Iterable[Span], theme: Theme, room: int) -> Iterable[Row]:
    """Words, gaps and line breaks. A word may change style midway, as in `code`."""
    word: Row = []
    for text, style in spans:
        text = spell(clean(text)) if theme.ascii else clean(text)
        for piece in re.findall(r"\n| +|[^ \n]+", text):
            if piece[0] in " \n":
                yield from [word] if word else []
                yield [(piece, style)]
                word = []
                continue
            for part in chop_cells(piece, room) if len(piece) * 2 > room else [piece]:
                if word and width_of(word) + cell_len(part) > room:
                    yield word
                    word = []
                word.append((part, style))
    yield from [word] if word else []


def _joined(row: Row) -> Row:
    runs = groupby(row, key=lambda span: span[1])
    return [("".join(text for text, _ in run), style) for style, run in runs]
