"""From a table to examples: choose the label, hold some rows out, and make the features."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engine.arrays import Array
from engine.data.cautions import cautions, leaks, left_out
from engine.data.columns import DATE, Column, categories, examine
from engine.data.examples import Scale, split
from engine.data.files import DataError, remember_last
from engine.data.numerals import is_number
from engine.data.plane import PENGUINS, Limits, Plane
from engine.data.rows import SEPARATORS
from engine.data.tables import Progress, Table, read_table

MOST_CLASSES, MOST_NUMBERS, FEWEST_ROWS = 50, 100_000_000, 6
SHARE = 0.75  # Of the rows, for training.
LABEL_NAMES = (
    *("label", "target", "outcome", "diagnosis", "survived", "churn", "class", "species"),
    *("quality", "variety"),
)


@dataclass(frozen=True)
class Prepared(Plane):
    """A table's examples. Its plane is that of the two columns that best part the classes."""

    rows: int  # As read, with or without a label.
    label: str
    classes: dict[str, int]
    columns: dict[str, str]  # What became of each column.
    notes: list[str]  # What was read, skipped and assumed.


def load(path: str, label: str = "", progress: Progress = lambda share: None) -> Prepared:
    """The table in a file, or else the penguins, ready to predict the column `label`."""
    progress(0)
    return prepare(path or PENGUINS, label.strip(), progress=progress)


@remember_last
def prepare(path: str | Path, label: str, *, progress: Progress) -> Prepared:
    table = read_table(path, progress=lambda share: progress(share / 2))
    if len(table.names) < 2 or len(table) < FEWEST_ROWS:
        raise DataError(
            f"{table.file} reads as {len(table):,} × {len(table.names)} (rows × columns). A table "
            f"needs {FEWEST_ROWS} rows or more, and 2 columns: a label, and something to go on."
        )
    target = table.find(label) if label else choose_label(table)
    labels, names = read_labels(table, target)
    labelled = np.flatnonzero(labels >= 0)
    train, held = (labelled[part] for part in split(labels[labelled], SHARE))

    columns = []
    for i in range(len(table.names)):
        columns.append(Column("the label") if i == target else examine(table, i, train))
        if i != target and table.columns[i] == table.columns[target]:
            columns[-1] = Column("left out: a copy of the label")
        progress(0.5 + 0.5 * i / len(table.names))
    verdicts = {name: column.verdict for name, column in zip(table.names, columns, strict=True)}
    used = [column for column in columns if column.features]
    features = [feature for column in used for feature in column.features]
    if not used:
        listed = "; ".join(f"{name}, {verdict}" for name, verdict in list(verdicts.items())[:8])
        raise DataError(f"{table.file} has no column to learn from: {listed}.")
    if len(features) * len(labelled) > MOST_NUMBERS:
        raise DataError(
            f"{table.file} makes {len(features):,} features for {len(labelled):,} rows, and the "
            f"limit is {MOST_NUMBERS:,} numbers in all. Remove some rows or columns."
        )
    x, held_x = encode(used, train), encode(used, held)

    classes = dict(zip(names, np.bincount(labels[labelled]).tolist(), strict=True))
    notes = [
        f"{table.file}: {len(table):,} rows, split at {SEPARATORS[table.separator]}.",
        f"Predicting {table.names[target]}{'' if label else ' (a guess)'} from {len(used):,} of "
        f"{len(columns) - 1:,} columns, with {len(held):,} rows held out.",
        *leaks(used, labels, train, held),
        *left_out(verdicts),
        *table.notes,
        *cautions(table, labels, classes, used),
    ]
    parts = x, labels[train], held_x, labels[held], names, features
    view = plane(used, x, labels[train])
    return Prepared(*parts, *view, len(table), table.names[target], classes, verdicts, notes)


def choose_label(table: Table) -> int:
    """Of the columns with few values: one with a label's name, the last, the first, or any.

    Columns of years, dates or measurements are the last resort.
    """
    usual = LABEL_NAMES if table.lookup("x") is not None else (*LABEL_NAMES, "y")
    named = [column for name in usual if (column := table.lookup(name)) is not None]
    last, unlikely = len(table.names) - 1, []
    for column in dict.fromkeys([*named, last, 0, *range(last, 0, -1)]):
        cells = table.cells(column)
        if column in named and not any(cells):
            raise DataError(f"{table.names[column]} is empty. Fill it in, or name another label.")
        if len(set(cells)) <= 20 * MOST_CLASSES:  # Allowing for each one's spellings.
            codes, names = categories(cells)
            known = np.count_nonzero(codes >= 0)
            if 2 <= len(names) <= min(MOST_CLASSES, known / 2) and known > len(cells) / 2:
                if column in named or not is_measure(names):
                    return column
                unlikely.append(column)
    if unlikely:
        return unlikely[0]
    raise DataError(
        f"No column of {table.file} looks like a label, which has 2 to {MOST_CLASSES} classes "
        "that recur. Name one as the label, or add one."
    )


def is_measure(values: list[str]) -> bool:
    """Whether a column with these values holds years, dates or amounts. Classes count 0, 1, 2…"""
    if not all(map(is_number, values)):
        return all(map(DATE.match, values))
    return not all(re.fullmatch(r"[-+]?\d\d?", value) for value in values) or (
        len(values) > 10 and min(map(int, values)) > 1
    )


def read_labels(table: Table, column: int) -> tuple[Array, list[str]]:
    """Each row's class (rows,), or −1 for none, and the classes' names."""
    labels, names = categories(table.cells(column))
    if not 2 <= len(names) <= min(MOST_CLASSES, int(np.sum(labels >= 0)) - 1):
        raise DataError(
            f"{table.names[column]} has {len(names):,} different value{'s' * (len(names) != 1)}, "
            f"and a label needs 2 to {MOST_CLASSES} classes that recur. Choose another column."
        )
    return labels, names


def encode(columns: list[Column], rows: Array) -> Array:
    """The features (rows, features), in float32 to halve the memory."""
    x = np.empty((len(rows), sum(len(column.features) for column in columns)), np.float32)
    start = 0
    for column in columns:
        x[:, start : start + len(column.features)] = column.encode(rows)
        start += len(column.features)
    return x


def plane(
    columns: list[Column], x: Array, labels: Array
) -> tuple[Array, Callable[[Array], Array], tuple[str, str], Limits]:
    """A slice to draw: two features vary, and the rest stay at their means.

    They are the two whose class means lie furthest apart, with numbers before categories.
    """
    owners = [(column, name) for column in columns for name in column.features]
    mean = x.mean(axis=0)
    groups = (x[labels == label] for label in np.unique(labels))
    apart = np.sum([len(group) * (group.mean(axis=0) - mean) ** 2 for group in groups], axis=0)
    ranked = sorted(range(len(owners)), key=lambda i: (owners[i][0].scale is None, -apart[i]))
    pair = np.resize(ranked, 2)  # A lone feature serves for both axes.
    scales = [owners[i][0].scale or Scale(np.array(0), np.array(1)) for i in pair]
    scale = Scale(np.array([s.mean for s in scales]), np.array([s.spread for s in scales]))
    xy = x[:, pair] * scale.spread + scale.mean

    def inputs(points: Array) -> Array:
        rows = np.tile(mean, (len(points), 1))
        rows[:, pair] = scale(points)
        return rows

    (left, bottom), (right, top) = xy.min(axis=0), xy.max(axis=0)
    return xy, inputs, (owners[pair[0]][1], owners[pair[1]][1]), ((left, right), (bottom, top))
