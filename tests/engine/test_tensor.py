import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import array_shapes, mutually_broadcastable_shapes
from numpy.testing import assert_allclose

from engine import Tensor, cross_entropy, log_softmax, softmax
from engine.gradcheck import gradient_error
from engine.nn import linear
from engine.probability import sigmoid
from engine.tensor import result

ARRAY = np.array([[0.5, 1.5, 2.0], [1.0, 0.7, 0.2]])
OPERATIONS = {
    "constants on the left": (lambda a: 2 + (ARRAY - a) * (3 / a) + 2**a, (2, 3)),
    "constants on the right": (lambda a: -((a + 2) * ARRAY / 3 - 1) + a**3, (2, 3)),
    "exp": (Tensor.exp, (2, 3)),
    "log": (Tensor.log, (2, 3)),
    "relu": (lambda a: (a - 1).relu(), (4, 3)),
    "tanh": (Tensor.tanh, (2, 3)),
    "sigmoid": (lambda a: (a - 1).sigmoid(), (2, 3)),
    "sum": (lambda a: a.sum() + a.sum(0) + a.sum(-1, keepdims=True), (2, 3)),
    "mean": (lambda a: a.mean() + a.mean((0, 2)), (2, 3, 4)),
    "max": (lambda a: a.max() + a.max(1), (2, 3)),
    "reshape": (lambda a: a.T.reshape(6) + a.reshape((-1,)), (2, 3)),
    "slice": (lambda a: a[1, ::2] + a[:, None, 0], (2, 3)),
    "index": (lambda a: a[[0, 0, 1], [2, 2, 0]], (2, 3)),
    "mask": (lambda a: a[ARRAY > 0.8], (2, 3)),
    "matrix @ matrix": (lambda a, b: a @ b, (2, 3), (3, 4)),
    "matrix @ vector": (lambda a, b: a @ b, (2, 3), (3,)),
    "vector @ matrix": (lambda a, b: a @ b, (3,), (3, 4)),
    "vector @ vector": (lambda a, b: a @ b, (3,), (3,)),
    "batches": (lambda a, b: a @ b, (5, 1, 2, 3), (4, 3, 2)),
    "array @ tensor": (lambda a: ARRAY @ a, (3, 2)),
    "linear": (linear, (5, 3), (2, 3), (2,)),
    "cross-entropy": (lambda z: cross_entropy(z, [2, 0, 0, 1]), (4, 3)),
    "cross-entropy of one": (lambda z: cross_entropy(z, 1), (3,)),
    "cross-entropy of sequences": (lambda z: cross_entropy(z, [[2, 0, 0], [1, 3, 2]]), (2, 3, 4)),
    "linear of one": (linear, (3,), (2, 3), (2,)),
    "linear of sequences": (linear, (4, 2, 5, 3), (2, 3), (2,)),
    "sqrt": (Tensor.sqrt, (2, 3)),
    "softmax": (lambda z: softmax(z) + softmax(z, 0.5) + softmax(z, 0), (2, 3, 4)),
    "log-softmax": (log_softmax, (2, 3, 4)),
    "sigmoid as a function": (sigmoid, (3,)),
    "causal attention": (
        lambda q, k, v: softmax(np.where(np.tri(3), q @ k.mT / 2, -np.inf)) @ v,
        *[(2, 3, 4)] * 3,
    ),
}


def positive(*shapes):
    rng = np.random.default_rng(0)
    return [rng.uniform(0.5, 1.5, shape) for shape in shapes]


@pytest.mark.parametrize("name", OPERATIONS)
def test_each_rule_agrees_with_a_nudge(name):
    function, *shapes = OPERATIONS[name]
    assert gradient_error(function, *positive(*shapes)) < 1e-6


@given(mutually_broadcastable_shapes(num_shapes=2, max_dims=3, max_side=3))
def test_arithmetic_broadcasts_as_numpy_does(shapes):
    def formula(a, b):
        return (a + b) * (a - b) / b + a**b

    arrays = positive(*shapes.input_shapes)
    assert_allclose(formula(*map(Tensor, arrays)).data, formula(*arrays))
    assert gradient_error(formula, *arrays) < 1e-6


