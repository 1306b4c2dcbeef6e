import numpy as np
import pytest

from engine.capstone import (
    ALLOWANCE,
    FINAL,
    PRICES,
    AgainstTheRules,
    buy,
    penalties,
    plausible_laws,
    points_for,
    review,
)
from engine.data import names
from engine.language import parameter_count
from engine.scaling import Law
from engine.study import Undetermined

LAW = Law(names.load().floor, 50, 200, 0.57, 0.59)


def pretend(*orders):
    """The plan, with each run's loss taken from LAW instead of from training."""
    sweep = buy(*orders)
    for run in sweep.runs:
        run.loss = float(LAW.loss(run.params, run.tokens))
    return sweep


def test_each_list_is_bought_at_its_own_price_and_a_repeat_is_bought_once():
    runs = buy("32 16 32", "64", "128;").runs
    assert [(PRICES.index(run.budget), run.width) for run in runs] == [
        (0, 16),
        (0, 32),
        (1, 64),
        (2, 128),
    ]


def test_the_allowance_can_be_spent_but_not_overspent():
    assert buy("", "16 32", "16 32, 64,128 256 512").cost == ALLOWANCE
    with pytest.raises(AgainstTheRules, match=r"cost 2\.03e11 FLOP, and you have 2e11"):
        buy("16", "16 32", "16 32 64 128 256 512")


@pytest.mark.parametrize("typed", ["8", "1000", "wide", "32.5", "-16", "²", "9" * 5000], ids=len)
def test_a_width_is_a_whole_number_in_range(typed):
    with pytest.raises(AgainstTheRules, match="from 16 to 512"):
        buy(typed, "", "")


@pytest.mark.parametrize(
    ("plan", "advice"),
    [
        (("", "", ""), "three widths"),
        (("64", "64", "64"), "three widths"),
        (("", "", "16 32 64 128 256"), "One price"),
        (("16 48 192", "64", ""), "six runs"),
    ],
)
def test_a_plan_that_gives_no_laws_is_told_what_it_lacks(plan, advice):
    assert advice in review(pretend(*plan))
    with pytest.raises(Undetermined, match=advice):
        plausible_laws(pretend(*plan))


@pytest.mark.parametrize(
    ("middling", "advice"),
    [("256 384 512", "narrower than 256"), ("16 20 24", "wider than 24"), ("24 64 256", "both")],
)
def test_the_review_finds_a_missing_wall(middling, advice):
    assert advice in review(pretend("16 48 192", middling, ""))


def test_exact_runs_forecast_the_final_run():
    laws = plausible_laws(pretend("16 32 64 128", "24 64 128 192", "48 128 256"))
    size = parameter_count(384)
    forecasts = [Law(*law).valley(FINAL, size) for law in laws]
    assert np.median(forecasts) == pytest.approx(LAW.valley(FINAL, size), rel=1e-3)


def test_points_are_lost_for_excess_vagueness_and_a_miss():
    lost = penalties(1.2, 1.25, 1.17, floor=1.07)
    assert lost == pytest.approx({"above floor": 10, "interval": 5, "miss": 30})
    assert points_for(1.2, 1.25, [1.17, 1.22, 1.27, 1.35], 1.07) == pytest.approx([55, 80, 55, -33])
    with pytest.raises(AgainstTheRules, match="above high"):
        points_for(1.3, 1.2, 1.25, 1.07)


@pytest.mark.parametrize("doubt", [0.01, 0.05, 0.3])
@pytest.mark.parametrize("shape", ["normal", "exponential", "uniform"])
def test_the_middle_eighty_percent_scores_best_whatever_you_believe(shape, doubt):
    results = 1.2 + doubt * getattr(np.random.default_rng(0), shape)(size=2001)
    ends = np.percentile(results, range(0, 101, 5))
    pairs = [(low, high) for low in ends for high in ends if low <= high]
    best = max(pairs, key=lambda pair: points_for(*pair, results, 1.07).mean())
    assert best == pytest.approx(np.percentile(results, [10, 90]))
