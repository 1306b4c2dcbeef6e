"""Any text, in any language, as a source of examples with one token for each character."""

import sys
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from engine.arrays import Array
from engine.data.files import PROSE, DataError, decode, remember_last
from engine.data.tokens import CONTEXT, Examples, examples_at

MOST_BYTES = 60_000_000
LEAST_CHARACTERS = 200
MOST_TOKENS = 3000  # Each token adds a row to the output layer, and so slows every step.
OTHER = "□"  # Token 0 stands for every character that has no token of its own.


class Text:
    """A text cut into equal stretches, of which every tenth is held out.

    An example lies wholly inside one stretch, so no character is both trained and tested on.
    The alphabet comes from the training stretches alone, with the commonest character first.
    """

    def __init__(self, text: str, name: str = "The text", notes: Sequence[str] = ()) -> None:
        self.name, self.characters, self.notes = name, len(text), notes
        if len(text) < LEAST_CHARACTERS:
            raise DataError(
                f"{name} is too short to hold a part out: it needs at least {LEAST_CHARACTERS} "
                f"characters, and has {len(text)}. Choose a longer text."
            )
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
        token_of = np.zeros(len(counts), np.uint16)
        token_of[kept] = np.arange(1, len(kept) + 1)
        self.stream = np.concatenate([token_of[codes] for codes in self.code_points(text, starts)])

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

    def summary(self) -> str:
        """What was read, in a sentence or two."""
        said = f"{self.name}: {self.characters:,} characters, vocabulary {len(self.alphabet):,}."
        if other := np.mean(self.held_out.targets == 0):
            said += f" {100 * other:.3g}% of those held out are rare or new, and count as {OTHER}."
        return " ".join([said, *self.notes])


@remember_last
def load(path: str | Path, *, progress: Callable[[float], object] = lambda share: None) -> Text:
    """The text in a file. A letter and its accent count as one character, however it was saved."""
    text, notes = decode(path, MOST_BYTES, PROSE)
    pieces, start = [], 0
    while start < len(text):  # Cut at spaces, so that no letter is parted from its accent.
        end = text.find(" ", start + 1_000_000) + 1 or len(text)
        pieces.append(unicodedata.normalize("NFC", text[start:end]))
        progress((start := end) / len(text))
    del text
    return Text("".join(pieces), Path(path).name, notes)


@cache
def manual() -> Text:
    """Some English that every Python has: the pages that `help` shows about the language."""
    from pydoc_data.topics import topics

    paragraphs = (part for page in topics.values() for part in page.split("\n\n"))
    # Tables and code aren't English, and a repeated paragraph could be both trained and tested on.
    prose = (" ".join(part.split()) for part in paragraphs if part.endswith("."))
    return Text(" ".join(dict.fromkeys(prose)), "Python's manual")
