"""A source of tokens whose every secret is known, and a model that learns it by counting.

The source and the model are both tables of shape (vocabulary, vocabulary), in which
table[i, j] is the probability that token j comes straight after token i.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Array, floats

SIZES = (100, 300, 1000, 3000, 10_000, 30_000, 100_000)
LONGEST_PIECE = 50_000  # The most tokens that `pieces` draws at once.


def random_source(vocabulary: int, peakedness: float, rng: np.random.Generator) -> Array:
    """A table whose rows are drawn from the Dirichlet(1 − peakedness) distribution.

    At peakedness 0 every possible row is equally likely. Towards 1, each has a few favourites.
    """
    if vocabulary < 2:
        raise ValueError(f"A vocabulary needs at least 2 tokens, not {vocabulary}.")
    if not 0 <= peakedness < 1:
        raise ValueError(f"Peakedness must be 0 or more, and below 1, but it is {peakedness}.")
    return rng.dirichlet(np.full(vocabulary, 1 - peakedness), size=vocabulary)


def pieces(source: ArrayLike, length: int, rng: np.random.Generator) -> Iterator[Array]:
    """A chain of `length` tokens, in pieces that double in size up to LONGEST_PIECE.

    The first token is uniform. Each later one is the first whose running total, in the row of
    the token before, passes a uniform random number. A piece starts with the token that ended
    the last piece, so that no pair is lost between them.
    """
    if length < 2:
        raise ValueError(f"A chain needs at least 2 tokens to hold a pair, not {length}.")
    running = transitions(source).cumsum(axis=1)
    # Each token depends on the last, so NumPy can't do them all at once. For one number at a
    # time, Python's own lists are many times faster than arrays.
    totals = (running / running[:, -1:]).tolist()
    token, drawn = int(rng.integers(len(totals))), 1
    while drawn < length:
        piece = [token]
        for u in rng.random(min(drawn, LONGEST_PIECE, length - drawn)).tolist():
            token = bisect_right(totals[token], u)
            piece.append(token)
        drawn += len(piece) - 1
        yield np.fromiter(piece, np.int64, len(piece))


def chain(source: ArrayLike, length: int, rng: np.random.Generator) -> Array:
    """`length` tokens, each drawn from the row of the token before it."""
    first, *rest = pieces(source, length, rng)
    return np.concatenate([first, *(piece[1:] for piece in rest)])


def count_pairs(tokens: ArrayLike, vocabulary: int) -> Array:
    """counts[i, j] is the number of times that token j came straight after token i."""
    before, after = pairs(tokens, vocabulary)
    cells = before * vocabulary + after  # Number the table's cells row by row.
    return np.bincount(cells, minlength=vocabulary**2).reshape(vocabulary, vocabulary)


def running_counts(
    source: Array, length: int, rng: np.random.Generator
) -> Iterator[tuple[int, Array]]:
    """Count a chain piece by piece, keeping none of it. Yields (tokens so far, counts so far)."""
    counts = np.zeros(source.shape, dtype=np.int64)
    for piece in pieces(source, length, rng):
        counts = counts + count_pairs(piece, len(source))
        yield int(counts.sum()) + 1, counts


def bigram(counts: ArrayLike, smoothing: float = 0.5) -> Array:
    """model[i, j] = (counts[i, j] + smoothing) / the sum of that over row i.

    A context that was never seen gets the uniform guess, even with no smoothing.
    """
    if not 0 <= smoothing < np.inf:
        raise ValueError(f"Smoothing must be 0 or more, and finite, but it is {smoothing}.")
    counts = floats(counts)
    if (counts < 0).any():
        raise ValueError("A count can't be negative.")
    padded = counts + smoothing
    padded[~padded.any(axis=-1)] = 1
    return padded / padded.sum(axis=-1, keepdims=True)


def chain_loss(model: ArrayLike, tokens: ArrayLike) -> float:
    """The mean of −ln model[token before, token], in nats. It is ∞ if a pair was given 0."""
    model = transitions(model)
    with np.errstate(divide="ignore"):
        return float(0 - np.log(model[pairs(tokens, len(model))]).mean())


def expected_loss(model: ArrayLike, source: ArrayLike) -> float:
    """−Σ share[i] · source[i, j] · ln model[i, j]: the loss on an endless chain, with no luck."""
    model, source = transitions(model), transitions(source)
    if model.shape != source.shape:
        raise ValueError(f"The model has {len(model)} tokens, but the source has {len(source)}.")
    chance = long_run_shares(source)[:, None] * source  # Of each pair.
    with np.errstate(divide="ignore"):
        return float(0 - chance[chance > 0] @ np.log(model[chance > 0]))


def entropy_rate(source: ArrayLike) -> float:
    """The source's own expected loss, which no model can beat: the exact floor."""
    return expected_loss(source, source)


def long_run_shares(source: Array) -> Array:
    """Each token's share of an endless chain: the solution of share @ source = share, Σ share = 1.

    There is just one solution as long as some token can be reached from all of the others.
    """
    vocabulary = len(source)
    equations = np.vstack([source.T - np.eye(vocabulary), np.ones(vocabulary)])
    return np.linalg.lstsq(equations, np.append(np.zeros(vocabulary), 1))[0].clip(0)


class Experiment:
    """A random source, 20,000 held-out tokens from it, and its own loss on them: the floor.

    One random generator draws the source, the held-out tokens, then each training chain in turn.
    """

    def __init__(self, vocabulary: int = 50, peakedness: float = 0.7, seed: int = 0) -> None:
        self.rng = np.random.default_rng(seed)
        self.source = random_source(vocabulary, peakedness, self.rng)
        self.held_out = chain(self.source, 20_000, self.rng)
        self.floor = self.loss(self.source)

    def counts(self, size: int) -> Array:
        """The pair counts of a fresh training chain of `size` tokens."""
        parts = pieces(self.source, size, self.rng)
        return np.asarray(sum(count_pairs(piece, len(self.source)) for piece in parts))

    def loss(self, model: ArrayLike) -> float:
        """The model's loss on the held-out tokens."""
        return chain_loss(model, self.held_out)

    def sweep(self, sizes: Iterable[int] = SIZES, smoothing: float = 0.5) -> Iterator[float]:
        """For each size, count a fresh chain of that many tokens, and yield the held-out loss."""
        for size in sizes:
            yield self.loss(bigram(self.counts(size), smoothing))


def transitions(table: ArrayLike) -> Array:
    """`table` as an array, once it is known to hold a row of probabilities for each token."""
    table = floats(table)
    if table.ndim != 2 or table.shape[0] != table.shape[1]:
        raise ValueError(f"The table needs a row and a column per token, not shape {table.shape}.")
    if not np.allclose(table.sum(axis=1), 1, rtol=0, atol=1e-4) or (table < 0).any():
        raise ValueError("Each row must hold probabilities: 0 or more, and with a sum of 1.")
    return table


def pairs(tokens: ArrayLike, vocabulary: int) -> tuple[Array, Array]:
    """Every token but the last, and the token that follows each."""
    tokens = np.asarray(tokens)
    if tokens.ndim != 1 or len(tokens) < 2:
        raise ValueError(f"Pairs need a list of at least 2 tokens, not shape {tokens.shape}.")
    if tokens.dtype.kind not in "iu" or not 0 <= tokens.min() <= tokens.max() < vocabulary:
        raise ValueError(f"Tokens are whole numbers from 0 to {vocabulary - 1}.")
    tokens = tokens.astype(np.int64, copy=False)
    return tokens[:-1], tokens[1:]
