"""What a language model learns from: a few tokens, and the token that came next."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from engine.arrays import Array

CONTEXT = 8  # The most tokens that a model gets to look back at.


class Examples(NamedTuple):
    """contexts is (examples, CONTEXT), oldest token first, and targets is (examples,)."""

    contexts: Array
    targets: Array


class Source(Protocol):
    """Somewhere to get examples: the names, or a text."""

    held_out: Examples
    shares: Array  # How much each held-out example counts. They sum to 1.

    def draw(self, count: int, rng: np.random.Generator) -> Examples:
        """`count` training examples, at random."""


class LetterSource(Source, Protocol):
    """A source whose tokens are single characters."""

    alphabet: str  # Token i stands for the character alphabet[i].


def examples_at(stream: Array, places: Array) -> Examples:
    """The tokens at `places` in a stream, each with the CONTEXT tokens before it."""
    windows = sliding_window_view(stream, CONTEXT + 1)[places - CONTEXT].astype(np.intp)
    return Examples(windows[:, :-1], windows[:, -1])


def as_contexts(contexts: ArrayLike, vocabulary: int) -> Array:
    """`contexts` as an array, once it is known to hold CONTEXT tokens along its last axis."""
    contexts = np.asarray(contexts)
    if contexts.shape[-1:] != (CONTEXT,):
        raise ValueError(f"A context holds {CONTEXT} tokens, but this has shape {contexts.shape}.")
    if contexts.dtype.kind not in "iu" or not 0 <= contexts.min() <= contexts.max() < vocabulary:
        raise ValueError(f"Tokens are whole numbers from 0 to {vocabulary - 1}.")
    return contexts


def decode(tokens: Iterable[int], alphabet: str) -> str:
    """The characters that these tokens stand for."""
    return "".join(alphabet[token] for token in tokens)
