"""Optimizers: the ways to turn gradients into a change of the weights."""

from collections.abc import Sequence

import numpy as np

from engine.arrays import Array, floats
from engine.tensor import Tensor


class SGD:
    """Gradient descent: w ← w − lr · g.

    `l2` adds the penalty ½ · l2 · Σ w² to the loss, and `l1` adds l1 · Σ |w|. Both spare biases.
    """

    def __init__(
        self, parameters: Sequence[Tensor], lr: float, l1: float = 0.0, l2: float = 0.0
    ) -> None:
        if not lr >= 0:
            raise ValueError(f"The learning rate must be 0 or more, but it is {lr}.")
        self.parameters, self.lr, self.l1, self.l2 = leaves(parameters), lr, l1, l2
        self.steps = 0

    def step(self) -> None:
        """Move each parameter downhill, and clear its gradient for the next backward pass."""
        self.steps += 1
        for w in self.parameters:
            w.subtract(self.lr * self.take_gradient(w))

    def take_gradient(self, w: Tensor) -> Array:
        """w's gradient, with the penalties'. It is 0 if the loss didn't use w."""
        g, w.grad = w.grad, None
        if g is None:
            return np.zeros_like(w.peek())
        if g.shape != w.array.shape:
            raise ValueError(f".grad must have its Tensor's shape, {w.shape}, and not {g.shape}.")
        if self.l2 and g.ndim > 1:
            g = g + self.l2 * w.peek()
        if self.l1 and g.ndim > 1:
            g = g + self.l1 * np.sign(w.peek())
        return g

    def take_gradients(self) -> Array:
        """Every gradient, laid end to end, so that a formula runs once and not once for each."""
        return floats(np.concatenate([self.take_gradient(w) for w in self.parameters], axis=None))


class Momentum(SGD):
    """A ball with inertia: v ← 0.9 · v + g, then w ← w − lr · v."""

    v: Array | float = 0.0

    def step(self) -> None:
        self.steps += 1
        self.v = 0.9 * self.v + self.take_gradients()
        subtract_from(self.parameters, self.lr * self.v)


class Adam(SGD):
    """w ← w − lr · (average of g) / √(average of g²), where older steps count for less.

    Every weight then moves by about lr a step, however large or small its gradient is.
    """

    m: Array | float = 0.0
    v: Array | float = 0.0

    def step(self) -> None:
        self.steps += 1
        g = self.take_gradients()
        self.m *= 0.9
        self.m += g
        self.v *= 0.999
        self.v += np.square(g, out=g)  # g is our own copy, so its memory serves each step below.
        # m and v are fading sums. Dividing by 1 + 0.9 + 0.9² + …, or the like, gives averages.
        m_count, v_count = (1 - 0.9**self.steps) / 0.1, (1 - 0.999**self.steps) / 0.001
        size = np.sqrt(self.v, out=g)
        size += 1e-8 * v_count**0.5  # Keeps 0 / 0 away.
        change = np.divide(self.m, size, out=g)
        change *= self.lr * v_count**0.5 / m_count
        subtract_from(self.parameters, change)


def subtract_from(parameters: Sequence[Tensor], change: Array) -> None:
    """Give each parameter its own stretch of one long vector of changes."""
    start = 0
    for w in parameters:
        stop = start + w.array.size
        w.subtract(change[start:stop].reshape(w.array.shape))
        start = stop


def leaves(parameters: Sequence[Tensor]) -> list[Tensor]:
    """Each of the parameters once, when it is known that moving them would change the model."""
    found = list(parameters)
    if not found or not all(isinstance(w, Tensor) and not w.inputs for w in found):
        raise ValueError(
            "An optimizer moves a list of leaves, each made by Tensor(array). Do any scaling "
            "inside the brackets: Tensor(array * 0.1), and not Tensor(array) * 0.1."
        )
    return list(dict.fromkeys(found))


OPTIMIZERS = {"sgd": SGD, "momentum": Momentum, "adam": Adam}
