"""Which columns of a table of runs hold the sizes and the loss, and in what units."""

import re
from itertools import filterfalse
from unicodedata import normalize

import numpy as np

from engine.arrays import Array
from engine.scaling import short
from tui.errors import Unclear
from tui.importing.answers import Unusable, some, words
from tui.importing.numerals import POWERS, share_of_numbers
from tui.importing.tables import DataTable

# For each role: the words that name it, then names that count only if no column has those words.
USUAL = {
    "loss": ("loss|nll|xent|bpb|bpc|cross ?entropy", "l|ce"),
    "params": ("(n |model )?[nkmbg]?param(eter)?s?|model ?size", "n|size"),
    "tokens": ("(n )?[nkmbgt]?tok(en)?s?", "d|data(set)?( ?size)?"),
    "flop": ("[a-z]{0,4}flops?|compute|pfs? days?", "c|budget"),
}
DERIVED = {"per", "ratio", "batch", "vocab", "sec", "step", "log", "ln", "log10", "max", "context"}
DERIVED |= {"seq", "eval", "val", "test", "loss"}  # None of these is a run's size.
NOT_LOSSES = {"std", "stderr", "se", "sd", "weight", "scale"}
UNITS = {"ones": 1, "thousands": 1e3, "millions": 1e6, "billions": 1e9, "trillions": 1e12}
FLOPS = {"FLOP": 1, "GFLOP": 1e9, "TFLOP": 1e12, "PFLOP": 1e15, "EFLOP": 1e18, "PF-days": 8.64e19}
PREFIXES = POWERS | {"p": 15, "e": 18, "z": 21, "giga": 9, "tera": 12, "peta": 15, "exa": 18}
UNIT = rf"({'|'.join(POWERS)})(s(?<=\w{{4}}))?"
SPARE = re.compile(rf"{UNIT}|x?\d\w*|in|num(ber)?|of|count|total|train(ing)?|seen")
RATE = re.compile(r"(?i)(tok(en)?|param|flop)s? ?/(?! ?\d|s-)")  # As in tokens/s.
LIKELY = {"params": (1e3, 1e13), "tokens": (1e3, 1e15), "flop": (1e7, 1e30)}
NONE = "none"  # Given for a size, this leaves it out of the law.


def find_columns(table: DataTable, given: dict[str, str]) -> dict[str, str]:
    """The column for each role that the table fills."""
    columns = {role: table.find(name) for role, name in given.items() if name not in ("", NONE)}
    tops = {name: table.sample(name) for name in table.names if name not in columns.values()}
    free = [name for name, top in tops.items() if share_of_numbers(top) > 0.5]
    alike = {role: named_like(role, free) for role in USUAL if not given.get(role)}
    columns |= {role: names[0] for role, names in alike.items() if len(names) == 1}
    if {"params", "tokens"} <= columns.keys() or NONE in given.values():
        columns.pop("flop", None)
    spare = [name for name in free if name not in columns.values() and "seed" not in words(name)]
    varied = [name for name in spare if len(set(tops[name])) > 1 and len(columns) < 3]
    for role in given:
        if role not in columns and not given[role] and (alike[role] or varied):
            options = {name: some(tops[name], 3) for name in alike[role] or varied}
            options |= {} if role == "loss" else {NONE: f"fit a law without {role}"}
            raise Unclear(f"Which column of {table.file} holds the {role}?", role, options)
    if len(set(columns.values())) < len(columns):
        raise Unusable("params, tokens and loss must be three different columns.")
    if "loss" not in columns or len(columns) < 2:
        raise Unusable(f"{table.file} needs columns of numbers for the loss and for a size.")
    return columns


def named_like(role: str, names: list[str]) -> list[str]:
    """The columns whose names best suit the role."""
    usual, fallback = USUAL[role]
    unwanted = NOT_LOSSES if role == "loss" else NOT_LOSSES | DERIVED
    names = [name for name in names if not unwanted & {*words(RATE.sub(" per ", name))}]
    bare = {name: " ".join(filterfalse(SPARE.fullmatch, words(name))) for name in names}
    alike = [name for name in names if re.search(rf"\b({usual})\b", bare[name])]
    # Beside val_loss, a plain loss may be for training.
    exact = [name for name in alike if re.fullmatch(usual, bare[name]) and role != "loss"]
    return exact or alike or [name for name in names if re.fullmatch(fallback, bare[name])]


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
    word = prefix or re.search(rf"\b{UNIT}\b", text)
    return 10.0 ** PREFIXES[word[1]] if word else 0


def read_column(table: DataTable, role: str, name: str, rows: Array, notes: list[str]) -> Array:
    """The column in plain units, with NaN outside `rows` and for whatever isn't above 0."""
    cells = table.cells(name)
    values = table.numbers(name, cells, small=role == "loss")
    for line, cell in table.unread(cells, np.isnan(values) & rows).items():
        where = f"{table.file}, line {line}: {cell[:40]!r} in {name}"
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
        if low and not unit_in(name) and ("(" in name or table.lines[0] > 2):
            low *= 1000  # Its name or a title may give a unit, in words that we don't know.
        if values[role].min() < low or values[role].max() > high or too_small.get(role):
            bare = [cell for cell in table.sample(name) if not cell[-1].isalpha()]
            units = FLOPS if role == "flop" else UNITS
            options = {unit: f"1 means {size:,.0f}" for unit, size in units.items()}
            if bare:
                table.answers.settle(name, f"What unit is {name} in, as with {bare[0]}?", options)
