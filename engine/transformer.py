"""The transformer. The one that learns names in seconds and GPT-2 differ only in their Design."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Array
from engine.attention import attention, join_heads, split_heads
from engine.checks import Shape
from engine.layers import gelu, layer_norm, lookup
from engine.nn import linear
from engine.tensor import Tensor, uncopied

Attend = Callable[[Tensor, Tensor, Tensor], Tensor]


@dataclass(frozen=True)
class Design:
    """A transformer's sizes, and which of its parts are switched on."""

    vocabulary: int = 27
    context: int = 16  # The most tokens that it reads at once.
    width: int = 32
    layers: int = 2
    heads: int = 2  # With 0 there is no attention, and each place sees only itself.
    positions: bool = True
    residual: bool = True
    norm: bool = True
    feed_forward: bool = True
    tied: bool = False  # Whether the table of embeddings is also the output layer, as in GPT-2.

    def __post_init__(self) -> None:
        smallest = {"vocabulary": 1, "context": 1, "width": 1, "layers": 0, "heads": 0}
        for name, least in smallest.items():
            if getattr(self, name) < least:
                raise ValueError(f"{name} must be {least} or more, not {getattr(self, name)}.")
        if self.heads and self.width % self.heads:
            raise ValueError(f"{self.heads} heads can't share a width of {self.width} equally.")

    def shapes(self) -> dict[str, Shape]:
        """The name and shape of every array of weights. A layer's are (outputs, inputs)."""
        width = self.width
        block: dict[str, Shape] = {}
        if self.heads:
            block["attention_norm"] = (width,)
            block |= dict.fromkeys(["query", "key", "value", "mix"], (width, width))
        if self.feed_forward:
            block["feed_norm"] = (width,)
            block |= {"expand": (4 * width, width), "shrink": (width, 4 * width)}
        parts = {f"{i}.{name}": block[name] for i in range(self.layers) for name in block}
        parts["final_norm"] = (width,)
        if not self.tied:
            parts["output"] = (self.vocabulary, width)

        shapes: dict[str, Shape] = {"tokens": (self.vocabulary, width)}
        if self.positions:
            shapes["positions"] = (self.context, width)
        for name, shape in parts.items():
            if self.norm or not name.endswith("norm"):
                shapes |= {name: shape, f"{name}.bias": shape[:1]}
        return shapes

    @property
    def parameter_count(self) -> int:
        """N: every weight, the embeddings included."""
        return sum(map(math.prod, self.shapes().values()))

    @property
    def flop_per_token(self) -> int:
        """The cost of training on a token: 6 · N, and attention's two products, which have no N."""
        looking = 12 * self.layers * self.context * self.width if self.heads else 0
        return 6 * self.parameter_count + looking


class Transformer:
    """Embeddings, then blocks that each add something to them, then scores for the next token.

    It starts from random float32 weights, or uses the given ones without copying them.
    """

    def __init__(
        self, design: Design, seed: int = 0, weights: Mapping[str, Array] | None = None
    ) -> None:
        self.design = design
        weights = first_weights(design, seed) if weights is None else weights
        if {name: array.shape for name, array in weights.items()} != design.shapes():
            raise ValueError("The weights must have the names and shapes in design.shapes().")
        self.weights = {name: uncopied(array) for name, array in weights.items()}
        self.parameters = list(self.weights.values())

    def __call__(self, tokens: ArrayLike) -> Tensor:
        """Scores (..., places, vocabulary) for what follows each of the tokens (..., places)."""
        x = self.embed(tokens)
        for layer in range(self.design.layers):
            x = self.block(x, layer)
        return self.scores(x)

    def embed(self, tokens: ArrayLike, start: int = 0) -> Tensor:
        """(..., places, width): each token's embedding, plus that of its position from `start`."""
        x = lookup(self.weights["tokens"], np.atleast_1d(tokens))
        stop = start + x.shape[-2]
        if stop > self.design.context:
            raise ValueError(f"This model reads {self.design.context:,} tokens, not {stop:,}.")
        if not self.design.positions:
            return x
        places = np.zeros(x.shape[:-1], int) + np.arange(start, stop)
        return x + lookup(self.weights["positions"], places)

    def block(self, x: Tensor, layer: int, attend: Attend = attention) -> Tensor:
        """x + attention(norm(x)), and then x + feed_forward(norm(x)). x is (..., places, width).

        Attention is the only step in which one place learns anything of another.
        """
        design = self.design
        if design.heads:
            h = self.norm(x, f"{layer}.attention_norm")
            q = split_heads(self.linear(h, f"{layer}.query"), design.heads)
            k = split_heads(self.linear(h, f"{layer}.key"), design.heads)
            v = split_heads(self.linear(h, f"{layer}.value"), design.heads)
            h = self.linear(join_heads(attend(q, k, v)), f"{layer}.mix")
            x = x + h if design.residual else h
        if design.feed_forward:
            h = self.norm(x, f"{layer}.feed_norm")
            h = self.linear(gelu(self.linear(h, f"{layer}.expand")), f"{layer}.shrink")
            x = x + h if design.residual else h
        return x

    def scores(self, x: Tensor) -> Tensor:
        """(..., vocabulary) for (..., width)."""
        x = self.norm(x, "final_norm")
        if self.design.tied:
            return linear(x, self.weights["tokens"], np.zeros(self.design.vocabulary, x.dtype))
        return self.linear(x, "output")

    def linear(self, x: Tensor, name: str) -> Tensor:
        return linear(x, self.weights[name], self.weights[f"{name}.bias"])

    def norm(self, x: Tensor, name: str) -> Tensor:
        if not self.design.norm:
            return x
        return layer_norm(x, self.weights[name], self.weights[f"{name}.bias"])


def first_weights(design: Design, seed: int) -> dict[str, Array]:
    """Random weights that keep the signal's size. The output's are 0, for an even first guess."""
    rng, weights = np.random.default_rng(seed), {}
    for name, shape in design.shapes().items():
        if name.endswith(("bias", "output")):
            array = np.zeros(shape)
        elif name.endswith("norm"):
            array = np.ones(shape)
        elif name in ("tokens", "positions") and not design.tied:
            array = rng.normal(0, 1, shape)
        else:
            array = rng.normal(0, shape[1] ** -0.5, shape)
        weights[name] = array.astype(np.float32)
    return weights
