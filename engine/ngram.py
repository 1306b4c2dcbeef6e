"""The n-gram model: count what followed each context, as the bigram does for a single token."""

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Array
from engine.data.tokens import CONTEXT, Examples, as_contexts


class NGram:
    """p = (times the token followed the context + s) / (times the context came + s · vocabulary).

    It looks at the last `context` tokens, so n is context + 1, and s is the smoothing. The full
    table would be nearly all zeros, so we keep a sorted list of what we saw, and count in that.
    """

    def __init__(
        self, examples: Examples, context: int, vocabulary: int = 27, smoothing: float = 0.1
    ) -> None:
        if not 0 <= context <= CONTEXT:
            raise ValueError(f"The context can be 0 to {CONTEXT} tokens long, not {context}.")
        if not 0 < smoothing < np.inf:
            raise ValueError(f"Smoothing must be above 0, and finite, but it is {smoothing}.")
        self.context, self.vocabulary, self.smoothing = context, vocabulary, smoothing
        keys = self.keys(examples.contexts)
        self.contexts = np.sort(keys)
        self.pairs = np.sort(self.extended(keys, examples.targets))

    def keys(self, contexts: Array) -> Array:
        """One number for each context, with its last tokens as the digits."""
        keys = np.zeros(len(contexts), np.uint64)
        for column in contexts.T[CONTEXT - self.context :]:
            keys = self.extended(keys, column)
        return keys

    def extended(self, keys: Array, tokens: Array) -> Array:
        """The keys with one more digit.

        With hundreds of tokens a key can wrap around at 2⁶⁴. An odd base keeps every digit in
        play, so two contexts then share a key about once in 10¹⁹.
        """
        return keys * np.uint64(self.vocabulary | 1) + tokens.astype(np.uint64)

    def chance(self, keys: Array, tokens: Array) -> Array:
        """The smoothed share of each context's appearances that the token followed."""
        followed = times_in(self.pairs, self.extended(keys, tokens))
        came = times_in(self.contexts, keys)
        return (followed + self.smoothing) / (came + self.smoothing * self.vocabulary)

    def probabilities(self, contexts: ArrayLike) -> Array:
        """Each token's chance of coming next: (..., vocabulary) for contexts (..., CONTEXT)."""
        contexts = as_contexts(contexts, self.vocabulary)
        keys = self.keys(contexts.reshape(-1, CONTEXT)).reshape(*contexts.shape[:-1], 1)
        return self.chance(keys, np.arange(self.vocabulary))

    def losses(self, examples: Examples) -> Array:
        """−ln p[target] for each example."""
        return -np.log(self.chance(self.keys(examples.contexts), examples.targets))

    def seen(self, contexts: Array) -> Array:
        """How often each of these contexts, of shape (examples, CONTEXT), came in training."""
        return times_in(self.contexts, self.keys(contexts))


class InterpolatedNGram:
    """An n-gram that leans on shorter contexts for what it hasn't seen (Kneser and Ney, 1995).

    p = (max(followed − d, 0) + d · kinds · p with one token less) / came, where `kinds` counts the
    different tokens that followed the context. So each gives up d of its count, to be shared out.
    """

    def __init__(
        self, examples: Examples, context: int, vocabulary: int = 27, discount: float = 0.85
    ) -> None:
        self.discount = discount
        self.orders: list[tuple[NGram, Array]] = []  # Shortest first, with its contexts by kind.
        for length in range(context, -1, -1):
            counts = NGram(examples, length, vocabulary)
            keys = counts.keys(examples.contexts)
            first = np.unique(counts.extended(keys, examples.targets), return_index=True)[1]
            self.orders.insert(0, (counts, np.sort(keys[first])))
            # A shorter context counts each longer n-gram once, however often that came.
            examples = Examples(examples.contexts[first], examples.targets[first])

    def losses(self, examples: Examples) -> Array:
        """−ln p[target] for each example."""
        p = np.full(len(examples.targets), 1 / self.orders[0][0].vocabulary)
        for counts, by_kind in self.orders:
            keys = counts.keys(examples.contexts)
            followed = times_in(counts.pairs, counts.extended(keys, examples.targets))
            came, kinds = times_in(counts.contexts, keys), times_in(by_kind, keys)
            mixed = np.maximum(followed - self.discount, 0) + self.discount * kinds * p
            p = np.where(came > 0, mixed / np.maximum(came, 1), p)
        return -np.log(p)


def times_in(ordered: Array, keys: Array) -> Array:
    """How often each key is in a sorted array: where its run ends, less where it starts."""
    return np.searchsorted(ordered, keys, "right") - np.searchsorted(ordered, keys, "left")
