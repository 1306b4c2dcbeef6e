"""What went wrong in someone's code, and what it printed."""

from itertools import zip_longest

from rich.cells import cell_len

from tui.charts.cells import Row, fit, shown, wrap
from tui.charts.theme import Theme
from tui.lab.jobs import Failure

COMPARED = ("expected", "you gave")


def failure_rows(failure: Failure, width: int, theme: Theme) -> list[Row]:
    if failure.options:
        mark, style = "? ", "warn"
    elif failure.diverged:
        mark, style = "! ", "warn"
    else:
        mark, style = "✗ ", "bad"
    rows = wrap([(failure.message, style)], width, theme, [(mark, f"{style} bold")])
    texts = dict(failure.details)
    beside = _side_by_side(texts, width, theme) if texts.keys() >= set(COMPARED) else []
    labels = max((len(label) for label, _ in failure.details), default=0)
    for label, text in failure.details:
        if beside and label == COMPARED[0]:
            rows += beside
        elif not (beside and label in COMPARED):
            prefix = [("  " + shown(label, theme).rjust(labels) + "  ", "dim")]
            rows += wrap([(text, "")], width, theme, prefix)
    return rows


def _side_by_side(texts: dict[str, str], width: int, theme: Theme) -> list[Row]:
    """Two values of several lines, if they fit so. Single lines compare best one over another."""
    left, right = ([shown(line, theme) for line in texts[name].split("\n")] for name in COMPARED)
    size = max(map(cell_len, [COMPARED[0], *left])) + 3
    if max(len(left), len(right)) == 1 or 2 + size + max(map(cell_len, right)) > width:
        return []
    lines = [(*COMPARED, "dim"), *((a, b, "") for a, b in zip_longest(left, right, fillvalue=""))]
    return [[("  ", ""), *fit([(a, style)], size), (b, style)] for a, b, style in lines]


def printed_rows(printed: str, width: int, most: int, theme: Theme) -> list[Row]:
    """The end of what some code printed, after a mark if there was more."""
    lines = printed.splitlines()
    rows = wrap([("\n".join(lines[-most:])[-2000:], "dim")], width - 2, theme) if lines else []
    if max(len(rows), len(lines)) > most:
        return [[("… ", "faint"), *rows[-most:][0]], *rows[-most:][1:]]
    return rows
