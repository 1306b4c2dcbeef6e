from datetime import datetime, timedelta
from types import SimpleNamespace

import cloudpickle
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from engine.data.examples import honest_split
from tui.errors import Unclear
from tui.importing.answers import Unusable
from tui.importing.labelled import SHARE, load_table

N = 80
SIZES = np.random.default_rng(0).normal(size=N).round(4).tolist()
LABELS = ["cat", "dog"] * (N // 2)


def flat(*arguments):
    """The examples, and how they were read, as the attributes of one object."""
    data, read = load_table(*arguments)
    return SimpleNamespace(**vars(data), **read, baseline=data.baseline)


@pytest.fixture
def load(write):
    return lambda columns, label="", read_as="": flat(write(columns), label, read_as)


def sides(data):
    """The values of the first feature on each side, which tell the rows apart."""
    return set(data.x[:, 0].tolist()), set(data.held_x[:, 0].tolist())


def test_no_file_means_the_penguins():
    data = flat("")
    assert (data.rows, data.label) == (344, "species")
    assert data.classes == {"Adelie": 152, "Chinstrap": 68, "Gentoo": 124}
    assert data.baseline == 38 / 86
    assert flat("", " SEX ").classes == {"female": 165, "male": 168}


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (["Big cat", " big  CAT ", "Big cat", "dog"], {"Big cat": 60, "dog": 20}),
        (["1", "1.0", "10", "2"], {"1": 40, "2": 20, "10": 20}),
        (["sí", "sí", "si\u0301", "no"], {"no": 20, "sí": 60}),
        (["None", "mild", "NA", ""], {"mild": 20, "None": 20}),
        ([">50K", ">50K", ">50K.", "less"], {">50K": 60, "less": 20}),
        (["+", "-", "+", "?"], {"+": 40, "-": 20}),
    ],
)
def test_labels_are_tidied(load, labels, classes):
    data = load({"size": SIZES, "kind": labels * 20}, "kind")
    assert list(data.classes.items()) == list(classes.items())
    assert data.rows == N
    assert len(data.labels) + len(data.held_labels) == sum(classes.values())
    assert ("no label" in " ".join(data.notes)) == (sum(classes.values()) < N)


@pytest.mark.parametrize("other", [[2007, 2008], [0.5, 1.5], ["2024-01-01", "2024-02-01"]])
def test_the_label_is_the_one_column_named_so_or_holding_classes(load, other):
    assert load({"size": SIZES, "Class": LABELS, "flag": [0, 0, 1, 1] * 20}).label == "Class"
    assert load({"size": SIZES, "kind": LABELS, "last": sorted(other * 40)}).label == "kind"


@pytest.mark.parametrize(("first", "last"), [("shape", "holes"), ("class", "survived")])
def test_of_two_possible_labels_neither_is_guessed(load, first, last):
    with pytest.raises(Unclear) as asked:
        load({first: LABELS, "size": SIZES, last: [0, 0, 1, 1] * 20})
    assert (asked.value.setting, {*asked.value.options}) == ("label", {first, last})


@pytest.mark.parametrize("codes", [["AA", "Aa", "aa", "aa"], ["AaBb", "AABB", "aabb", "aabb"]])
def test_case_tells_codes_apart(load, codes):
    columns = {"gene": codes * 20, "size": SIZES, "label": LABELS}
    assert len(load(columns).features) == 4
    with pytest.raises(Unclear, match="capitals"):
        load(columns, "gene")
    assert len(load(columns, "gene", "gene=match case").classes) == 3


def test_na_among_two_letter_classes_may_be_one_of_them(load):
    columns = {"size": SIZES, "region": ["EU", "NA", "AS", "AS"] * 20}
    with pytest.raises(Unclear, match="Is NA in region"):
        load(columns, "region")
    assert load(columns, "region", "region=a class").classes == {"AS": 40, "EU": 20, "NA": 20}
    assert load(columns, "region", "region=a gap").classes == {"AS": 40, "EU": 20}


@pytest.mark.parametrize("typo", [9999, -9999, 1e30])
@pytest.mark.parametrize("column", [SIZES, [0, 1, 1, 0] * 20, [0] * 60 + SIZES[:20]])
def test_typos_leave_the_scale_of_other_rows_alone(load, column, typo):
    clean = load({"a": column, "label": LABELS})
    spoilt = load({"a": [typo, typo, *column[2:]], "label": LABELS})
    kept = np.abs(spoilt.x) < 10
    assert spoilt.x[kept].std() == pytest.approx(clean.x[kept].std(), rel=0.25)
    assert np.abs(spoilt.xy).max() < 100


