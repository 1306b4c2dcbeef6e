"""Ways in which held-out rows can be easier than new ones would be."""

import numpy as np

from engine.arrays import Array


def kinds(*columns: Array) -> Array:
    """A number from 0 for each row, which only rows that agree in every column share."""
    kind = np.zeros(len(columns[0]), int)
    for column in columns:
        places = np.unique(column, return_inverse=True)[1]
        kind = np.unique(kind * len(kind) + places, return_inverse=True)[1]
    return kind


def tally(values: Array, labels: Array) -> Array:
    """counts[i, j] is the number of rows with the i-th smallest value and the label j."""
    known = ~np.isnan(values) & (labels >= 0)
    distinct, places = np.unique(values[known], return_inverse=True)
    counts = np.zeros((len(distinct), labels.max() + 1), np.int32)
    np.add.at(counts, (places, labels[known]), 1)
    return counts


def tells_label(values: Array, labels: Array, ordered: bool) -> bool:
    """Whether knowing a value by heart all but settles the label, as with a patient's number.

    A threshold on an `ordered` column doesn't count: that is a rule, and holds for new values.
    """
    counts = tally(values, labels)
    counts = counts[counts.sum(axis=1) > 1]
    if len(counts) <= 10 or 2 * counts.sum() < np.sum(labels >= 0):
        return False
    by_heart, by_guessing = counts.max(axis=1).sum(), counts.sum(axis=0).max()
    erratic = np.count_nonzero(np.diff(counts.argmax(axis=1))) > len(counts) / 5
    settled = counts.sum() - by_heart < 0.25 * (counts.sum() - by_guessing)
    return bool(settled and (erratic or not ordered))


def gives_away(values: Array, labels: Array) -> bool:
    """Whether each value goes with one class, and not merely because values seldom recur."""
    counts = tally(values[:2000], labels[:2000])
    classes = np.count_nonzero(counts.sum(axis=0))
    if classes < 2 or np.count_nonzero(counts) > len(counts):
        return False
    stretches = 1 + np.count_nonzero(np.diff(counts.argmax(axis=1)))
    return bool(5 * (classes if stretches == classes else len(counts)) <= counts.sum())


def agreeing(column: Array) -> float:
    """The chance that two different rows have the same value."""
    counts = np.unique(column, return_counts=True)[1]
    return float(counts @ (counts - 1)) / len(column) ** 2


def repeated_rows(columns: list[Array]) -> Array | None:
    """A key that only equal rows share, if there are more such rows than chance would make."""
    keys = kinds(*columns)
    # Where the columns have few values between them, new rows will repeat old ones too.
    by_chance = np.prod([agreeing(column) for column in columns])
    return keys if agreeing(keys) > 3 * by_chance and keys.max() >= 20 else None
