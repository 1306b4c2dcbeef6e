"""A gradient belongs to the numbers of the forward pass, whatever is changed afterwards."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from engine import Tensor, cross_entropy, log_softmax, softmax
from engine.language import embed
from engine.nn import linear
from engine.optim import OPTIMIZERS
from engine.tensor import result

# w is a Tensor, x a plain array, and i an array of whole numbers.
FORMULAS = {
    "arithmetic": lambda w, x, i: w * w * x + x / w + w / x + w**x + x**w,
    "matmul": lambda w, x, i: x @ w @ w @ x,
    "own slopes": lambda w, x, i: w.log() + w.exp() + w.tanh() + w.sigmoid() + w.sqrt(),
    "corners": lambda w, x, i: w.relu() + abs(w) + w.max(0) + np.sin(w),
    "views": lambda w, x, i: w.T.log() + w.reshape(2, 2).log() + w[0].log() + (+w).mT.log(),
    "index": lambda w, x, i: w[i] * w[:, i] * w[i, i],
    "where": lambda w, x, i: np.where(i, w, x) * np.stack([w, x]) * np.concatenate([w, x])[:2],
    "softmax": lambda w, x, i: softmax(w) * log_softmax(w),
    "linear": lambda w, x, i: linear(linear(x, w, w[0]), w, w[1]) + linear(x[None], w, x[0]),
    "cross_entropy": lambda w, x, i: cross_entropy(w, i),
    "embed": lambda w, x, i: embed(w, i[None]) * np.arange(4),
}


@pytest.mark.parametrize("early_alias", [False, True])
@pytest.mark.parametrize("name", FORMULAS)
def test_changes_after_the_forward_pass_leave_the_gradient_alone(name, early_alias):
    def gradient(meddle):
        w, x, i = Tensor([[1, 2], [3, 5]]), np.array([[2, 1], [0.5, 3]]), np.array([1, 0])
        aliases = [w.data] if early_alias else []
        loss = FORMULAS[name](w, x, i).sum()
        if meddle:
            for array in x, i, *aliases:
                array[...] = 0
            for node in loss.history():
                node.data -= 7
        loss.backward()
        return w.grad

    assert_array_equal(gradient(meddle=True), gradient(meddle=False))


def test_a_weight_moved_too_early():
    w = Tensor(3)
    y = w * w
    w.data -= 1
    y.backward()
    assert (w.grad, float(w * w)) == (6, 4)


def test_a_list_used_as_an_index_may_be_reused():
    x, index = Tensor([1, 2]), [0]
    y = x[index]
    index[0] = 1
    y.backward()
    assert x.grad.tolist() == [1, 0]


def test_labels_changed_between_steps_are_read_and_checked_again():
    scores, labels = [[0.0, 1.0]], np.array([0])
    first = cross_entropy(scores, labels)
    labels[0] = 1
    assert float(first - cross_entropy(scores, labels)) == pytest.approx(1)
    labels[0] = 2
    with pytest.raises(ValueError, match="out of range"):
        cross_entropy(scores, labels)


@pytest.mark.parametrize("changed", [0, 1])
def test_an_operation_of_ones_own_refuses_changed_inputs(changed):
    a, c = Tensor([3.0]), np.array([2.0])
    y = result("own", c * a.data**2, (a, lambda g: g * 2 * c * a.data), (c, lambda g: g))
    y.backward()
    assert a.grad == 12
    (a.data, c)[changed][0] = 5
    with pytest.raises(ValueError, match=r"Call backward\(\) first"):
        y.backward()


def test_a_new_shape_before_the_backward_pass_is_refused():
    w = Tensor([1, 2, 3])
    y = (w * w).sum()
    w.data = np.zeros(2)
    with pytest.raises(ValueError, match="keep its shape"):
        y.backward()


@pytest.mark.parametrize("name", OPTIMIZERS)
@pytest.mark.parametrize("watched", [False, True])
def test_a_step_changes_neither_an_earlier_record_nor_a_kept_gradient(name, watched):
    w = Tensor([[3.0]])
    alias = w.data if watched else None
    y = w * w
    y.backward()
    kept = w.grad
    OPTIMIZERS[name]([w], 0.1, l2=1).step()
    y.backward()
    assert kept == w.grad == 6 and w < 3
    assert alias is None or alias is w.data
