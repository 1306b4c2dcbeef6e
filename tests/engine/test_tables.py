import csv
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from engine.data import numerals, tables
from engine.data.files import DataError
from engine.data.tables import read_table

NAN = np.nan
HEADER = ["Größe", "cost €", "kind"]
ROWS = [["1.5", "20", "Käfer, rot"], ["2.25", "-3", "Möwe"], ["7", "1000", "Möwe"]] * 2


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.csv"
        path.write_bytes(text.encode(encoding))
        return read_table(path)

    return read


def saved(rows, separator=",", **options):
    csv.writer(out := io.StringIO(), delimiter=separator, **options).writerows(rows)
    return out.getvalue()


def contents(table):
    return [list(row) for row in zip(*map(table.cells, range(len(table.names))), strict=True)]


@pytest.mark.parametrize("separator", ",;\t| ")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_any_separator_and_encoding(read, separator, encoding):
    table = read(saved([HEADER, *ROWS], separator), encoding)
    assert (table.names, contents(table)) == (HEADER, ROWS)
    guessed = ["Read as cp1252. If letters look wrong, save it as UTF-8."]
    assert table.notes == (guessed if encoding == "cp1252" else [])


@pytest.mark.parametrize("form", ["€{}", "£{}", "−{}", "{}°", "≥{}", "✓", "кот", "猫"])
def test_utf_8_is_never_taken_for_another_encoding(read, form):
    rows = [[form.format(i % 7), str(i)] for i in range(80)]
    table = read(saved([["a", "b"], *rows]))
    assert (contents(table), table.notes) == (rows, [])


@pytest.mark.parametrize(
    ("rows", "skipped"),
    [
        ([["Survey of 2024"], [], HEADER, *ROWS], "headings: line 1."),
        ([["Survey", "", ""], ["", "", ""], HEADER, *ROWS], "headings: line 1."),
        ([["Exported", "2024"], ["By", "the lab"], HEADER, *ROWS], "headings: lines 1, 2."),
        ([["Exported", "2024", ""], HEADER, *ROWS], "headings: line 1."),
        ([HEADER, ["-", "-", ""], *ROWS], "headings: line 2."),
        ([["# a", "b", "c", "d"], HEADER, *ROWS], "headings: line 1."),
        ([["measured", "", "seen"], HEADER, *ROWS], "headings: line 1."),
        ([HEADER, ["mm", "", ""], *ROWS], "headings: line 2."),
        ([HEADER, *ROWS[:2], [], HEADER, *ROWS[2:]], "header again: line 5."),
        ([HEADER, *ROWS, ["Total", "2034", "6"]], "totals: line 8."),
        ([HEADER, *ROWS, [], ["Source: the lab"]], "remarks: line 9."),
        ([HEADER, ROWS[0], ["1", "2", "3", "4"], *ROWS[1:]], "too many cells: line 3."),
    ],
)
def test_lines_that_are_not_data_are_skipped_and_reported(read, rows, skipped):
    table = read(saved(rows))
    assert (table.names, contents(table)) == (HEADER, ROWS)
    assert len(table.notes) == 1 and table.notes[0].endswith(skipped)


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("1,2,a\n3,4,b\n", ["column 1", "column 2", "column 3"], 2),
        ("1,5;2,5\n3,5;4,5\n", ["column 1", "column 2"], 2),
        ("?,a\n3,a\n4,b\n5,a\n", ["column 1", "column 2"], 4),
        ("red,yes\nblue,no\nred,no\n", ["column 1", "column 2"], 3),
        ("colour,ripe\nblue,no\nred,no\n", ["colour", "ripe"], 2),
        (",colour\n0,red\n1,red\n", ["column 1", "colour"], 2),
        ("0,1,2,kind\n.5,.1,.2,a\n.3,.1,.9,b\n", ["0", "1", "2", "kind"], 2),
        ("0,1,2,a\n5,1,2,a\n3,1,9,b\n", [f"column {n}" for n in (1, 2, 3, 4)], 3),
        ('"a" "b"\n"1" 2 3\n"2" 4 5\n', ["column 1", "a", "b"], 2),
        ("a,b\n1,2,\n3,4,\n", ["a", "b"], 2),
        ("# a b\n1 2\n3 4\n5 6\n7 8\n", ["a", "b"], 4),
        ("| a | b |\n|---|---|\n| 1 | 2 |\n| 3 | 4 |\n", ["a", "b"], 2),
        ("a,a\n1,2\n", ["a", "a (2)"], 1),
        ("sep=;\na;b\n1;2\n3;4\n", ["a", "b"], 2),
    ],
)
def test_the_header_is_told_from_the_data(read, text, names, rows):
    table = read(text)
    assert (table.names, len(table)) == (names, rows)


