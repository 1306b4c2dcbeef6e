"""The recall task: a run of different letters repeats, as in "qfzkqfzkqfzk…". What comes next?

Every run is new, so there is nothing to memorise. The model has to find where the present
letter came before, and copy the one that followed it.
"""

import string

import numpy as np

from engine.arrays import Array
from engine.data.passages import Passages, shifted
from engine.data.tokens import Examples
from engine.transformer import Design

PLACES, SHORTEST_RUN, LONGEST_RUN = 24, 3, 12
TOKENS = 400_000  # Enough training for two layers to learn it.


def recall_design(layers: int = 2) -> Design:
    """Attention alone, with one head."""
    return Design(context=PLACES, layers=layers, heads=1, feed_forward=False)


class Recall:
    """A source of both passages and examples. Token 0 fills a context before its first letter.

    Nothing can be known until a letter comes for the second time, so training starts there.
    The test stops at the end of the first repeat, since after that, counting places would do.
    """

    alphabet = "." + string.ascii_lowercase

    def __init__(self) -> None:
        self.test = self.first_repeats(256, np.random.default_rng([0, 2]))
        self.held_out = as_examples(self.test)
        self.shares = self.test.shares[self.test.shares > 0]

    def runs(self, count: int, rng: np.random.Generator) -> tuple[Array, Array]:
        """Rows (count, PLACES + 1) that each repeat a run, and the runs' lengths (count, 1)."""
        letters = rng.permuted(np.tile(np.arange(1, len(self.alphabet)), (count, 1)), axis=1)
        run = rng.integers(SHORTEST_RUN, LONGEST_RUN + 1, (count, 1))
        return np.take_along_axis(letters, np.arange(PLACES + 1) % run, axis=1), run

    def passages(self, count: int, places: int, rng: np.random.Generator) -> Passages:
        check_context(places)
        rows, run = self.runs(count, rng)
        return shifted(rows, run <= np.arange(PLACES))

    def first_repeats(self, count: int, rng: np.random.Generator) -> Passages:
        rows, run = self.runs(count, rng)
        place = np.arange(PLACES)
        return shifted(rows, (run <= place) & (place < 2 * run - 1))

    def held_out_passages(self, places: int) -> Passages:
        check_context(places)
        return self.test

    def draw(self, count: int, rng: np.random.Generator) -> Examples:
        """`count` places like the test's, for a network whose context is all PLACES tokens."""
        contexts, targets = as_examples(self.first_repeats(count, rng))
        picks = rng.choice(len(targets), count, replace=False)
        return Examples(contexts[picks], targets[picks])


def check_context(places: int) -> None:
    if places < PLACES:
        raise ValueError(f"The recall task needs a context of {PLACES} or more, not {places}.")


def as_examples(passages: Passages) -> Examples:
    """Each scored place, with all that came before it as its context."""
    row, place = np.nonzero(passages.shares)
    padded: Array = np.pad(passages.tokens, [(0, 0), (PLACES - 1, 0)])
    contexts = padded[row[:, None], place[:, None] + np.arange(PLACES)]
    return Examples(contexts, passages.targets[row, place])
