"""Rows of inked text, and a canvas to draw them on."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from rich.cells import cell_len, chop_cells, get_character_cell_size, set_cell_size

from tui.charts.look import Look
from tui.text import clean, one_line, spell

Span = tuple[str, str]
"""Some text and its ink."""
Row = list[Span]


def shown(text: str, look: Look) -> str:
    """Anyone's text, made fit to draw on one line."""
    return spell(one_line(text)) if look.ascii else one_line(text)


def width_of(row: Sequence[Span]) -> int:
    return sum(cell_len(text) for text, _ in row)


def shorten(text: str, width: int) -> str:
    if cell_len(text) <= width:
        return text
    return set_cell_size(text, width - 1) + "…" if width > 0 else ""


def fit(row: Row, width: int, ink: str = "") -> Row:
    """`row` cut short, or padded with spaces, to exactly `width` cells."""
    fitted: Row = []
    last = len(row) - 1
    for i, (text, own) in enumerate(row):
        size = cell_len(text)
        if size > width or (size == width > 0 and i < last and width_of(row[i + 1 :])):
            return [*fitted, (shorten(text + "  ", width), own)]
        fitted.append((text, own))
        width -= size
    return [*fitted, (" " * width, ink)] if width > 0 else fitted


def spread(left: Row, right: Row, width: int, ink: str = "") -> Row:
    """One row with `left` and `right` at its ends. The left gives way."""
    return fit(fit(left, max(0, width - width_of(right)), ink) + right, width, ink)


def wrap(
    spans: Iterable[Span],
    width: int,
    look: Look,
    first: Sequence[Span] = (),
    rest: Sequence[Span] = (),
) -> list[Row]:
    """Anyone's text as wrapped rows, after the prefix `first` on the first and `rest` on others."""
    room, later = (max(2, width - width_of(prefix)) for prefix in (first, rest))
    rows: list[Row] = [[]]
    used, gap = 0, None
    for word in _words(spans, look, min(room, later)):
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


def _words(spans: Iterable[Span], look: Look, room: int) -> Iterable[Row]:
    """Words, gaps and line breaks. A word may change ink midway, as in `code`."""
    word: Row = []
    for text, ink in spans:
        text = spell(clean(text)) if look.ascii else clean(text)
        for piece in re.findall(r"\n| +|[^ \n]+", text):
            if piece[0] in " \n":
                yield from [word] if word else []
                yield [(piece, ink)]
                word = []
                continue
            for part in chop_cells(piece, room) if len(piece) * 2 > room else [piece]:
                if word and width_of(word) + cell_len(part) > room:
                    yield word
                    word = []
                word.append((part, ink))
    yield from [word] if word else []


def _joined(row: Row) -> Row:
    runs = groupby(row, key=lambda span: span[1])
    return [("".join(text for text, _ in run), ink) for ink, run in runs]


class Canvas:
    """A grid of characters and inks. Whatever falls outside it is dropped."""

    def __init__(self, width: int, height: int, look: Look) -> None:
        self.width, self.height, self.look = width, height, look
        self.characters = [[" "] * width for _ in range(height)]
        self.inks = [[""] * width for _ in range(height)]

    def put(self, x: int, y: int, text: str, ink: str = "") -> None:
        """Draw text that is ready to be shown."""
        if not 0 <= y < self.height:
            return
        cells = list(text) if text.isascii() else _cells(text)
        start, end = max(x, 0), min(x + len(cells), self.width)
        if start < end:
            row = self.characters[y]
            row[start:end] = cells[start - x : end - x]
            self.inks[y][start:end] = [ink] * (end - start)

    def write(self, x: int, y: int, row: Row) -> None:
        for text, ink in row:
            self.put(x, y, text, ink)
            x += cell_len(text)

    def rows(self) -> list[Row]:
        return [
            fit(_runs(*line), self.width) for line in zip(self.characters, self.inks, strict=True)
        ]


def _cells(text: str) -> list[str]:
    """One string for each cell: a wide character fills two, and an accent joins its letter."""
    cells: list[str] = []
    for character in text:
        size = get_character_cell_size(character)
        if size:
            cells += [character, ""][:size]
        elif cells:
            cells[-1] += character
    return cells


def _runs(characters: list[str], inks: list[str]) -> Row:
    row: Row = []
    x = 0
    for ink, run in groupby(inks):
        end = x + len(list(run))
        text, x = "".join(characters[x:end]), end
        # Every change of ink costs bytes, so blanks join the run before them where none can tell.
        before = row[-1][1] if row else "on "
        if ink == before or (not ink and text.isspace() and "on " not in before):
            row[-1] = (row[-1][0] + text, before)
        else:
            row.append((text, ink))
    return row
