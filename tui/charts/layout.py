"""Several figures in one space: how much each needs, where each goes, and the drawing of all."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tui.charts.arrays import array_size, draw_array
from tui.charts.bars import bar_heights, draw_bars, margin
from tui.charts.canvas import Canvas
from tui.charts.cells import Row, width_of
from tui.charts.figures import (
    Bars,
    ColouredText,
    Figure,
    Graph,
    Heat,
    LitArray,
    Note,
    Plot,
    Regions,
    Table,
    Tiles,
)
from tui.charts.heat import MOST_SMALL, draw_heat, draw_tiles
from tui.charts.maps import draw_regions
from tui.charts.plots import draw_plot
from tui.charts.tables import draw_graph, draw_note, draw_table, graph_table, note_rows, table_rows
from tui.charts.theme import Theme
from tui.charts.tokens import draw_text, text_height

PAINTERS: dict[type, Callable[[Canvas, Any], None]] = {
    Bars: draw_bars,
    Plot: draw_plot,
    Regions: draw_regions,
    Heat: draw_heat,
    Tiles: draw_tiles,
    Table: draw_table,
    Graph: draw_graph,
    Note: draw_note,
    LitArray: draw_array,
    ColouredText: draw_text,
}
GAP = 3
LEAST_CHART = 14  # Rows for a curve, a scatter or a map.


def draw(figure: Figure, width: int, height: int, theme: Theme) -> list[Row]:
    """Exactly `height` rows of exactly `width` cells, whatever the figure holds."""
    canvas = Canvas(width, height, theme)
    if width >= 12 and height >= 1:
        PAINTERS[type(figure)](canvas, figure)
    return canvas.rows()


def least_width(figure: Figure, theme: Theme) -> int:
    match figure:
        case Bars():
            return max(sum(margin(figure)) + 14, len(figure.title))
        case Table():
            return max(width_of(table_rows(figure, 999, theme)[0]), len(figure.title))
        case Graph():
            return 999
        case Note():
            return 26
        case LitArray():
            return max(array_size(figure)[0], len(figure.title), 12)
    return 33


def heights(figure: Figure, width: int, theme: Theme) -> tuple[int, int]:
    """The least height at which a figure reads well, and the most that it can use."""
    match figure:
        case Bars():
            return bar_heights(figure, width, theme)
        case Table():
            top = 1 if figure.title else 0
            return top + 1 + min(len(figure.rows), 10), top + 2 + len(figure.rows)
        case Graph():
            least, most = heights(graph_table(figure), width, theme)
            return max(least, min(most - 1, 14)), most
        case Note():
            top = 1 if figure.title else 0
            most = top + len(note_rows(figure, width, theme))
            return min(most, 9), most
        case ColouredText():
            most = text_height(figure, width, theme)
            return min(most, 9), most
        case LitArray():
            needed, most = array_size(figure)
            if needed > width:
                most += 1  # To say that some columns are out of sight.
            return min(most, 12), most
        case Heat() if len(figure.rows) <= MOST_SMALL:
            count = len(figure.rows)
            each = 3 if count < 4 else 2
            return count + 4, count * each + 4
        case Tiles():
            return 10, max(12, width // 3)
        case Regions():
            return LEAST_CHART, max(21, width // 2 + 1)
    return LEAST_CHART, max(21, width // 3)


@dataclass
class Band:
    """Figures side by side, each as its index and its width."""

    places: list[tuple[int, int]]
    height: int
    most: int


def paginate(figures: list[Figure], width: int, height: int, theme: Theme) -> list[list[Band]]:
    """Pages of bands. Figures get the full width if they all fit so, and otherwise pair up."""

    def band(places: list[tuple[int, int]]) -> Band:
        sizes = [heights(figures[i], size, theme) for i, size in places]
        return Band(places, min(height, max(s[0] for s in sizes)), max(s[1] for s in sizes))

    bands = [band([(i, width)]) for i in range(len(figures))]
    if sum(min(b.height + 1, b.most) + 1 for b in bands) - 1 > height:
        bands = [band(places) for places in _pairs(figures, width, theme)]
    pages: list[list[Band]] = [[]]
    for next_band in bands:
        if pages[-1] and height_of([*pages[-1], next_band]) > height:
            pages.append([])
        pages[-1].append(next_band)
    for page in pages:
        while height_of(page) < height and (short := [b for b in page if b.height < b.most]):
            min(short, key=lambda b: b.height / b.most).height += 1
    return pages


def height_of(page: list[Band]) -> int:
    return max(0, sum(band.height + 1 for band in page) - 1)


def _pairs(figures: list[Figure], width: int, theme: Theme) -> list[list[tuple[int, int]]]:
    needs = [least_width(figure, theme) for figure in figures]
    room, bands, i = width - GAP, [], 0
    while i < len(figures):
        if i + 1 < len(figures) and needs[i] + needs[i + 1] <= room:
            left = min(max(room // 2, needs[i]), room - needs[i + 1])
            bands.append([(i, left), (i + 1, room - left)])
        else:
            bands.append([(i, width)])
        i += len(bands[-1])
    return bands


def draw_page(
    page: list[Band], figures: list[Figure], theme: Theme, paint: Callable[..., list[Row]] = draw
) -> list[Row]:
    rows: list[Row] = []
    for band in page:
        first, *others = (paint(figures[i], size, band.height, theme) for i, size in band.places)
        for other in others:
            first = [[*a, (" " * GAP, ""), *b] for a, b in zip(first, other, strict=True)]
        if rows:
            rows.append([])
        rows += first
    return rows
