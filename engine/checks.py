"""The checks on what softmax, layers and losses are given, so that those read as formulas."""

from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Array
from engine.tensor import Tensor

Shape = tuple[int, ...]
SAFE_SCORES = {np.float32: 35, np.float64: 300}


def check_temperature(temperature: Any) -> None:
    """Refuse a temperature that isn't a plain number from 0 up."""
    if isinstance(temperature, Tensor):
        raise TypeError("For a temperature t that is a Tensor, write softmax(z / t).")
    if not 0 <= temperature < np.inf:
        raise ValueError(f"The temperature must be 0 or more, and finite, but it is {temperature}.")


def check_layer(X: Any, W: Any, b: Any) -> None:
    """Refuse shapes that don't fit X @ W.T + b."""
    try:
        fits = b.ndim == 1 and W.shape == (len(b), X.shape[-1])
    except (AttributeError, IndexError):  # One of them is a single number.
        fits = False
    if not fits:
        raise ValueError(
            "A layer takes x of shape (..., inputs), weights (outputs, inputs) and bias "
            f"(outputs,), but these are {np.shape(X)}, {np.shape(W)} and {np.shape(b)}."
        )


def checked_tokens(tokens: ArrayLike, vocabulary: int) -> Array:
    """A copy of `tokens`, once it is known that each has a row in a table of this size."""
    tokens = np.array(tokens)
    if tokens.size == 0:
        raise ValueError("There are no tokens to read. A model needs at least one.")
    if tokens.dtype.kind not in "iu" or not 0 <= tokens.min() <= tokens.max() < vocabulary:
        raise ValueError(f"Tokens are whole numbers from 0 to {vocabulary - 1}.")
    return tokens


def check_attention(Q: Shape, K: Shape) -> None:
    """Refuse queries and keys whose shapes can't be matched."""
    if min(len(Q), len(K)) < 2 or Q[:-2] != K[:-2] or Q[-1] != K[-1]:
        raise ValueError(
            "Queries and keys are (..., places, size), with the same size and leading axes, "
            f"but these are {Q} and {K}."
        )


def safe_to_exp(z: Array) -> bool:
    """Whether every score is so near 0 that exp(z) can't overflow, nor a chance round to 0."""
    sizes = np.abs(z)
    return sizes.item(sizes.argmax()) < SAFE_SCORES.get(z.dtype.type, 0)  # Quicker than .max().


class Labels:
    """Each example's label, as a place in a (classes, examples) table, counting row by row."""

    def __init__(self, places: Array, classes: int, dtype: np.dtype[Any] | None) -> None:
        self.places, self.classes, self.dtype = places, classes, dtype

    @cached_property
    def one_hot(self) -> Array:
        """y: that table, with 1 at each label and 0 elsewhere."""
        y = np.zeros((self.classes, len(self.places)), self.dtype)
        y.put(self.places, 1.0)
        return y


def checked_labels(labels: ArrayLike, shape: Shape, dtype: np.dtype[Any] | None = None) -> Labels:
    """The labels, once it is known that they fit scores of this shape, (..., classes)."""
    labels = np.asarray(labels)
    return labels_from(labels.tobytes(), labels.dtype, labels.shape, shape, dtype)


@lru_cache(2)  # Training on the whole data set asks about the same labels at every step.
def labels_from(
    raw: bytes,
    label_type: np.dtype[Any],
    label_shape: Shape,
    shape: Shape,
    dtype: np.dtype[Any] | None,
) -> Labels:
    one_each = label_shape == shape[:-1] or (len(shape) == 1 and label_shape == (1,))
    if not shape or 0 in shape or not one_each:
        raise ValueError(
            "Scores of shape (..., classes) need one label for each example, in shape (...), "
            f"but the scores have shape {shape} and the labels {label_shape}."
        )
    if label_type.kind not in "iu":
        raise ValueError(f"Labels are whole class numbers such as 0, 1 and 2, not {label_type}.")
    labels, classes = np.frombuffer(raw, label_type), shape[-1]
    try:
        places = np.ravel_multi_index((labels, np.arange(labels.size)), (classes, labels.size))
    except ValueError:
        wrong = labels[(labels < 0) | (labels >= classes)][0]
        raise ValueError(
            f"Label {wrong} is out of range: with {classes} classes, "
            f"labels go from 0 to {classes - 1}."
        ) from None
    return Labels(places, classes, dtype)
