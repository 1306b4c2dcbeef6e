"""Judging a model on held-out examples: those that it never trained on."""

from collections.abc import Iterable, Iterator

import numpy as np

from engine.arrays import Array
from engine.nn import Network, cross_entropy

BATCH = 2000


def scores_for(model: Network, x: Array) -> Array:
    """The model's scores (examples, classes), for any number of examples x (examples, inputs).

    Going a batch at a time keeps the hidden layers small enough for the processor's cache.
    """
    batches = range(0, max(len(x), 1), BATCH)
    return np.concatenate([model(x[start : start + BATCH]).data for start in batches])


def evaluate(model: Network, x: Array, labels: Array) -> tuple[float, float]:
    """The model's loss and accuracy on x (examples, inputs) and labels (examples,)."""
    if len(labels) == len(x) > BATCH:  # In batches, a large table needs no more memory.
        parts = [slice(start, start + BATCH) for start in range(0, len(x), BATCH)]
        results = [evaluate(model, x[part], labels[part]) for part in parts]
        loss, accuracy = np.average(results, axis=0, weights=[len(x[part]) for part in parts])
        return float(loss), float(accuracy)
    scores = model(x).data
    return float(cross_entropy(scores, labels)), float(np.mean(scores.argmax(axis=-1) == labels))


def stop_early(
    model: Network, training: Iterable[tuple[int, float]], x: Array, labels: Array
) -> Iterator[tuple[int, float, float]]:
    """Follow `training`, and then put back the parameters that did best on x and labels.

    Yields (updates so far, training loss, loss on x) at each of the training's reports.
    """
    lowest, kept = np.inf, [w.data.copy() for w in model.parameters]
    for step, loss in training:
        held_out = model.loss(x, labels)
        if held_out < lowest:
            lowest, kept = held_out, [w.data.copy() for w in model.parameters]
        yield step, loss, held_out
    for w, best in zip(model.parameters, kept, strict=True):
        w.data = best
