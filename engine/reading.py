"""Using a transformer: what it makes of some tokens, and what it writes next. No graph is kept."""

from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Array, floats
from engine.attention import attention, causal_softmax, match
from engine.data import names
from engine.data.tokens import decode
from engine.probability import log_softmax, sample, softmax, top_p
from engine.scaling import OnProgress, quietly
from engine.tensor import Tensor, uncopied
from engine.transformer import Transformer

OneHead = Callable[[Array, Array, Array], ArrayLike]
"""Causal attention in plain NumPy: q, k, v and the result are all (places, size)."""


class KeyValueCache:
    """One layer's attention, with a memory. A place's key and value never change, since it can't
    see what comes later. So they are kept, and a new token costs only its own work.
    """

    def __init__(self, room: int, own: OneHead | None = None) -> None:
        self.room, self.own, self.used = room, own, 0

    def __call__(self, q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        """Attention for the next places, over all so far. Each is (heads, new places, size)."""
        heads, new, size = q.shape
        if self.used == 0:
            self.kept = np.empty((3, heads, self.room, size), q.dtype)
        self.kept[:, :, self.used : self.used + new] = q.peek(), k.peek(), v.peek()
        self.used += new
        Q, K, V = self.kept[:, :, : self.used]
        if self.own is None:
            return attention(q, uncopied(K), uncopied(V))
        return Tensor(head_by_head(self.own, Q, K, V)[:, -new:])


def head_by_head(own: OneHead, Q: Array, K: Array, V: Array) -> Array:
    """Run a function for one head on each of (heads, places, size)."""
    out = np.empty_like(V)
    for head, (q, k, v) in enumerate(zip(Q, K, V, strict=True)):
        answer = own(q.copy(), k.copy(), v.copy())
        if np.shape(answer) != v.shape:
            raise ValueError(
                f"attention(q, k, v) must return an array of v's shape, {v.shape}, "
                f"and not {np.shape(answer)}."
            )
        out[head] = floats(answer)
    return out


def advance(
    model: Transformer,
    tokens: ArrayLike,
    caches: Sequence[KeyValueCache],
    start: int = 0,
    progress: OnProgress = quietly,
) -> list[Array]:
    """The residual stream (places, width) of some more tokens: at first, and after each block."""
    if np.ndim(tokens) != 1:
        raise ValueError(f"Give one list of tokens, and not shape {np.shape(tokens)}.")
    streams = [model.embed(tokens, start).peek()]
    for layer, cache in enumerate(caches):
        # Only the numbers go on, so each block's graph is freed as soon as it has run.
        streams.append(model.block(uncopied(streams[-1]), layer, cache).peek())
        progress((layer + 1) / len(caches))
    return streams


class Reading:
    """One pass over a list of tokens, which can then be asked about without running it again.

    `attention` is a function for one head, to use in place of the engine's. `progress` hears
    the share of the blocks that have run.
    """

    def __init__(
        self,
        model: Transformer,
        tokens: ArrayLike,
        attention: OneHead | None = None,
        progress: OnProgress = quietly,
    ) -> None:
        self.model, self.tokens = model, np.array(tokens)
        room = self.tokens.size
        self.caches = [KeyValueCache(room, attention) for _ in range(model.design.layers)]
        self.streams = advance(model, self.tokens, self.caches, progress=progress)
        self.last_scores = self.scores_from(self.streams[-1][-1])
        self.known_surprises: Array | None = None
        self.known_layers: dict[int, Array] = {}

    def scores_from(self, stream: Array) -> Array:
        return np.ascontiguousarray(self.model.scores(Tensor(stream)).peek())

    def scores(self, place: int = -1) -> Array:
        """(vocabulary,): the scores for the token after this place."""
        found = self.last_scores if place == -1 else self.scores_from(self.streams[-1][place])
        return found.astype(np.float64)

    def probabilities(self, temperature: float = 1.0, mass: float = 1.0) -> Array:
        """(vocabulary,): the next token's chances, at this temperature and then top-p."""
        return chances(self.scores(), temperature, mass)

    def surprises(self) -> Array:
        """(places − 1,): −ln p of each token from the second on. Their mean is the loss."""
        if self.known_surprises is None:
            stream, targets = self.streams[-1][:-1], self.tokens[1:]
            found = np.empty(len(targets))
            for start in range(0, len(targets), 32):  # GPT-2 has 50,257 scores for each place.
                piece = slice(start, start + 32)
                ln_p = log_softmax(self.scores_from(stream[piece]))
                found[piece] = -ln_p[np.arange(len(ln_p)), targets[piece]]
            self.known_surprises = found
        return self.known_surprises.copy()

    def by_layer(self, place: int = -1) -> Array:
        """(layers + 1, vocabulary): the chances after this place, if it stopped after i blocks."""
        if place not in self.known_layers:
            rows = np.array([stream[place] for stream in self.streams])
            self.known_layers = {place: softmax(self.scores_from(rows).astype(np.float64))}
        return self.known_layers[place].copy()

    def attention_maps(self, layer: int) -> Array:
        """(heads, places, places): row i holds the weight that place i gives to each place."""
        if not self.model.design.heads:
            raise ValueError("This model has no heads, so it has no attention to show.")
        Q, K, _ = self.caches[layer].kept
        return causal_softmax(match(Q, K)).data


def chances(scores: Array, temperature: float, mass: float) -> Array:
    """Softmax at a temperature, and then top-p."""
    p = softmax(scores.astype(np.float64), temperature)
    return p if mass == 1 else top_p(p, mass)


def write(
    model: Transformer,
    prompt: ArrayLike,
    length: int,
    temperature: float = 1.0,
    mass: float = 1.0,
    seed: int = 0,
    attention: OneHead | None = None,
    progress: OnProgress = quietly,
) -> Iterator[int]:
    """Yield `length` tokens that follow the prompt's, each drawn from the model's chances.

    Whenever the context overflows, the model starts again from its newest three quarters.
    `progress` follows each such reading of many tokens, and the prompt's.
    """
    rng, context = np.random.default_rng(seed), model.design.context
    tokens, read = np.asarray(prompt).tolist()[-context:], 0
    for _ in range(length):
        if len(tokens) > context:
            tokens, read = tokens[-max(1, 3 * context // 4) :], 0
        if read == 0:
            room = min(context, len(tokens) + length)
            caches = [KeyValueCache(room, attention) for _ in range(model.design.layers)]
        last = advance(model, tokens[read:], caches, read, quietly if read else progress)[-1][-1]
        read = len(tokens)
        scores = model.scores(Tensor(last)).peek()
        tokens.append(int(sample(chances(scores, temperature, mass), rng)))
        yield tokens[-1]


def write_names(model: Transformer, count: int, seed: int = 0) -> list[str]:
    """Names from a model that was trained on them. Each is written from the end mark to another."""
    found = []
    for own_seed in np.random.default_rng(seed).integers(2**32, size=count):
        tokens = write(model, [names.END], names.LONGEST, seed=own_seed)
        found.append(decode(takewhile(lambda token: token != names.END, tokens), names.ALPHABET))
    return found
