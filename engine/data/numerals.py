"""Numbers as people write them: 1,234.5 or 1.234,5 or 1 234,5, with $ or %, and missing ones.

A column is handled as one string with a cell on each line, so one pattern searches all of it.
"""

import re
from functools import cache

import numpy as np

from engine.arrays import Array

FLAGS = re.MULTILINE | re.IGNORECASE | re.ASCII
MISSING = r"|n/?a|n\.a\.|nan|null|none|nil|missing|<na>|\\N|#[a-z/0]+[!?]?|\?|-+|[.–—]|[-+]?inf"
POWERS = {"k": 3, "m": 6, "b": 9, "g": 9, "t": 12}
GAPS = " '’\u00a0\u202f\u2009"  # These only ever separate thousands.
UNITS = "$€£¥%"
OTHER = {".": ",", ",": "."}


@cache
def pattern(mark: str, suffixes: bool = False) -> str:
    """A regular expression for a number whose decimal mark is `mark`."""
    gap = f"[{OTHER[mark]}{GAPS}]"
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{gap}\d\d\d)+|[1-9]\d?(?:,\d\d)+,\d\d\d(?!,))"
    digits = rf"(?:{whole}(?:[{mark}]\d*)?|[{mark}]\d+)"
    power = r"(?:e[-+−]?\d+" + (r"| ?[kmbgt])?" if suffixes else ")?")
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
        column = re.sub("[kmbgt]", lambda m: f"e{POWERS[m[0].lower()]}", column, flags=FLAGS)
    for old in OTHER[mark] + GAPS + UNITS + ")":
        column = column.replace(old, "")
    for old, new in ((mark, "."), ("−", "-"), ("(", "-"), ("?", "nan")):
        column = column.replace(old, new)
    if "-\n" in column or column.endswith("-"):  # Some accounts put the sign last.
        column = re.sub("^(.+)-$", r"-\1", column, flags=FLAGS)
    values = np.array(column.split("\n"), dtype=np.float64)
    return np.where(np.isfinite(values), values, np.nan)
