"""The training loop: measure the loss, find its gradient, step downhill, and repeat."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import floats, keep_freed_memory
from engine.nn import Network, cross_entropy
from engine.optim import SGD
from engine.protocols import plain
from engine.tensor import Tensor


class Diverged(ArithmeticError):
    """The steps were so large that the loss blew up."""


def train(
    model: Network, x: ArrayLike, labels: ArrayLike, lr: float, steps: int, reports: int = 100
) -> Iterator[tuple[int, float]]:
    """Gradient descent on all of the examples at once. Yields (updates so far, loss now)."""
    optimizer = SGD(model.parameters, lr)
    x = np.asfortranarray(floats(plain(x)))  # Stored by columns, as `linear` finds quickest.
    return descend(lambda step: cross_entropy(model(x), labels), optimizer, steps, reports)


def descend(
    loss_at: Callable[[int], Tensor], optimizer: SGD, steps: int, reports: int = 100
) -> Iterator[tuple[int, float]]:
    """Make `steps` updates, each on `loss_at(step)`.

    Yields (updates so far, loss now) about `reports` times, and always at the start and the end.
    """
    if steps < 0:
        raise ValueError(f"The number of steps must be 0 or more, but it is {steps}.")
    keep_freed_memory()
    every = max(1, steps // reports)
    for step in range(steps + 1):
        loss = loss_at(step)
        now = loss.item()
        if step == 0:
            ceiling = 100 * max(now, 1)
        elif not now < ceiling:  # Written this way round so that NaN counts too.
            raise Diverged(
                f"Training diverged at step {step}: the loss shot up to {now:.3g}. "
                f"Try a much lower learning rate than {optimizer.lr:g}."
            )
        if step % every == 0 or step == steps:
            yield step, now
        if step < steps:
            backward_pass = loss.backward_steps()
            del loss  # So the pass frees the record as it goes, and reuses the memory.
            for _ in backward_pass:
                pass
            optimizer.step()
