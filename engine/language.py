"""A neural language model: embeddings of the last few tokens, one hidden layer, then scores."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np

from engine.arrays import Array
from engine.data.examples import CONTEXT, Examples, Source
from engine.nn import cross_entropy, linear
from engine.optim import Adam
from engine.probability import log_softmax
from engine.tensor import Tensor
from engine.training import descend

BATCH = 128


class LanguageModel:
    """scores = W₂ · relu(W₁ · [embeddings of the context, side by side] + b₁) + b₂, in float32."""

    def __init__(self, width: int, vocabulary: int = 27, seed: int = 0) -> None:
        if width < 1:
            raise ValueError(f"The hidden layer needs a width of 1 or more, not {width}.")
        rng = np.random.default_rng(seed)

        def normal(*shape: int, spread: float) -> Tensor:
            return Tensor(rng.normal(0, spread, shape).astype(np.float32))

        size = embedding_size(width)
        inputs = CONTEXT * size
        self.width = width
        self.embeddings = normal(vocabulary, size, spread=1)
        self.hidden = normal(width, inputs, spread=inputs**-0.5), normal(width, spread=0)
        self.output = normal(vocabulary, width, spread=0), normal(vocabulary, spread=0)
        self.parameters = [self.embeddings, *self.hidden, *self.output]

    def __call__(self, contexts: Array) -> Tensor:
        """Scores (examples, vocabulary) for contexts (examples, CONTEXT)."""
        x = self.embeddings[contexts].reshape(len(contexts), -1)
        return linear(linear(x, *self.hidden).relu(), *self.output)

    def scores(self, contexts: Array) -> Array:
        """The same scores, as a plain array."""
        return self(contexts).data


def embedding_size(width: int) -> int:
    """How many numbers stand for each token: √width, so that the whole model grows together."""
    return max(2, round(width**0.5))


def parameter_count(width: int, vocabulary: int = 27) -> int:
    """N: the embeddings, and the weights and biases of both layers."""
    size = embedding_size(width)
    return vocabulary * size + (CONTEXT * size + 1) * width + (width + 1) * vocabulary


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

    def scores(self, contexts: Array) -> Array:
        """Scores (examples, vocabulary) for contexts (examples, CONTEXT)."""


def held_out_loss(model: Predictor, source: Source) -> float:
    """The average of −ln p[next token] over the source's held-out examples, in nats."""
    contexts, targets = source.held_out
    loss = 0.0
    for start in range(0, len(targets), 512):  # A piece at a time, to keep memory small.
        piece = slice(start, start + 512)
        log_p = log_softmax(model.scores(contexts[piece]))
        loss -= source.shares[piece] @ log_p[np.arange(len(log_p)), targets[piece]]
    return float(loss)
