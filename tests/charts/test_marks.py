"""Marks sit where they belong, keep their colours, and leave a sign when they can't be drawn."""

import math
import re
from concurrent.futures import ThreadPoolExecutor
from string import ascii_lowercase

import numpy as np
import pytest

from engine import Tensor
from tests.charts.drawing import QUARTER_BLOCKS, cells, picture, quarters
from tests.terminal import ROOT
from tui.charts.layout import heights
from tui.charts.numbers import as_table
from tui.charts.pin import over
from tui.charts.theme import Theme
from tui.lab import makers as m
from tui.lab.arguments import now

UNIT = {"xlim": (0, 1), "ylim": (0, 1)}
POINTS = QUARTER_BLOCKS.strip()


def colours(figure, marks):
    drawn = [style for row in cells(figure) for c, style in row if c in marks]
    return list(dict.fromkeys(style.split()[0] for style in drawn))


def test_values_half_a_row_apart_are_drawn_apart():
    rows = picture(m.plot(m.points([0, 0.5, 1], [0.51, 0.56, 0.61]), **UNIT), 37, 13)
    assert len({y for y, _ in quarters(rows)}) == 3


def test_every_point_of_a_perfect_classifier_lies_on_its_own_tint():
    def classify(xy):
        return np.sin(25 * xy[:, 0]) + np.cos(19 * xy[:, 1]) > 0

    xy = np.random.default_rng(0).random((300, 2))
    drawn = cells(m.regions(classify, xy, classify(xy), "ab", **UNIT), 37, 14)
    styles = [style for row in drawn for _, style in row if re.match(r"s\d.* on ", style)]
    assert len(styles) > 100
    assert set(styles) == {"s0 bold on r0", "s1 bold on r1"}


@pytest.mark.parametrize("size", [(37, 14), (78, 14), (48, 21), (33, 29)])
@pytest.mark.parametrize(("right", "shape"), [(1, 2), (1.5, 3), (500, 2)])
def test_a_map_keeps_its_proportions(size, right, shape):
    figure = m.regions(lambda xy: xy[:, 0] * 0, [[0, 0]], [0], "a", xlim=(0, right), ylim=(0, 1))
    widths = [sum("on r0" in style for _, style in row) for row in cells(figure, *size)]
    widths = [width for width in widths if width]
    assert set(widths) == {shape * len(widths)}


def test_a_large_heat_map_is_not_stretched():
    painted = [
        sum("on h" in style for _, style in row) for row in cells(m.heat(np.eye(27)), 78, 21)
    ]
    assert painted[1:] == [27] * 14 + [0] * 6
    painted = [sum("on h" in s for _, s in row) for row in cells(m.heat(np.eye(200)), 78, 21)]
    assert painted[1:] == [36] * 18 + [0] * 2


def test_a_graph_draws_an_edge_from_each_input():
    a, b = Tensor(1.0), Tensor(2.0)
    edges = [row[0] for row in as_table(now(m.graph(a * b + a))).rows]
    assert edges == ["◌", "│ ◌", "├─◌", "◌─╯"]


def test_charts_ask_for_14_rows_and_can_use_21():
    large = [m.plot(), m.regions(None, [[0, 0]], [0], "a"), m.heat(np.eye(27))]
    for figure in large:
        least, most = heights(now(figure), 37, Theme())
        assert least >= 14 and most >= 21


def test_a_class_keeps_its_colour_whatever_its_place_or_mark():
    [kite] = colours(m.bars(["kite"], [1], lim=(0, 2)), "█")
    assert colours(m.bars(["picnic", "kite"], [0, 1], mark=1), "█") == [kite]
    assert colours(m.bars(["kite"], {"a": [1], "b": [1]}), "▒")[-1] == kite
    assert colours(m.plot(m.points([0], [0], "kite")), POINTS) == [kite]
    assert colours(m.plot(m.line([0, 1], [0, 0], "Kite"), **UNIT), "⠒⠤") == [kite]
    assert colours(m.regions(None, [[0, 0]], [0], ["kite", "read"]), POINTS) == [kite]
    assert kite not in colours(m.bars(["picnic", "read"], [1, 1]), "█")


def test_pinning_recolours_nothing():
    figure = now(m.bars("ab", [1, 2]))
    assert colours(over([figure], [figure])[0], "█") == colours(figure, "█")


def test_a_curve_carries_nothing_but_its_line():
    rows = picture(m.plot(m.line([0, 1], [0, 1], "a"), m.line([0, 1], [1, 0], "b")))
    assert all(c == " " or "⠀" <= c <= "⣿" for row in rows[1:-2] for c in row[4:])


def test_crowded_letters_are_all_drawn():
    xy = np.random.default_rng(0).normal(0.5, 0.03, (2, 26))
    rows = picture(m.plot(m.points(*xy, letters=ascii_lowercase), **UNIT), 37, 14)
    assert "".join(sorted(filter(str.isalpha, "".join(rows)))) == ascii_lowercase


