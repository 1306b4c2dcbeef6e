import math
import re
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from engine import Tensor
from tests.charts.drawing import lines, picture, quarters
from tui.charts.cells import wrap
from tui.charts.figures import Axis
from tui.charts.layout import draw, draw_page, paginate
from tui.charts.numbers import as_table
from tui.charts.pens import ASCII_MARKERS, MARKERS
from tui.charts.pin import over
from tui.charts.scale import AxisScale
from tui.charts.theme import Theme
from tui.lab import makers as m
from tui.lab.arguments import now
from tui.text import SAME_WIDTH, UNSAFE

numbers = st.one_of(st.floats(), st.floats(-3, 3), st.sampled_from([0, 1, 1e308, -1e308, 5e-324]))
words = st.one_of(st.text(max_size=12), st.sampled_from(["[/]", "[MASK]", "\x1b[2J", "日本語" * 9]))
limits = st.none() | st.tuples(st.none() | numbers, st.none() | numbers)
looks = st.builds(
    Theme, st.sampled_from(["dark", "light"]), st.sampled_from([24, 8, 4, 0]), st.booleans()
)


@st.composite
def figures(take):
    """Whatever a block could hand to a maker."""
    n = take(st.integers(0, 12))

    def column(of=numbers, size=n):
        return take(st.lists(of, min_size=size, max_size=size))

    def matrix():
        width = take(st.integers(1, 5))
        return [column(size=width) for _ in range(n + 1)]

    def series():
        lettered = partial(m.points, letters=column(words))
        kinds = [
            lambda: take(st.sampled_from([m.line, m.points, m.trail, lettered]))(
                column(), column(), take(words)
            ),
            lambda: m.band(column(), column(), column(), take(words)),
            lambda: m.band(None, take(numbers), take(numbers)),
            lambda: m.spot(take(numbers), take(numbers), take(words)),
            contours,
        ]
        return take(st.sampled_from(kinds))()

    def contours():
        z = matrix()
        finite = st.floats(allow_nan=False, allow_infinity=False) | st.floats(-3, 3)
        return m.contours(column(finite, len(z[0])), column(finite, len(z)), z, take(words))

    def regions():
        xy = [column(size=2) for _ in range(n + 1)]
        axes = {"xlim": take(limits), "ylim": take(limits)}
        return m.regions(lambda at: at[:, 0] > 0, xy, [1] * (n + 1), column(words, 2), **axes)

    def plot():
        axes = {"xlim": take(limits), "ylim": take(limits), "xlabel": take(words)}
        axes |= {"xlog": take(st.booleans()), "ylog": take(st.booleans())}
        return m.plot(series(), series(), m.level(take(numbers)), title=take(words), **axes)

    kinds = [
        plot,
        plot,
        regions,
        lambda: m.bars(column(words), column(), take(words), take(limits), mark=n // 2),
        lambda: m.bars(column(words), {"a": column(), "b": column()}, fmt=".1%"),
        lambda: m.heat(matrix(), take(words), lim=take(limits), fmt=".2f"),
        lambda: m.tiles([matrix(), matrix()], column(words, 2)),
        lambda: m.table(column(words, 2), zip(column(words), column(), strict=True), mark=n),
        lambda: m.graph((Tensor(column()) * 2).exp().sum()),
        lambda: m.note(take(words), take(words)),
        lambda: m.lit_array(matrix(), n // 2, take(words), rows=column(words, n + 1)),
        lambda: m.lit_array(column(), columns=column(words)),
        lambda: m.coloured_text(column(words), column(), label=take(words), lim=take(limits)),
        lambda: m.coloured_text(column(words)),
    ]
    return now(take(st.sampled_from(kinds))())


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@settings(max_examples=600)
@given(figures(), st.integers(0, 130), st.integers(0, 40), looks)
def test_no_data_can_break_a_chart(figure, width, height, theme):
    for drawn in (figure, *over([figure], [figure]), as_table(figure)):
        rows = draw(drawn, width, height, theme)
        assert [sum(cell_len(text) for text, _ in row) for row in rows] == [width] * height
        text = "".join(lines(rows))
        assert not UNSAFE.search(text)
        assert not theme.ascii or text.translate(SAME_WIDTH).isascii()


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@given(st.lists(figures(), min_size=1, max_size=5), st.integers(40, 130), st.integers(3, 40))
def test_pages_hold_every_figure_once_and_fit(shown, width, height):
    pages = paginate(shown, width, height, Theme())
    assert [i for page in pages for band in page for i, _ in band.places] == [*range(len(shown))]
    assert all(len(draw_page(page, shown, Theme())) <= height for page in pages)


@given(st.text(), st.integers(4, 40))
def test_wrapping_fits_and_loses_nothing(text, width):
    rows = lines(wrap([(text, "")], width, Theme()))
    assert all(cell_len(row) <= width for row in rows)
    assert "".join("".join(rows).split()) == "".join(UNSAFE.sub("", text).split())


def test_bars_are_as_long_as_their_values_on_either_side_of_zero():
    rows = picture(m.bars(["up", "half", "down"], [1, 0.5, -1], lim=(-1, 1)))
    up, half, down = (next(row for row in rows if name in row) for name in ("up", "half", "down"))
    assert abs(up.count("█") - 2 * half.count("█")) <= 1 >= abs(up.count("█") - down.count("█"))
    assert down.rindex("█") < down.index("│") < up.index("█")
    assert "0.5" in half


def test_a_bar_past_its_axis_says_so_and_zero_has_no_sign():
    figure = m.bars("abcd", [1, 9, -math.inf, -0.001], lim=(-1, 1), fmt=".1f")
    a, b, c, d = [row for row in picture(figure) if re.match("[a-d] ", row)]
    assert "⇢" not in a and "⇢" in b and "⇠" in c and " 0.0" in d


def test_points_can_be_letters():
    top, *_, bottom, _, _ = picture(m.plot(m.points([0, 1], [0, 1], letters="qz")))
    assert "z" in top and "q" in bottom


def test_a_power_law_is_straight_on_log_axes_with_round_ticks():
    x = [10**k for k in range(2, 7)]
    rows = picture(m.plot(m.points(x, [1e4 / n for n in x]), xlog=True, ylog=True), 65, 19)
    assert rows[-1].split() == ["100", "1k", "10k", "100k", "1M"]
    spots = quarters(rows)
    for axis in (0, 1):
        gaps = [b[axis] - a[axis] for a, b in zip(spots, spots[1:], strict=False)]  # noqa: RUF007
        assert len(gaps) == 4 and min(gaps) > 0 and max(gaps) - min(gaps) <= 1


def test_a_spike_survives_thinning_and_nan_breaks_a_curve():
    y = [0.0] * 100_000
    y[54_321], y[10_000:30_000] = 1, [math.nan] * 20_000
    rows = picture(m.plot(m.line(range(len(y)), y), ylim=(0, 1)), ascii=True)
    assert rows[0][4:].strip()
    assert "-       " in rows[-3]


@pytest.mark.parametrize("theme", [{"depth": 0}, {"depth": 0, "ascii": True}])
def test_series_differ_without_colour(theme):
    legend, *rows = picture(
        m.plot(m.line([0, 1], [1, 1], "a"), m.line([0, 1], [0, 0], "b")), **theme
    )
    first, second = re.split(" [ab] *", legend)[:2]
    assert first != second
    assert set(rows[0][4:]) != set(rows[-3][4:])
    assert not set(MARKERS + ASCII_MARKERS) & set("".join(row[4:] for row in rows[:-2]))


@given(st.floats(-1e9, 1e9), st.floats(1e-3, 1e9), st.integers(2, 12))
def test_an_axis_holds_its_data_and_has_distinct_labels(low, span, most):
    scale = AxisScale.around([low, low + span], Axis())
    assert -1e-6 <= scale.share(low) <= scale.share(low + span) <= 1 + 1e-6
    labels = [text for _, text in scale.ticks(most)]
    assert len(set(labels)) == len(labels) >= 2
