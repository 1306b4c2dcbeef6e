"""What one column of a table holds: numbers, categories, identifiers, dates or nothing of use."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from engine.arrays import Array
from engine.data.leaks import tells_label
from tui.importing.answers import on_lines, words
from tui.importing.categories import case_may_matter, categories
from tui.importing.dates import DATE, PERIOD, are_stamps, moments
from tui.importing.numerals import POWERS, share_of_numbers
from tui.importing.tables import DataTable

KINDS = dict.fromkeys(["numbers", "categories"], "learn from it") | {"ignored": "leave it out"}
KINDS |= {"identifier": "keep each one's rows together", "date": "hold out the latest rows"}
OWNERS = {"patient", "subject", "participant", "person", "user", "customer", "student", "speaker"}
COUNTERS = {"number", "no", "nr", "num", "index", "row", "#"}
TIMES = {"date", "datetime", "time", "timestamp", "ts", "created", "updated", "at", "when", "day"}
# A currency comes first, as in CHF 5 or R$5. Any unit comes last, as in 5 km/h or 5m2.
MEASURE = re.compile(r"([A-Z]{3} |[A-Z]{1,2}\$)?([-+−\d.,'\s]+)((?![eE].?\d)[°%\w][^\s\d]*\d?)?")


@dataclass(eq=False)
class Column:
    name: str
    kind: str  # One of KINDS, or why it is of no use.
    values: Array  # (rows,): numbers or times, or else places in `names`. NaN is a gap.
    names: list[str]


def examine(table: DataTable, name: str, labels: Array) -> Column:
    cells, sample, said = table.cells(name), table.sample(name), table.answers.given(name, KINDS)
    unit = usual_unit(sample)
    if said in ("", "date") and 2 * sum(bool(DATE.match(cell)) for cell in sample) > len(sample):
        column = Column(name, "date", moments(table, name), [])
    elif said in ("numbers", "date") or (not said and are_numbers(sample, unit)):
        bare = [without(unit, cell) for cell in cells] if unit else cells
        column = Column(name, "numbers", table.numbers(name, bare, small=True), [])
    else:
        codes, names = categories(cells, case_may_matter(cells))
        column = Column(name, "categories", np.where(codes < 0, np.nan, codes), names)
    if odd := table.unread(cells, np.isnan(column.values)):
        if column.kind == "date" and len(odd) > len(table) / 20:  # Too many to split without.
            question = f"{odd[min(odd)]} in {name} can't be read as a date, as 2024-01-31 can."
            raise table.answers.question(question, {(name, "ignored"): KINDS["ignored"]})
        table.notes.append(f"Unlike the rest, so taken for a gap: {name}, {on_lines([*odd])}.")
    column.kind = said or decide(table, column, sample, labels)
    return column


def are_numbers(sample: list[str], unit: str) -> bool:
    """One word may stand for many gaps. A tick, written 1, is no number; nor is a long code."""
    bare = [without(unit, cell) for cell in sample]
    long = {cell for cell in bare if cell.isdecimal() and len(cell) > 15}
    if set(bare) == {"1"} or len(set(map(float, long))) < len(long):
        return False
    return share_of_numbers(bare) >= 0.5 and share_of_numbers(set(bare)) >= 0.8


def usual_unit(cells: list[str]) -> str:
    """The commonest unit, as in 12 kg or USD 12. The k and M of 12k and 3M are no units."""
    units = Counter(m[1] or m[3] for m in map(MEASURE.fullmatch, cells) if m and (m[1] or m[3]))
    unit = max(units, key=units.__getitem__, default="")
    metric = unit in ("g", "m", "t", "%") and "k" not in units
    return "" if unit.lower() in POWERS and not metric else unit


def without(unit: str, cell: str) -> str:
    """The cell less its unit. A number in any other unit becomes no number at all."""
    if unit and (found := MEASURE.fullmatch(cell)):
        return found[2].strip() if (found[1] or found[3] or unit) == unit else "another unit"
    return cell


def decide(table: DataTable, column: Column, sample: list[str], labels: Array) -> str:
    """The column's kind, from its name and its values."""
    name, named, numbers = column.name, set(words(column.name)), column.kind == "numbers"
    known = column.values[~np.isnan(column.values)]
    distinct = np.unique(known)

    def ask(question: str, *kinds: str) -> str:
        return table.answers.settle(name, question, {k: KINDS[k] for k in (*kinds, column.kind)})

    if len(known) < len(table) / 4:
        return "mostly missing"
    if len(distinct) == 1 and (len(known) == len(table) or column.kind != "categories"):
        return "constant"
    if column.kind == "date" or all(map(PERIOD.match, sample)):
        return "dates or times" if named & {"birth", "birthdate", "born", "dob"} else "date"
    if all(re.match(r"\d+:\d\d", cell) for cell in sample):
        return "dates or times"
    owner = named & OWNERS and named <= OWNERS | COUNTERS | {"name", "code"} and len(distinct) > 4
    called_id = owner or named & {"id", "uuid", "guid"}
    dated = bool(named & {"date", "timestamp"}) and "to" not in named
    # A spreadsheet counts days from 1900, so this century's start at 36,526.
    daily = distinct[0] >= 36_526 and distinct[-1] < 50_000 and len(distinct) > np.ptp(distinct) / 2
    serials = daily or (named & TIMES and distinct[0] > 20_000 and distinct[-1] < 60_000)
    if numbers and not called_id and (dated or serials or are_stamps(known)):
        sure = (dated and serials) or (named & TIMES and are_stamps(known))
        return "date" if sure else ask(f"Is {sample[0]} in {name} a date?", "date")
    if (distinct != distinct.round()).any():
        return "numbers"
    if len(distinct) > max(5, len(known) / 3) and is_numbering(table, column, known, sample):
        return "identifier"
    if called_id and len(distinct) > min(10, len(known) - 1):
        return "identifier"
    coded = len(column.names) > 10 and all(re.fullmatch(r"[A-Za-z]+[-_ ]?\d+", c) for c in sample)
    in_blocks = 10 < len(distinct) == 1 + np.count_nonzero(np.diff(known)) <= len(known) / 2
    if called_id or coded or in_blocks or tells_label(column.values, labels, numbers):
        question = f"Does {name} tell whose row it is, as a patient's number does?"
        return ask(question, "identifier", "date" if numbers else "categories")
    return column.kind


def is_numbering(table: DataTable, column: Column, known: Array, sample: list[str]) -> bool:
    """Whether a column of many different values only tells the rows apart."""
    different = len(np.unique(known))
    if column.kind == "categories":
        return different > len(known) / 2
    rising = column.name == table.names[0] and len(known) >= 30 and (np.diff(known) > 0).all()
    dense = different == len(known) >= 8 and np.ptp(known) < 1.1 * len(table)
    long = column.name.startswith("column ") and len({*map(len, sample)}) == 1 and known.min() > 1e5
    return bool(rising or dense or long or COUNTERS & {*words(column.name)[-1:]})
