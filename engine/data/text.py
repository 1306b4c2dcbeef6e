"""Any text, in any language, as a source of examples with one token for each character."""

import sys
from collections.abc import Iterator
from functools import cache

import numpy as np

from engine.arrays import Array
from engine.data.tokens import CONTEXT, Examples, examples_at

LEAST_CHARACTERS = 200
MOST_TOKENS = 3000  # Each token adds a row to the output layer, and so slows every step.
OTHER = "□"  # Token 0 stands for every character that has no token of its own.


class Text:
    """A text cut into equal stretches, of which every tenth is held out.

    An example lies wholly inside one stretch, so no character is both trained and tested on.
    The alphabet comes from the training stretches alone, with the commonest character first.
    """

    def __init__(self, text: str, name: str = "The text") -> None:
        self.name, self.characters = name, len(text)
        if len(text) < LEAST_CHARACTERS:
            raise ValueError(f"A text needs {LEAST_CHARACTERS} characters, not {len(text)}.")
        stretches = 10 * min(max(len(text) // 2000, 1), 10)
        self.length = len(text) // stretches
        starts = np.arange(stretches) * self.length
        self.held_starts, self.training_starts = starts[9::10], np.delete(starts, np.s_[9::10])
        self.size = len(self.training_starts) * (self.length - CONTEXT)  # Training examples.

        counts = np.zeros(sys.maxunicode + 1, np.int64)
        for codes in self.code_points(text, self.training_starts):
            found = np.bincount(codes)
            counts[: len(found)] += found
        used = np.flatnonzero(counts)
        kept = used[np.argsort(-counts[used], kind="stable")][: MOST_TOKENS - 1]
        self.alphabet = OTHER + "".join(map(chr, kept))
        token_of = np.zeros(len(counts), np.min_scalar_type(len(kept)))  # Often a single byte.
        token_of[kept] = np.arange(1, len(kept) + 1)
        self.stream = np.empty(stretches * self.length, token_of.dtype)
        for start, codes in zip(starts, self.code_points(text, starts), strict=True):
            self.stream[start : start + self.length] = token_of[codes]

        # Testing costs examples × vocabulary, so a large alphabet gets a smaller test.
        available = len(self.held_starts) * (self.length - CONTEXT)
        count = min(available, 20_000, 15_000_000 // len(self.alphabet))
        picks = np.random.default_rng(0).choice(available, count, replace=False)
        self.held_out = examples_at(self.stream, self.places(self.held_starts, picks))
        self.shares = np.full(count, 1 / count)

    def code_points(self, text: str, starts: Array) -> Iterator[Array]:
        """Each stretch as Unicode numbers. One at a time, since they take four bytes apiece."""
        for start in starts:
            stretch = text[start : start + self.length]
            yield np.frombuffer(stretch.encode("utf-32-le", "surrogatepass"), "<u4")

    def places(self, starts: Array, picks: Array) -> Array:
        """Where these stretches' examples number `picks` are. The first CONTEXT don't count."""
        stretch, offset = np.divmod(picks, self.length - CONTEXT)
        return starts[stretch] + CONTEXT + offset

    def draw(self, count: int, rng: np.random.Generator) -> Examples:
        """`count` examples from anywhere in the training stretches. One can come up twice."""
        picks = rng.integers(self.size, size=count)
        return examples_at(self.stream, self.places(self.training_starts, picks))

    def distinct(self, count: int, rng: np.random.Generator) -> Examples:
        """Up to `count` training examples, of which none comes up twice."""
        picks = rng.choice(self.size, min(count, self.size), replace=False)
        return examples_at(self.stream, self.places(self.training_starts, picks))


@cache
def manual() -> Text:
    """Python's manual, as a source."""
    return Text(manual_prose(), "Python's manual")


def manual_prose() -> str:
    """Some English that every Python has: the pages that `help` shows about the language."""
    from pydoc_data.topics import topics

    paragraphs = (part for page in topics.values() for part in page.split("\n\n"))
    # Tables and code aren't English, and a repeated paragraph could be both trained and tested on.
    prose = (" ".join(part.split()) for part in paragraphs if part.endswith("."))
    return " ".join(dict.fromkeys(prose))
