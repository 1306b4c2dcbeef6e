"""Labelled examples, split into those to learn from and those held out to judge by."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Array


@dataclass(frozen=True)
class LabelledExamples:
    x: Array  # (training examples, features)
    labels: Array  # (training examples,)
    held_x: Array  # (held-out examples, features)
    held_labels: Array  # (held-out examples,)
    names: list[str]  # One for each class.
    features: list[str]  # One for each column of x.

    def sizes(self, layers: int = 0, units: int = 8) -> list[int]:
        """[features, units, ..., units, classes]: a network with `layers` hidden layers."""
        return [len(self.features), *[units] * layers, len(self.names)]

    @property
    def baseline(self) -> float:
        """The held-out accuracy of always guessing the commonest class in training."""
        return float(np.mean(self.held_labels == np.bincount(self.labels).argmax()))


def split(labels: Array, share: float, seed: int = 0) -> tuple[Array, Array]:
    """Shuffled row numbers for training and for holding out, with `share` of each class training.

    Every class trains on at least one row, and holds one out if it has two.
    """
    if not 0 < share < 1:
        raise ValueError(f"The training share must be between 0 and 1, but it is {share}.")
    order = np.random.default_rng(seed).permutation(len(labels))
    shuffled, trains = labels[order], np.zeros(len(labels), bool)
    for label in np.unique(labels):
        places = np.flatnonzero(shuffled == label)
        trains[places[: max(1, min(round(share * len(places)), len(places) - 1))]] = True
    return order[trains], order[~trains]


def honest_split(
    labels: Array, share: float, keys: list[Array], times: Array | None = None
) -> tuple[Array, Array]:
    """Like `split`, but no key's value is on both sides, and every held-out row is later.

    Rows with no label (−1) are on neither side, nor are those that would break either rule.
    """
    rng = np.random.default_rng(0)
    early = late = labelled = labels >= 0
    groups = [np.unique(key, return_inverse=True, equal_nan=False)[1] for key in keys]
    group = min(groups, key=np.max, default=np.arange(len(labels)))  # The coarsest.
    found, first = np.unique(group[labelled], return_index=True)
    found, first = found[first.argsort()], np.sort(first)  # In the table's own order.
    if times is None:
        held = found[split(labels[labelled][first], share)[1]]
    else:
        cut = np.nanquantile(times[labelled], share, method="higher")
        after = times >= cut if cut > np.nanmin(times[labelled]) else times > cut
        early, late = labelled & ~after, labelled & after
        held = rng.permutation(found[np.isin(found, group[late])])[: len(found) // 2]
    late = late & np.isin(group, held)
    for key in (group, *groups):
        early = early & ~np.isin(key, key[late])
    return rng.permutation(np.flatnonzero(early)), rng.permutation(np.flatnonzero(late))


@dataclass(frozen=True)
class ZScore:
    """z = (value − mean) / spread. Measure it on training rows only, or held-out rows leak in."""

    mean: Array
    spread: Array

    @classmethod
    def of(cls, training: Array) -> "ZScore":
        spread = np.nanstd(training, axis=0)
        return cls(np.nanmean(training, axis=0), np.where(spread > 0, spread, 1))

    def __call__(self, values: Array) -> Array:
        """A missing value becomes the mean, which is 0. A wild one stops at 10 spreads."""
        return np.nan_to_num((values - self.mean) / self.spread).clip(-10, 10)
