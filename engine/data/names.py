"""First names of United States births, 1880 to 2017, from the Social Security Administration.

Drawing names in proportion to births gives an endless source of real language, whose floor is
known exactly. The table is in the public domain, and make_names.py is its recipe.
"""

import io
import lzma
import unicodedata
from functools import cache
from importlib.resources import files

import numpy as np

from engine.arrays import Array
from engine.data.tokens import CONTEXT, Examples, examples_at
from engine.probability import entropy

ALPHABET = ".abcdefghijklmnopqrstuvwxyz"
END = 0  # The mark "." ends a name, and fills the context before its first letter.
LONGEST = 15


class Names:
    """A source of examples, from names (an array of bytes) and the births of each."""

    alphabet = ALPHABET

    def __init__(self, names: Array, births: Array, name: str = "names") -> None:
        self.name = name  # What a list of runs calls this source.
        order = np.argsort(-births, kind="stable")
        self.names, self.births = names[order], births[order]  # The commonest comes first.
        self.lengths = np.strings.str_len(self.names) + 1  # In tokens, so with the end mark.
        self.totals = np.cumsum(self.births * self.lengths)

        # One row for each name: marks, its letters, then marks again.
        codes = self.names.view(np.uint8).reshape(len(names), -1)
        self.rows = np.pad(codes % 32, [(0, 0), (CONTEXT, 1)])  # In ASCII, "a" % 32 is 1.

        # The best that any model can do: the entropy of a name, spread over its tokens.
        p = self.births / self.births.sum()
        self.floor = float(entropy(p) / (p @ self.lengths))
        self.held_out, self.shares = self.survey(20_000)

    def draw(self, count: int, rng: np.random.Generator) -> Examples:
        """`count` tokens, each picked at random from all the tokens of all births."""
        picks = np.sort(rng.integers(self.totals[-1], size=count))  # Sorted is quicker to find.
        which = rng.permutation(np.searchsorted(self.totals, picks, side="right"))
        return self.examples(which, rng.integers(self.lengths[which]))

    def survey(self, births: int) -> tuple[Examples, Array]:
        """The tokens of evenly spaced births, and the share of the whole that each stands for.

        Even spacing gives common and rare names their due, with far less luck than a random draw.
        """
        spaced = (np.arange(births) + 0.5) * self.births.sum() / births
        which, times = np.unique(np.searchsorted(self.births.cumsum(), spaced), return_counts=True)
        name, position = np.nonzero(np.arange(self.rows.shape[1]) < self.lengths[which, None])
        return self.examples(which[name], position), times[name] / times[name].sum()

    def starting(self, prefix: str) -> Array:
        """The numbers of the names that start with `prefix`, commonest first."""
        return np.flatnonzero(np.strings.startswith(self.names, letters(prefix).encode()))

    def births_after(self, prefix: str) -> Array:
        """For each token, the number of births whose name has it straight after `prefix`."""
        which = self.starting(prefix)
        following = self.rows[which, CONTEXT + min(len(letters(prefix)), self.names.itemsize)]
        return np.bincount(following, self.births[which], len(ALPHABET))

    def examples(self, which: Array, position: Array) -> Examples:
        """Token number position[i] of name number which[i], with its context."""
        return examples_at(self.rows.ravel(), which * self.rows.shape[1] + CONTEXT + position)


def letters(typed: str) -> str:
    """Any text, spelled as the table would: "Zoë-Ann" becomes "zoeann"."""
    plain = unicodedata.normalize("NFKD", typed).casefold()  # This parts é into e and an accent.
    return "".join(letter for letter in plain if "a" <= letter <= "z")


def context_after(prefix: str) -> Array:
    """The last CONTEXT tokens of a name that starts with `prefix`, filled out with marks."""
    padded = "." * CONTEXT + letters(prefix)
    return np.array([ALPHABET.index(letter) for letter in padded[-CONTEXT:]])


@cache
def load() -> Names:
    """All 97,310 names. The table is read once, and then shared."""
    rows = lzma.decompress(files("engine.data").joinpath("names.csv.xz").read_bytes())
    columns = [("name", f"S{LONGEST}"), ("births", "i8")]
    table = np.loadtxt(io.BytesIO(rows), columns, delimiter=",", skiprows=1)
    return Names(table["name"], table["births"])
