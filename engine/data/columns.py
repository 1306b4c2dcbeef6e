"""Turning one column of a table into labels or features, or saying why it is of no use."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from unicodedata import normalize

import numpy as np

from engine.arrays import Array
from engine.data.examples import Scale
from engine.data.numerals import is_missing, is_number, without_unit
from engine.data.tables import Table

MOST_CATEGORIES = 30  # Rarer categories of a column share the row of all zeros.
MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE = re.compile(
    rf"\d+([-/.])\d+\1\d+|\d+:\d\d|\d{{4}}年|(19|20)\d\d-[01]\d$"
    rf"|([a-z]+, )?(\d+(st|nd|rd|th|\.)?[- ]{MONTH}[- ,.]+|{MONTH}\.? \d+(st|nd|rd|th)?,? )\d",
    re.IGNORECASE,
)


@dataclass
class Column:
    """What became of a column. It was left out if it gives no features."""

    verdict: str
    features: list[str] = field(default_factory=list)
    # (rows,): the numbers as read, or else each row's place among `features`, or −1.
    values: Array = field(default_factory=lambda: np.empty(0))
    scale: Scale | None = None  # Only numbers have one.
    unreadable: list[int] = field(default_factory=list)  # The lines with text among the numbers.

    def encode(self, rows: Array) -> Array:
        """(rows, features): one scaled number, or a 1 for the row's category and 0 for the rest."""
        values = self.values[rows, None]
        return self.scale(values) if self.scale else values == np.arange(len(self.features))


def spelling(cell: str) -> str:
    """The cell, without spare spaces or zeros: 1.0 is 1."""
    return re.sub(r"^(-?\d+)[.,]0{1,2}$", r"\1", " ".join(cell.split()))


def meaning(cell: str) -> str:
    """What all spellings of a category share, whatever their case, accents' form or full stop."""
    return normalize("NFKC", spelling(cell)).casefold().removesuffix(".")


def categories(cells: list[str]) -> tuple[Array, list[str]]:
    """Each cell's category (rows,), or −1 if it is missing, and the categories' names in order.

    A category goes by its commonest spelling.
    """
    counts = Counter(cells)
    words = {"none", "nil"} | ({"-"} if "+" in counts else set())  # These are answers, not gaps.
    keys: dict[str, str] = {}
    names: dict[str, str] = {}
    for cell, _ in counts.most_common():
        name = spelling(cell)
        if name.casefold() in words or not is_missing(name):
            keys[cell] = meaning(name)
            names.setdefault(keys[cell], name)
    order = sorted(names, key=lambda key: (len(key) if key.isdecimal() else np.inf, key))
    place = {key: i for i, key in enumerate(order)}
    code = {cell: place[keys[cell]] if cell in keys else -1 for cell in counts}
    return np.fromiter(map(code.__getitem__, cells), int), [names[key] for key in order]


def examine(table: Table, column: int, train: Array) -> Column:
    """Decide what a column holds, from the training rows `train` alone."""
    cells, name = table.cells(column), table.names[column]
    sample = [cell for row in train[:2000] if not is_missing(cell := cells[row])]
    if mostly_numbers(sample, suffixes=False):
        return numeric(table, column, train)
    if sum(DATE.match(cell) is not None for cell in sample) > len(sample) / 2:
        return Column("left out: dates or times")
    different = len(set(map(meaning, sample)))
    if different > 5:  # A few values, such as 3G and 4G, do well as categories.
        bare, unit = without_unit(table.columns[column], sample)
        if unit not in ("g", "m", "t") and mostly_numbers(sample, suffixes=True):  # 950, 12k, 3M
            return numeric(table, column, train, suffixes=True)
        if unit:
            columns = [*table.columns[:column], bare, *table.columns[column + 1 :]]
            return numeric(replace(table, columns=columns), column, train, unit=unit)
    if different > max(5, len(sample) / 2):
        return Column(f"left out: {'free text' if ' ' in sample[0] else 'an identifier'}")
    codes, names = categories(cells)
    counts = np.bincount(codes[train] + 1, minlength=len(names) + 1)[1:]
    kept = [i for i in np.argsort(-counts, kind="stable") if counts[i]]
    if reason := useless(name, len(kept), counts.sum(), len(train)):
        return Column(f"left out: {reason}")
    verdict = f"{len(kept):,} categories"
    if len(kept) > MOST_CATEGORIES:
        kept, verdict = kept[:MOST_CATEGORIES], f"top {MOST_CATEGORIES} of {verdict}"
    feature = np.full(len(names) + 1, -1, np.int8)  # The last entry serves the missing cells.
    feature[kept] = np.arange(len(kept))
    if missing := np.count_nonzero(codes < 0):
        verdict += f", {missing:,} missing"
    return Column(verdict, [f"{name} = {names[i]}" for i in kept], feature[codes])


def mostly_numbers(sample: list[str], suffixes: bool) -> bool:
    return sum(is_number(cell, suffixes) for cell in sample) >= 0.8 * len(sample) > 0


def numeric(
    table: Table, column: int, train: Array, suffixes: bool = False, unit: str = ""
) -> Column:
    """A column of numbers. Any text among them counts as missing."""
    values, name = table.numbers(column, False, suffixes, small=True), table.names[column]
    gaps = np.isnan(values)
    known = values[train[~gaps[train]]]
    distinct = np.unique(known)
    whole = bool((distinct == distinct.round()).all())
    if reason := useless(name, len(distinct), len(known), len(train), whole):
        return Column(f"left out: {reason}")
    if whole and len(distinct) == len(known) >= 8:
        rising = column == 0 and (np.diff(values[~gaps]) > 0).all() and len(known) >= 30
        if rising or np.ptp(distinct) < 1.1 * len(table):
            return Column("left out: numbers the rows")
    if np.abs(distinct).max() > 1e150:
        return Column("left out: too large to scale")
    verdict, unreadable = f"numbers in {unit}" if unit else "numbers", []
    if gaps.any():
        cells = table.cells(column)
        verdict += f", {gaps.sum():,} filled in"
        unreadable = [int(table.lines[i]) for i in np.flatnonzero(gaps) if not is_missing(cells[i])]
    return Column(verdict, [name], values, Scale.of(known), unreadable)


def useless(name: str, distinct: int, known: int, rows: int, whole: bool = True) -> str | None:
    """Why a column with `known` values in `rows` rows can't help, if it can't."""
    if known < rows / 4:
        return "mostly missing" if known else "empty"
    if distinct == 1:
        return "constant"
    words = re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()) or [""]
    numbered = words[-1] in ("number", "no", "nr", "num", "index", "row", "#")
    if whole and ({"id", "uuid"} & set(words) or (numbered and distinct > known / 3)):
        return "an identifier"
    if {"date", "timestamp"} & set(words):
        return "dates or times"
    return None
