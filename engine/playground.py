"""Training on mini-batches, and looking at what the network has learnt."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from engine.arrays import Array
from engine.data.examples import LabelledExamples
from engine.data.plane import Plane
from engine.nn import Network, confusion, cross_entropy, linear
from engine.optim import OPTIMIZERS
from engine.tensor import Operand, Tensor
from engine.training import descend

MEASURED = 2000  # The curves of a larger data set follow a random sample of this many examples.


@dataclass
class Training:
    """A network's training so far."""

    model: Network
    data: LabelledExamples
    progress: float = 0.0
    steps: list[int] = field(default_factory=list)
    loss: list[float] = field(default_factory=list)
    held_out_loss: list[float] = field(default_factory=list)

    def confusion(self) -> Array:
        """counts[i, j] is the number of held-out examples of class i predicted to be class j."""
        x = self.data.held_x
        guesses = [self.model.predict(x[i : i + MEASURED]) for i in range(0, len(x), MEASURED)]
        return confusion(self.data.held_labels, np.concatenate(guesses), len(self.data.names))

    def held_out_accuracy(self) -> float:
        """The share of all held-out examples that are predicted rightly."""
        return float(self.confusion().trace() / len(self.data.held_labels))


def batches(examples: int, size: int, seed: int = 0) -> Iterator[Array]:
    """Row numbers, `size` at a time, for ever. The rows are shuffled afresh for each pass.

    Rows left over at the end of a pass sit it out, since a tiny batch gives a wild step.
    """
    if size < 1:
        raise ValueError(f"A batch needs at least one example, but its size is {size}.")
    rng, size = np.random.default_rng(seed), min(size, examples)
    while True:
        order = rng.permutation(examples)
        yield from order[: examples - examples % size].reshape(-1, size)


def fit(
    model: Network,
    data: LabelledExamples,
    steps: int = 1000,
    batch: int = 32,
    optimiser: str = "adam",
    lr: float = 0.02,
    l1: float = 0.0,
    l2: float = 0.0,
) -> Iterator[Training]:
    """Make `steps` updates, each on one mini-batch. Yields the run so far about 50 times."""
    if optimiser not in OPTIMIZERS:
        raise ValueError(f"No optimiser {optimiser!r}: choose from {', '.join(OPTIMIZERS)}.")
    rule = OPTIMIZERS[optimiser](model.parameters, lr, l1, l2)
    stream, run = batches(len(data.labels), batch), Training(model, data)

    def batch_loss(step: int) -> Tensor:
        rows = next(stream)
        return cross_entropy(model(data.x[rows]), data.labels[rows])

    for step, _ in descend(batch_loss, rule, steps, reports=50):
        run.progress = step / max(steps, 1)
        run.steps.append(step)
        run.loss.append(model.loss(data.x[:MEASURED], data.labels[:MEASURED]))
        run.held_out_loss.append(model.loss(data.held_x[:MEASURED], data.held_labels[:MEASURED]))
        yield run


def classifier(model: Network, data: Plane) -> Callable[[Array], Array]:
    """The function from points (n, 2) to the classes (n,) that the model predicts there."""
    return lambda xy: model.predict(data.inputs(xy))


def responses(model: Network, data: Plane, side: int = 16) -> dict[str, Array]:
    """Each hidden unit's output (side, side) over the plane. "2.5" is layer 2's fifth unit.

    With no hidden layer, the scores are made straight from the features, so it gives those.
    """
    h: Operand = (features := data.inputs(data.grid(side)))
    outputs: dict[str, Array] = {}
    for layer, (weights, bias) in enumerate(model.layers[:-1], 1):
        h = model.activation(linear(h, weights, bias))
        outputs |= {f"{layer}.{unit}": column for unit, column in enumerate(h.data.T, 1)}
    outputs = outputs or dict(zip(data.features, features.T, strict=True))
    return {name: column.reshape(side, side) for name, column in outputs.items()}
