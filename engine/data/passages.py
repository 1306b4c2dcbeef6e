"""What a transformer learns from: passages, in which every place predicts the next token."""

from functools import cache
from typing import NamedTuple, Protocol

import numpy as np

from engine.arrays import Array
from engine.data.names import END, LONGEST, Names
from engine.data.tokens import CONTEXT


class Passages(NamedTuple):
    """All three are (passages, places). targets[i, j] is the token after tokens[i, j].

    `shares` says how much each place counts: they sum to 1, and one of 0 isn't scored.
    """

    tokens: Array
    targets: Array
    shares: Array


class PassageSource(Protocol):
    """Somewhere to get passages: the names, a corpus, or the recall task."""

    def passages(self, count: int, places: int, rng: np.random.Generator) -> Passages:
        """`count` training passages, at random."""

    def held_out_passages(self, places: int) -> Passages:
        """The same targets, with the same shares, as in the source's held-out examples."""


def shifted(rows: Array, weights: Array | None = None) -> Passages:
    """Passages from rows of places + 1 tokens. Every place counts alike, unless it is weighted."""
    rows = rows.astype(np.intp)
    weights = np.ones(rows[:, 1:].shape) if weights is None else weights
    return Passages(rows[:, :-1], rows[:, 1:], weights / weights.sum())


class NamePassages:
    """The names, one after another with an end mark between, so that no place is wasted."""

    def __init__(self, names: Names) -> None:
        self.names, self.totals = names, names.births.cumsum()

    def passages(self, count: int, places: int, rng: np.random.Generator) -> Passages:
        """Each starts at the mark before a name, and names are drawn in proportion to births."""
        births = np.sort(rng.integers(self.totals[-1], size=count * (places // 5 + 1) + places))
        which = rng.permutation(np.searchsorted(self.totals, births, side="right"))
        rows, lengths = self.names.rows[which, CONTEXT - 1 :], self.names.lengths[which]
        stream = rows[np.arange(rows.shape[1]) < lengths[:, None]]
        starts = np.flatnonzero(stream == END)[:: places // 5 + 1][:count]
        return shifted(stream[starts[:, None] + np.arange(places + 1)])

    def held_out_passages(self, places: int) -> Passages:
        """One name in each."""
        if places <= LONGEST:
            raise ValueError(f"The names need a context of {LONGEST + 1} or more, not {places}.")
        targets = self.names.held_out.targets
        lengths = np.diff(np.flatnonzero(targets == END), prepend=-1)
        inside = np.arange(lengths.max()) < lengths[:, None]
        rows, weights = np.full((len(lengths), lengths.max() + 1), END), np.zeros(inside.shape)
        rows[:, 1:][inside], weights[inside] = targets, self.names.shares
        return shifted(rows, weights)


@cache
def name_passages(names: Names) -> NamePassages:
    return NamePassages(names)
