"""Networks: layers that turn features into scores, and the loss that judges the scores."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Array, ones
from engine.probability import below_top, softmax
from engine.tensor import Operand, Tensor, result, value

ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "relu": Tensor.relu,
    "tanh": Tensor.tanh,
    "sigmoid": Tensor.sigmoid,
    "linear": lambda h: h,
}


def linear(x: Operand, weights: Tensor, bias: Tensor) -> Tensor:
    """x @ weights.T + bias, as one operation.

    x is (examples, inputs), weights is (outputs, inputs), and bias is (outputs,).
    """
    X, W, b = np.asarray(value(x)), weights.data, bias.data
    if X.ndim != 2 or W.shape != b.shape + X.shape[1:]:
        raise ValueError(
            "A layer takes x of shape (examples, inputs), weights (outputs, inputs) and bias "
            f"(outputs,), but these are {X.shape}, {W.shape} and {b.shape}."
        )
    # Computing the transpose stores each output's column in one run of memory. That makes the
    # sums and maxima that follow several times faster.
    out = W.dot(X.T)
    out += b[:, None]
    return result(
        "linear",
        out.T,
        (x, lambda g: W.T.dot(g.T).T),
        (weights, lambda g: g.T.dot(X)),
        (bias, lambda g: ones(len(g), g.dtype).dot(g)),
    )


def cross_entropy(scores: Operand, labels: ArrayLike) -> Tensor:
    """The mean of −ln p[label], where p = softmax(scores). Its gradient is (p − y) / examples.

    scores is (examples, classes) and labels is (examples,); or one row and one label.
    """
    Z = np.asarray(value(scores))
    right = label_places(labels, Z.shape)
    examples = len(right)
    z = Z.T.reshape(-1, examples)  # Like all below, it has a column for each example.
    top = np.maximum.reduce(z)
    gaps = z - top if top.dot(top) < np.inf else below_top(z.T).T  # Infinite scores need care.
    e = np.exp(gaps)
    total = ones(len(e), e.dtype).dot(e)
    losses = np.log(total) - gaps.take(right)  # ln Σ exp(z) − z[label]

    def p_minus_y(g: Array) -> Array:
        p = e / total
        p.put(right, p.take(right) - 1.0)  # y is 1 at the label, and 0 elsewhere.
        p *= float(g) / examples
        return p.T.reshape(Z.shape)

    mean = ones(examples, e.dtype).dot(losses) / examples
    return result("cross_entropy", mean, (scores, p_minus_y))


def label_places(labels: ArrayLike, shape: tuple[int, ...]) -> Array:
    """Where each example's label falls in a (classes, examples) table, counting row by row.

    `shape` is that of the scores: (examples, classes), or (classes,) for one example.
    """
    labels = np.asarray(labels)
    one_each = labels.shape == shape[:-1] or (len(shape) == 1 and labels.shape == (1,))
    if len(shape) not in (1, 2) or 0 in shape or not one_each:
        raise ValueError(
            "Scores of shape (examples, classes) need one label for each example, but the "
            f"scores have shape {shape} and the labels {labels.shape}."
        )
    if labels.dtype.kind not in "iu":
        raise ValueError(f"Labels are whole class numbers such as 0, 1 and 2, not {labels.dtype}.")
    classes, examples = shape[-1], labels.size
    try:
        return np.ravel_multi_index((labels, np.arange(examples)), (classes, examples))
    except ValueError:
        wrong = labels[(labels < 0) | (labels >= classes)][0]
        raise ValueError(
            f"Label {wrong} is out of range: with {classes} classes, "
            f"labels go from 0 to {classes - 1}."
        ) from None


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
        """Scores (examples, classes) for features x (examples, inputs)."""
        for weights, bias in self.layers[:-1]:
            x = self.activation(linear(x, weights, bias))
        return linear(x, *self.layers[-1])

    def probabilities(self, x: ArrayLike) -> Array:
        """Each example's probability for each class."""
        return softmax(self(x).data)

    def predict(self, x: ArrayLike) -> Array:
        """Each example's class with the top score."""
        return self(x).data.argmax(axis=1)

    def loss(self, x: ArrayLike, labels: ArrayLike) -> float:
        """The mean cross-entropy on these examples, in nats."""
        return float(cross_entropy(self(x), labels))

    def accuracy(self, x: ArrayLike, labels: ArrayLike) -> float:
        """The fraction of these examples whose top score is at their label."""
        return float(np.mean(self.predict(x) == labels))


def confusion(labels: ArrayLike, predicted: ArrayLike, classes: int) -> Array:
    """counts[i, j] is the number of examples of class i that were predicted to be class j."""
    pairs = np.asarray(labels) * classes + np.asarray(predicted)
    return np.bincount(pairs, minlength=classes * classes).reshape(classes, classes)
