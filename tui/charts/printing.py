"""Drawings as ordinary output, for the commands and for saved scripts."""

import shutil
from collections.abc import Iterable

from rich.color import ColorSystem
from rich.style import Style

from tui import system
from tui.charts.cells import Row
from tui.charts.figures import Frame, WithAxes
from tui.charts.layout import draw, heights
from tui.charts.numbers import value_rows
from tui.charts.terminal import terminal_theme
from tui.charts.theme import Theme
from tui.text import SAME_WIDTH, clean, spell

SYSTEMS = {24: ColorSystem.TRUECOLOR, 8: ColorSystem.EIGHT_BIT, 4: ColorSystem.STANDARD}


def output_theme(ascii: bool = False) -> Theme:
    """The terminal's own 16 colours, which suit its background, or none in a pipe."""
    theme = terminal_theme(ascii)
    return Theme(depth=min(theme.depth, 4) if system.is_terminal(1) else 0, ascii=theme.ascii)


def print_rows(rows: Iterable[Row], theme: Theme) -> None:
    for row in rows:
        line = "".join(_coloured(text, theme.style(style), theme) for text, style in row).rstrip()
        print(line.translate(SAME_WIDTH) if theme.ascii else line)


def _coloured(text: str, style: Style, theme: Theme) -> str:
    return style.render(text, color_system=SYSTEMS[theme.depth]) if theme.depth else text


def print_frame(frame: Frame, theme: Theme) -> None:
    width = max(40, min(shutil.get_terminal_size().columns, 120))
    for figure in frame.figures:
        as_wide_as = min(width, 54) if isinstance(figure, WithAxes) else width  # Or it grows tall.
        height = heights(figure, as_wide_as, theme)[1]
        print_rows([*draw(figure, width, height, theme), []], theme)
    print_rows(value_rows(frame, width, theme), theme)
    if printed := clean(frame.printed).rstrip():
        print(spell(printed) if theme.ascii else printed)
