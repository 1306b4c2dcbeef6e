import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.scaling import (
    BESIROGLU,
    HOFFMANN,
    SAMPLE,
    Fit,
    Law,
    Runs,
    affordable,
    compute,
    huber,
    misses,
    short,
    simulate,
)

SIZES = np.geomspace(1e7, 1e10, 5)
laws = st.builds(
    Law,
    E=st.floats(0.5, 3),
    A=st.floats(50, 1000),
    B=st.floats(100, 3000),
    alpha=st.floats(0.2, 0.45),
    beta=st.floats(0.2, 0.45),
)


def grid(law=BESIROGLU, noise=0.0, seed=0):
    return simulate(law, SIZES[:, None], 20 * SIZES, noise, seed)


def test_twenty_tokens_a_parameter_follows_from_the_refit_alone():
    assert HOFFMANN.tokens_per_parameter(5.76e23) == pytest.approx(92.6, abs=0.05)
    assert BESIROGLU.tokens_per_parameter(5.76e23) == pytest.approx(18.4, abs=0.05)


def test_compute_is_six_flop_for_each_parameter_and_token():
    assert compute(70e9, 1.4e12) == pytest.approx(5.88e23)
    assert affordable(5.88e23, 70e9) == pytest.approx(1.4e12)


@given(laws, st.floats(15, 25))
def test_the_best_size_is_the_bottom_of_the_valley(law, power):
    best = law.best_size(10**power)
    assert law.valley(10**power, best * np.array([0.99, 1, 1.01])).argmin() == 1


def test_a_law_that_does_not_fall_has_no_best_size():
    with pytest.raises(ValueError, match="only if loss falls"):
        HOFFMANN._replace(beta=-0.1).best_size(1e20)


def test_huber_is_a_square_and_then_a_line():
    assert huber([0.5, -1, 3], delta=1) == pytest.approx([0.125, 0.5, 2.5])


def test_the_slopes_agree_with_finite_differences():
    rng = np.random.default_rng(0)
    theta, x, y = rng.normal(size=(1, 5)), rng.normal(size=(1, 2, 7)), rng.normal(size=(1, 7))
    r, slopes = misses(theta, x, y)
    nudged, _ = misses(theta + 1e-7 * np.eye(5), x.repeat(5, axis=0), y)
    assert (nudged - r) / 1e-7 == pytest.approx(slopes[0], abs=1e-5)


@settings(max_examples=25, deadline=None)
@given(laws)
def test_exact_runs_give_back_their_law(law):
    assert Fit(grid(law)).law == pytest.approx(law, rel=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_noisy_runs_are_fitted_to_an_optimum(seed):
    runs = grid(noise=0.01, seed=seed)

    def objective(law):
        return huber(np.log(Law(*law).loss(runs.params, runs.tokens) / runs.loss)).sum()

    fit = Fit(runs)
    assert fit.objective == pytest.approx(objective(fit.law))
    assert fit.objective < objective(BESIROGLU)
    nearby = fit.law * (1 + np.random.default_rng(seed).normal(0, 1e-4, (200, 5)))
    assert fit.objective <= min(map(objective, nearby))


def test_an_outlier_bends_least_squares_but_not_huber():
    runs = grid(noise=0.002)
    runs.loss[-1] *= 1.3
    assert Fit(runs).law.alpha == pytest.approx(BESIROGLU.alpha, abs=0.01)
    assert Fit(runs, delta=1).law.alpha > BESIROGLU.alpha + 0.05


def test_one_size_alone_gives_the_one_variable_law():
    loss = 2 + 50 / SIZES**0.25
    assert Fit(Runs(SIZES, None, loss)).law == pytest.approx((2, 50, 0, 0.25, 0), rel=1e-5)
    assert Fit(Runs(None, SIZES, loss)).law == pytest.approx((2, 0, 50, 0, 0.25), rel=1e-5)


def test_bootstrap_intervals_usually_hold_the_truth():
    held = 0
    for seed in range(20):
        alphas = [law.alpha for law in Fit(grid(noise=0.01, seed=seed)).bootstrap(100)]
        low, high = np.percentile(alphas, [2.5, 97.5])
        assert high - low < 0.2
        held += low < BESIROGLU.alpha < high
    assert held >= 17


def test_intervals_keep_narrowing_beyond_the_sample_size():
    def spread(count):
        params, tokens = 10 ** np.random.default_rng(0).uniform(7, 11, (2, count))
        fit = Fit(simulate(BESIROGLU, params, tokens, 0.01))
        return np.ptp(fit.interval(fit.law.alpha, [law.alpha for law in fit.bootstrap(60)]))

    assert spread(SAMPLE) / spread(16 * SAMPLE) == pytest.approx(4, rel=0.4)


@pytest.mark.parametrize(
    ("runs", "message"),
    [
        (Runs(SIZES[:4], SIZES[:4], SIZES[:4]), "5 runs or more"),
        (Runs(SIZES, SIZES, -SIZES), "above 0"),
        (Runs(SIZES, SIZES * np.nan, SIZES), "above 0"),
        (Runs(SIZES[:4], None, SIZES), "one entry for each"),
        (Runs(None, None, SIZES), "one entry for each"),
    ],
)
def test_unusable_runs_are_refused(runs, message):
    with pytest.raises(ValueError, match=message):
        Fit(runs)


def test_short_writes_a_count_as_it_is_typed():
    assert [short(n) for n in (3e9, 2.5e10, 9.999e9, 0)] == ["3e9", "2.5e10", "1e10", "0"]
