"""From a table to examples: choose the label, hold some rows out, and make the features."""

import re
from typing import Any

import numpy as np

from engine.arrays import Array
from engine.data.examples import honest_split
from engine.data.features import MOST_CATEGORIES, encode, plane_of
from engine.data.leaks import agreeing, gives_away, repeated_rows
from engine.data.plane import PENGUINS, Plane
from engine.scaling import OnProgress, quietly
from tui.errors import Unclear
from tui.importing.answers import Unusable, plain_name, some
from tui.importing.categories import case_may_matter, categories
from tui.importing.columns import KINDS, Column, examine
from tui.importing.tables import DataTable, read_table

MOST_CLASSES, MOST_NUMBERS, FEWEST_ROWS = 50, 100_000_000, 6
SHARE = 0.75  # Of the rows, for training.
FEW = 20  # A class with fewer rows than this holds out too few to be judged by.
NA = {"a class": "as for North America", "a gap": "those rows have no label"}
LABEL_NAMES = {"class", "outcome", "diagnosis", "survived", "churn", "species", "quality"}


def load_table(
    path: str, label: str = "", read_as: str = "", progress: OnProgress = quietly
) -> tuple[Plane, dict[str, Any]]:
    """The table in a file, or else the penguins, as examples; and how it was read."""
    table = read_table(path or PENGUINS, read_as, lambda share: progress(share / 2))
    if len(table.names) < 2 or len(table) < FEWEST_ROWS:
        raise Unusable(
            f"{table.file} reads as {len(table):,} × {len(table.names)} (rows × columns). A table "
            f"needs {FEWEST_ROWS} rows or more, and 2 columns: a label, and something to go on."
        )
    target = table.find(label) if label.strip() else find_label(table)
    labels, names = read_labels(table, target)
    columns = []
    for name in table.names:
        if table.columns[name] != table.columns[target]:
            columns.append(examine(table, name, labels))
        elif name != target:
            columns.append(Column(name, "a copy of the label", labels, []))
        progress(0.5 + 0.5 * len(columns) / len(table.names))
    used = [column for column in columns if column.kind in ("numbers", "categories")]
    left_out = [f"{column.name} ({column.kind})" for column in columns if column not in used]
    if not used:
        raise Unusable(f"{table.file} has no column to learn from: {some(left_out, 8)}.")
    if len(table) * sum(min(len(c.names), MOST_CATEGORIES) or 1 for c in used) > MOST_NUMBERS:
        raise Unusable(f"{table.file} makes over {MOST_NUMBERS:,} numbers. Remove rows or columns.")
    train, held, how = hold_out(table, columns, used, labels)
    inputs = [made for c in used for made in encode(c.name, c.values, c.names, train)]
    classes = dict(zip(names, np.bincount(labels[labels >= 0]).tolist(), strict=True))
    aim = f"Predicting {target}{'' if label.strip() else ' (assumed)'}."
    leaky = [c.name for c in used if gives_away(c.values[train], labels[train])]
    lists = {
        "Left out": left_out,
        "Gives the label away": leaky,
        "Lines with no label": table.lines[labels < 0].tolist(),
        "Classes with no training row": [c for i, c in enumerate(names) if i not in labels[train]],
        "Too few rows to judge well": [f"{c} ({n})" for c, n in classes.items() if n < FEW],
    }
    notes = [table.notes[0], aim, how, *table.notes[1:], *table.answers.notes()]
    notes += [f"{what}: {some(items, 8)}." for what, items in lists.items() if items]
    fates = dict.fromkeys(table.names, "the label")
    fates |= {c.name: c.kind if c in used else f"left out: {c.kind}" for c in columns}
    read = {"rows": len(table), "label": target, "classes": classes, "notes": notes}
    return plane_of(inputs, labels, names, train, held), read | {"columns": fates}


