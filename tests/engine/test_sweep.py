import numpy as np
import pytest

from engine.data import names
from engine.scaling import Law, compute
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
