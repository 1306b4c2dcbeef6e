import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from engine import entropy, log_softmax, sample, softmax
from engine.data.weather import BIAS, TOMORROW, WEIGHTS
from engine.probability import sigmoid, top_k, top_p

scores = st.lists(st.floats(-1e4, 1e4), min_size=1, max_size=8).map(np.array)
temperatures = st.floats(1e-3, 1e3)


@pytest.mark.parametrize(
    ("temperature", "p"),
    [(1, [0.4260, 0.2584, 0.3156]), (0.5, [0.5217, 0.1919, 0.2863]), (2, [0.3789, 0.2951, 0.3261])],
)
def test_tomorrow(temperature, p):
    assert_allclose(softmax(WEIGHTS @ TOMORROW + BIAS, temperature), p, atol=5e-5)


def test_two_classes_are_a_sigmoid():
    assert softmax([0.8, 0.3])[0] == pytest.approx(sigmoid(0.5)) == pytest.approx(0.6225, abs=5e-5)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("z", "temperature", "p"),
    [
        ([1000, 999, 998], 1, [0.6652, 0.2447, 0.0900]),
        ([0.8, 0.3, 0.5], 0, [1, 0, 0]),
        ([2, 2, 1], 0, [0.5, 0.5, 0]),
        ([0, -np.inf, 0], 1, [0.5, 0, 0.5]),
        ([np.inf, 5, np.inf], 1, [0.5, 0, 0.5]),
        ([1e308, -1e308], 1e-300, [1, 0]),
    ],
)
def test_extremes_reach_their_limits(z, temperature, p):
    assert_allclose(softmax(z, temperature), p, atol=5e-5)


@pytest.mark.parametrize(
    ("z", "temperature", "cause"),
    [
        ([-np.inf, -np.inf], 1, "rules out every class"),
        ([1, np.nan], 1, "NaN"),
        ([], 1, "one per class"),
        ([1, 2], -1, "temperature must be 0 or more"),
    ],
)
def test_errors_name_their_cause(z, temperature, cause):
    with pytest.raises(ValueError, match=cause):
        softmax(z, temperature)


def test_the_logarithm_is_protected_too():
    assert log_softmax([800, 0, 0]).tolist() == [0, -800, -800]


@given(scores, temperatures, st.floats(-100, 100))
def test_softmax_sums_to_one_ignores_a_shift_and_keeps_the_order(z, temperature, shift):
    p = softmax(z, temperature)
    assert p.sum() == pytest.approx(1)
    assert_allclose(softmax(z + shift, temperature), p, atol=1e-6)
    assert (np.diff(p[np.argsort(z)]) >= 0).all()


@given(scores, temperatures)
def test_heat_never_lowers_the_entropy(z, temperature):
    cool, hot = (entropy(softmax(z, t)) for t in (temperature, 2 * temperature))
    assert 0 <= cool <= hot + 1e-9 <= np.log(len(z)) + 2e-9


@given(scores)
def test_rows_are_independent_and_log_softmax_agrees(z):
    table = np.stack([z, -z])
    assert_allclose(np.exp(log_softmax(table)), [softmax(z), softmax(-z)], atol=1e-12)


def test_samples_follow_the_chances_and_never_pick_the_impossible():
    drawn = sample([0.2, 0, 0.8, 0], np.random.default_rng(0), 20_000)
    assert set(drawn) == {0, 2}
    assert np.mean(drawn == 0) == pytest.approx(0.2, abs=0.01)


def test_trimming_keeps_the_likeliest():
    assert_allclose(top_k([0.1, 0.6, 0.3], 2), [0, 2 / 3, 1 / 3])
    assert_allclose(top_p([0.1, 0.6, 0.3], 0.9), [0, 2 / 3, 1 / 3])
    assert_allclose(top_p([0.1, 0.6, 0.3], 0.01), [0, 1, 0])
