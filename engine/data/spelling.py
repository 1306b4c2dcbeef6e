"""How names are spelled: a count of the letters that follow each run of three."""

from functools import cache

import numpy as np

from engine.arrays import Array
from engine.data import names
from engine.data.tokens import CONTEXT

MEMORY = 3


def next_letter_counts(start: str) -> Array:
    """For each token of names.ALPHABET, how often it followed the last three letters of `start`.

    Every birth counts. With fewer than three letters, only names that begin with them do.
    """
    return _table()[tuple(names.context_after(start)[-MEMORY:])].copy()


@cache
def _table() -> Array:
    """table[a, b, c, d] is the number of times that token d followed a, b, c."""
    source = names.load()
    table = np.zeros((len(names.ALPHABET),) * (MEMORY + 1))
    for place in range(source.lengths.max()):
        long_enough = source.lengths > place
        runs = source.rows[long_enough, CONTEXT + place - MEMORY : CONTEXT + place + 1]
        cells = np.ravel_multi_index(tuple(runs.T), table.shape)
        np.add.at(table.reshape(-1), cells, source.births[long_enough].astype(float))
    return table
