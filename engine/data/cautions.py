"""What the learner should know about a table before trusting the accuracy on it."""

from collections.abc import Iterator

import numpy as np

from engine.arrays import Array
from engine.data.columns import Column
from engine.data.tables import Table, on_lines

FEW = 20  # A class with fewer rows than this holds out too few to be judged by.


def left_out(verdicts: dict[str, str]) -> Iterator[str]:
    """The columns that were left out, grouped by the reason."""
    reasons: dict[str, list[str]] = {}
    for name, verdict in verdicts.items():
        if verdict.startswith("left out"):
            reasons.setdefault(verdict.partition(": ")[2], []).append(name)
    if reasons:
        yield f"Left out: {'; '.join(f'{some(names)} ({why})' for why, names in reasons.items())}."


def cautions(
    table: Table, labels: Array, classes: dict[str, int], columns: list[Column]
) -> Iterator[str]:
    """Rows with no label, rare classes, and text among numbers."""
    if unlabelled := table.lines[labels < 0].tolist():
        yield f"Skipped, with no label: {on_lines(unlabelled)}."
    if rare := [f"{name} ({count})" for name, count in classes.items() if count < FEW]:
        yield f"Classes with too few rows to judge well: {some(rare)}."
    for column in columns:
        if column.unreadable:
            where = f"{column.features[0]}, {on_lines(column.unreadable)}"
            yield f"Not a number, so filled in: {where}."


def leaks(columns: list[Column], labels: Array, train: Array, held: Array) -> Iterator[str]:
    """Ways in which the held-out rows may be easier than new ones would be."""
    for column in columns:
        if gives_away(column.values[train[:2000]], labels[train[:2000]], column.scale is not None):
            name = column.features[0].partition(" = ")[0]
            yield f"{name} gives the label away. Would you know it beforehand?"

    rng, keys = np.random.default_rng(0), np.zeros(len(labels))
    for column in columns:  # A random weighted sum, which only equal rows share.
        keys += rng.random() * (column.scale(column.values) if column.scale else column.values)
    repeats = np.isin(keys[held], keys[train]).mean()
    # Where the columns have few values between them, rows repeat by chance.
    sample = train[:2000]
    counts = (np.unique(column.values[sample], return_counts=True)[1] for column in columns)
    alike = [(count * (count - 1)).sum() / len(sample) ** 2 for count in counts]
    by_chance = len(train) * np.prod(alike)
    if repeats >= 0.05 and by_chance < 0.01:
        yield f"{repeats:.0%} of the held-out rows repeat a training row, which flatters the score."


def gives_away(values: Array, labels: Array, ordered: bool) -> bool:
    """Whether each value goes with one class, and not merely because values seldom recur."""
    known = ~np.isnan(values)
    pairs = np.unique(np.column_stack([values[known], labels[known]]), axis=0)  # Sorted by value.
    classes = len(np.unique(pairs[:, 1]))
    if classes < 2 or len(pairs) > len(np.unique(pairs[:, 0])):
        return False
    stretches = 1 + np.count_nonzero(np.diff(pairs[:, 1])) if ordered else len(pairs)
    return bool(
        5 * stretches <= known.sum() and (stretches == classes or 5 * len(pairs) <= known.sum())
    )


def some(names: list[str]) -> str:
    """A phrase such as: a, b, c, d, e and 9 more."""
    return ", ".join(names[:5]) + (f" and {len(names) - 5:,} more" if len(names) > 5 else "")
