"""What a language model learns from: a few tokens, and the token that came next."""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from engine.arrays import Array

CONTEXT = 8  # The most tokens that a model gets to look back at.


class Examples(NamedTuple):
    """contexts is (examples, CONTEXT), oldest token first, and targets is (examples,)."""

    contexts: Array
    targets: Array


class Source(Protocol):
    """Somewhere to get examples: the names, or a text."""

    alphabet: str  # Token i stands for the character alphabet[i].
    held_out: Examples
    shares: Array  # How much each held-out example counts. They sum to 1.

    def draw(self, count: int, rng: np.random.Generator) -> Examples:
        """`count` training examples, at random."""


def examples_at(stream: Array, places: Array) -> Examples:
    """The tokens at `places` in a stream, each with the CONTEXT tokens before it."""
    windows = sliding_window_view(stream, CONTEXT + 1)[places - CONTEXT].astype(np.intp)
    return Examples(windows[:, :-1], windows[:, -1])
