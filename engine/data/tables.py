"""Reading a table from a text file, as spreadsheets and people really save them."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise
from pathlib import Path

import numpy as np

from engine.arrays import Array
from engine.data import numerals
from engine.data.files import WESTERN, DataError, read_text, remember_last
from engine.data.numerals import is_missing, is_number

MOST_BYTES, MOST_ROWS, MOST_COLUMNS = 100_000_000, 1_000_000, 1000
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
SAMPLE = 300  # The lines that decide the separator and the header.

Row = tuple[int, list[str]]  # A line number, counted from 1, and the cells that start there.
Progress = Callable[[float], object]


@dataclass(frozen=True)
class Table:
    """Named columns of text. A column is given by its index, which `find` looks up."""

    file: str
    names: list[str]  # Without a header, these are "column 1", "column 2" and so on.
    columns: list[str]  # One cell on each line: far smaller than a string for each cell.
    lines: Array  # (rows,): where each row is in the file.
    separator: str
    notes: list[str]  # What was skipped or assumed.

    def __len__(self) -> int:
        return len(self.lines)

    def cells(self, column: int) -> list[str]:
        """The column's cells, without the spaces around them."""
        return self.columns[column].split("\n")

    def lookup(self, *names: str) -> int | None:
        """The column with the first of these names that the table has, in any case or spacing."""
        for same in (str, plain_name):
            known = [same(name) for name in self.names]
            for name in filter(None, map(same, names)):
                if name in known:
                    return known.index(name)
        return None

    def find(self, wanted: str | int) -> int:
        """The column with this name, or else with this number, counted from 1."""
        wanted = str(wanted).strip()
        if (column := self.lookup(wanted)) is not None:
            return column
        if wanted.isdecimal() and 1 <= int(wanted) <= len(self.names):
            return int(wanted) - 1
        listed = ", ".join(self.names[:30]) + (", …" if len(self.names) > 30 else "")
        raise DataError(
            f"{self.file} has no column {wanted!r}. "
            f"Give a number from 1 to {len(self.names)}, or one of: {listed}."
        )

    def numbers(self, column: int, strict: bool = True, suffixes: bool = False) -> Array:
        """The column as floats (rows,), with NaN where a value is missing.

        Other text is an error, or NaN too if not `strict`. `suffixes` allows 70M and 1.3B.
        """
        text = self.columns[column]
        mark = numerals.evident_mark(text, suffixes) or self.usual_mark(column, suffixes)
        if strict and (stray := numerals.strays(mark, suffixes).search(text)):
            raise DataError(f"{self.quote(column, stray)} isn't a number. Correct or empty it.")
        return numerals.parse(text, mark, suffixes)

    def usual_mark(self, column: int, suffixes: bool) -> str:
        """The decimal mark for a column that doesn't show its own, such as one of 1,250 and 980."""
        number = numerals.pattern(".", suffixes)
        doubt = re.search(rf"^(?=.*[.,]){number}$", self.columns[column], numerals.FLAGS)
        if doubt and len(self.marks) == 1:
            return next(iter(self.marks))
        if doubt and ("," in doubt[0] or self.separator == ";"):
            raise DataError(
                f"{self.quote(column, doubt)} is ambiguous: its mark could separate thousands "
                "or decimals. Save the numbers without thousands marks, or with another decimal."
            )
        return "."

    @cached_property
    def marks(self) -> set[str]:
        """The decimal marks that the columns of numbers plainly use."""
        tops = ["\n".join(column.split("\n", SAMPLE)[:SAMPLE]) for column in self.columns]
        found = [(numerals.evident_mark(top), top) for top in tops]
        return {mark for mark, top in found if mark and not numerals.strays(mark).search(top)}

    def quote(self, column: int, cell: re.Match[str]) -> str:
        line = self.lines[self.columns[column].count("\n", 0, cell.start())]
        return f"{self.file}, line {line}: {cell[0][:40]!r} in {self.names[column]}"


def plain_name(name: str) -> str:
    """The letters and digits, in lower case: Body Mass (g) then matches body_mass_g."""
    return re.sub(r"[\W_]", "", name.casefold())