@given(array_shapes(min_dims=0, max_dims=4, max_side=3))
def test_a_layer_and_its_loss_take_any_leading_axes(leading):
    x, W, b = positive((*leading, 3), (4, 3), (4,))
    labels = np.random.default_rng(0).integers(4, size=leading)
    scores = linear(x, Tensor(W), Tensor(b))
    assert scores.shape == (*leading, 4)
    assert_allclose(scores.data, x @ W.T + b)
    p = (softmax(x @ W.T + b) * np.eye(4)[labels]).sum(axis=-1)
    assert float(cross_entropy(scores, labels)) == pytest.approx(-np.log(p).mean())


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
@pytest.mark.parametrize("size", [1, 9, 34, 36, 60, 100, 299, 301, 400, 1000])
def test_cross_entropy_is_right_for_scores_of_any_size(dtype, size):
    scores = np.array([[size, -size, 0], [size, size, size], [-size, -size, -size]], dtype)
    ln_p, y = log_softmax(scores.astype(float)), np.eye(3)[[1, 0, 2]]
    z = Tensor(scores)
    loss = cross_entropy(z, [1, 0, 2])
    loss.backward()
    close = 8 * float(np.finfo(dtype).eps)
    assert float(loss) == pytest.approx(-(y * ln_p).sum() / 3, rel=close)
    assert z.grad == pytest.approx((np.exp(ln_p) - y) / 3, abs=close)


@pytest.mark.parametrize("size", [50, 5000])
def test_a_certain_answer_has_a_loss_of_plain_zero(size):
    assert f"{cross_entropy([[size, 0]], [0]):.2f}" == "0.00"


@pytest.mark.filterwarnings("error")
def test_infinite_scores_give_the_limit():
    z = Tensor([[0, -np.inf, 0], [np.inf, 0, 0], [1e200, 0, 0]])
    loss = cross_entropy(z, [0, 0, 0])
    loss.backward()
    assert float(loss) == pytest.approx(np.log(2) / 3)
    assert_allclose(3 * z.grad, [[-0.5, 0, 0.5], [0, 0, 0], [0, 0, 0]])


def test_the_checker_catches_a_wrong_rule():
    def square(a):
        return result("square", a.data**2, (a, lambda g: g * a.data))

    assert gradient_error(square, ARRAY) > 0.1


def test_a_value_used_twice_gets_both_gradients():
    a = Tensor(1)
    b = a + a
    (b + b).backward()
    assert a.grad == 4


def test_leaves_accumulate_and_inner_nodes_do_not():
    a = Tensor(1)
    inner = a + Tensor(2)
    e = inner * 1
    e.backward()
    e.backward()
    assert (a.grad, inner.grad) == (2, 1)


def test_a_deep_graph_needs_no_recursion():
    s = x = Tensor(1)
    for _ in range(2000):
        s = s + x
    s.backward()
    assert x.grad == 2001


def test_repeated_indices_and_broadcasts_add_up():
    x, m = Tensor([1, 2]), Tensor([[1], [2]])
    (x[[0, 0]].sum() + (np.ones((2, 3)) * m).sum()).backward()
    assert (x.grad.tolist(), m.grad.tolist()) == ([2, 0], [[3], [3]])


def test_gradients_share_no_memory():
    a, b = Tensor([1.0]), Tensor([2.0])
    (a + b).sum().backward()
    a.grad *= 5
    assert b.grad == 1


def test_float32_stays_float32():
    a = Tensor(ARRAY.astype(np.float32))
    loss = cross_entropy((a * 2 + 1).tanh() / 3, [0, 1])
    loss.backward()
    assert loss.data.dtype == a.grad.dtype == np.float32


def test_far_apart_scores_give_an_exact_loss():
    z = Tensor([[-431, 279, 427]])
    loss = cross_entropy(z, [0])
    loss.backward()
    assert float(loss) == 858
    assert_allclose(z.grad, [[-1, 0, 1]], atol=1e-12)


def test_the_fused_and_the_composed_loss_both_give_p_minus_y():
    fused, composed = Tensor([0.8, 0.3, 0.5]), Tensor([0.8, 0.3, 0.5])
    e = composed.exp()
    for loss in cross_entropy(fused, 1), -(np.eye(3)[1] * (e / e.sum()).log()).sum():
        loss.backward()
        assert float(loss) == pytest.approx(1.3533, abs=5e-5)
    assert_allclose([fused.grad, composed.grad], [[0.4260, -0.7416, 0.3156]] * 2, atol=5e-5)


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda a: a + np.ones(2), r"\(2, 3\) and \(2,\)"),
        (lambda a: a @ a, r"Is a \.T missing"),
        (lambda a: linear(a, a.T, a[0]), r"\(2, 3\), \(3, 2\) and \(3,\)"),
        (lambda a: linear(a, a, 0), r"and \(\)"),
        (lambda a: a.backward(), r"\.sum\(\)"),
        (lambda a: cross_entropy(a, [0, 3]), "Label 3 is out of range"),
        (lambda a: cross_entropy(a, [0, -1]), "Label -1 is out of range"),
        (lambda a: cross_entropy(a, [0]), "one label for each example"),
        (lambda a: cross_entropy(a, [0.0, 1.0]), "whole class numbers"),
    ],
)
def test_errors_name_their_cause(mistake, cause):
    with pytest.raises(ValueError, match=cause):
        mistake(Tensor(ARRAY))
