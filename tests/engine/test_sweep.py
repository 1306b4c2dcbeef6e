import numpy as np
import pytest

from engine.capstone import (
    ALLOWANCE,
    AgainstTheRules,
    buy,
    penalties,
    plausible_laws,
    points_for,
    review,
)
from engine.data import names
from engine.scaling import Law, compute
from engine.study import Undetermined
from engine.sweep import Run, best_width, standard_sweep


def trained(work):
    shares = list(work.train())
    assert shares == sorted(shares)
    assert shares[0] == 0 and shares[-1] == 1
    return work


def test_a_run_spends_its_budget_and_repeats_exactly():
    run = Run(1e8, 16)
    assert compute(run.params, run.tokens) == pytest.approx(1e8)
    assert np.isnan(run.loss)
    assert names.load().floor < trained(run).loss < 2.5
    assert run.curve[1][-1] == pytest.approx(run.loss, abs=0.2)
    assert run.loss == trained(Run(1e8, 16)).loss != trained(Run(1e8, 16, seed=1)).loss


def test_a_budget_too_small_for_a_batch_is_refused():
    with pytest.raises(ValueError, match="one batch"):
        Run(1e6, 512)


def test_valleys_have_two_walls_and_fall_as_the_budget_grows():
    sweep = standard_sweep(budgets=(1e8, 1e9))
    assert sweep.winners() == []
    small, large = trained(sweep).winners()
    assert large.loss < small.loss - 0.2
    assert large.params > small.params
    for _, losses, _ in sweep.valleys():
        assert min(losses[0], losses[-1]) > min(losses) + 0.03
    assert len(sweep.results().loss) == len(sweep.runs)


def test_the_best_width_is_nearest_the_best_size():
    law = Law(1, 30, 30, 0.4, 0.4)  # Symmetric, so the best N equals D.
    assert best_width(law, 6 * 15_172**2) == 128


def test_the_allowance_can_be_spent_but_not_overspent():
    assert buy("", "", "16 32, 64,128 256").cost == ALLOWANCE
    with pytest.raises(AgainstTheRules, match=r"cost 5\.1e10 FLOP, and you have 5e10"):
        buy("16", "", "16 32 64 128 256")


@pytest.mark.parametrize("typed", ["8", "1000", "wide", "32.5", "-16"])
def test_a_width_is_a_whole_number_in_range(typed):
    with pytest.raises(AgainstTheRules, match="from 16 to 512"):
        buy(typed, "", "")


@pytest.mark.parametrize(
    ("cheap", "middling", "advice"),
    [
        ("", "", "six runs or more"),
        ("24 32 48 64 96 128", "", "same compute"),
        ("16 48 192", "192 256 384", "narrower than 192"),
        ("16 48 192", "24 64 256", "both of its walls"),
    ],
)
def test_the_review_says_what_a_plan_lacks(cheap, middling, advice):
    sweep = buy(cheap, middling, "")
    for _ in sweep.train():
        pass
    assert advice in review(sweep)


def test_too_few_runs_give_no_laws():
    with pytest.raises(Undetermined):
        plausible_laws(trained(buy("32 64", "", "")))


def test_points_are_lost_for_excess_vagueness_and_a_miss():
    lost = penalties(1.2, 1.25, 1.17, floor=1.07)
    assert lost == pytest.approx({"above floor": 10, "interval": 5, "miss": 30})
    assert points_for(1.2, 1.25, [1.17, 1.22, 1.27, 2], 1.07) == pytest.approx([55, 80, 55, 0])
    with pytest.raises(AgainstTheRules, match="above high"):
        points_for(1.3, 1.2, 1.25, 1.07)


def test_the_middle_eighty_percent_scores_best():
    results = np.linspace(1.1, 1.15, 2001)
    margins = np.linspace(0, 0.025, 26)
    scores = [points_for(1.1 + m, 1.15 - m + 1e-12, results, 1.07).mean() for m in margins]
    assert margins[np.argmax(scores)] == pytest.approx(0.005)
