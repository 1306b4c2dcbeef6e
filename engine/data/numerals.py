"""Numbers as people write them: 1,234.5 or 1.234,5 or 1 234,5, with $ or %, and missing ones.

A column is handled as one string with a cell on each line, so one pattern searches all of it.
"""

import re
from collections import Counter
from functools import cache

import numpy as np

from engine.arrays import Array

FLAGS = re.MULTILINE | re.IGNORECASE | re.ASCII
MISSING = r"|n/?a|n\.a\.|nan|null|none|nil|missing|<na>|\\N|#[a-z/0]+[!?]?|\?|-+|[.–—]|[-+]?inf"
POWERS = {"thousand": 3, "million": 6, "billion": 9, "trillion": 12, "bn": 9}
POWERS |= {"k": 3, "m": 6, "b": 9, "g": 9, "t": 12}
SUFFIX = f"(?:{'|'.join(POWERS)})"
TIMES_TEN = r" ?[x×*] ?10\^"
GAPS = " '’\u00a0\u202f\u2009"  # These only ever separate thousands.
UNITS = "$€£¥₹₩₽%"
# A currency comes first, as in CHF 5 or R$5. Any unit comes last, as in 5 km/h or 5m2.
MEASURE = re.compile(
    rf"([A-Z]{{3}}(?=\s)|[A-Z]{{1,2}}\$)?\s?[-+−]?\d[\d.,{GAPS}]*((?:°|[^\W\d])[^\s\d]*\d?)?"
)
OTHER = {".": ",", ",": "."}


@cache
def pattern(mark: str, suffixes: bool = False) -> str:
    """A regular expression for a number whose decimal mark is `mark`."""
    gap = f"[{OTHER[mark]}{GAPS}]"
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{gap}\d\d\d)+|[1-9]\d?(?:,\d\d)+,\d\d\d(?!,))"
    digits = rf"(?:{whole}(?:[{mark}]\d*)?|[{mark}]\d+)"
    power = rf"(?:(?:e|{TIMES_TEN})[-+−]?\d+| ?{SUFFIX})?" if suffixes else r"(?:e[-+−]?\d+)?"
    unit = f"[{UNITS}][{GAPS}]?"
    size = rf"{digits}{power}(?:[{GAPS}]?[{UNITS}])?"
    return rf"(?:[-+−]?(?:{unit})?{size}|{unit}[-−]{size}|{size}-|\((?:{unit})?{size}\))"


def narrow(text: str) -> str:
    """The text with ordinary digits for the full-width ones of East Asian keyboards."""
    return re.sub("[０-９．－]", lambda wide: chr(ord(wide[0]) - 0xFEE0), text)


def is_missing(cell: str) -> bool:
    return re.fullmatch(MISSING, cell, FLAGS) is not None


def is_number(cell: str, suffixes: bool = True) -> bool:
    return any(re.fullmatch(pattern(mark, suffixes), cell, FLAGS) for mark in ".,")


def without_unit(column: str, sample: list[str]) -> tuple[str, str]:
    """The column less the unit that most of the sample has, as in 12 kg or USD 12, and that unit.

    Numbers in any other unit keep theirs, and so stay unreadable.
    """
    units = Counter(m[1] or m[2] or "" for m in map(MEASURE.fullmatch, sample) if m)
    bare = units.pop("", 0)
    unit, count = (units.most_common(1) or [("", 0)])[0]
    if not unit or count + bare < 0.8 * len(sample):
        return column, ""
    either_end = rf"^{re.escape(unit)}[{GAPS}]?|[{GAPS}]?{re.escape(unit)}$"
    return re.sub(either_end, "", column, flags=re.MULTILINE), unit


def strays(mark: str, suffixes: bool = False) -> re.Pattern[str]:
    """Finds each line that is neither missing nor a number with this decimal mark."""
    return re.compile(rf"^(?!(?:{pattern(mark, suffixes)}|{MISSING})$).+", FLAGS)


def evident_mark(column: str, suffixes: bool = False) -> str | None:
    """The decimal mark that more of the cells need, or None if either would do."""
    if "," not in column and "." not in column:
        return None
    sample = column[:100_000].rpartition("\n")[0] if len(column) > 100_000 else column
    point, comma = (len(strays(mark, suffixes).findall(sample)) for mark in ".,")
    if point == comma and sample != column:
        point, comma = (len(strays(mark, suffixes).findall(column)) for mark in ".,")
    return None if point == comma else "." if point < comma else ","


def parse(column: str, mark: str, suffixes: bool = False) -> Array:
    """A float for each line. It is NaN where the line isn't a finite number."""
    column = re.sub(rf"^(?!{pattern(mark, suffixes)}$).*", "?", column, flags=FLAGS)
    if suffixes:
        column = re.sub(SUFFIX, lambda m: f"e{POWERS[m[0].lower()]}", column, flags=FLAGS)
        column = re.sub(TIMES_TEN, "e", column, flags=FLAGS)
    for old in OTHER[mark] + GAPS + UNITS + ")":
        column = column.replace(old, "")
    for old, new in ((mark, "."), ("−", "-"), ("(", "-"), ("?", "nan")):
        column = column.replace(old, new)
    if "-\n" in column or column.endswith("-"):  # Some accounts put the sign last.
        column = re.sub("^(.+)-$", r"-\1", column, flags=FLAGS)
    values = np.array(column.split("\n"), dtype=np.float64)
    return np.where(np.isfinite(values), values, np.nan)
