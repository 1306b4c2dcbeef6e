"""Training a transformer to predict the next token, and testing it on what was held out."""

from collections.abc import Iterator

import numpy as np

from engine.arrays import Array
from engine.data.names import Names
from engine.data.passages import Passages, PassageSource, name_passages
from engine.nn import cross_entropy
from engine.optim import Adam
from engine.probability import log_softmax
from engine.tensor import Tensor, record
from engine.training import descend
from engine.transformer import Design, Transformer

PASSAGES = 16  # In a batch.


def pretrain(
    model: Transformer,
    source: Names | PassageSource,
    tokens: float,
    seed: int = 0,
    reports: int = 100,
    lr: float | None = None,
) -> Iterator[tuple[int, float]]:
    """Train on `tokens` tokens, to the nearest batch. The rate climbs to `lr`, and falls to 0.

    Yields (tokens so far, loss on the next batch) about `reports` times, and at both ends.
    """
    places = model.design.context
    steps = round(tokens / (PASSAGES * places))
    rate = peak_rate(model.design) if lr is None else lr
    optimizer = Adam(model.parameters, rate)
    fresh = passage_batches(as_passage_source(source), places, seed)

    def loss_at(step: int) -> Tensor:
        optimizer.lr = rate * schedule(step, steps)
        batch = next(fresh)
        scores, scored = model(batch.tokens), batch.shares > 0
        if scored.all():
            return cross_entropy(scores, batch.targets)
        return cross_entropy(masked_rows(scores, scored), batch.targets[scored])

    for step, loss in descend(loss_at, optimizer, steps, reports):
        yield step * PASSAGES * places, loss


def masked_rows(x: Tensor, mask: Array) -> Tensor:
    """x[mask], with a quicker gradient, since a mask picks no row twice."""

    def put_back(G: Array) -> Array:
        whole = np.zeros(x.shape, G.dtype)
        whole[mask] = G
        return whole

    return record("index", x.peek()[mask], (x, put_back))


def peak_rate(design: Design) -> float:
    """Wider models do best with smaller steps."""
    return 0.01 * (design.width / 32) ** -0.5


def schedule(step: int, steps: int) -> float:
    """The share of the peak rate: up in a line for a tenth of the steps, then down in a line."""
    done = (step + 1) / (steps + 2)
    return min(done / 0.1, (1 - done) / 0.9)


def passage_batches(source: PassageSource, places: int, seed: int) -> Iterator[Passages]:
    """Fresh batches for ever, drawn many at a time."""
    rng = np.random.default_rng([seed, 1])
    while True:
        drawn = source.passages(32 * PASSAGES, places, rng)
        yield from map(Passages, *(part.reshape(32, PASSAGES, -1) for part in drawn))


def as_passage_source(source: Names | PassageSource) -> PassageSource:
    return name_passages(source) if isinstance(source, Names) else source


def held_out_scores(
    model: Transformer, source: Names | PassageSource
) -> Iterator[tuple[Array, Array, Array]]:
    """(scores, targets, shares) of the scored places, a few passages at a time."""
    test = as_passage_source(source).held_out_passages(model.design.context)
    count = max(1, 512 // test.tokens.shape[1])
    for start in range(0, len(test.tokens), count):
        tokens, targets, shares = (part[start : start + count] for part in test)
        scored = shares > 0
        places = np.flatnonzero(scored.any(axis=0))[-1] + 1  # Later places change nothing.
        scores = model(tokens[:, :places]).peek()
        yield scores[scored[:, :places]], targets[scored], shares[scored]


def passage_loss(model: Transformer, source: Names | PassageSource) -> float:
    """Nats for each held-out token: the very tokens that `language.held_out_loss` scores."""
    total = 0.0
    for scores, targets, shares in held_out_scores(model, source):
        total -= shares @ log_softmax(scores)[np.arange(len(targets)), targets]
    return float(total)


def passage_accuracy(model: Transformer, source: Names | PassageSource) -> float:
    """The share of the held-out tokens that get the top score."""
    pieces = held_out_scores(model, source)
    return float(sum(shares @ (z.argmax(axis=-1) == targets) for z, targets, shares in pieces))
