"""The learner's parts train as the engine does, on the valley and in the playground."""

import numpy as np
import pytest

from engine import Network, train
from engine.assembled import PlainDescent, fit_assembled
from engine.data import valley
from engine.data.breeze import breeze_days, breeze_rule
from engine.data.plane import dataset
from engine.data.weather import season
from engine.playground import fit
from engine.training import Diverged
from tui.course.catalog import Course
from tui.course.library import parts_of
from tui.lab.library import Library


@pytest.fixture(scope="module")
def mine():
    with Library([part.attempt("") for part in parts_of(Course())]).installed() as library:
        yield library.module


@pytest.mark.parametrize("layers", [0, 2])
@pytest.mark.parametrize("name", ["sgd", "momentum", "adam"])
def test_the_librarys_parts_train_as_the_engine_does(mine, name, layers):
    data = dataset("spiral", classes=3)
    rule = {"sgd": PlainDescent, "momentum": mine.Momentum, "adam": mine.Adam}[name]
    first, second = (Network(data.sizes(layers), seed=3, scaled=True) for _ in range(2))
    *_, expected = fit(first, data, 105, 16, name, 0.02, 0.001, 0.01)
    *_, actual = fit_assembled(second, data, mine.Layer, rule, 105, 16, 0.02, 0.001, 0.01)
    assert actual.steps == expected.steps
    assert actual.held_out_loss == pytest.approx(expected.held_out_loss, rel=1e-6)


def test_a_run_that_blows_up_is_stopped(mine):
    data = dataset("spiral")
    with pytest.raises(Diverged, match="lower learning rate"):
        list(fit_assembled(Network(data.sizes(2)), data, mine.Layer, PlainDescent, lr=1000))


def test_another_activation_is_refused(mine):
    data = dataset("spiral")
    with pytest.raises(ValueError, match="ReLU"):
        next(fit_assembled(Network(data.sizes(1), "tanh"), data, mine.Layer, PlainDescent))


def test_the_valleys_bottom_is_where_training_ends():
    model = Network([3, 3])
    *_, (_, loss) = train(model, *season(), 1.0, 3000)
    weights, biases, heights = valley.ground()
    assert valley.height(np.array(valley.BOTTOM)) == pytest.approx(loss, abs=1e-4)
    assert heights.min() == pytest.approx(loss, abs=1e-3)
    assert heights[3, 7] == pytest.approx(valley.height(np.array([weights[7], biases[3]])))


def test_the_friend_breaks_their_rule_on_one_day_in_fifteen():
    weather, labels = breeze_days(30_000)
    assert np.mean(breeze_rule(weather) != labels) == pytest.approx(1 / 15, abs=0.005)
