"""First names of United States births, as examples for a language model."""

import csv
import lzma
from pathlib import Path

import numpy as np

ALPHABET = ".abcdefghijklmnopqrstuvwxyz"  # Token 0, the full stop, ends a name.
CONTEXT = 8
LONGEST = 15


class Names:
    """Every name in one stream of tokens, with CONTEXT full stops before each."""

    def __init__(self) -> None:
        path = Path(__file__).with_name("names.csv.xz")
        with lzma.open(path, "rt", encoding="utf-8") as file:
            births = {row["name"]: int(row["births"]) for row in csv.DictReader(file)}
        text = "".join("." * CONTEXT + name for name in births) + "."
        self.stream = np.array([ALPHABET.index(letter) for letter in text])
        letters = np.array([len(name) for name in births])
        self.starts = np.cumsum(CONTEXT + letters) - letters
        self.lengths = letters + 1  # The full stop is predicted too.
        self.totals = np.cumsum(self.lengths * np.array(list(births.values())))

    def draw(self, count: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """Contexts (count, CONTEXT) and targets (count,), from all the tokens of all births."""
        picks = rng.integers(self.totals[-1], size=count)
        which = np.searchsorted(self.totals, picks, side="right")
        places = self.starts[which] + rng.integers(self.lengths[which])
        return self.stream[places[:, None] + np.arange(-CONTEXT, 0)], self.stream[places]


def spell(tokens: list[int]) -> str:
    return "".join(ALPHABET[token] for token in tokens)