OWNED = np.repeat(SIZES[:40], 4).tolist()  # Forty owners with four rows each.
COINS = np.repeat(np.random.default_rng(1).choice(["ill", "well"], 40), 4).tolist()
NOISE = np.random.default_rng(2).normal(size=160).round(4).tolist()


@pytest.mark.parametrize(
    ("name", "form", "asks"),
    [("patient_id", "P{}", False), ("Subject", "{}", False), ("userID", "u-{}", False),
     ("who", "P{}", True), ("who", "Dr {} of Leeds", True), ("mrn", "{}", True)],
)  # fmt: skip
def test_rows_that_share_an_identifier_stay_on_one_side(load, name, form, asks):
    columns = {"a": OWNED, "b": NOISE, name: [form.format(i // 4) for i in range(160)]}
    columns["label"] = COINS
    if asks:
        with pytest.raises(Unclear, match="whose row"):
            load(columns)
    data = load(columns, read_as=f"{name}=identifier" if asks else "")
    trained, held = sides(data)
    assert data.features == ["a", "b"] and len(held) == 10 and not trained & held


@pytest.mark.parametrize("owners", [range(300, 340), [f"Dr {n} of Leeds" for n in range(40)]])
def test_rows_in_blocks_are_asked_about_whatever_their_labels(load, owners):
    columns = {"a": OWNED, "b": NOISE, "who": np.repeat(owners, 4), "label": LABELS * 2}
    with pytest.raises(Unclear, match="whose row"):
        load(columns)


def test_identifiers_too_long_for_a_float_stay_different(load):
    ids = [10**18 + i // 4 for i in range(160)]
    trained, held = sides(load({"a": OWNED, "b": NOISE, "user_id": ids, "label": COINS}))
    assert len(held) == 10 and not trained & held


@pytest.mark.parametrize("cells", [["AAA", "Aaa", "aaa", "aaa"], ["CO", "Co", "water", "water"]])
def test_codes_that_differ_only_in_case_are_not_merged(load, cells):
    assert len(load({"code": cells * 20, "label": LABELS}).features) == 3


@pytest.mark.parametrize("tick", ["x", "1"])
def test_a_column_of_ticks_and_blanks_is_not_constant(load, tick):
    data = load({"size": SIZES, "paid": [tick, "", "", tick] * 20, "label": LABELS})
    assert data.features == ["size", f"paid = {tick}"]


def test_one_word_for_many_gaps_leaves_a_column_of_numbers(load):
    sizes = [size if i % 3 else "unknown" for i, size in enumerate(SIZES)]
    assert load({"size": sizes, "label": LABELS}).features == ["size"]


def test_a_label_that_alternates_is_found_in_a_long_table(load):
    assert load({"size": SIZES * 8, "kind": LABELS * 8}).label == "kind"


def test_the_order_of_columns_does_not_change_the_split(load):
    columns = {"a": SIZES * 2, "b": SIZES[::-1] * 2, "label": LABELS * 2}
    assert_array_equal(load(columns).x, load(dict(reversed(columns.items()))).x[:, ::-1])


def test_copies_of_a_row_stay_on_one_side(load):
    trained, held = sides(load({"a": SIZES * 2, "b": SIZES[::-1] * 2, "label": LABELS * 2}))
    assert len(held) == 20 and not trained & held
    assert "one side" not in " ".join(load({"coat": list("aabb") * 20, "label": LABELS}).notes)


@pytest.mark.parametrize(
    ("name", "form"),
    [("seen", f) for f in ("%Y-%m-%d", "%Y/%m/%d %H:%M", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y",
                           "%d %b %Y", "%B %d, %Y", "%Y-%m-%dT%H:%M:%SZ",
                           "%H:%M %d/%m/%Y", "%d. %m. %Y", "%Y%m%dT%H%M%S")]
    + [("date", "%Y%m%d"), ("when", "%Y%m%d%H%M%S"), ("created", 1), ("timestamp", 1000)],
)  # fmt: skip
def test_dated_rows_are_held_out_by_time(load, name, form):
    days = np.random.default_rng(0).permutation(N).tolist()
    times = [datetime(2023, 11, 20) + timedelta(days=day) for day in days]
    cells = [t.strftime(form) if isinstance(form, str) else t.timestamp() * form for t in times]
    data = load({"age": [day + 0.5 for day in days], name: cells, "label": LABELS})
    trained, held = sides(data)
    assert data.features == ["age"] and len(held) == 20 and max(trained) < min(held)


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        (
            {"on": [f"0{1 + i % 9}/0{1 + i % 7}/2024" for i in range(N)]},
            ["day first", "month first"],
        ),
        ({"when": [45_000 + i // 2 for i in range(N)]}, ["date", "numbers"]),
        ({"sold": range(45_000, 45_000 + N)}, ["date", "numbers"]),
        ({"month": [202_301 + i % 12 for i in range(N)]}, ["date", "numbers"]),
        ({"t": [1_600_000_000 + 999 * i for i in range(N)]}, ["date", "numbers"]),
        (
            {name: [f"2024-0{n}-{10 + i % 9}" for i in range(N)] for name, n in ("a1", "b2")},
            ["a", "b"],
        ),
    ],
)
def test_doubtful_dates_are_asked_about(load, columns, options):
    columns = {"size": SIZES, **columns, "label": LABELS}
    with pytest.raises(Unclear) as asked:
        load(columns)
    assert [value.partition("=")[2] for value in asked.value.options] == options
    assert "the latest by" in " ".join(load(columns, read_as=next(iter(asked.value.options))).notes)


@pytest.mark.parametrize("form", ["{0}Q{1}", "{0}-W0{1}", "0{1}/{0}"])
def test_periods_are_held_out_by_time(load, form):
    steps = np.random.default_rng(0).permutation(N).tolist()
    periods = [form.format(2000 + step // 4, 1 + step % 4) for step in steps]
    data = load({"age": [step + 0.5 for step in steps], "period": periods, "label": LABELS})
    trained, held = sides(data)
    assert data.features == ["age"] and len(held) == 20 and max(trained) < min(held)


def test_rows_are_not_split_by_dates_of_which_many_cannot_be_read(load):
    days = [f"{day}. {month} 2024" for month in ("April", "August", "Mai") for day in range(1, 28)]
    with pytest.raises(Unclear, match=r"1\. Mai 2024 in Datum can't be read"):
        load({"size": SIZES, "Datum": days[:N], "label": LABELS})


def test_a_name_that_only_mentions_a_date_is_a_feature(load):
    assert load({"spend_to_date": SIZES, "label": LABELS}).features == ["spend_to_date"]


@given(st.integers(0, 99), st.integers(1, 60), st.integers(1, 60), st.booleans())
def test_no_key_or_time_crosses_the_split(seed, first, second, dated):
    rng = np.random.default_rng(seed)
    labels, times = rng.integers(-1, 3, 90), rng.integers(9, size=90).astype(float)
    keys = [rng.integers(count, size=90).astype(float) for count in (first, second)]
    train, held = honest_split(labels, SHARE, keys, times if dated else None)
    assert (labels[train] >= 0).all() and (labels[held] >= 0).all()
    assert not any(np.isin(key[train], key[held]).any() for key in keys)
    assert not dated or times[train].max(initial=-1) < times[held].min(initial=9)


def test_what_is_loaded_can_be_kept():
    data, _ = load_table("")
    assert_array_equal(
        cloudpickle.loads(cloudpickle.dumps(data)).inputs(data.xy), data.inputs(data.xy)
    )


@pytest.mark.parametrize(
    "form", ["{} kg", "{}cm", "{} m", "{} °C", "{}km/h", "CHF {}", "R$ {}", "₹{}", "{}%", "{}k"]
)
def test_a_unit_in_every_cell_changes_nothing(load, form):
    sizes = [abs(size) for size in SIZES]
    data = load({"size": [form.format(size) for size in sizes], "label": LABELS})
    assert_allclose(data.x, load({"size": sizes, "label": LABELS}).x, atol=1e-6)


def test_a_number_in_another_unit_is_not_taken_at_face_value(load):
    data = load({"size": [*(f"{size} kg" for size in SIZES[1:]), "900 g"], "label": LABELS})
    assert "Unlike the rest, so taken for a gap: size, line 81." in data.notes


def test_short_sizes_are_put_on_one_scale(load):
    data = load({"fans": ["950", "1.2k", "15k", "3M", "40", "2k", "7", "1M"] * 10, "label": LABELS})
    plain = load({"fans": [950, 1200, 15e3, 3e6, 40, 2e3, 7, 1e6] * 10, "label": LABELS})
    assert_array_equal(data.x, plain.x)


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("n", range(N), "identifier"),
        ("PatientId", [1000 + 37 * (i // 2) for i in range(N)], "identifier"),
        ("tag", [f"N{i}A" for i in range(N)], "identifier"),
        ("remark", [f"seen by {i}" for i in range(N)], "identifier"),
        ("seen", [f"2024-01-0{1 + i % 3}" for i in range(N)], "date"),
        ("seen", [f"{1 + i % 3}th March 2024" for i in range(N)], "date"),
        ("site", ["north"] * N, "constant"),
        ("dose", [5] * N, "constant"),
        ("spare", [""] * N, "mostly missing"),
        ("odd", [*range(8), *[""] * (N - 8)], "mostly missing"),
        ("again", LABELS, "a copy of the label"),
    ],
)
def test_useless_columns_are_left_out_with_the_reason(load, name, cells, reason):
    data = load({"size": SIZES, name: cells, "label": LABELS})
    assert data.features == ["size"]
    assert f"{name} ({reason})" in " ".join(data.notes)


@pytest.mark.parametrize(
    "cells",
    [
        ["mew", "woof"] * 40,
        ["mew", "woof", "purr", "growl"] * 20,
        [size + 9 * (i % 2) for i, size in enumerate(SIZES)],
    ],
)
def test_a_column_that_gives_the_label_away_is_pointed_out(load, cells):
    notes = " ".join(load({"size": SIZES, "sound": cells, "label": LABELS}).notes)
    assert "Gives the label away: sound." in notes


def test_held_out_rows_have_no_say_in_scaling_filling_or_categories(load):
    train, held = honest_split(np.arange(N) % 2, SHARE, [])
    sizes, coats = list(SIZES), ["long", "long", "short", "short"] * 20
    sizes[train[0]] = sizes[held[0]] = "NA"
    before = load({"size": sizes, "coat": coats, "label": LABELS})
    sizes[held[1]], coats[held[1]] = 1e6, "curly"
    after = load({"size": sizes, "coat": coats, "label": LABELS})

    assert_array_equal(before.x, after.x)
    assert sorted(after.features) == ["coat = long", "coat = short", "size"]
    assert after.x[0, 0] == after.held_x[0, 0] == 0
    assert_allclose([np.median(after.x[1:, 0]), after.x[1:, 0].std()], [0, 1], atol=0.2)
    assert after.held_x[1].tolist() == [10, 0, 0]


def test_unreadable_numbers_and_rare_classes_are_reported(load):
    data = load({"size": [*SIZES[:-1], "big"], "label": [*LABELS[:-1], "yak"]})
    assert "Unlike the rest, so taken for a gap: size, line 81." in data.notes
    assert "yak (1)" in " ".join(data.notes)
    assert 2 in data.labels and 2 not in data.held_labels


def test_the_map_of_two_columns_is_in_their_own_units(load):
    heights = [100 + 50 * (i % 2) + size for i, size in enumerate(SIZES)]
    data = load({"size": SIZES, "height": heights, "label": LABELS})
    assert data.axes == ("height", "size")
    assert 90 < data.xy[:, 0].min() < 100 < 150 < data.xy[:, 0].max() < 160
    assert_allclose(data.inputs(data.xy), data.x, atol=1e-6)


@pytest.mark.parametrize(
    ("columns", "label", "cause"),
    [
        ({"label": LABELS}, "", "2 columns"),
        ({"a": SIZES[:3], "label": LABELS[:3]}, "", "6 rows"),
        ({"a": SIZES, "b": SIZES}, "", "a few classes that recur"),
        ({"a": SIZES, "label": LABELS}, "a", "a has 80"),
        ({"a": SIZES, "b": ["x"] * N}, "b", "b has 1"),
        ({"a": SIZES, "b": LABELS, "label": [""] * N}, "", "label has 0"),
        ({"id": range(N), "label": LABELS}, "", "no column to learn from"),
    ],
)
def test_a_table_that_cannot_be_classified_gets_its_cause(load, columns, label, cause):
    with pytest.raises(Unusable, match=cause):
        load(columns, label)
