"""Text among a plot's data, placed so that it hides as little as it can."""

import math
from itertools import product

from rich.cells import cell_len

from tui.charts.cells import shorten, shown
from tui.charts.plane import CELL_SHAPE, Cell, PlotArea
from tui.charts.strokes import Point

NEARBY = list(product(range(-4, 5), range(-2, 3)))  # How far a letter may move, across and down.


def write_letters(plane: PlotArea, letters: list[tuple[Point, str, str]]) -> int:
    """Write each letter, in its style, in the free cell nearest to its point.

    Returns how many found no room.
    """
    taken: set[Cell] = set()
    crowded_out = []
    for point, text, style in letters:
        cell = (int(point[0]), int(point[1]))
        if cell in taken:
            crowded_out.append((point, text, style))
        else:
            taken.add(cell)
            plane.put(*cell, _letter(plane, text), style)
    for (x, y), text, style in crowded_out:
        near = ((int(x) + across, int(y) + down) for across, down in NEARBY)
        free = [
            (math.hypot(column + 0.5 - x, CELL_SHAPE * (row + 0.5 - y)), (column, row))
            for column, row in near
            if (column, row) not in taken and plane.holds((column, row))
        ]
        if free:
            _, cell = min(free)
            taken.add(cell)
            plane.put(*cell, _letter(plane, text), style)
    return len(letters) - len(taken)


def _letter(plane: PlotArea, text: str) -> str:
    letter = shown(text, plane.canvas.theme)[:1].replace(" ", "␣")
    return letter if cell_len(letter) == 1 else "?"


def write_label(plane: PlotArea, point: Point, text: str, style: str) -> None:
    """Write a label beside its point, on whichever side it covers least."""
    width, height = plane.area.width, plane.area.height
    x, y = max(0, min(int(point[0]), width - 1)), max(0, min(int(point[1]), height - 1))
    text = shorten(shown(text, plane.canvas.theme), width)
    size = cell_len(text)
    centred = max(0, min(x - size // 2, width - size))
    places = [(x + 2, y), (x - 1 - size, y), (centred, y - 1), (centred, y + 1)]
    places += [(column, row) for column in (x + 1, x - size) for row in (y - 1, y + 1)]
    fitting = [(c, r) for c, r in places if 0 <= c <= width - size and 0 <= r < height]

    def harm(place: Cell) -> int:
        """A curve reads on through a gap, but a covered point or word is lost."""
        column, row = plane.area.x + place[0], plane.area.y + place[1]
        covered = [c for c in plane.canvas.read(column, row, size) if c not in " ▀▄░"]
        return sum(1 if "⠀" <= c <= "⣿" else 10 for c in covered)

    plane.put(*min(fitting, key=harm, default=(centred, y)), text, style)
