"""Ways to look at a drawn figure."""

from tui.charts.layout import draw
from tui.charts.theme import Theme
from tui.lab.arguments import now

QUARTER_BLOCKS = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"  # A character's index has a bit for each quarter that it fills.


def lines(rows):
    return ["".join(text for text, _ in row) for row in rows]


def picture(figure, width=60, height=16, **theme):
    return lines(draw(now(figure), width, height, Theme(**theme)))


def cells(figure, width=60, height=16, **theme):
    """Each cell's character and style, row by row."""
    rows = draw(now(figure), width, height, Theme(**theme))
    return [[(character, style) for text, style in row for character in text] for row in rows]


def quarters(rows):
    """The row and column of each filled quarter of a cell, counted in quarters."""
    return sorted(
        (2 * y + bit // 2, 2 * x + bit % 2)
        for y, row in enumerate(rows)
        for x, character in enumerate(row)
        for bit in range(4)
        if max(QUARTER_BLOCKS.find(character), 0) >> bit & 1
    )
