"""Reading a table from a text file, as spreadsheets and people really save them."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np

from engine.arrays import Array
from engine.data import numerals
from engine.data.files import TABLE, DataError, decode, remember_last
from engine.data.rows import (
    SAMPLE,
    SEPARATORS,
    TOO_LONG,
    find_separator,
    find_start,
    fitted,
    split,
)

MOST_BYTES, MOST_ROWS, MOST_COLUMNS = 150_000_000, 1_000_000, 1000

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

    def numbers(
        self, column: int, strict: bool = True, suffixes: bool = False, small: bool = False
    ) -> Array:
        """The column as floats (rows,), with NaN where a value is missing.

        Other text is an error, or NaN too if not `strict`. `suffixes` allows 70M and 1.3B.
        With `small`, a column that is all like 3,125 or 3.125 has decimals, and not thousands.
        """
        text = self.columns[column]
        mark = numerals.evident_mark(text, suffixes) or self.usual_mark(column, suffixes, small)
        if strict and (stray := numerals.strays(mark, suffixes).search(text)):
            raise DataError(f"{self.quote(column, stray)} isn't a number. Correct or empty it.")
        return numerals.parse(text, mark, suffixes)

    def usual_mark(self, column: int, suffixes: bool, small: bool) -> str:
        """The decimal mark for a column that doesn't show its own, such as one of 1,250 and 980."""
        text, number = self.columns[column], numerals.pattern(".", suffixes)
        if not ("." in text or "," in text):
            return "."
        if not (doubt := re.search(rf"^(?=.*[.,]){number}$", text, numerals.FLAGS)):
            return "."
        if len(self.marks) == 1:
            return next(iter(self.marks))
        mark = "," if "," in doubt[0] else "."
        plain = len(re.findall(rf"^(?!.*[.,]){number}$", text, numerals.FLAGS))
        if plain >= 3 and text.count(mark) >= 10 and not suffixes:
            return numerals.OTHER[mark]  # Were these decimals, some would have one or two places.
        if small and not plain:
            return mark
        if mark == "," or self.separator == ";":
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
def read_table(path: str | Path, *, progress: Progress = lambda share: None) -> Table:
    """The table in a file. Its separator is worked out, and so is whether it has a header."""
    file = Path(path).name
    text, notes = decode(path, MOST_BYTES, TABLE)
    if re.match(r'\s*(\[\s*)?\{\s*"', text):
        raise DataError(f"{file} holds JSON. Save it as CSV, with a row for each example.")
    if text.count("\n") > MOST_ROWS + SAMPLE:
        raise DataError(f"{file} has over {MOST_ROWS:,} rows. Save a part of it as a new file.")
    lines = text.split("\n")
    del text
    lines = [line if line.isascii() else numerals.narrow(line) for line in lines]
    separator = find_separator(file, lines)
    names, first, titles = find_start(file, list(islice(split(file, lines, separator), SAMPLE)))
    if len(names) > MOST_COLUMNS:
        raise DataError(f"{file} has {len(names):,} columns, and the limit is {MOST_COLUMNS:,}.")

    odd = {"Skipped, as headings": titles} if titles else {}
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
            f"cells. Is it a table? Put quotes around any cell with {SEPARATORS[separator]} in it."
        )
    if not places:
        raise DataError(f"{file} has no rows of data. Choose a table with a row for each example.")
    notes += [] if any(names) else ["No header: the columns are numbered."]
    notes += [f"{what}: {on_lines(where)}." for what, where in odd.items()]
    columns = ["\n".join(piece) for piece in pieces]
    kept = [i for i, name in enumerate(names) if name or columns[i].strip()]
    names = distinct([names[i] or f"column {n}" for n, i in enumerate(kept, 1)])
    return Table(file, names, [columns[i] for i in kept], np.array(places), separator, notes)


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
