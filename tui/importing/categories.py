"""A column of words as categories, however each was spelt."""

import re
from collections import Counter
from unicodedata import normalize

import numpy as np

from engine.arrays import Array
from tui.importing.numerals import is_missing


def spelling(cell: str) -> str:
    """The cell in Unicode's usual form, without spare spaces, zeros or full stop: 1.0 is 1."""
    text = " ".join(normalize("NFKC", cell).split())
    if re.fullmatch(r"-?\d(\.\d+)?[eE][-+]\d\d?", text):
        return f"{float(text):.15g}"
    return re.sub(r"^(-?\d+)[.,]0{1,2}$|(?<=\w)\.$", r"\1", text)


def case_may_matter(cells: list[str]) -> bool:
    """Whether codes that recur differ only in case, as AA and Aa do. Yes and YES are words."""
    names = {spelling(cell) for cell, count in Counter(cells).most_common(1000) if count > 1}
    folded = Counter(name.casefold() for name in names if not is_missing(name))
    parts = re.findall(r"[^\W\d_]+", " ".join(n for n in names if folded[n.casefold()] > 1))
    mixed = any(part not in (part.lower(), part.upper(), part.title()) for part in parts)
    return bool(parts) and (mixed or len(folded) == 1 or all(len(part) < 3 for part in parts))


def categories(
    cells: list[str], match_case: bool = False, keep_na: bool = False
) -> tuple[Array, list[str]]:
    """Each cell's category (rows,), or −1 if it is missing, and their commonest spellings."""
    counts = Counter(cells)
    answers = {"none", "nil", "-"} if "+" in counts else {"none", "nil"}  # These aren't gaps.
    keys: dict[str, str] = {}
    names: dict[str, str] = {}
    for cell, _ in counts.most_common():
        name = spelling(cell)
        if name.casefold() in answers or (keep_na and name == "NA") or not is_missing(cell):
            keys[cell] = name if match_case else name.casefold()
            names.setdefault(keys[cell], name)
    order = sorted(names, key=lambda key: (len(key) if key.isdecimal() else np.inf, key))
    place = {key: i for i, key in enumerate(order)}
    code = {cell: place[keys[cell]] if cell in keys else -1 for cell in counts}
    return np.fromiter(map(code.__getitem__, cells), int), [names[key] for key in order]
