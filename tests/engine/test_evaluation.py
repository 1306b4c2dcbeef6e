import numpy as np
import pytest

from engine import Network, cross_entropy, train
from engine.data.weather import best_possible, fresh_days, season, true_probabilities, with_sun
from engine.evaluation import BATCH, evaluate, scores_for, stop_early


@pytest.mark.parametrize("days", [1, BATCH, BATCH + 1, 2 * BATCH + 7])
def test_batches_change_nothing(days):
    model, (x, y) = Network([3, 5, 3]), fresh_days(days)
    np.testing.assert_allclose(scores_for(model, x), model(x).data, atol=1e-12)
    assert evaluate(model, x, y) == pytest.approx((model.loss(x, y), model.accuracy(x, y)))


def test_no_examples_is_explained():
    with pytest.raises(ValueError, match="one label for each example"):
        evaluate(Network([3, 3]), *fresh_days(0))


@pytest.mark.parametrize(
    ("sizes", "lr", "steps", "loss", "accuracy"),
    [
        ([3, 3], 1.0, 3000, 0.51, 0.87),
        ([3, 8, 3], 0.5, 5000, 0.76, 0.89),
        ([3, 16, 3], 0.5, 5000, 0.82, 0.87),
    ],
)
def test_the_three_models_on_fresh_days(sizes, lr, steps, loss, accuracy):
    model = Network(sizes)
    list(train(model, *season(), lr, steps))
    assert evaluate(model, *fresh_days()) == pytest.approx((loss, accuracy), abs=0.005)


@pytest.mark.parametrize(
    ("noise", "best"), [(0, (0, 1)), (0.1, (0.2911, 14 / 15)), (1, (np.log(3), 1 / 3))]
)
def test_the_best_possible_loss_and_accuracy(noise, best):
    assert best_possible(noise) == pytest.approx(best, abs=1e-4)


@pytest.mark.parametrize("noise", [0.1, 0.5])
def test_the_true_probabilities_reach_the_floor_on_fresh_days(noise):
    x, y = fresh_days(noise=noise)
    p = true_probabilities(x, noise)
    reached = float(cross_entropy(np.log(p), y)), np.mean(p.argmax(axis=1) == y)
    assert reached == pytest.approx(best_possible(noise), abs=0.01)


def test_fresh_days_are_not_the_training_days():
    assert not (fresh_days(150)[0] == season()[0]).all(axis=1).any()


def test_a_slice_of_the_weather_holds_the_sun_still():
    assert with_sun(np.array([[0.1, 0.9]]), sun=0.3).tolist() == [[0.3, 0.1, 0.9]]


def test_early_stopping_ends_with_the_best_parameters_and_not_the_last():
    x, y = season()
    model = Network([3, 16, 3])
    training = train(model, x[:50], y[:50], lr=0.5, steps=500)
    steps, _, held_out = zip(*stop_early(model, training, x[50:], y[50:]), strict=True)
    assert steps[-1] == 500
    assert model.loss(x[50:], y[50:]) == min(held_out) < held_out[-1] - 0.1