def find_label(table: DataTable) -> str:
    """The one column that is named as a label, or else the only one that could hold classes."""
    possible = {}
    for name in table.names:
        if len(set(cells := table.cells(name))) <= 20 * MOST_CLASSES:  # Allowing for spellings.
            codes, values = categories(cells, case_may_matter(cells))
            if 2 <= len(values) <= min(MOST_CLASSES, np.sum(codes >= 0) / 2):
                possible[name] = values
    named = [name for name in table.names if plain_name(name) in ("label", "target")]
    usual = [name for name in possible if plain_name(name) in LABEL_NAMES]
    whole = [name for name in possible if not are_amounts(possible[name])]
    if len(found := named or usual or whole) == 1:
        return found[0]
    if not possible:
        raise Unusable(f"No column of {table.file} has a few classes that recur. Name the label.")
    order = sorted(possible, key=lambda name: (name not in found, name != table.names[-1]))
    options = {name: some(possible[name], 3) for name in order}
    raise Unclear(f"Which column of {table.file} should be predicted?", "label", options)


def are_amounts(values: list[str]) -> bool:
    """Whether these are measurements, years or dates. Numbered classes count from 0 or 1."""
    many = len(values) > 10 and values[0].isdecimal() and values[0] not in ("0", "1")
    return many or any(re.fullmatch(r"[-+]?\d*[.,]\d+|\d{4}[-/.\d]*", value) for value in values)


def read_labels(table: DataTable, name: str) -> tuple[Array, list[str]]:
    """Each row's class (rows,), or −1 for none, and the classes' names."""
    cells = table.cells(name)
    options = {"match case": "A and a are two classes", "ignore case": "A and a are one class"}
    question = f"Do capitals matter in {name}?"
    match = case_may_matter(cells) and table.answers.settle(name, question, options) == "match case"
    codes = "NA" in cells and all(re.fullmatch("([A-Z]{2})?", cell) for cell in set(cells))
    keep_na = codes and table.answers.settle(name, f"Is NA in {name} a class?", NA) == "a class"
    labels, names = categories(cells, match, keep_na)
    if not 2 <= len(names) <= min(MOST_CLASSES, int(np.sum(labels >= 0)) - 1):
        need = f"A label needs 2 to {MOST_CLASSES} classes that recur"
        raise Unusable(f"{need}, and {name} has {len(names):,}. Choose another column.")
    return labels, names


def hold_out(
    table: DataTable, columns: list[Column], used: list[Column], labels: Array
) -> tuple[Array, Array, str]:
    """The rows to train on and to hold out, and a note on how they were chosen."""
    dates = [column for column in columns if column.kind == "date"]
    table.answers.given("split by")  # An earlier answer may no longer be called for.
    if len(dates) > 1:
        options = {column.name: KINDS["date"] for column in dates}
        name = table.answers.settle("split by", "Which column tells when a row happened?", options)
        dates = [column for column in dates if column.name == name]
    owners = [column for column in columns if column.kind == "identifier"]
    keys = {column.name: column.values for column in owners if agreeing(column.values)}
    if (copies := repeated_rows([column.values for column in used])) is not None:
        keys["values throughout"] = copies
    train, held = honest_split(labels, SHARE, [*keys.values()], dates[0].values if dates else None)
    spare = int(np.sum(labels >= 0)) - len(train) - len(held)
    if not len(held) or len(train) < (spare + len(held)) / 4:
        ways = {(column.name, "ignored"): "don't split by it" for column in owners + dates}
        problem = f"Too few rows of {table.file} can be kept apart for a fair test."
        raise table.answers.question(f"{problem} Which column doesn't matter?", ways)
    which = f"the latest by {dates[0].name}" if dates else "at random"
    note = f"Held out {len(held):,} rows, {which}."
    note += f" Rows with the same {' or '.join(keys)} stay on one side." if keys else ""
    note += f" To keep the sides apart, {spare:,} rows are on neither." if spare else ""
    return train, held, note
