import pickle
import weakref

import numpy as np
import pytest
from numpy.testing import assert_allclose

from engine import Network, Tensor, train
from engine.data import weather
from engine.nn import ACTIVATIONS, confusion
from engine.optim import SGD, Adam, Momentum
from engine.tensor import record, value
from engine.training import Diverged, descend

X, Y = weather.season()


def test_the_season():
    assert np.bincount(Y).tolist() == [48, 31, 71]
    assert np.mean(weather.rule(X) == Y) == 0.96
    assert weather.best_possible() == pytest.approx((0.291, 0.933), abs=5e-4)


@pytest.mark.parametrize(
    ("sizes", "lr", "steps", "loss", "accuracy", "fresh"),
    [
        ([3, 3], 1.0, 3000, 0.305170, 0.933, 0.51),
        ([3, 8, 3], 0.5, 5000, 0.156054, 0.947, 0.76),
        ([3, 16, 3], 0.5, 5000, 0.136150, 0.953, 0.82),
    ],
)
def test_the_reference_trainings(sizes, lr, steps, loss, accuracy, fresh):
    model = Network(sizes)
    *_, last = train(model, X, Y, lr, steps)
    assert last == pytest.approx((steps, loss), abs=1e-6)
    assert model.accuracy(X, Y) == pytest.approx(accuracy, abs=5e-4)
    assert model.loss(*weather.fresh_days()) == pytest.approx(fresh, abs=0.02)


def test_no_steps_report_the_uniform_guess():
    assert list(train(Network([3, 3]), X, Y, 1, 0)) == [(0, pytest.approx(np.log(3)))]


def test_a_rate_that_blows_up_stops_and_suggests_a_lower_one():
    with pytest.raises(Diverged, match=r"diverged.*lower learning rate"):
        list(train(Network([3, 16, 3]), X, Y, 1e4, 100))


def descend_a_bowl(optimizer, w, steps):
    for _ in range(steps):
        (w * w / 2).sum().backward()
        optimizer.step()
    return w.data


def test_each_optimizer_follows_its_formula():
    w = Tensor([1.0])
    assert descend_a_bowl(SGD([w], 0.1), w, 2) == pytest.approx(0.81)
    w = Tensor([1.0])
    assert descend_a_bowl(Momentum([w], 0.1), w, 2) == pytest.approx(0.9 - 0.1 * (0.9 + 0.9))
    w, expected, m, v = Tensor([1.0, -300.0]), np.array([1.0, -300.0]), 0, 0
    for t in range(1, 6):
        m, v = 0.9 * m + 0.1 * expected, 0.999 * v + 0.001 * expected**2
        expected = expected - 0.1 * m / (1 - 0.9**t) / (np.sqrt(v / (1 - 0.999**t)) + 1e-8)
    assert_allclose(descend_a_bowl(Adam([w], 0.1), w, 5), expected)


def test_penalties_shrink_weights_and_spare_biases():
    weights, bias = Tensor([[2.0, -2.0]]), Tensor([2.0])
    (0 * weights + 0 * bias).sum().backward()
    SGD([weights, bias], 0.1, l1=1, l2=0.5).step()
    assert_allclose([*weights.data[0], *bias.data], [1.8, -1.8, 2])


def test_confusion_has_a_row_for_each_true_class():
    assert confusion([0, 0, 1], [1, 1, 1], 2).tolist() == [[0, 2], [0, 1]]


@pytest.mark.parametrize("kind", [SGD, Momentum, Adam])
def test_parameters_move_together_as_they_would_alone(kind):
    starts = [[[1.0, -2.0], [3.0, 0.5]], 4.0, [5.0, -6.0]]
    together, unused = [Tensor(start) for start in starts], Tensor([7.0])
    optimizer = kind([unused, *together, together[0]], 0.1)
    for _ in range(3):
        sum((w * w / 2).sum() for w in together).backward()
        optimizer.step()
    for moved, alone in zip(together, map(Tensor, starts), strict=True):
        assert_allclose(moved.data, descend_a_bowl(kind([alone], 0.1), alone, 3))
    assert unused == 7


@pytest.mark.parametrize("parameters", [[Tensor([1]) * 0.1], Tensor([1, 2]), [np.ones(2)], []])
def test_an_optimizer_refuses_what_it_could_not_train(parameters):
    with pytest.raises(ValueError, match="list of leaves"):
        SGD(parameters, 0.1)


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_a_trained_network_can_be_pickled(activation):
    model = Network([3, 4, 3], activation)
    list(train(model, X, Y, 0.1, 2))
    twin = pickle.loads(pickle.dumps(model))
    assert list(train(twin, X, Y, 0.1, 2)) == list(train(model, X, Y, 0.1, 2))


def test_labels_that_do_not_fit_give_no_score():
    with pytest.raises(ValueError, match="one label for each"):
        Network([3, 3]).accuracy(X, Y[:, None])
    with pytest.raises(ValueError, match="out of range"):
        confusion([0, 0], [0, 2], 2)


@pytest.mark.parametrize("kind", [SGD, Momentum, Adam])
def test_a_gradient_of_the_wrong_shape_is_refused(kind):
    w = Tensor(np.zeros((2, 3)))
    w.grad = np.ones((3, 2))
    with pytest.raises(ValueError, match=r"\(2, 3\), and not \(3, 2\)"):
        kind([w], 0.1).step()


def test_training_frees_the_record_during_the_backward_pass():
    w, watched, freed = Tensor([1.0, 2.0]), [], []

    def rule(g):
        freed.append(watched[-1]() is None)
        return g

    def loss_at(step):
        square = (3 * record("copy", value(w), (w, rule))) ** 2
        watched.append(weakref.ref(square.peek()))
        return square.sum()

    list(descend(loss_at, SGD([w], 0.01), 2))
    assert freed == [True, True]


def test_a_tensor_that_is_held_keeps_its_gradient_and_record_through_training():
    w, held = Tensor([1.0, 2.0]), []

    def loss_at(step):
        held.append(3 * w)
        return (held[-1] ** 2).sum()

    list(descend(loss_at, SGD([w], 0.01), 1))
    assert held[0].grad.tolist() == [6, 12]
    held[0].sum().backward()
    assert w.grad.tolist() == [3, 3]


@pytest.mark.parametrize("gradient", [[2, -3], [2.0, -3.0]])
def test_adam_takes_an_assigned_gradient_and_leaves_it_unchanged(gradient):
    w, given = Tensor([0.0, 0.0]), np.array(gradient)
    w.grad = given
    Adam([w], 0.1).step()
    assert_allclose(w.data, [-0.1, 0.1])
    assert given.tolist() == gradient
