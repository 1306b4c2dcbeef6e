"""Attention: each place scores the places up to it, takes a softmax, and blends their values.

`...` stands for any leading axes, such as (passages, heads).
"""

from functools import lru_cache
from typing import Any

import numpy as np

from engine.arrays import Array
from engine.checks import check_attention
from engine.tensor import Operand, Tensor, record, value


def attention(q: Operand, k: Operand, v: Operand) -> Tensor:
    """softmax(Q @ Kᵀ / √size) @ V, where no place sees a later one.

    The queries q, the keys k, the values v and the result are all (..., places, size).
    """
    return blend(causal_softmax(match(q, k)), v)


def match(q: Operand, k: Operand) -> Tensor:
    """S = Q @ Kᵀ / √size: how well each query fits each key, as (..., queries, keys).

    A sum of `size` random terms has a spread of √size, so that is the right temperature.
    """
    Q, K = value(q), value(k)
    check_attention(Q.shape, K.shape)
    scale = Q.shape[-1] ** -0.5
    return record(
        "match",
        product_by_keys(Q * scale, K.mT),
        (q, lambda G: product_like(Q, G, K) * scale),
        (k, lambda G: product_like(K, G.mT, Q) * scale),
    )


def causal_softmax(scores: Operand) -> Tensor:
    """Softmax along each row of (..., queries, keys), with −∞ for the keys that come later.

    If there are fewer queries than keys, they are those of the last places.
    """
    S = value(scores)
    queries, keys = S.shape[-2:]
    P = np.add(S, causal_mask(queries, keys, S.dtype), out=np.empty_like(S))
    P -= P.max(axis=-1, keepdims=True)
    np.exp(P, out=P)
    P /= P.sum(axis=-1, keepdims=True)

    def rule(G: Array) -> Array:
        """P · (G − Σ G · P), as for any softmax."""
        share = G * P
        share -= P * share.sum(axis=-1, keepdims=True)
        return share

    return record("causal_softmax", P, (scores, rule))


@lru_cache(1)
def causal_mask(queries: int, keys: int, dtype: np.dtype[Any]) -> Array:
    """(queries, keys): 0 where a query may look, and −∞ where the key comes after it."""
    if queries > keys:
        raise ValueError(f"Each query needs a key of its own, but {queries} have only {keys}.")
    later = np.arange(keys)[:, None] > np.arange(keys - queries, keys)
    mask = np.where(later, -np.inf, 0).astype(dtype).T
    mask.flags.writeable = False  # Every caller gets the same one.
    return mask


def blend(weights: Operand, v: Operand) -> Tensor:
    """P @ V: for each query, an average of the values (..., keys, size), weighted by its row."""
    P, V = value(weights), value(v)
    return record(
        "blend",
        product_like(V, P, V),
        (weights, lambda G: product_by_keys(G, V.mT)),
        (v, lambda G: product_like(V, P.mT, G)),
    )


def split_heads(x: Operand, heads: int) -> Tensor:
    """(..., places, width) to (..., heads, places, width / heads): a slice for each head."""
    return record("split_heads", apart(value(x), heads), (x, together))


def join_heads(x: Operand) -> Tensor:
    """(..., heads, places, size) to (..., places, heads · size): the heads, side by side."""
    X = value(x)
    return record("join_heads", together(X), (x, lambda G: apart(G, X.shape[-3])))


def apart(X: Array, heads: int) -> Array:
    return X.reshape(*X.shape[:-1], heads, -1).swapaxes(-2, -3)


def together(X: Array) -> Array:
    return X.swapaxes(-2, -3).reshape(*X.shape[:-3], X.shape[-2], -1)


def product_like(pattern: Array, A: Array, B: Array) -> Array:
    """A @ B, stored in the same order as `pattern`, so that joining the heads copies nothing."""
    out = np.empty_like(pattern, np.result_type(A, B), shape=(*A.shape[:-1], B.shape[-1]))
    return np.matmul(A, B, out=out)


def product_by_keys(A: Array, B: Array) -> Array:
    """A @ B, stored a key at a time: NumPy is then far quicker at each row's maximum and sum."""
    out = np.empty((B.shape[-1], *A.shape[:-1]), np.result_type(A, B))
    return np.matmul(A, B, out=out.transpose(*range(1, out.ndim), 0))
