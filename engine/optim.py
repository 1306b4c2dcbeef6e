"""Optimizers: the ways to turn gradients into a change of the weights."""

from collections.abc import Sequence

import numpy as np

from engine.arrays import Array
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
        self.parameters, self.lr, self.l1, self.l2 = list(parameters), lr, l1, l2
        self.steps = 0
        self.memory: dict[Tensor, list[Array]] = {}  # What Momentum and Adam keep between steps.

    def step(self) -> None:
        """Move each parameter downhill, and clear its gradient for the next backward pass."""
        self.steps += 1
        for w in self.parameters:
            g, w.grad = w.grad, None
            if g is None:
                continue
            if self.l2 and g.ndim > 1:
                g += self.l2 * w.data
            if self.l1 and g.ndim > 1:
                g += self.l1 * np.sign(w.data)
            w.data -= self.change(w, g)

    def change(self, w: Tensor, g: Array) -> Array:
        """What to subtract from w, given its gradient g. It may overwrite g."""
        g *= self.lr
        return g


class Momentum(SGD):
    """A ball with inertia: v ← 0.9 · v + g, then w ← w − lr · v."""

    def change(self, w: Tensor, g: Array) -> Array:
        (v,) = self.memory.get(w) or self.memory.setdefault(w, [np.zeros_like(g)])
        v *= 0.9
        v += g
        return self.lr * v


class Adam(SGD):
    """w ← w − lr · m / √v, where m and v are running averages of g and g².

    Every weight then moves by about lr a step, however large or small its gradient is.
    """

    def change(self, w: Tensor, g: Array) -> Array:
        m, v = self.memory.get(w) or self.memory.setdefault(w, [np.zeros_like(g) for _ in "mv"])
        m *= 0.9
        m += g
        v *= 0.999
        v += np.square(g, out=g)
        # m and v are fading sums. Dividing by the sum of the fading factors makes them averages.
        m_count, v_count = (1 - 0.9**self.steps) / 0.1, (1 - 0.999**self.steps) / 0.001
        size = np.sqrt(v, out=g)
        size += 1e-8 * v_count**0.5
        move = np.divide(m, size, out=g)
        move *= self.lr * v_count**0.5 / m_count
        return move


OPTIMIZERS = {"sgd": SGD, "momentum": Momentum, "adam": Adam}
