"""The playground's training, run on someone else's Layer and optimizer classes.

The numbers are copied into an engine Network as it goes, so that the same charts can draw them.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from engine.data.examples import LabelledExamples
from engine.nn import ACTIVATIONS, Network
from engine.playground import Training, batches
from engine.training import Diverged

REPORTS = 50


class PlainDescent:
    """w ← w − lr · g, for any tensors that have .data and .grad."""

    def __init__(self, parameters: Sequence[Any], lr: float) -> None:
        self.parameters, self.lr = parameters, lr

    def step(self) -> None:
        for w in self.parameters:
            w.data, w.grad = w.data - self.lr * w.grad, None


def fit_assembled(
    model: Network,
    data: LabelledExamples,
    make_layer: Callable[..., Any],
    make_optimizer: Callable[..., Any],
    steps: int = 1000,
    batch: int = 32,
    lr: float = 0.02,
    l1: float = 0.0,
    l2: float = 0.0,
) -> Iterator[Training]:
    """`playground.fit` for a ReLU network: the same start, the same batches and the same result."""
    if model.activation is not ACTIVATIONS["relu"]:
        raise ValueError("A network of your own layers can only use ReLU.")
    rng = np.random.default_rng(0)
    layers = [make_layer(*weights.shape[::-1], rng) for weights, _ in model.layers]
    parameters = [w for layer in layers for w in layer.parameters]
    copy_numbers(model.parameters, parameters)
    optimizer, run = make_optimizer(parameters, lr), Training(model, data)
    stream = batches(len(data.labels), batch)
    for step in range(steps + 1):
        rows = next(stream)
        loss = scores_of(layers, data.x[rows]).cross_entropy(data.labels[rows])
        if step == 0:
            ceiling = 100 * max(float(loss.data), 1)
        elif not loss.data < ceiling:
            raise Diverged(f"Training diverged at step {step}. Try a much lower learning rate.")
        if step % max(1, steps // REPORTS) == 0 or step == steps:
            copy_numbers(parameters, model.parameters)
            run.progress = step / max(steps, 1)
            run.steps.append(step)
            run.loss.append(model.loss(data.x, data.labels))
            run.held_out_loss.append(model.loss(data.held_x, data.held_labels))
            yield run
        loss.backward()
        for weights in parameters[::2]:  # The penalties spare the biases.
            weights.grad = weights.grad + l2 * weights.data + l1 * np.sign(weights.data)
        optimizer.step()


def scores_of(layers: Sequence[Any], h: Any) -> Any:
    for layer in layers[:-1]:
        h = layer(h).relu()
    return layers[-1](h)


def copy_numbers(sources: Sequence[Any], targets: Sequence[Any]) -> None:
    for source, target in zip(sources, targets, strict=True):
        target.data = source.data.copy()