@remember_last
def read_table(
    path: str | Path, header: bool | None = None, *, progress: Progress = lambda share: None
) -> Table:
    """The table in a file. Whether it has a header is worked out, unless `header` says."""
    file, text = Path(path).name, read_text(path, MOST_BYTES, WESTERN)
    if text.count("\n") > MOST_ROWS + SAMPLE:
        raise DataError(f"{file} has over {MOST_ROWS:,} rows. Save a part of it as a new file.")
    lines = text.split("\n")
    del text
    separator = find_separator(file, lines)
    names, first, notes = find_start(list(islice(split(file, lines, separator), SAMPLE)), header)
    if len(names) > MOST_COLUMNS:
        raise DataError(f"{file} has {len(names):,} columns, and the limit is {MOST_COLUMNS:,}.")

    odd: dict[str, list[int]] = {}
    rows = fitted((row for row in split(file, lines, separator) if row[0] >= first), names, odd)
    pieces: list[list[str]] = [[] for _ in names]
    places: list[int] = []
    while batch := list(islice(rows, 1 + 20_000 // len(names))):
        places += [line for line, _ in batch]
        for piece, cells in zip(pieces, zip(*(row for _, row in batch), strict=True), strict=True):
            piece.append("\n".join(cells))
        progress(places[-1] / len(lines))
    if len(long := odd.get(TOO_LONG, [])) > max(1, len(places) // 10):
        raise DataError(
            f"{file}, line {long[0]}: this row and {len(long) - 1:,} more have over {len(names)} "
            f"cells. Put quotes around any cell that contains {SEPARATORS[separator]}."
        )
    if not places:
        raise DataError(f"{file} has no rows of data. Choose a table with a row for each example.")
    notes += [f"{what}: {on_lines(where)}." for what, where in odd.items()]
    columns = ["\n".join(piece) for piece in pieces]
    kept = [i for i, name in enumerate(names) if name or columns[i].strip()]
    names = distinct([names[i] or f"column {n}" for n, i in enumerate(kept, 1)])
    return Table(file, names, [columns[i] for i in kept], np.array(places), separator, notes)


def split(file: str, lines: Iterable[str], separator: str) -> Iterator[Row]:
    """The rows that aren't empty."""
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line, usual = 1, 0
    try:
        for cells in reader:
            if reader.line_num > line + 50 or (reader.line_num > line and len(cells) < usual):
                raise csv.Error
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
        share = most / max(widths.total(), 1)
        return share if separator != " " else 0.3 * (share > 0.8)

    best = max(SEPARATORS, key=agreeing)
    return best if agreeing(best) else ","


def find_start(rows: list[Row], header: bool | None) -> tuple[list[str], int, list[str]]:
    """The columns' names ("" for none), the line where the data starts, and notes on both."""
    if not rows:
        return [""], 0, []
    body = [cells for _, cells in rows[len(rows) // 2 :]]
    width = Counter(map(len, body)).most_common(1)[0][0]
    body = [cells for cells in body if len(cells) == width]
    columns = [
        [cell for cell in cells if not is_missing(cell)] for cells in zip(*body, strict=True)
    ]
    numeric = [i for i, c in enumerate(columns) if sum(map(is_number, c)) > len(c) / 2]
    usual = float(np.median([filled(cells) for cells in body]))

    def is_full(cells: list[str]) -> bool:
        unnamed_index = len(cells) == width and not cells[0] and all(cells[1:])
        comment = cells[0].startswith("#") and len(cells) != width
        return (filled(cells) > usual / 2 or unnamed_index) and not comment

    def is_data(cells: list[str]) -> bool:
        found = [cells[i] for i in numeric if i < len(cells) and not is_missing(cells[i])]
        return len(cells) >= width - 1 and 2 * sum(map(is_number, found)) >= len(found)

    full = [row for row in rows if is_full(row[1])] or rows
    if header is None and numeric and not counts_up(full[0][1]):
        above = full[: next((i for i, row in enumerate(full) if is_data(row[1])), 1)]
    else:
        full = [row for row in full if len(row[1]) >= width] or full
        recurs = any(a and a == b for _, r in full[1:] for a, b in zip(full[0][1], r, strict=False))
        above = full[:1] if header or (header is None and (numeric or not recurs)) else []
    first = full[len(above)][0] if len(full) > len(above) else full[-1][0] + 1
    top = max(above, key=lambda row: filled(row[1]), default=None)
    if top is None or len(top[1]) < width - 1:
        top, names, notes = None, [""] * width, ["No header: the columns are numbered."]
    else:
        names, notes = top[1], []
        if len(names) < width:  # R names no column of row names; others end rows with a separator.
            names = ["", *names] if columns[-1] else [*names, ""]
        if not any(top[0] < line < first for line, _ in above):
            first = top[0] + 1
    if titles := [row[0] for row in rows if row[0] < first and row is not top]:
        notes.append(f"Skipped as titles: {on_lines(titles)}.")
    return names, first, notes


def filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def counts_up(cells: list[str]) -> bool:
    """Whether this is a header of numbers, such as 0, 1, 2 or 2021, 2022, 2023."""
    run = [cell for cell in cells if is_number(cell)]
    whole = len(run) >= 3 and all(cell.isdecimal() and len(cell) < 5 for cell in run)
    return whole and all(int(b) - int(a) == 1 for a, b in pairwise(run))


TOO_LONG = "Skipped, with too many cells"


def fitted(rows: Iterable[Row], names: list[str], odd: dict[str, list[int]]) -> Iterator[Row]:
    """The rows of data, each with a cell for every name. `odd` collects the exceptions."""
    width = len(names)
    for line, cells in rows:
        problem = None
        if cells == names:
            problem = "Skipped, as the header again"
        elif cells[0].lower() in ("total", "totals", "grand total", "sum") and "" in cells:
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


def distinct(names: list[str]) -> list[str]:
    """The names, with a number added to each repeat."""
    seen: Counter[str] = Counter()
    result = []
    for name in names:
        seen[name] += 1
        result.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return result


def on_lines(lines: list[int]) -> str:
    """A phrase such as: lines 4, 9, 12 and 30 more."""
    more = f" and {len(lines) - 3:,} more" if len(lines) > 3 else ""
    return f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:3]))}{more}"
