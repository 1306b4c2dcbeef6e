"""Networks: layers that turn features into scores, and the loss that judges the scores."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Array, as_rows, sum_rows
from engine.checks import check_layer, checked_labels, safe_to_exp
from engine.probability import log_softmax, softmax
from engine.tensor import Operand, Tensor, record, value


def unchanged(h: Tensor) -> Tensor:
    return h


ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "relu": Tensor.relu,
    "tanh": Tensor.tanh,
    "sigmoid": Tensor.sigmoid,
    "linear": unchanged,
}


def linear(x: Operand, weights: Operand, bias: Operand) -> Tensor:
    """X @ Wᵀ + b. It sends G @ W back to X, Gᵀ @ X to W, and the sum of G's rows to b.

    x is (..., inputs), weights is (outputs, inputs), and bias is (outputs,).
    """
    X, W, b = value(x), value(weights), value(bias)
    check_layer(X, W, b)
    if X.ndim != 2:  # Whatever the leading axes are, they make one list of examples.
        rows = as_rows(X)
        return record(
            "linear",
            ((W @ rows.T).T + b).reshape(*X.shape[:-1], len(b)),
            (x, lambda G: (W.T @ as_rows(G).T).T.reshape(X.shape)),
            (weights, lambda G: as_rows(G).T @ rows),
            (bias, lambda G: sum_rows(as_rows(G))),
        )
    # A @ B is (Bᵀ @ Aᵀ)ᵀ. Written so, it is stored by columns, which speeds up what follows.
    return record(
        "linear",
        W.dot(X.T).T + b,
        (x, lambda G: W.T.dot(G.T).T),
        (weights, lambda G: G.T.dot(X)),
        (bias, sum_rows),
    )


def cross_entropy(scores: Operand, labels: ArrayLike) -> Tensor:
    """The mean of −ln p[label], where p = softmax(scores). Its gradient is (p − y) / examples.

    scores is (..., classes) and labels is (...): a label for each row of scores.
    """
    Z = np.asarray(value(scores))
    right = checked_labels(labels, Z.shape, Z.dtype)
    p, ln_p_label = chances(Z, right.places)
    examples = len(ln_p_label)

    def p_minus_y(g: Array) -> Array:
        slopes = p - right.one_hot
        slopes *= float(g) / examples
        return slopes.T.reshape(Z.shape)

    loss = 0.0 - sum_rows(ln_p_label) / examples  # A plain minus sign could give −0.0.
    return record("cross_entropy", loss, (scores, p_minus_y))


def chances(Z: Array, places: Array) -> tuple[Array, Array]:
    """p = softmax(Z), and ln p at these places in it.

    p is (classes, examples), since NumPy is far quicker down short columns than along short rows.
    """
    z = np.ascontiguousarray(as_rows(Z).T)
    if not safe_to_exp(z):
        ln_p = log_softmax(z.T).T
        return np.exp(ln_p), ln_p.take(places)
    p = np.exp(z)
    p /= sum_rows(p)
    return p, np.log(p.take(places))


class Network:
    """Linear layers with an activation between them. `sizes` is [inputs, hidden..., classes].

    With no hidden layer this is softmax regression, and it starts from zeros. Hidden units must
    start out different, so otherwise the weights are standard normal. `scaled` multiplies them
    by √(2 / inputs), which keeps the signal the same size through many layers.
    """

    def __init__(
        self, sizes: Sequence[int], activation: str = "relu", seed: int = 0, scaled: bool = False
    ) -> None:
        if len(sizes) < 2 or min(sizes) < 1:
            raise ValueError(f"Sizes are [inputs, hidden..., classes], all 1 or more, not {sizes}.")
        if activation not in ACTIVATIONS:
            raise ValueError(f"No activation {activation!r}: choose from {', '.join(ACTIVATIONS)}.")
        rng = np.random.default_rng(seed)
        self.activation = ACTIVATIONS[activation]
        self.layers: list[tuple[Tensor, Tensor]] = []
        for inputs, outputs in pairwise(sizes):
            shape = (outputs, inputs)
            weights = rng.standard_normal(shape) if len(sizes) > 2 else np.zeros(shape)
            scale = np.sqrt(2 / inputs) if scaled else 1
            self.layers.append((Tensor(weights * scale), Tensor(np.zeros(outputs))))
        self.parameters = [tensor for layer in self.layers for tensor in layer]

    def __call__(self, x: Operand) -> Tensor:
        """Scores (..., classes) for features x (..., inputs)."""
        for weights, bias in self.layers[:-1]:
            x = self.activation(linear(x, weights, bias))
        return linear(x, *self.layers[-1])

    def probabilities(self, x: ArrayLike) -> Array:
        """Each example's probability for each class."""
        return softmax(self(x).data)

    def predict(self, x: ArrayLike) -> Array:
        """Each example's class with the top score."""
        return self(x).data.argmax(axis=-1)

    def loss(self, x: ArrayLike, labels: ArrayLike) -> float:
        """The mean cross-entropy on these examples, in nats."""
        return float(cross_entropy(self(x), labels))

    def accuracy(self, x: ArrayLike, labels: ArrayLike) -> float:
        """The fraction of these examples whose top score is at their label."""
        scores = self(x).data
        checked_labels(labels, scores.shape)  # Refuses labels that don't fit.
        return float(np.mean(scores.argmax(axis=-1) == labels))


def confusion(labels: ArrayLike, predicted: ArrayLike, classes: int) -> Array:
    """counts[i, j] is the number of examples of class i that were predicted to be class j."""
    for column in labels, predicted:
        checked_labels(column, (np.size(labels), classes))  # Refuses classes that don't fit.
    pairs = np.asarray(labels, int) * classes + np.asarray(predicted, int)
    return np.bincount(pairs, minlength=classes * classes).reshape(classes, classes)
