"""Finding the rows in a table's text: the separator, the header, and the lines to skip."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice, pairwise
from statistics import median

from engine.data.files import DataError
from engine.data.numerals import is_missing, is_number

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
SAMPLE = 300  # The lines that decide the separator and the header.
TOO_LONG = "Skipped, with too many cells"
TOTALS = {"total", "totals", "grand total", "sum"}

Row = tuple[int, list[str]]  # A line number, counted from 1, and the cells that start there.


def split(file: str, lines: Iterable[str], separator: str) -> Iterator[Row]:
    """The rows that aren't empty."""
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    reader = csv.reader((line + "\n" for line in lines), delimiter=separator, skipinitialspace=True)
    line, usual = 1, 0
    try:
        for cells in reader:
            if reader.line_num > line:  # A quoted cell holds a line break.
                if reader.line_num > line + 50 or len(cells) < usual or cells[-1].endswith("\n\n"):
                    raise csv.Error
                cells = [cell.replace("\n", " ") for cell in cells]
            if any(cells := list(map(str.strip, cells))):
                usual = len(cells)
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise DataError(
            f'{file}, line {line}: a cell runs on and on. Is a closing " missing?'
        ) from None


def find_separator(file: str, lines: list[str]) -> str:
    """The separator that gives the most rows of one width. Spaces are the last resort."""
    sample = list(islice((line for line in lines if line.strip() and line[0] != "#"), SAMPLE))

    def agreeing(separator: str) -> float:
        widths: Counter[int] = Counter()
        with suppress(DataError):  # Judge by the rows before a fault. The real reading reports it.
            widths.update(len(cells) for _, cells in split(file, sample, separator))
        most = max((count for width, count in widths.items() if width > 1), default=0)
        if separator == " ":  # Nearly every row must agree, though the header may be short.
            return 0.3 * (most > 1 and most + 1 > 0.8 * widths.total())
        return most / max(widths.total(), 1)

    best = max(SEPARATORS, key=agreeing)
    return best if agreeing(best) else ","


def find_start(file: str, rows: list[Row]) -> tuple[list[str], int, list[int]]:
    """The columns' names ("" for none), the line where the data starts, and the lines of titles."""
    if not rows:
        return [""], 0, []
    shape = Shape(rows)
    full = [row for row in rows if shape.is_full(row[1])] or rows
    if shape.numeric and not shape.counts_up(full[0][1]):
        # A title such as "Exported, 2024" can pass for data, but it is shorter than the header.
        complete = next(i for i, row in enumerate(full) if filled(row[1]) >= shape.filled)
        skip = complete if shape.is_words(full[complete][1]) else 0
        above = full[: next((i for i in range(skip, len(full)) if shape.is_data(full[i][1])), 1)]
    else:
        full = [row for row in full if len(row[1]) >= shape.width] or full
        above = [] if shape.recurs(full[0][1]) else full[:1]
    top = max(above, key=lambda row: filled(row[1]), default=None)
    if top is None or len(top[1]) < shape.width - 1:
        top, names = None, [""] * shape.width
        first = full[min(len(above), len(full) - 1)][0]
        line, cells = next((row for row in reversed(rows) if row[0] < first), (0, [""]))
        if cells[0] == "#" and len(cells) == shape.width + 1:  # As numpy.savetxt writes it.
            top, names = (line, cells), cells[1:]
        elif line == first - 1 and shape.is_short_header(cells):
            raise DataError(
                f"{file}, line {line}: the header has {len(cells)} names, but the rows have "
                f'{shape.width} cells. Name every column, and quote any cell such as "1,5".'
            )
    else:
        names = top[1]
        if len(names) < shape.width:  # R doesn't name its row names; others end rows with a comma.
            names = ["", *names] if shape.columns[-1] else [*names, ""]
        below = (line for line, cells in rows if line > top[0] and not shape.is_units(cells))
        first = next(below, rows[-1][0] + 1)
    return names, first, [row[0] for row in rows if row[0] < first and row != top]


