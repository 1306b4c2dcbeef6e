"""Recognising dates, and putting them in order."""

import re
from contextlib import suppress
from datetime import datetime

import numpy as np
from dateutil.parser import parse

from engine.arrays import Array
from tui.importing.tables import DataTable

MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE = re.compile(
    r"(?i)(?!\d\.\d\d?\.\d\d\b)"  # A version, such as 1.2.10.
    r"(\d+:\d\S* )?(?P<a>\d\d?)(?P<gap>[-/.] ?)(?P<b>\d\d?)(?P=gap)(\d{4}|\d\d)\b(?!\.\d)"
    r"|[12]\d{3}([-/.年]\d\d?[-/.月]\d\d?|-[01]\d$)|[01]?\d/(19|20)\d\d$"
    rf"|([a-z]+,? )?(\d\d?\w*\.?[- ])?{MONTH}[- ,.]+(\d\d?[a-z]*,? )?\d{{2,4}}\b"
)
PERIOD = re.compile(r"(19|20)\d\d(\d{4}T|[- ]?[HQMW])\d")  # Such as 2024Q1, which sorts as text.
ORDERS = {"day first": "31/12 ends the year", "month first": "12/31 ends the year"}
START = datetime(2000, 1, 1)


def are_stamps(numbers: Array) -> bool:
    """Whether these could be dates such as 202401 or 20240131, or Unix times in any unit."""
    low, high = np.quantile(numbers, [0.02, 0.98])
    ranges = [(1900 * 100**n, 2100 * 100**n) for n in (1, 2, 4, 5)]
    ranges += [(6e8 * 1000**n, 2.2e9 * 1000**n) for n in range(4)]
    return any(first <= low and high <= last for first, last in ranges)


def moments(table: DataTable, name: str) -> Array:
    """Each row's time in seconds, or NaN."""
    cells = table.cells(name)
    found = {cell: match for cell in dict.fromkeys(cells) if (match := DATE.match(cell))}
    short = [match for match in found.values() if match["a"]]
    day_first = any(int(match["a"]) > 12 or "." in match["gap"] for match in short)
    if short and day_first == any(int(match["b"]) > 12 for match in short):
        question = f"Does {short[0][0]} in {name} start with the day or the month?"
        day_first = table.answers.settle(name, question, ORDERS) == "day first"
    days = {match[0] for match in found.values()}
    # Parsing is slow, so the time of day is read only if the days are too few to split by.
    texts = {cell: match[0] if len(days) > 20 else cell for cell, match in found.items()}
    times = {text: seconds(text, day_first) for text in set(texts.values())}
    return np.array([times[texts[cell]] if cell in texts else np.nan for cell in cells])


def seconds(text: str, day_first: bool) -> float:
    text, day_first = re.sub("[年月日]", " ", text), day_first and not text[:4].isdecimal()
    with suppress(ValueError, OverflowError):
        time = parse(text, default=START, dayfirst=day_first, ignoretz=True)
        return (time - START).total_seconds()
    return np.nan