@pytest.mark.parametrize(
    ("series", "sign"),
    [
        (m.points([0.5], [9]), "⇡"),
        (m.spot(-3, 0.5, "far"), "⇠ far"),
        (m.level(-1), "⇣"),
        (m.line([0, 1], [5, 6]), "⇡"),
        (m.band([0, 1], 5, 6), "⇡"),
        (m.points([0, 0, 1], [math.nan, math.inf, 1]), "2 not drawn"),
        (m.points(np.zeros(2500), np.zeros(2500)), "500 not drawn"),
        (m.points([0.5] * 50, [0.5] * 50, letters="x" * 50), "5 not drawn"),
    ],
)
def test_what_a_plot_cannot_show_leaves_a_sign(series, sign):
    assert sign in "\n".join(picture(m.plot(series, **UNIT)))


@pytest.mark.parametrize(
    ("figure", "sign"),
    [
        (m.bars(range(40), range(40)), "more"),
        (m.table(["n"], [[1]] * 2001), "of 2,001"),
        (m.lit_array(np.eye(30), (29, 29)), "of 30 × 30"),
        (m.coloured_text("word " * 200), "more lines"),
    ],
)
def test_what_does_not_fit_leaves_a_sign(figure, sign):
    assert sign in "\n".join(picture(figure, 40, 6))


def test_a_band_covers_its_interval_and_the_curve_shows_through():
    figure = m.plot(m.band([0, 1], 0.2, 0.6), m.line([0, 1], [0.4, 0.4]), **UNIT)
    column = [row[30] for row in cells(figure, 60, 13)]  # A row for each tenth, from 1 down.
    assert [y for y, (_, style) in enumerate(column) if "r0" in style] == [4, 5, 6, 7, 8]
    assert column[6][1] == "s0 on r0"
    assert as_table(now(figure)).rows[1:3] == [
        ["series 1, low", 1, 0.2],
        ["series 1, high", 0, 0.6],
    ]


@pytest.mark.parametrize("x", [0, 0.5, 1])
def test_a_spot_has_its_label_beside_it_and_whole(x):
    rows = picture(m.plot(m.spot(x, 0.5, "the best"), **UNIT))
    [(y, _)] = quarters(rows)
    assert re.search(f"[{POINTS}] the best|the best [{POINTS}]", rows[y // 2])


def test_contours_lie_at_their_heights():
    x, y = np.linspace(-2, 2, 41), np.linspace(-1, 1, 31)
    figure = m.plot(m.contours(x, y, lambda a, b: a**2 + 4 * b**2, "loss", levels=[2, 1]))
    rows = as_table(now(figure)).rows
    assert {name for name, _, _ in rows} == {"loss = 1", "loss = 2"}
    for name, a, b in rows:
        assert a**2 + 4 * b**2 == pytest.approx(int(name[-1]), abs=0.01)


def test_the_cells_lit_are_those_that_the_index_picks():
    array, index = np.arange(10, 19).reshape(3, 3), ([0, 1, 2], [2, 0, 1])
    figure = m.lit_array(array, index)
    assert re.findall(r"\[(\d+)\]", "".join(picture(figure, depth=0))) == ["12", "13", "17"]
    assert [row[2] for row in as_table(now(figure)).rows if row[3] == "yes"] == [12, 13, 17]


def test_each_token_is_coloured_by_its_value():
    figure = m.coloured_text(["a", "bb", "c"], [0, 5, math.nan], label="nats")
    assert [style for _, style in cells(figure)[1][:4]] == ["on t0", "on t5", "on t5", "dim"]
    assert [row.rstrip() for row in picture(figure, depth=0)[1:3]] == ["abbc", "▁██"]
    assert as_table(now(figure)).rows[1] == [1, "bb", 5]


def test_coloured_text_breaks_between_words():
    rows = picture(m.coloured_text("a windy picnic day"), 12, 2)
    assert [row.strip() for row in rows] == ["a windy", "picnic day"]


def test_threads_can_draw_at_once():
    figures = [now(m.plot(m.line(range(50), np.arange(50) % n))) for n in range(2, 30)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(picture, figures)) == [picture(figure) for figure in figures]


def test_the_manuals_examples_run_and_it_names_every_maker():
    manual = (ROOT / "docs" / "figures.md").read_text(encoding="utf-8")
    shown = []
    for example in re.findall(r"```python\n(.*?)```", manual, re.DOTALL):
        exec(example, {**m.MAKERS, "show": lambda *a, **k: shown.append(m.frame(a, k, None))})
    assert len(shown) == 5
    assert all("".join(picture(figure)).strip() for frame in shown for figure in frame.figures)
    assert [name for name in m.MAKERS if f"{name}(" not in manual] == []
