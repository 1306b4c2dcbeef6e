import csv

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from engine.data import prepare
from engine.data.examples import split
from engine.data.files import DataError
from engine.data.prepare import SHARE

N = 80
SIZES = np.random.default_rng(0).normal(size=N).round(4).tolist()
LABELS = ["cat", "dog"] * (N // 2)


@pytest.fixture
def load(tmp_path):
    def load(columns, label=""):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
        return prepare.load(str(path), label)

    return load


def test_no_file_means_the_penguins():
    data = prepare.load("")
    assert (data.rows, data.label) == (344, "species")
    assert data.classes == {"Adelie": 152, "Chinstrap": 68, "Gentoo": 124}
    assert data.baseline == 38 / 86
    assert prepare.load("", " SEX ").classes == {"female": 165, "male": 168}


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


def test_the_label_is_chosen_by_name_and_then_by_place(load):
    flags = [0, 0, 1, 1] * 20
    assert load({"size": SIZES, "Class": LABELS, "flag": flags}).label == "Class"
    assert load({"kind": LABELS, "size": SIZES, "flag": flags}).label == "flag"
    assert load({"kind": LABELS, "flag": flags, "size": SIZES}).label == "kind"
    assert load({"x": SIZES, "y": [i % 7 for i in range(N)], "kind": LABELS}).label == "kind"
    assert load({"class": LABELS, "survived": flags, "size": SIZES}).label == "survived"


@pytest.mark.parametrize(
    "values", [[2007, 2008], range(20, 36), [0.5, 1.5], ["2024-01-01", "2024-02-01"]]
)
def test_years_dates_and_amounts_are_the_label_only_if_nothing_else_can_be(load, values):
    last = (list(values) * N)[:N]
    assert load({"size": SIZES, "kind": LABELS, "last": last}).label == "kind"
    assert load({"size": SIZES, "last": last}).label == "last"


@pytest.mark.parametrize(
    "form", ["{} kg", "{}cm", "{} m", "{} °C", "{}km/h", "CHF {}", "R$ {}", "₹{}", "{}%", "{}k"]
)
def test_a_unit_in_every_cell_changes_nothing(load, form):
    sizes = [abs(size) for size in SIZES]
    data = load({"size": [form.format(size) for size in sizes], "label": LABELS})
    assert_allclose(data.x, load({"size": sizes, "label": LABELS}).x, atol=1e-6)


def test_a_number_in_another_unit_is_not_taken_at_face_value(load):
    data = load({"size": [*(f"{size} kg" for size in SIZES[1:]), "900 g"], "label": LABELS})
    assert data.columns["size"] == "numbers in kg, 1 filled in"


def test_short_sizes_are_put_on_one_scale(load):
    data = load({"fans": ["950", "1.2k", "15k", "3M", "40", "2k", "7", "1M"] * 10, "label": LABELS})
    assert_allclose(np.unique(data.xy[:, 0])[-3:], [15e3, 1e6, 3e6], rtol=1e-4)


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("n", range(N), "numbers the rows"),
        ("PatientId", [1000 + 37 * (i // 2) for i in range(N)], "an identifier"),
        ("tag", [f"N{i}A" for i in range(N)], "an identifier"),
        ("remark", [f"seen by {i}" for i in range(N)], "free text"),
        ("seen", [f"2024-01-0{1 + i % 3}" for i in range(N)], "dates or times"),
        ("seen", [f"{1 + i % 3}th March 2024" for i in range(N)], "dates or times"),
        ("site", ["north"] * N, "constant"),
        ("dose", [5] * N, "constant"),
        ("spare", [""] * N, "empty"),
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
    assert "sound gives the label away" in notes
    assert "size gives" not in notes


def test_rows_that_are_both_trained_and_tested_on_are_pointed_out(load):
    twice = {"size": SIZES * 2, "age": SIZES[::-1] * 2, "mass": SIZES * 2, "label": LABELS * 2}
    assert "repeat" in " ".join(load(twice).notes)
    assert "repeat" not in " ".join(load({"size": SIZES, "label": LABELS}).notes)
    assert "repeat" not in " ".join(load({"coat": list("aabb") * 20, "label": LABELS}).notes)


def test_held_out_rows_have_no_say_in_scaling_filling_or_categories(load):
    train, held = split(np.arange(N) % 2, SHARE)
    sizes, coats = list(SIZES), ["long", "long", "short", "short"] * 20
    sizes[train[0]] = sizes[held[0]] = "NA"
    before = load({"size": sizes, "coat": coats, "label": LABELS})
    sizes[held[1]], coats[held[1]] = 1e6, "curly"
    after = load({"size": sizes, "coat": coats, "label": LABELS})

    assert_array_equal(before.x, after.x)
    assert sorted(after.features) == ["coat = long", "coat = short", "size"]
    assert after.x[0, 0] == after.held_x[0, 0] == 0
    assert_allclose([after.x[1:, 0].mean(), after.x[1:, 0].std()], [0, 1], atol=1e-6)
    assert after.held_x[1].tolist() == [10, 0, 0]


def test_unreadable_numbers_and_rare_classes_are_reported(load):
    data = load({"size": [*SIZES[:-1], "big"], "label": [*LABELS[:-1], "yak"]})
    assert data.columns["size"] == "numbers, 1 filled in"
    assert "Not a number, so filled in: size, line 81." in data.notes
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
        ({"a": SIZES, "b": SIZES}, "", "looks like a label"),
        ({"a": SIZES, "label": LABELS}, "a", "80 different values"),
        ({"a": SIZES, "b": ["x"] * N}, "b", "1 different value,"),
        ({"a": SIZES, "b": LABELS, "label": [""] * N}, "", "label is empty"),
        ({"id": range(N), "label": LABELS}, "", "no column to learn from"),
    ],
)
def test_a_table_that_cannot_be_classified_gets_its_cause(load, columns, label, cause):
    with pytest.raises(DataError, match=cause):
        load(columns, label)
