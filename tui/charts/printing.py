"""Drawings as ordinary output, for the commands and for saved scripts."""

import shutil
import sys
from collections.abc import Iterable

from rich.color import ColorSystem
from rich.style import Style

from tui.charts.cells import Row
from tui.charts.layout import draw, heights
from tui.charts.look import Look
from tui.charts.numbers import value_rows
from tui.figures import Frame
from tui.text import SAME_WIDTH, clean, spell

SYSTEMS = {24: ColorSystem.TRUECOLOR, 8: ColorSystem.EIGHT_BIT, 4: ColorSystem.STANDARD}


def output_look(ascii: bool = False) -> Look:
    """The terminal's own 16 colours, which suit its background, or none in a pipe."""
    look = Look.of_terminal(ascii)
    return Look(depth=min(look.depth, 4) if sys.stdout.isatty() else 0, ascii=look.ascii)


def print_rows(rows: Iterable[Row], look: Look) -> None:
    for row in rows:
        line = "".join(_coloured(text, look.style(ink), look) for text, ink in row).rstrip()
        print(line.translate(SAME_WIDTH) if look.ascii else line)


def _coloured(text: str, style: Style, look: Look) -> str:
    return style.render(text, color_system=SYSTEMS[look.depth]) if look.depth else text


def print_frame(frame: Frame, look: Look) -> None:
    width = max(40, min(shutil.get_terminal_size().columns, 120))
    for figure in frame.figures:
        height = heights(figure, min(width, 54) if hasattr(figure, "x") else width, look)[1]
        print_rows([*draw(figure, width, height, look), []], look)
    print_rows(value_rows(frame.values, width, look), look)
    if printed := clean(frame.printed).rstrip():
        print(spell(printed) if look.ascii else printed)
