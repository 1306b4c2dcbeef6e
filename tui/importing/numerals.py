"""Numbers as people write them, at a prompt or in a table."""

import math
import re
from collections.abc import Iterable
from unicodedata import normalize

POWERS = {"thousand": 3, "million": 6, "billion": 9, "trillion": 12, "bn": 9}
POWERS |= {"k": 3, "m": 6, "b": 9, "g": 9, "t": 12, "%": -2}
MISSING = re.compile(
    r"|n/?a|n\.a\.|nan|null|none|nil|missing|<na>|\\N|#n/a|#[a-z/0]+[!?]|\?|-+|[.–—]"
    "|[-+]?inf(inity)?",
    re.IGNORECASE,
)
# With a point for the decimal mark. India groups its digits as 12,34,567.
NUMBER = re.compile(
    r"(?P<digits>[-+]?(?=\.?\d)(\d*|[1-9]\d{0,2}([, '’]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?)"
    rf"((e| ?[x×*] ?10\^)(?P<power>[-+]?\d{{1,4}})| ?(?P<suffix>{'|'.join(POWERS)}))?"
)
SWAP_MARKS = str.maketrans(".,", ",.")


def read_number(typed: str) -> float:
    """A number as people type it: 0.5, 0,5, −2, 1e3, 10,000, 10k, 1/3 or 50%."""
    top, slash, bottom = typed.partition("/")
    for mark in ".,":
        divisor = number_in(bottom, mark) if slash else 1
        if divisor and math.isfinite(value := number_in(top, mark) / divisor):
            return value
    raise ValueError(f"{typed!r} isn't a number.")


def number_in(cell: str, mark: str) -> float:
    """The number that is written with this decimal mark, or NaN if there is none."""
    if mark == ",":
        cell = cell.translate(SWAP_MARKS)
    try:
        value = float(cell)
    except ValueError:
        text = re.sub(" ?[$€£¥₹₩₽] ?", "", normalize("NFKC", cell))
        text = text.strip().lower().replace("−", "-")
        text = re.sub(r"^\((.+)\)$|^(.+)-$", r"-\1\2", text)  # Accounts write −5 as (5) or 5-.
        if not (found := NUMBER.fullmatch(text)):
            return math.nan
        power = found["power"] or POWERS.get(found["suffix"], 0)
        value = float(re.sub("[, '’]", "", found["digits"]) + f"e{power}")
    return value if math.isfinite(value) else math.nan


def is_number(cell: str) -> bool:
    return not (math.isnan(number_in(cell, ".")) and math.isnan(number_in(cell, ",")))


def is_missing(cell: str) -> bool:
    return MISSING.fullmatch(cell) is not None


def share_of_numbers(cells: Iterable[str]) -> float:
    """Among the cells that aren't missing."""
    present = [cell for cell in cells if not is_missing(cell)]
    return sum(map(is_number, present)) / max(len(present), 1)
