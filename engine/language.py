"""A neural language model: embeddings of the last few tokens, one hidden layer, then scores."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import FEW_ROWS, Array, one_hot, sum_by_index
from engine.checks import checked_tokens
from engine.data import names
from engine.data.tokens import CONTEXT, Examples, LetterSource, Source, decode
from engine.nn import cross_entropy, linear
from engine.optim import Adam
from engine.probability import log_softmax, sample, softmax
from engine.tensor import Tensor, record
from engine.training import descend

BATCH = 128


def embed(table: Tensor, contexts: ArrayLike) -> Tensor:
    """Look up each token's row of the table, and lay the rows of one context side by side.

    table is (vocabulary, size), contexts is (..., places), and the result is
    (..., places · size). A lookup equals one-hot @ table, so its gradient is one-hotᵀ @ G.
    """
    tokens = np.array(contexts)
    (vocabulary, size), places = table.shape, tokens.shape[-1]
    rows = table.peek().take(tokens, axis=0)

    def gather(G: Array) -> Array:
        if vocabulary > FEW_ROWS:  # The same sums, without all the zeros.
            return sum_by_index(tokens, G.reshape(rows.shape), vocabulary)
        hot = one_hot(tokens.reshape(-1, places).T, vocabulary, G.dtype)
        G = G.reshape(-1, places, size).transpose(1, 2, 0)  # (places, size, examples)
        return (G @ hot).sum(axis=0).T  # The table gets a share from each place.

    return record("embed", rows.reshape(*tokens.shape[:-1], places * size), (table, gather))


class LanguageModel:
    """scores = W₂ · relu(W₁ · [embeddings of the context, side by side] + b₁) + b₂, in float32."""

    def __init__(
        self, width: int, vocabulary: int = 27, seed: int = 0, context: int = CONTEXT
    ) -> None:
        if context < 1:
            raise ValueError(f"The context needs 1 token or more, not {context}.")
        if width < 1:
            raise ValueError(f"The hidden layer needs a width of 1 or more, not {width}.")
        rng = np.random.default_rng(seed)

        def normal(*shape: int, spread: float) -> Tensor:
            return Tensor(rng.normal(0, spread, shape).astype(np.float32))

        size = embedding_size(width)
        inputs = context * size
        self.width, self.context = width, context
        self.embeddings = normal(vocabulary, size, spread=1)
        self.hidden = normal(width, inputs, spread=inputs**-0.5), normal(width, spread=0)
        self.output = normal(vocabulary, width, spread=0), normal(vocabulary, spread=0)
        self.parameters = [self.embeddings, *self.hidden, *self.output]

    def __call__(self, contexts: Array) -> Tensor:
        """Scores (examples, vocabulary) for contexts (examples, context)."""
        x = embed(self.embeddings, contexts)
        return linear(linear(x, *self.hidden).relu(), *self.output)

    def probabilities(self, contexts: ArrayLike) -> Array:
        """Each token's chance of coming next: (..., vocabulary) for contexts (..., context)."""
        contexts = checked_tokens(contexts, len(self.embeddings))
        if contexts.shape[-1:] != (self.context,):
            raise ValueError(
                f"A context holds {self.context} tokens, but this has shape {contexts.shape}."
            )
        scores = self(contexts.reshape(-1, self.context)).data.astype(np.float64)
        return softmax(scores).reshape(*contexts.shape[:-1], -1)

    def losses(self, examples: Examples) -> Array:
        """−ln p[target] for each example. It goes a piece at a time, to keep memory small."""
        pieces = []
        for start in range(0, len(examples.targets), 512):
            contexts, targets = (part[start : start + 512] for part in examples)
            pieces.append(-log_softmax(self(contexts).data)[np.arange(len(targets)), targets])
        return np.concatenate(pieces)


def embedding_size(width: int) -> int:
    """How many numbers stand for each token: √width, so that the whole model grows together."""
    return max(2, round(width**0.5))


def parameter_count(width: int, vocabulary: int = 27, context: int = CONTEXT) -> int:
    """N: the embeddings, and the weights and biases of both layers."""
    size = embedding_size(width)
    return vocabulary * size + (context * size + 1) * width + (width + 1) * vocabulary


def learning_rate(width: int, steps: int) -> float:
    """The rate to start from. Wider models and longer runs do best with smaller steps."""
    return 0.02 * (width / 64) ** -0.5 * (max(steps, 100) / 1000) ** -0.2


def batches(source: Source, seed: int) -> Iterator[Examples]:
    """Fresh batches for ever. Drawing many at once is quicker than drawing each."""
    rng = np.random.default_rng([seed, 1])  # A stream apart from the one that made the weights.
    while True:
        contexts, targets = source.draw(32 * BATCH, rng)
        yield from map(Examples, contexts.reshape(32, BATCH, -1), targets.reshape(32, BATCH))


def learn(
    model: LanguageModel, source: Source, tokens: float, seed: int = 0, reports: int = 100
) -> Iterator[tuple[int, float]]:
    """Train on `tokens` tokens, to the nearest batch, with a rate that falls in a line to 0.

    Every batch is drawn afresh and used once. Yields (tokens so far, loss on the next batch)
    about `reports` times, and always at the start and the end.
    """
    steps = round(tokens / BATCH)
    rate = learning_rate(model.width, steps)
    optimizer, fresh = Adam(model.parameters, rate), batches(source, seed)

    def loss_at(step: int) -> Tensor:
        optimizer.lr = rate * (1 - step / (steps + 1))
        contexts, targets = next(fresh)
        return cross_entropy(model(contexts), targets)

    for step, loss in descend(loss_at, optimizer, steps, reports):
        yield step * BATCH, loss


class Predictor(Protocol):
    """Any language model: this file's, or an n-gram."""

    def probabilities(self, contexts: ArrayLike) -> Array:
        """Each token's chance of coming next: (..., vocabulary) for contexts (..., CONTEXT)."""

    def losses(self, examples: Examples) -> Array:
        """−ln p[target] for each example."""


def held_out_loss(model: Predictor, source: Source) -> float:
    """The average of −ln p[next token] over the source's held-out examples, in nats."""
    return float(source.shares @ model.losses(source.held_out))


def generate(model: Predictor, contexts: Array, length: int, seed: int = 0) -> Array:
    """Draw a token, slide it into the context, and repeat.

    contexts is (samples, places), and the result is the new tokens, (samples, length).
    """
    rng, tokens, places = np.random.default_rng(seed), contexts, contexts.shape[1]
    for _ in range(length):
        drawn = sample(model.probabilities(tokens[:, -places:]), rng)
        tokens = np.column_stack([tokens, drawn])
    return tokens[:, places:]


def invent_names(model: Predictor, count: int, seed: int = 0) -> list[str]:
    """Generate from an empty context, and cut each result at its first end mark."""
    rows = generate(model, np.full((count, CONTEXT), names.END), names.LONGEST, seed)
    return [decode(row, names.ALPHABET).partition(".")[0] for row in rows]


def invent_text(model: Predictor, source: LetterSource, length: int, seed: int = 0) -> str:
    """Carry on from a held-out context for `length` characters."""
    return decode(generate(model, source.held_out.contexts[:1], length, seed)[0], source.alphabet)