class Shape:
    """What a row of data looks like, judging by the later half of the first rows."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = [cells for _, cells in rows]
        body = self.rows[len(rows) // 2 :]
        self.width = Counter(map(len, body)).most_common(1)[0][0]
        body = [cells for cells in body if len(cells) == self.width]
        self.filled = median(map(filled, body))
        self.columns = [
            [c for c in cells if not is_missing(c)] for cells in zip(*body, strict=True)
        ]
        self.numeric = [
            i for i, cells in enumerate(self.columns) if sum(map(is_number, cells)) > len(cells) / 2
        ]

    def numbers(self, cells: list[str]) -> list[bool]:
        """For each cell present in a column of numbers, whether it is one."""
        present = [cells[i] for i in self.numeric if i < len(cells) and not is_missing(cells[i])]
        return [is_number(cell) for cell in present]

    def recurs(self, cells: list[str]) -> bool:
        """Whether one of the row's words comes again in its column, as a name would not."""
        pairs = (
            pair for row in self.rows if row is not cells for pair in zip(cells, row, strict=False)
        )
        return any(a and a == b and not is_number(a) for a, b in pairs)

    def is_full(self, cells: list[str]) -> bool:
        """Titles and comments are not."""
        unnamed_index = len(cells) == self.width and not cells[0] and all(cells[1:])
        comment = cells[0].startswith("#") and len(cells) != self.width
        return (filled(cells) > self.filled / 2 or unnamed_index) and not comment

    def is_data(self, cells: list[str]) -> bool:
        found = self.numbers(cells)
        likely = 2 * sum(found) >= len(found) if found else self.recurs(cells)
        return likely and len(cells) >= self.width - 1

    def is_words(self, cells: list[str]) -> bool:
        """Whether it has words wherever the data have numbers, as a header does."""
        found = self.numbers(cells)
        return bool(found) and not any(found) and (len(found) > 1 or not self.recurs(cells))

    def is_units(self, cells: list[str]) -> bool:
        return self.is_words(cells) or all(map(is_missing, cells))

    def is_short_header(self, cells: list[str]) -> bool:
        """Decimal commas that aren't quoted can make the rows up to twice as wide."""
        named = all(cell and not is_number(cell) and cell[0] != "#" for cell in cells)
        return named and max(2, self.width / 2) <= len(cells) < self.width

    def counts_up(self, cells: list[str]) -> bool:
        """Whether this is a header of numbers, such as 0, 1, 2 or 2021, 2022, 2023."""
        run = [cell for cell in cells if is_number(cell)]
        if len(run) < 3 or not re.fullmatch(r"0|(19|20)\d\d", run[0]) or self.recurs(cells):
            return False
        return run == [str(int(run[0]) + i) for i in range(len(run))]


def filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def fitted(rows: Iterable[Row], names: list[str], odd: dict[str, list[int]]) -> Iterator[Row]:
    """The rows of data, each with a cell for every name. `odd` collects the exceptions."""
    width = len(names)
    for (line, cells), following in pairwise(chain(rows, [(0, [])])):
        problem = None
        if cells == names:
            problem = "Skipped, as the header again"
        elif cells[0].lower() in TOTALS and ("" in cells or not following[0]):
            problem = "Skipped, as totals"
        elif len(cells) != width or (width > 2 and not any(cells[1:])):
            if cells[0].startswith("#") or (cells[0] and not any(cells[1:])):
                problem = "Skipped, as remarks"
            elif any(cells[width:]):
                problem = TOO_LONG
            elif any(names[len(cells) :]):
                odd.setdefault("Too few cells, so the last count as missing", []).append(line)
            cells = (cells + [""] * width)[:width]
        if problem:
            odd.setdefault(problem, []).append(line)
        else:
            yield line, cells
