"""The makers of readouts: values with words and units, which stay plain numbers in JSON."""

import re
from dataclasses import dataclass
from string import Formatter
from typing import Any

from tui.charts.figures import Wording
from tui.text import describe, in_words, number

MOST_LISTED = 12


@dataclass(frozen=True)
class Readout:
    value: Any
    template: str
    label: str | None = None
    """Words to go before the template. "" stands for the value's name."""

    def wording(self, name: str, value: Any) -> Wording:
        """The template, filled in with `value`, which is this readout's as plain data."""
        pieces = list(Formatter().parse(self.template))
        blanks = sum(field is not None for _, field, _, _ in pieces)
        if blanks > 1 and not (isinstance(value, list) and len(value) == blanks):
            raise ValueError(f"The readout {self.template!r} needs a list of {blanks} values.")
        values = iter(value if blanks > 1 else [value])
        wording = [] if self.label is None else [(f"{self.label or in_words(name)} ", "")]
        for words, field, fmt, _ in pieces:
            if field:
                raise ValueError(f"A readout's blanks have no names: write {{}}, not {{{field}}}.")
            wording.append((words, "" if field is None else _formatted(next(values), fmt or "")))
        return wording


def readout(value: Any, template: str) -> Readout:
    return Readout(value, str(template))


def nats(value: Any, label: str = "", digits: int = 2) -> Readout:
    return Readout(value, f"{{:.{digits}f}} nats", str(label))


def percent(value: Any, label: str = "", digits: int = 1) -> Readout:
    return Readout(value, f"{{:.{digits}%}}", str(label))


def unlisted(value: Any) -> Readout:
    return Readout(value, "")


def _formatted(value: Any, fmt: str) -> str:
    if isinstance(value, list):
        items = [_formatted(item, fmt) for item in value[:MOST_LISTED]]
        return ", ".join([*items, "…"] if len(value) > MOST_LISTED else items) or "none"
    if not fmt or type(value) not in (int, float):
        return describe(value)
    if re.search(r"\d{3}", fmt):
        raise ValueError(f"The format {fmt!r} doesn't give a short number.")
    return number(value, fmt)
