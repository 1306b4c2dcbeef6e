"""Rows of styled text."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from tui.charts.theme import Theme
from tui.text import clean, one_line, spell

Span = tuple[str, str]
"""Some text and its style."""
Row = list[Span]

CONSOLE = Console(width=80, height=24)  # Rich asks for one, to wrap text. Nothing is printed on it.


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


def rule(left: Row, right: Row, width: int) -> Row:
    """A line across, with text at its ends. The left gives way."""
    if right:
        right = [(" ", ""), *right]
    if width_of(left) > (room := width - width_of(right) - 1):
        left = fit(left, room)
    fill = "─" * max(0, width - width_of(left) - width_of(right) - 1)
    return fit([*left, (" " + fill, "faint"), *right], width)


def meter(share: float, style: str, theme: Theme) -> Row:
    """A short bar that fills as `share` goes from 0 to 1."""
    done = round(12 * share)
    return [(("#" if theme.ascii else "━") * done, style), ("╌" * (12 - done), "faint")]


def indented(
    rows: list[Row], first: Sequence[Span], rest: Sequence[Span] | None = None
) -> list[Row]:
    """`rows` after the prefix `first` on the first, and on the others `rest`, or else spaces."""
    if rest is None:
        rest = [(" " * width_of(first), "")] if first else []
    return [[*(rest if i else first), *row] for i, row in enumerate(rows)]


def wrap(
    spans: Iterable[Span],
    width: int,
    theme: Theme,
    first: Sequence[Span] = (),
    rest: Sequence[Span] | None = None,
) -> list[Row]:
    """Anyone's text as wrapped rows, `indented` by `first` and `rest`."""
    text = Text()
    for piece, style in spans:
        text.append(spell(clean(piece)) if theme.ascii else clean(piece), style)
    room = max(2, width - max(width_of(first), width_of(rest or ())))
    return indented([_spans_of(line) for line in text.wrap(CONSOLE, room)], first, rest)


def _spans_of(line: Text) -> Row:
    plain, row, done = line.plain.rstrip(" "), [], 0
    for start, end, style in sorted(line.spans):
        row += [(plain[done:start], ""), (plain[start:end], str(style))]
        done = end
    return [span for span in (*row, (plain[done:], "")) if span[0]]
