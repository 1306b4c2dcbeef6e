import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.markov import SIZES, Experiment
from engine.powerlaw import PowerLaw, bootstrap, fit, fit_with_floor, local_slopes

laws = st.builds(PowerLaw, st.floats(0.1, 5), st.floats(1, 100), st.floats(0.05, 1.5))


@pytest.fixture(scope="module")
def measured():
    experiment = Experiment()
    return SIZES, list(experiment.sweep()), experiment.floor


def test_the_default_sweep_gives_the_known_line(measured):
    law = fit(*measured)
    assert law.exponent == pytest.approx(0.6521, abs=5e-5)
    assert law.excess(1e6) == pytest.approx(0.0038, abs=5e-5)
    assert not law.caveat


def test_the_default_sweep_is_not_one_power_law(measured):
    assert local_slopes(*measured).round(2).tolist() == [0.15, 0.33, 0.65, 0.89, 0.85, 0.87]


def test_fitting_the_floor_of_the_default_sweep_goes_wrong(measured):
    law = fit_with_floor(*measured[:2])
    assert (round(law.floor, 2), round(law.exponent, 2)) == (2.51, 0.20)


@given(laws)
def test_an_exact_law_is_recovered(law):
    losses = law.loss(SIZES)
    for found in fit(SIZES, losses, law.floor), fit_with_floor(SIZES, losses):
        assert (found.floor, found.scale, found.exponent) == pytest.approx(
            (law.floor, law.scale, law.exponent), rel=1e-4
        )
        assert not found.caveat
    assert local_slopes(SIZES, losses, law.floor) == pytest.approx(law.exponent, rel=1e-4)


@given(st.lists(st.floats(0.01, 10), min_size=7, max_size=7))
def test_the_line_agrees_with_polyfit(losses):
    slope, intercept = np.polyfit(np.log(SIZES), np.log(losses), 1)
    law = fit(SIZES, losses)
    assert (law.exponent, np.log(law.scale)) == pytest.approx((-slope, intercept), abs=1e-9)


@pytest.mark.parametrize("last", [2.0, 1.9])
def test_a_loss_at_or_below_the_floor_is_left_out_and_reported(last):
    points = [1, 10, 100], [3, 2.1, last], 2
    law = fit(*points)
    assert law.exponent == pytest.approx(1)
    assert "1 of 3 losses, at or below the floor" in law.caveat
    assert local_slopes(*points) == pytest.approx([1, np.nan], nan_ok=True)


@pytest.mark.parametrize(
    ("sizes", "losses"), [([], []), ([10], [3]), ([10, 10], [3, 4]), ([10, 100], [3, 1])]
)
def test_too_few_sizes_above_the_floor_give_no_line(sizes, losses):
    law = fit(sizes, losses, floor=2)
    assert np.isnan([law.exponent, law.loss(1000)]).all()
    assert law.caveat.startswith("No line")


@pytest.mark.parametrize(
    ("losses", "caveat"),
    [([1, 2, 3, 4], "don't fall"), ([2, 2, 2, 2], "don't fall"), ([4, 3, 2, 1], "pin down")],
)
def test_losses_that_show_no_floor_say_so(losses, caveat):
    assert caveat in fit_with_floor([10, 100, 1000, 10_000], losses).caveat


def test_the_bootstrap_of_a_mean_spans_about_two_standard_errors_each_way():
    rng = np.random.default_rng(0)
    values = rng.normal(5, 2, 400)
    ends = (bootstrap(values, rng) - values.mean()) / (values.std() / 20)
    assert ends == pytest.approx([-1.96, 1.96], abs=0.15)


def test_the_bootstrap_keeps_rows_together_and_bounds_each_statistic():
    rng = np.random.default_rng(0)
    x = rng.normal(size=30)
    low, high = bootstrap(np.column_stack([x, x + 1]), rng, lambda rows: rows.mean(axis=0), 200)
    assert low[0] < x.mean() < high[0]
    assert [low[1] - low[0], high[1] - high[0]] == pytest.approx([1, 1])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fit([1, 2], [3]), "one loss for each size"),
        (lambda: fit([0, 2], [3, 2]), "above 0"),
        (lambda: fit([1, 2], [np.inf, 2]), "infinite or NaN"),
        (lambda: fit_with_floor([1, 2, 2], [3, 2, 2]), "three sizes, not 2"),
        (lambda: local_slopes([2, 1], [3, 2]), "larger than the one before"),
        (lambda: bootstrap([1], np.random.default_rng(0)), "two measurements"),
    ],
)
def test_mistakes_get_a_plain_message(call, message):
    with pytest.raises(ValueError, match=message):
        call()
