"""A grid to draw a chart on."""

from dataclasses import dataclass
from itertools import groupby

from rich.cells import cell_len, get_character_cell_size

from tui.charts.cells import Row, fit
from tui.charts.theme import Theme


@dataclass(frozen=True)
class Area:
    x: int
    y: int
    width: int
    height: int


class Canvas:
    """A grid of characters and styles. Whatever falls outside it is dropped."""

    def __init__(self, width: int, height: int, theme: Theme) -> None:
        self.width, self.height, self.theme = width, height, theme
        self.characters = [[" "] * width for _ in range(height)]
        self.styles = [[""] * width for _ in range(height)]

    def put(self, x: int, y: int, text: str, style: str = "") -> None:
        """Draw text that is ready to be shown."""
        if not 0 <= y < self.height:
            return
        cells = list(text) if text.isascii() else _cells(text)
        start, end = max(x, 0), min(x + len(cells), self.width)
        if start < end:
            row = self.characters[y]
            row[start:end] = cells[start - x : end - x]
            self.styles[y][start:end] = [style] * (end - start)

    def write(self, x: int, y: int, row: Row) -> None:
        for text, style in row:
            self.put(x, y, text, style)
            x += cell_len(text)

    def read(self, x: int, y: int, length: int) -> list[str]:
        return self.characters[y][x : x + length] if 0 <= y < self.height else []

    def rows(self) -> list[Row]:
        return [
            fit(_runs(*line), self.width) for line in zip(self.characters, self.styles, strict=True)
        ]


def _cells(text: str) -> list[str]:
    """One string for each cell: a wide character fills two, and an accent joins its letter."""
    cells: list[str] = []
    for character in text:
        size = get_character_cell_size(character)
        if size:
            cells += [character, ""] if size == 2 else [character]
        elif cells:
            cells[-1] += character
    return cells


def _runs(characters: list[str], styles: list[str]) -> Row:
    row: Row = []
    x = 0
    for style, run in groupby(styles):
        end = x + len(list(run))
        text, x = "".join(characters[x:end]), end
        # Every change of style costs bytes, so blanks join the run before them where none can tell.
        blank = text.isspace() and "on " not in style
        if row and (style == row[-1][1] or (blank and "on " not in row[-1][1])):
            row[-1] = (row[-1][0] + text, row[-1][1])
        else:
            row.append((text, style))
    return row
