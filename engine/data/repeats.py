"""Taking repeats out of a text, so that no passage is both trained and tested on."""

import re

import numpy as np

from engine.arrays import Array
from engine.scaling import OnProgress, quietly

PASSAGE = 48  # This many characters seldom come twice by chance.
LINE = re.compile(r"(?m)^(.{20,})\n?")  # Nor does a whole line of twenty.
PIECE, MOST_PRINTS = 200_000, 2_000_000


def without_repeated_lines(text: str) -> str:
    """The text, with only the first of each long line."""
    lines = ((line.start(), line.end(), hash(line[1])) for line in LINE.finditer(text))
    starts, ends, prints = np.fromiter(lines, np.dtype((np.int64, 3))).T
    again = came_before(prints)
    return without(text, starts[again], ends[again])


def without_repeated_passages(text: str, progress: OnProgress = quietly) -> str:
    """The text, with only the first of each passage, wherever its lines were broken."""
    starts, prints = sample_of_passages(text, progress)
    # 1 where a run of repeats starts, and −1 after it.
    edges = np.diff(np.pad(came_before(prints), 1).astype(np.int8))
    return without(text, starts[edges[:-1] == 1], starts[edges[1:] == -1] + PASSAGE)


def sample_of_passages(text: str, progress: OnProgress) -> tuple[Array, Array]:
    """Their starts and fingerprints. Choosing by fingerprint picks the same ones in every copy."""
    one_in = np.uint64(1 + len(text) // MOST_PRINTS)
    starts, prints = [], []
    for start in range(0, len(text), PIECE):
        found = fingerprints(text[start : start + PIECE + PASSAGE - 1].replace("\n", " "))
        picked = np.flatnonzero(found >> np.uint64(32) < np.uint64(2**32) // one_in)
        starts.append((start + picked).astype(np.int32))
        prints.append(found[picked])
        progress(start / len(text))
    return np.concatenate(starts), np.concatenate(prints)


def fingerprints(text: str) -> Array:
    """A number for each run of PASSAGE characters. Equal runs get equal numbers."""
    h = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4").astype(np.uint64)
    for gap in (1, 2, 4, 8, 16, 16):  # Each step joins two shorter runs: 2, 4, 8, 16, 32, 48.
        h = (h[:-gap] ^ (h[:-gap] >> np.uint64(29))) * np.uint64(0x9E3779B97F4A7C15) + h[gap:]
    return h


def came_before(prints: Array) -> Array:
    """Whether each number is also at an earlier place."""
    again = np.ones(len(prints), bool)
    again[np.unique(prints, return_index=True)[1]] = False
    return again


def without(text: str, starts: Array, ends: Array) -> str:
    """The text, less each stretch from a start to its end."""
    return "".join(text[a:b] for a, b in zip([0, *ends], [*starts, len(text)], strict=True))
