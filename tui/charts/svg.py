"""Rows of cells as a picture. Blocks and dots are drawn, since fonts leave seams between them."""

from collections.abc import Iterable, Iterator
from html import escape
from itertools import groupby
from typing import NamedTuple

from rich.cells import cell_len

from tui.charts.cells import Row, fit
from tui.charts.theme import Theme

WIDTH, HEIGHT = 9, 19  # Of a cell, in pixels.
Box = tuple[float, float, float, float]  # Left, top, width and height, in cells.
BOXES: dict[str, list[Box]] = {
    "▀": [(0, 0, 1, 0.5)],
    "▐": [(0.5, 0, 0.5, 1)],
    "▕": [(7 / 8, 0, 1 / 8, 1)],
}
BOXES |= {block: [(0, 0, n / 8, 1)] for n, block in enumerate("▏▎▍▌▋▊▉█", 1)}
BOXES |= {block: [(0, 1 - n / 8, 1, n / 8)] for n, block in enumerate("▁▂▃▄▅▆▇", 1)}
BOXES |= {
    block: [(i % 2 / 2, i // 2 / 2, 0.5, 0.5) for i in range(4) if quarters >> i & 1]
    for block, quarters in zip("▘▝▖▗▚▞▛▜▙▟", [1, 2, 4, 8, 9, 6, 7, 11, 13, 14], strict=True)
}
DOTS = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]  # Braille's, bit by bit.
BOXES |= {
    chr(0x2800 + bits): [
        (i / 2, j / 4, 0.34, 0.16) for n, (i, j) in enumerate(DOTS) if bits >> n & 1
    ]
    for bits in range(256)
}


class Cell(NamedTuple):
    character: str
    colour: str
    background: str
    bold: bool


def svg_of_rows(rows: list[Row], width: int, theme: Theme) -> str:
    def cells(row: Row) -> Iterator[Cell]:
        for text, name in fit(row, width):
            style = theme.style(name)
            colour, background = (
                c.get_truecolor().hex if c else "" for c in (style.color, style.bgcolor)
            )
            for character in text:
                for shown in [character, ""][: cell_len(character)]:
                    yield Cell(shown, colour, background, bool(style.bold))

    return svg_of_cells([list(cells(row)) for row in rows])


def svg_of_cells(lines: list[list[Cell]]) -> str:
    behind, front = [], list[str]()
    for y, line in enumerate(lines):
        for colour, run in groupby(enumerate(line), lambda placed: placed[1].background):
            columns = [x for x, _ in run]
            behind.append(_box((columns[0], y, len(columns), 1), colour))
        for look, run in groupby(
            enumerate(line), lambda placed: (placed[1].colour, placed[1].bold)
        ):
            front += _glyphs(((x, cell.character) for x, cell in run), y, *look)
    width, height = max(map(len, lines), default=0) * WIDTH, len(lines) * HEIGHT
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" shape-rendering="crispEdges" font-size="15" '
        f'viewBox="0 0 {width} {height}" '
        "font-family=\"'DejaVu Sans Mono', Menlo, Consolas, monospace\">\n"
        f"{''.join(behind)}\n{''.join(front)}\n</svg>\n"
    )


def _glyphs(run: Iterable[tuple[int, str]], y: int, colour: str, bold: bool) -> Iterator[str]:
    letters = []
    for x, character in run:
        if character in BOXES:
            for left, top, width, height in BOXES[character]:
                yield _box((x + left, y + top, width, height), colour)
        elif character.strip():
            letters.append(f'<tspan x="{x * WIDTH}">{escape(character)}</tspan>')
    if letters:
        weight = ' font-weight="bold"' if bold else ""
        yield f'<text y="{y * HEIGHT + 14}" fill="{colour}"{weight}>{"".join(letters)}</text>'


def _box(box: Box, colour: str) -> str:
    x, y, width, height = box
    place = f'x="{x * WIDTH:g}" y="{y * HEIGHT:g}"'
    return f'<rect {place} width="{width * WIDTH:g}" height="{height * HEIGHT:g}" fill="{colour}"/>'
