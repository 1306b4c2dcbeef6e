"""Telling a table's header from its data, and from the titles above it."""

from collections import Counter
from itertools import pairwise
from statistics import median

from tui.importing.answers import Unusable
from tui.importing.numerals import is_missing, is_number
from tui.importing.rows import Record, is_comment


def find_header(file: str, rows: list[Record]) -> tuple[list[str], int, int]:
    """The columns' names ("" for none), their line (0 for none), and the data's first line."""
    body = [cells for _, cells in rows if not is_comment(cells[0])] or [rows[-1][1]]
    body = body[len(body) // 2 :][:100]  # What a row of data looks like.
    width = Counter(map(len, body)).most_common(1)[0][0]
    body = [cells for cells in body if len(cells) == width]
    columns = [[c for c in cells if not is_missing(c)] for cells in zip(*body, strict=True)]
    numeric = [i for i, cells in enumerate(columns) if 2 * sum(map(is_number, cells)) > len(cells)]
    usual = median(map(filled, body))

    def recurs(cells: list[str]) -> bool:
        """Whether one of the row's words comes again in its column, as a name would not."""
        others = (row for _, row in rows if row != cells)
        pairs = (pair for row in others for pair in zip(cells, row, strict=False))
        return any(a == b and not is_missing(a) and not is_number(a) for a, b in pairs)

    def is_data(cells: list[str]) -> bool:
        found = [
            is_number(cells[i]) for i in numeric if i < len(cells) and not is_missing(cells[i])
        ]
        if any(found) and not counts_up(cells):
            return 2 * sum(found) >= len(found) or recurs(cells)
        return recurs(cells)

    full = [
        (line, cells)
        for line, cells in rows
        if len(cells) >= width - 1
        and (filled(cells) > usual / 2 or (not cells[0] and all(cells[1:])))
        and (len(cells) == width or not is_comment(cells[0]))
    ] or rows
    # A title such as "Exported, 2024" can pass for data, but it is shorter than the header.
    start = next((i for i, (_, cells) in enumerate(full) if filled(cells) >= usual), 0)
    start = 0 if is_data(full[start][1]) else start
    end = next((i for i in range(start, len(full)) if is_data(full[i][1])), start + 1)
    if above := full[: end if numeric else min(end, start + 1)]:
        line, names = max(above, key=lambda row: filled(row[1]))
        if len(names) < width:  # R doesn't name its row names; others end rows with a comma.
            names = ["", *names] if columns[-1] else [*names, ""]
        below = (row for row in rows if row[0] > line and not all(map(is_missing, row[1])))
        first = (n for n, cells in below if not numeric or is_data(cells))
        return names, line, next(first, line + 1)
    first_line = full[0][0]
    line, cells = next((row for row in reversed(rows) if row[0] < first_line), (0, [""]))
    if cells[0] == "#" and len(cells) == width + 1:  # As numpy.savetxt writes it.
        return cells[1:], line, first_line
    named = all(cell and not is_number(cell) and not is_comment(cell) for cell in cells)
    if named and line == first_line - 1 and max(2, width / 2) <= len(cells) < width:
        raise Unusable(
            f"{file}, line {line}: the header has {len(cells)} names, but the rows have "
            f'{width} cells. Name every column, and quote any cell such as "1,5".'
        )
    return [""] * width, 0, first_line


def counts_up(cells: list[str]) -> bool:
    """Whether these could be names such as 0, 1, 2 or 2021, 2022, 2023 or 400, 410, 420."""
    run = [cell for cell in cells if is_number(cell)]
    if len(run) < 3 or not all(cell.isdecimal() and len(cell) < 9 for cell in run):
        return False
    steps = {int(b) - int(a) for a, b in pairwise(run)}
    return len(steps) == 1 and min(steps) > 0 and (run[0] == "0" or int(run[0]) >= 100)


def filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")
