import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import Network, cross_entropy, sample, softmax, train
from engine.calibration import COLDEST, HOTTEST, calibration_error, fit_temperature, reliability
from engine.data.weather import fresh_days, season
from engine.evaluation import scores_for

seeds = st.integers(0, 2**32 - 1)


def honest(seed, examples):
    """Scores, and labels drawn with exactly the probabilities that those scores claim."""
    rng = np.random.default_rng(seed)
    scores = 2 * rng.normal(size=(examples, 3))
    return scores, sample(softmax(scores), rng)


def test_reliability_of_a_worked_example():
    p = [[0.62, 0.38], [0.32, 0.68], [0.95, 0.05], [0.0, 1.0], [0.09, 0.91]]
    labels = [0, 0, 0, 1, 0]
    confidence, accuracy, share = reliability(p, labels)
    assert confidence == pytest.approx([0.65, 2.86 / 3])
    assert accuracy == pytest.approx([1 / 2, 2 / 3])
    assert share == pytest.approx([0.4, 0.6])
    assert calibration_error(p, labels) == pytest.approx((0.3 + 0.86) / 5)


def test_timid_and_boastful_bands_do_not_cancel():
    p = [[0.6, 0.4]] * 10 + [[0.9, 0.1]] * 10
    labels = [0] * 9 + [1] + [0] * 6 + [1] * 4
    assert calibration_error(p, labels) == pytest.approx(0.3)
    assert calibration_error(p, labels, bins=1) == pytest.approx(0)


@given(seeds, st.integers(1, 50), st.integers(1, 20))
def test_the_bands_add_up_to_the_whole(seed, examples, bins):
    scores, labels = honest(seed, examples)
    p = softmax(scores)
    confidence, accuracy, share = reliability(p, labels, bins)
    assert share.sum() == pytest.approx(1)
    assert share @ confidence == pytest.approx(p.max(axis=1).mean())
    assert share @ accuracy == pytest.approx(np.mean(p.argmax(axis=1) == labels))
    assert len(share) <= bins
    assert (np.diff(confidence) > 0).all()


def test_true_probabilities_are_calibrated_and_sharpened_ones_are_not():
    scores, labels = honest(0, 50_000)
    assert calibration_error(softmax(scores), labels) < 0.01
    assert calibration_error(softmax(scores, 0.3), labels) > 0.1


def test_the_fitted_temperature_makes_confidence_equal_accuracy_for_one_repeated_claim():
    # Right 3 times in 4 needs exp(6 / T) / (exp(6 / T) + 2) = 3 / 4.
    temperature = fit_temperature([[6, 0, 0]] * 4, [0, 0, 0, 1])
    assert temperature == pytest.approx(6 / np.log(6), rel=1e-5)


@pytest.mark.parametrize("stretch", [0.2, 1, 30])
def test_the_fitted_temperature_undoes_a_stretch_whatever_the_shift(stretch):
    scores, labels = honest(1, 10_000)
    assert fit_temperature(stretch * scores + 1000, labels) == pytest.approx(stretch, rel=0.05)


@given(seeds, st.integers(1, 40), st.floats(COLDEST, HOTTEST))
def test_no_other_temperature_has_a_lower_loss(seed, examples, other):
    scores, labels = honest(seed, examples)
    best = fit_temperature(scores, labels)
    loss, rival = (float(cross_entropy(scores / t, labels)) for t in (best, other))
    assert loss <= rival + 1e-6


@pytest.mark.parametrize(("labels", "limit"), [([0, 1], COLDEST), ([1, 0], HOTTEST)])
def test_a_model_that_is_always_right_or_always_wrong_gets_the_limit(labels, limit):
    assert fit_temperature([[900, 0], [0, 900]], labels) == pytest.approx(limit, rel=1e-5)


def test_temperature_scaling_repairs_an_overfitted_network():
    (x, y), (fresh_x, fresh_y) = season(), fresh_days(20_000)
    model = Network([3, 16, 3])
    list(train(model, x[:50], y[:50], lr=0.5, steps=2000))
    temperature = fit_temperature(model(x[50:]).data, y[50:])
    scores = scores_for(model, fresh_x)
    assert calibration_error(softmax(scores), fresh_y) > 0.12
    assert calibration_error(softmax(scores, temperature), fresh_y) < 0.04


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: reliability([[2.0, 1.0]], [0]), "apply softmax first"),
        (lambda: reliability([[0.5, 0.5]], [2]), "Label 2 is out of range"),
        (lambda: reliability([[0.5, 0.5]], [0, 1]), "one label for each example"),
        (lambda: reliability([[0.5, 0.5]], [0], bins=0), "at least one bin"),
        (lambda: fit_temperature([[np.inf, 0]], [0]), "finite scores"),
        (lambda: fit_temperature(np.zeros((0, 3)), np.zeros(0, int)), "one label for each"),
    ],
)
def test_bad_input_is_explained(call, words):
    with pytest.raises(ValueError, match=words):
        call()


def test_leading_axes_make_one_list_of_examples():
    rng = np.random.default_rng(0)
    z = rng.normal(size=(4, 5, 3))
    labels = (z + rng.normal(size=z.shape)).argmax(axis=-1)
    rows = z.reshape(20, 3)
    assert fit_temperature(z, labels) == fit_temperature(rows, labels.ravel())
    assert calibration_error(softmax(z), labels) == calibration_error(softmax(rows), labels.ravel())
