"""What a transformer needs besides attention: a lookup, normalisation, and a smooth ReLU."""

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Array, as_rows, sum_by_index, sum_rows
from engine.checks import checked_tokens
from engine.tensor import Operand, Tensor, record, value

STEEPNESS, BEND = (2 / np.pi) ** 0.5, 0.044715  # With these, tanh follows the bell curve's area.


def lookup(table: Tensor, tokens: ArrayLike) -> Tensor:
    """Each token's row of the table: (..., width) for tokens (...) and (vocabulary, width).

    A row's gradient is the sum of the gradients of all its copies.
    """
    vocabulary = len(table)
    indices = checked_tokens(tokens, vocabulary)
    rows = np.asfortranarray(table.peek().take(indices.ravel(), axis=0))  # As `linear` stores them.
    return record(
        "lookup",
        rows.reshape(*indices.shape, -1),
        (table, lambda G: sum_by_index(indices, G, vocabulary)),
    )


def layer_norm(x: Operand, gain: Operand, bias: Operand) -> Tensor:
    """gain · z + bias, where z = (x − mean) / spread, along the last axis of (..., width).

    Shifting or stretching a row of x changes nothing, so its gradient has no part along 1 or z.
    """
    X, scale = value(x), value(gain)
    width = X.shape[-1]
    z = as_rows(X).T  # (width, examples)
    z = z - sum_rows(z) / width
    shrink = (sum_rows(z * z) / width + 1e-5) ** -0.5  # 1 / spread
    z *= shrink

    def rule(G: Array) -> Array:
        g = (as_rows(G) * scale).T
        g -= z * (sum_rows(g * z) / width)
        g -= sum_rows(g) / width
        g *= shrink
        return g.T.reshape(X.shape)

    return record(
        "layer_norm",
        (z.T * scale + value(bias)).reshape(X.shape),
        (x, rule),
        (gain, lambda G: np.vecdot(as_rows(G).T, z)),
        (bias, lambda G: sum_rows(as_rows(G))),
    )


def gelu(x: Operand) -> Tensor:
    """x · gate, where gate = (1 + tanh u) / 2 and u = √(2/π) · (x + 0.044715 · x³).

    It is ReLU with a rounded corner. The slope is gate + 2 · x · gate · (1 − gate) · du/dx.
    """
    X = np.asarray(value(x))
    u = np.asarray(X * X)  # In place from here on, since these are the model's largest arrays.
    u *= STEEPNESS * BEND
    u += STEEPNESS
    u *= X
    gate = np.tanh(u, out=u)
    gate += 1
    gate *= 0.5
    y = X * gate

    def rule(G: Array) -> Array:
        slope = X * X
        slope *= 6 * STEEPNESS * BEND
        slope += 2 * STEEPNESS
        slope *= y
        slope *= 1 - gate
        slope += gate
        slope *= G
        return slope

    return record("gelu", y, (x, rule))
