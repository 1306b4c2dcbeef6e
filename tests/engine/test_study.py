import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.scaling import BESIROGLU, Runs, affordable, simulate
from engine.study import Study, Undetermined
from tui.importing.verdict import report, summary, verdict

SIZES = np.geomspace(1e7, 1e10, 5)
MANY = np.geomspace(1e7, 1e10, 12)


def study(params, tokens, law=BESIROGLU, noise=0.002):
    return Study(simulate(law, params, tokens, noise))


@pytest.fixture(scope="module")
def good():
    return study(SIZES[:, None], 20 * SIZES)


def test_a_grid_of_runs_determines_the_law(good):
    assert good.doubts == []
    for (_, value, low, high), truth in zip(good.rows(), BESIROGLU, strict=True):
        assert low < value < high
        assert low < truth < high


def test_a_near_forecast_is_right_and_carries_no_warning(good):
    guess = good.forecast(1e23)
    assert 6 * guess.params * guess.tokens == pytest.approx(1e23)
    assert guess.low < BESIROGLU.loss(guess.params, guess.tokens) < guess.high
    assert "far outside" not in summary(good, 1e23)


@pytest.mark.parametrize("budget", [1e26, 1e12])
def test_a_far_forecast_says_so(good, budget):
    assert "far outside the runs" in summary(good, budget)


def test_too_few_different_runs_are_refused_however_often_they_repeat():
    with pytest.raises(Undetermined, match="there are 4"):
        study(np.tile([1e7, 1e7, 1e8, 1e8], 5), np.tile([1e9, 1e10], 10))


def test_as_many_runs_as_constants_give_no_intervals():
    found = study(SIZES, 20 * SIZES[[2, 0, 4, 1, 3]])
    assert "only 5 different" in verdict(found)
    assert set(found.intervals.values()) == {None}


@pytest.mark.parametrize(
    ("params", "tokens", "absent", "reason"),
    [
        (MANY, 20 * MANY, {"B", "beta"}, "in step"),
        (MANY, 1e10, {"B", "beta"}, "same tokens"),
        (1e8, MANY, {"A", "alpha"}, "same parameters"),
    ],
)
def test_a_size_that_cannot_be_told_apart_is_dropped(params, tokens, absent, reason):
    found = study(params, tokens)
    assert {name for name, value in found.constants.items() if value is None} == absent
    assert reason in verdict(found)


@pytest.mark.parametrize(
    ("params", "tokens", "reason"),
    [
        (SIZES[:2, None], MANY, "three different counts of parameters"),
        (MANY, affordable(1e20, MANY), "same compute"),
    ],
)
def test_a_table_that_many_laws_fit_gets_no_intervals(params, tokens, reason):
    found = study(params, tokens)
    assert reason in verdict(found)
    assert found.forecast(1e21).low is None


def test_a_loss_that_ignores_size_leaves_alpha_undetermined():
    found = study(SIZES[:, None], 20 * SIZES, BESIROGLU._replace(A=0))
    assert "can't determine alpha" in verdict(found)
    assert "beta" not in verdict(found)


def test_a_loss_that_rises_has_no_forecast():
    found = study(SIZES[:, None], 20 * SIZES, BESIROGLU._replace(A=0.01, alpha=-0.2))
    assert "doesn't clearly fall with more parameters" in verdict(found)
    assert found.forecast(1e21) is None


def test_a_pure_power_law_leaves_the_floor_undetermined():
    assert "the floor E" in verdict(Study(Runs(MANY, None, 20 / MANY**0.1)))


def test_scattered_runs_are_called_out():
    assert "misses a typical run" in verdict(study(SIZES[:, None], 20 * SIZES, noise=0.2))


@settings(max_examples=15, deadline=None)
@given(st.integers(0, 1000), st.integers(6, 14))
def test_pure_noise_is_never_called_determined(seed, count):
    rng = np.random.default_rng(seed)
    runs = Runs(*10 ** rng.uniform(6, 12, (2, count)), rng.uniform(1, 5, count))
    found = report(Study(runs), 1e24, [])
    assert found["determined"] is False
    assert list(json.loads(json.dumps(found)))[-1] == "intervals"


@pytest.mark.parametrize("seed", [4, 10])
def test_with_many_scattered_runs_the_interval_lies_around_the_forecast(seed):
    rng = np.random.default_rng(seed)
    params, tokens = 10 ** rng.uniform(7, 9, (2, 1911))
    runs = simulate(BESIROGLU, params, 20 * tokens, 0.02, seed)
    runs.loss[:] += rng.choice([0, 1], 1911)  # Two kinds of run, which no one law fits.
    guess = Study(runs).forecast(1e24)
    assert guess.loss / 2 < guess.low < guess.loss < guess.high


@pytest.mark.parametrize("seed", range(3))
def test_no_forecast_or_range_goes_below_a_known_floor(seed):
    runs = simulate(BESIROGLU, SIZES[:, None], 20 * SIZES, 0.01, seed)
    free, floor = Study(runs), BESIROGLU.E + 0.1
    assert free.predict(1e15, 1e16).low < floor
    assert free.predict(1e15, 1e16, floor).low == floor
    held = Study(runs, floor=floor)
    assert held.intervals["E"] == (floor, floor)
    assert held.predict(1e15, 1e16).low >= floor


def test_a_fit_held_at_the_true_floor_finds_the_other_constants():
    runs = simulate(BESIROGLU, SIZES[:, None], 20 * SIZES)
    assert Study(runs, floor=BESIROGLU.E).law == pytest.approx(BESIROGLU, rel=1e-3)
    assert Study(runs, floor=1.5).typical_miss > 1e-4
    with pytest.raises(ValueError, match="below every loss"):
        Study(runs, floor=9)
