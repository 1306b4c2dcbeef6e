"""Which columns of a table of runs hold the sizes and the loss, and in what units."""

import re
from unicodedata import normalize

import numpy as np

from engine.arrays import Array
from engine.scaling import short
from tui.errors import Unclear
from tui.importing.answers import Unusable, some, words
from tui.importing.numerals import POWERS, is_missing, is_number
from tui.importing.tables import DataTable

# For each role: the words that name it, then names that count only if no column has those words.
USUAL = {
    "loss": ("loss|nll|xent|bpb|bpc|cross ?entropy", "l|ce"),
    "params": ("[nkmbg]?param(eter)?s?|model ?size", "n|size"),
    "tokens": ("[nkmbgt]?tok(en)?s?", "d|data(set)?( ?size)?"),
    "flop": ("[a-z]{0,4}flops?|compute|pfs? days?", "c|budget"),
}
FILLERS = {"num", "number", "of", "count", "total", "model", "train", "training", "seen", "n"}
DERIVED = {"per", "ratio", "batch", "vocab", "sec", "step", "log", "ln", "log10"}
SPREADS = {"std", "stderr", "se", "sd"}
UNITS = {"ones": 1, "thousands": 1e3, "millions": 1e6, "billions": 1e9, "trillions": 1e12}
FLOPS = {"FLOP": 1, "GFLOP": 1e9, "TFLOP": 1e12, "PFLOP": 1e15, "EFLOP": 1e18, "PF-days": 8.64e19}
PREFIXES = POWERS | {"p": 15, "e": 18, "z": 21, "giga": 9, "tera": 12, "peta": 15, "exa": 18}
UNIT = re.compile(rf"({'|'.join(POWERS)})(s(?<=\w{{4}}))?|x?\d\w*|in")
LIKELY = {"params": (1e3, 1e13), "tokens": (1e3, 1e15), "flop": (1e7, 1e30)}
NONE = "none"  # Given for a size, this leaves it out of the law.


def find_columns(table: DataTable, given: dict[str, str]) -> dict[str, str]:
    """The column for each role that the table fills."""
    columns = {role: table.find(name) for role, name in given.items() if name not in ("", NONE)}
    if len(set(columns.values())) < len(columns):
        raise Unusable("params, tokens and loss must be three different columns.")
    tops = {name: table.sample(name) for name in table.names if name not in columns.values()}
    free = [name for name, top in tops.items() if 2 * sum(map(is_number, top)) > len(top)]
    unclear = {}
    for role in USUAL:
        if (
            not given.get(role)
            and len(columns) < 3
            and (role in given or NONE not in given.values())
        ):
            unclear[role] = named_like(role, free)
            if len(unclear[role]) == 1:
                free.remove(name := unclear.pop(role)[0])
                columns[role] = name
    varied = [name for name in free if len(set(tops[name])) > 1 and "seed" not in words(name)]
    for role, alike in unclear.items():
        if role in given and (alike or (varied and (role == "loss" or len(columns) < 3))):
            options = {name: some(tops[name], 3) for name in alike or varied}
            options |= {} if role == "loss" else {NONE: f"fit a law without {role}"}
            raise Unclear(f"Which column of {table.file} holds the {role}?", role, options)
    if "loss" not in columns or len(columns) < 2:
        raise Unusable(f"{table.file} needs columns of numbers for the loss and for a size.")
    return columns


def named_like(role: str, names: list[str]) -> list[str]:
    """The columns whose names best suit the role."""
    usual, fallback = USUAL[role]
    ranks: list[list[str]] = [[], [], []]
    for name in names:
        parts = [word for word in words(re.sub("/s$", " per", name)) if not UNIT.fullmatch(word)]
        roles = [
            other for other in USUAL if re.search(rf"\b({USUAL[other][0]})\b", " ".join(parts))
        ]
        if role == "loss" and role in roles and not SPREADS & set(parts):
            ranks[1].append(name)  # Beside val_loss, a plain loss may be for training.
        elif roles == [role] and not (DERIVED | SPREADS) & set(parts):
            exact = re.fullmatch(usual, " ".join(word for word in parts if word not in FILLERS))
            ranks[0 if exact else 1].append(name)
        elif re.fullmatch(fallback, " ".join(parts)):
            ranks[2].append(name)
    return next(filter(None, ranks), [])


def unit_in(name: str) -> float:
    """The unit in a name such as Params (M), tokens_billions, N (1e6) or GFLOP, or else 0."""
    text = " ".join(words(name))
    if re.search(r"\bp\w*( s)? ?days?\b", text):
        return FLOPS["PF-days"]
    if power := re.search(r"(?i)(?<!\d)(?:1e\+?|10\^|10\*\*)(\d\d?)|10([⁰¹²³⁴-⁹]{1,2})", name):
        return 10.0 ** int(normalize("NFKC", power[1] or power[2]))
    if zeros := re.search(r"(?<!\d)1?((?:[, ]?000)+)(?!\d)", name):
        return 10.0 ** zeros[1].count("0")
    prefix = re.search(rf"\b({'|'.join(PREFIXES)}) ?(flop|param|tok)", text)
    word = prefix or next((m for m in map(UNIT.fullmatch, text.split()) if m and m[1]), None)
    return 10.0 ** PREFIXES[word[1]] if word else 0


def read_column(table: DataTable, role: str, name: str, rows: Array, notes: list[str]) -> Array:
    """The column in plain units, with NaN outside `rows` and for whatever isn't above 0."""
    cells = table.cells(name)
    values = table.numbers(name, cells, small=role == "loss")
    for row in np.flatnonzero(np.isnan(values) & rows):
        if not is_missing(cells[row]):
            where = f"{table.file}, line {table.lines[row]}: {cells[row][:40]!r} in {name}"
            raise Unusable(f"{where} isn't a number. Correct or empty it.")
    units = FLOPS if role == "flop" else UNITS
    if role != "loss" and (unit := units.get(table.answers.given(name, units)) or unit_in(name)):
        values = np.where([cell[-1:].isalpha() for cell in cells], values, values * unit)
        notes.append(f"Plain numbers in {name} are multiplied by {short(unit)}.")
    return np.where(rows & (values > 0), values, np.nan)


def check_units(table: DataTable, columns: dict[str, str], values: dict[str, Array]) -> None:
    """Ask for the unit of any size that is hard to believe as it stands."""
    if table.names[3:] == ["flop", "width", "seed", "dataset"]:
        return  # The course's own list of runs is in plain units, however small.
    ratio = np.median(values["tokens"] / values["params"]) if len(columns) == 3 else 20
    too_small = {"params": ratio > 1e4, "tokens": ratio < 0.1, "flop": ratio < 0.1}
    for role, name in columns.items():
        low, high = LIKELY.get(role, (0, np.inf))
        if values[role].min() < low or values[role].max() > high or too_small.get(role):
            bare = [cell for cell in table.sample(name) if not cell[-1].isalpha()]
            units = FLOPS if role == "flop" else UNITS
            options = {unit: f"1 means {size:,.0f}" for unit, size in units.items()}
            if bare:
                table.answers.settle(name, f"What unit is {name} in, as with {bare[0]}?", options)
