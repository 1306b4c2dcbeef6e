import math

import numpy as np
import pytest

from tests.charts.drawing import lines
from tui.charts.numbers import value_rows
from tui.charts.theme import Theme
from tui.lab import makers as m


def read(width=80, **values):
    return lines(value_rows(m.frame([], values, None), width, Theme()))


@pytest.mark.parametrize(
    ("value", "words"),
    [
        (0.823, "held-out loss 0.823"),
        (m.nats(np.float64(0.823)), "held-out loss 0.82 nats"),
        (m.nats(lambda: math.nan, "loss"), "loss NaN nats"),
        (lambda: m.percent(0.9333, "accuracy"), "accuracy 93.3%"),
        (m.percent(np.array([0.5, -0.0001]), "p", digits=0), "p 50%, 0%"),
        (m.readout((1, 2.26), "from {} to {:.1f} nats"), "from 1 to 2.3 nats"),
        (m.readout(0, "{:,d} runs"), "0 runs"),
        (m.readout(None, "best: {:.2f}"), "best: none"),
        (m.readout("\x1b[2J{x}", "{}"), "[2J{x}"),
    ],
)
def test_a_readout_has_words_and_units(value, words):
    assert read(held_out_loss=value) == [words]


def test_programs_get_the_plain_values_and_the_learner_only_the_listed_ones():
    values = {"a": m.nats(np.float32(0.5)), "b": m.unlisted(np.arange(2)), "c": {"d": m.percent(1)}}
    assert m.frame([], values, None).values == {"a": 0.5, "b": [0, 1], "c": {"d": 1}}
    assert read(**values) == ["a 0.50 nats   c d: 1"]


def test_a_long_readout_wraps_and_a_long_record_leaves_a_sign():
    record = dict.fromkeys("abcdefghijk", "word")
    *wrapped, cut = read(20, x=m.readout(3, "the best of the {} runs was the last"), fit=record)
    assert " ".join(wrapped) == "the best of the 3 runs was the last"
    assert cut.startswith("fit a: word") and cut.endswith("…")


@pytest.mark.parametrize("template", ["{} and {}", "{loss}", "{:999999999}", "{:q}", "{"])
def test_a_bad_template_is_refused(template):
    with pytest.raises(ValueError):
        read(x=m.readout(1.5, template))
