import pickle

import numpy as np
import pytest

from engine.data import names, towns
from engine.sweep import Run


@pytest.mark.parametrize("number", [1000, 1003, 9999])
def test_the_floor_is_what_the_true_chances_score_on_the_held_out_births(number):
    town = towns.load(number)
    spaced = (np.arange(20_000) + 0.5) * town.births.sum() / 20_000
    which = np.searchsorted(town.births.cumsum(), spaced)
    surprise = -np.log(town.births[which] / town.births.sum())
    assert surprise.sum() / town.lengths[which].sum() == pytest.approx(town.floor, abs=0.003)


def test_floors_differ_from_town_to_town():
    floors = [towns.load(number).floor for number in range(1000, 1008)]
    assert np.std(floors) > 0.1 and names.load().floor not in floors


def test_a_run_travels_with_its_towns_number_and_not_its_table():
    run = Run(1e9, 16, town=1001)
    assert run.source is towns.load(1001)
    assert len(sent := pickle.dumps(run)) < 1000
    assert pickle.loads(sent).source.floor == run.source.floor
