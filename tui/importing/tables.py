"""A table's named columns, as text or as numbers."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, repeat
from pathlib import Path

import numpy as np

from engine.arrays import Array
from engine.scaling import OnProgress, quietly
from tui.importing.answers import Answers, Unusable, on_lines, plain_name, some
from tui.importing.numerals import SWAP_MARKS, is_missing, is_number, number_in
from tui.importing.rows import COMMENT, SAMPLE, SEPARATORS, Record, Records, find_header

MOST_COLUMNS = 1000
TOO_LONG = "Skipped, with too many cells"
TOTAL = re.compile(r"\n((grand )?totals?|sum):?$", re.IGNORECASE | re.MULTILINE)
MARKS = {"decimal point": ".", "decimal comma": ","}
EITHER_MARK = re.compile(r"\D*[1-9]\d{0,2}([.,])\d{3}\D*")  # Such as 1,250 or $3.125.


@dataclass(frozen=True)
class DataTable:
    file: str
    names: list[str]  # All different. Without a header: "column 1", "column 2" and so on.
    columns: dict[str, str]  # One cell on each line: far smaller than a string for each cell.
    lines: Array  # (rows,): where each row is in the file.
    separator: str
    answers: Answers
    notes: list[str]  # How it was read, and then what was skipped.

    def __len__(self) -> int:
        return len(self.lines)

    def cells(self, name: str) -> list[str]:
        return self.columns[name].split("\n")

    def sample(self, name: str) -> list[str]:
        """Some of the cells that aren't missing, from all along the column."""
        cells = self.cells(name)
        rows = np.random.default_rng(0).choice(len(cells), min(len(cells), 500), replace=False)
        return [cells[row] for row in np.sort(rows) if not is_missing(cells[row])]

    def unread(self, cells: list[str], gaps: Array) -> dict[int, str]:
        """The cells at these rows that aren't missing, by their lines."""
        rows = (row for row in np.flatnonzero(gaps) if not is_missing(cells[row]))
        return {int(self.lines[row]): cells[row] for row in rows}

    def find(self, wanted: str) -> str:
        """The column with this name in any case or spacing, or with this number, from 1."""
        for same in (str.strip, plain_name):
            for name in self.names:
                if same(name) == same(wanted) != "":
                    return name
        if wanted.strip() in map(str, range(1, len(self.names) + 1)):
            return self.names[int(wanted) - 1]
        raise Unusable(f"{self.file} has no column {wanted!r}. It has: {some(self.names, 30)}.")

    def numbers(self, name: str, cells: list[str], small: bool = False) -> Array:
        """A column's cells as floats, or NaN. If `small`, cells all like 3,125 have decimals."""
        mark = MARKS.get(self.answers.given(name, MARKS)) or self.mark(name, cells, small)
        values = np.fromiter(map(number_in, cells, repeat(mark)), float, len(cells))
        for row in np.flatnonzero(np.isnan(values)):  # A stray 5,7 beside 5.2 has one reading.
            values[row] = number_in(cells[row], mark.translate(SWAP_MARKS))
        return values

    def mark(self, name: str, cells: list[str], small: bool) -> str:
        """The column's decimal mark. No other column has a say in it."""
        marked = [cell for cell in cells if "." in cell or "," in cell]
        telling = list(islice((c for c in marked if not EITHER_MARK.fullmatch(c)), SAMPLE))
        point, comma = (sum(not np.isnan(number_in(c, mark)) for c in telling) for mark in ".,")
        doubts = (found for c in marked if (found := EITHER_MARK.fullmatch(c)) and is_number(c))
        if point != comma or not (doubt := next(doubts, None)):
            return "." if point >= comma else ","
        alike = not any(cell.isdecimal() for cell in cells)
        if (alike and small) or (doubt[1] == "." and self.separator == ","):
            return doubt[1]
        where = f"{self.file}, line {self.lines[cells.index(doubt[0])]}"
        options = {words: f"{number_in(doubt[0], mark):g}" for words, mark in MARKS.items()}
        return MARKS[self.answers.settle(name, f"{where}: what is {doubt[0]} in {name}?", options)]


def read_table(path: str | Path, read_as: str = "", progress: OnProgress = quietly) -> DataTable:
    """The table in a file, without its titles, remarks and totals."""
    progress(0)
    records = Records(path, answers := Answers(read_as))
    file, odd = records.file, defaultdict[str, list[int]](list)
    names, header, first = find_header(records)
    if len(names) > MOST_COLUMNS:
        raise Unusable(f"{file} has {len(names):,} columns, and the limit is {MOST_COLUMNS:,}.")
    rows = data_rows(records, names, header, first, odd)
    lines: list[int] = []
    batches = []
    while batch := dict(islice(rows, 1 + 20_000 // len(names))):
        lines += batch.keys()
        batches.append(["\n".join(cells) for cells in zip(*batch.values(), strict=True)])
        progress(lines[-1] / len(records.lines))
    if len(long := odd.get(TOO_LONG, [])) > max(1, len(lines) // 10):
        raise Unusable(
            f"{file}, {on_lines(long)}: over {len(names)} cells. Name every column, and "
            f"put quotes around any cell with {SEPARATORS[records.separator]} in it."
        )
    if not lines:
        raise Unusable(f"{file} has no rows of data. Choose a table with a row for each example.")
    texts = ["\n".join(piece) for piece in zip(*batches, strict=True)]
    total = TOTAL.search(texts[0])
    if total and total.end() == len(texts[0]):  # Were it a category, it would have come earlier.
        texts = [text.rpartition("\n")[0] for text in texts]
        odd["Skipped, as totals"].append(lines.pop())
    columns: dict[str, str] = {}
    for name, text in zip(names, texts, strict=True):
        if name or text.strip():
            number = len(columns) + 1
            columns[f"{name} ({number})" if name in columns else name or f"column {number}"] = text
    notes = [f"{file}: {len(lines):,} rows {records.form}{'' if header else ', with no header'}."]
    notes += [f"{what}: {on_lines(where)}." for what, where in odd.items()]
    return DataTable(file, [*columns], columns, np.array(lines), records.separator, answers, notes)


def data_rows(
    records: Records, names: list[str], header: int, first: int, odd: dict[str, list[int]]
) -> Iterator[Record]:
    """The rows of data, each with a cell for every name. `odd` collects the exceptions."""
    width = len(names)
    for line, cells in records:
        lone = not any(cells[1:]) and not is_number(cells[0]) and (width > 2 or len(cells) < width)
        if line < first or cells == names:
            if line != header:
                odd["Skipped, as headings"].append(line)
        elif lone or cells[0][:2] == "# " or (len(cells) != width and COMMENT.match(cells[0])):
            odd["Skipped, as remarks"].append(line)
        elif any(cells[width:]):
            odd[TOO_LONG].append(line)
        else:
            if any(names[len(cells) :]):
                odd["Too few cells, so the last count as missing"].append(line)
            yield line, cells if len(cells) == width else (cells + [""] * width)[:width]
