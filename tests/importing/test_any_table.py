"""Whatever a table holds, it is read, refused with a cause, or settled by a few answers."""

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tui.errors import Unclear
from tui.importing.answers import Unusable
from tui.importing.labelled import load_table
from tui.importing.runs import load_runs

NAMES = ["label", "id", "date", "params", "tokens", "loss", "flop", "seed", "dataset", "a=b", ""]
CELLS = [
    ["a", "b"],
    ["A", "a", "NA"],
    ["1,250", "980", "3"],
    ["1e8", "3e9", "2B", "0"],
    ["01/02/2024", "03/02/2024", "2024-13-45", ""],
    ["2.5", "3.25", "-1", "1e40"],
    ["1600000000", "1700000000"],
    ["5 kg", "7 g", "Total", "#"],
    [f"P{n}" for n in range(14)],
    ["best", "*", "x;y=1"],
    [""],
]


@pytest.mark.parametrize("load", [load_table, load_runs])
@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.dictionaries(st.sampled_from(NAMES), st.sampled_from(CELLS), min_size=2, max_size=6),
    st.integers(0, 999),
)
def test_answers_always_lead_to_an_end(write, load, kinds, seed):
    rng = np.random.default_rng(seed)
    rows = rng.integers(1, 60)
    path = write({name: rng.choice(cells, rows).tolist() for name, cells in kinds.items()})
    controls = {}
    for _ in range(20):
        try:
            assert load(path, **controls)[1]
            return
        except Unusable as error:
            assert "says nothing" not in str(error)
            return
        except Unclear as question:
            assert question.options and controls.get(question.setting) not in question.options
            controls[question.setting] = str(rng.choice(list(question.options)))
    pytest.fail(f"It is still asking, after {controls}.")
