"""Taking repeats out of a text, so that no passage is both trained and tested on."""

import numpy as np

from engine.arrays import Array
from engine.scaling import OnProgress, quietly

PASSAGE = 48  # This many characters seldom come twice by chance.
LINE = 20  # Nor does a whole line of this many.
PIECE = 1_000_000


def without_repeats(text: str, progress: OnProgress = quietly) -> str:
    """The text, with only the first of each long line and each passage."""
    lines = text.split("\n")
    first = {line: i for i, line in reversed(list(enumerate(lines))) if len(line) >= LINE}
    text = "\n".join(line for i, line in enumerate(lines) if first.get(line, i) == i)
    del lines, first
    # A long text is sampled by fingerprint, which picks the same places in every copy.
    one_in = np.uint64(1 + len(text) // (2 * PIECE))
    places, prints = [], []
    for start in range(0, len(text), PIECE):
        found = fingerprints(text[start : start + PIECE + PASSAGE - 1])
        picked = np.flatnonzero(found >> np.uint64(32) < np.uint64(2**32) // one_in)
        places.append(start + picked)
        prints.append(found[picked])
        progress(start / len(text))
    starts = np.concatenate(places)
    again = np.ones(len(starts), np.int8)
    again[np.unique(np.concatenate(prints), return_index=True)[1]] = 0
    edges = np.diff(again, prepend=0, append=0)  # 1 where a run of repeats starts, −1 after it.
    cuts, resumes = starts[edges[:-1] == 1], starts[edges[1:] == -1] + PASSAGE
    return "".join(text[a:b] for a, b in zip([0, *resumes], [*cuts, len(text)], strict=True))


def fingerprints(text: str) -> Array:
    """A number for each run of PASSAGE characters. Equal runs get equal numbers."""
    h = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4").astype(np.uint64)
    for gap in (1, 2, 4, 8, 16, 16):  # Each step joins two shorter runs: 2, 4, 8, 16, 32, 48.
        h = (h[:-gap] ^ (h[:-gap] >> np.uint64(29))) * np.uint64(0x9E3779B97F4A7C15) + h[gap:]
    return h