def test_rows_keep_their_line_numbers(read):
    table = read('a,b\n\n1,"two\nlines"\n3,x\n4\n5,x\n')
    assert table.lines.tolist() == [3, 5, 7]
    assert table.cells(1) == ["two lines", "x", "x"]


def test_columns_are_found_by_name_or_number(read):
    table = read("Body Mass (g),x,X\n1,2,3\n")
    assert [table.find(w) for w in ("body_mass_g", " X", "x", 1, "3")] == [0, 2, 1, 0, 2]
    with pytest.raises(DataError, match=r"no column 'mass'.*1 to 3.*Body Mass"):
        table.find("mass")


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.5", "2", "1,000"], [1234.5, 2, 1000]),
        (["1.234,5", "2", "1.000"], [1234.5, 2, 1000]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["1\u00a0234,5", "1'000", "1 000 000"], [1234.5, 1000, 1e6]),
        (["$1.50", "-$2", "3 €", "45%"], [1.5, -2, 3, 45]),
        (["−1", "(2)", "3-", "+4", "1E-2", "１２"], [-1, -2, -3, 4, 0.01, 12]),
        (["1", "", "NA", "?", "-", "#DIV/0!", "inf", "1e999"], [1] + [NAN] * 7),
        (["1.3B", "70 m", "2e9", "5k"], [1.3e9, 7e7, 2e9, 5000]),
    ],
)
def test_numbers_as_people_write_them(read, cells, values):
    table = read(saved([["n", "kind"], *([cell, "a"] for cell in cells)], ";"))
    assert_array_equal(table.numbers(0, suffixes=True), values)


def test_an_ambiguous_mark_is_settled_by_other_columns_or_else_refused(read):
    assert read("a;b\n1,250;0,5\n980;1\n").numbers(0).tolist() == [1.25, 980]
    assert read("a;b\n1,250;0.5\n980;1\n").numbers(0).tolist() == [1250, 980]
    assert read("a,b\n1.250,5\n980,1\n").numbers(0).tolist() == [1.25, 980]
    for cell in ("1,250", "1.250"):
        with pytest.raises(DataError, match=f"line 3: '{cell}' in a is ambiguous"):
            read(f"a;b\n980;1\n{cell};5\n").numbers(0)


def test_many_numbers_with_three_places_or_none_are_thousands(read):
    values = list(range(700, 3000, 97))
    table = read(saved([["a", "b"], *([f"{value:,}", "x"] for value in values)]))
    assert table.numbers(0).tolist() == values


def test_text_among_numbers_is_an_error_unless_allowed(read):
    table = read("a,b\n1,1\n2,2\nabout 3,3\n")
    with pytest.raises(DataError, match="line 4: 'about 3' in a isn't a number"):
        table.numbers(0)
    assert_array_equal(table.numbers(0, strict=False), [1, 2, NAN])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n", "no rows"),
        (",,\n,,\n", "no rows"),
        ('a,b,c\n1,2,3\n1,"2,3\n4,5,6\n', 'line 3.*closing "'),
        ('a,b\n1,x\n2,"y\n3,x\n4,y\n', 'line 3.*closing "'),
        ("a,b\n" + "1,x,y\n" * 3 + "1,x\n" * 9, "line 2.*Put quotes"),
        ("a,b\n" + "1,2\n" * 2000, "over 1,000 rows"),
        (("1," * 1001 + "1\n") * 2, "1,002 columns"),
        ("a,b,kind\n" + "1,5,2,5,x\n" * 9, "line 1: the header has 3 names, but the rows have 5"),
        ('[\n {"a": 1, "b": 2},\n {"a": 3, "b": 4}\n]', "holds JSON"),
    ],
    ids=range(9),
)
def test_a_broken_table_gets_its_cause(read, monkeypatch, text, cause):
    monkeypatch.setattr(tables, "MOST_ROWS", 1000)
    with pytest.raises(DataError, match=cause):
        read(text)


@given(st.lists(st.integers(-(10**11), 10**11), min_size=1), st.sampled_from([",.", ".,", " ,"]))
def test_formatted_numbers_come_back(cents, marks):
    column = "\n".join(f"{c / 100:,.2f}".translate(str.maketrans(",.", marks)) for c in cents)
    assert numerals.evident_mark(column) == marks[1]
    assert numerals.parse(column, marks[1]).tolist() == [c / 100 for c in cents]


@given(st.text("019.,-−+e k$%()'\n", max_size=30), st.sampled_from(".,"), st.booleans())
def test_any_column_gives_a_float_for_each_line(column, mark, suffixes):
    assert numerals.parse(column, mark, suffixes).shape == (column.count("\n") + 1,)
