import pytest
from hypothesis import given
from hypothesis import strategies as st

from tui.course.controls import Code, slider
from tui.importing.numerals import read_number


@pytest.mark.parametrize(
    ("typed", "value"),
    [("0,5", 0.5), ("10,000", 1e4), ("−2", -2), ("10k", 1e4), ("1/4", 0.25), (" 50 % ", 0.5)],
)
def test_numbers_as_people_type_them(typed, value):
    assert read_number(typed) == value


@given(st.floats(1e-6, 1e3), st.floats(1.5, 1e6), st.booleans())
def test_arrows_reach_both_ends_and_every_stop_can_be_typed(low, ratio, log):
    low = float(f"{low:.3g}")
    control = slider(low, low, float(f"{low * ratio:.3g}"), log=log)
    value = control.low
    for _ in range(100):
        value = control.moved(value, 1)
        assert control.parse(control.format(value)) == value
    assert value == control.high and control.moved(value, -100) == control.low


@given(st.text(max_size=30))
def test_typed_text_stays_text_and_no_line_moves(typed):
    code = Code("é = 1; name = text(\n  'x',\n)\nlast = 2\n")
    source, scope = code.with_settings({"name": typed}), {}
    exec(source, scope)
    assert scope["name"] == typed and source.split("\n")[3] == "last = 2"


def test_saved_settings_that_no_longer_fit_give_way_to_defaults():
    code = Code("a = slider(1, 0, 5)\nb = choice('x', ['x', 'y'])\nc = toggle()")
    assert code.restore({"a": 9, "b": "y", "c": [], "gone": 1}) == {"a": 1, "b": "y", "c": False}
