import csv
import gzip
import io
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from tui.errors import Unclear
from tui.importing import rows as reader
from tui.importing.answers import Unusable
from tui.importing.numerals import number_in, read_number
from tui.importing.tables import read_table

NAN = np.nan
HEADER = ["Größe", "cost €", "kind"]
ROWS = [["1.5", "20", "Käfer, rot"], ["2.25", "-3", "Möwe"], ["7", "1000", "Möwe"]] * 2


@pytest.fixture
def read(write):
    return lambda text, encoding="utf-8", read_as="": read_table(write(text, encoding), read_as)


def numbers(table, name):
    return table.numbers(name, table.cells(name)).tolist()


def saved(rows, separator=",", **options):
    csv.writer(out := io.StringIO(), delimiter=separator, **options).writerows(rows)
    return out.getvalue()


def contents(table):
    return [list(row) for row in zip(*map(table.cells, table.names), strict=True)]


@pytest.mark.parametrize("separator", ",;\t| ")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_any_separator_and_encoding(read, separator, encoding):
    table = read(saved([HEADER, *ROWS], separator), encoding)
    assert (table.names, contents(table)) == (HEADER, ROWS)
    assert len(table.notes) == 1


@pytest.mark.parametrize(
    ("word", "encoding"),
    [("año", "cp1252"), ("żółć", "cp1250"), ("кошка", "cp1251"), ("ねこです", "shift_jis"),
     ("ığdır", "cp1254"), ("Käfer", "mac_roman")],
)  # fmt: skip
def test_a_table_that_is_not_unicode_asks_and_offers_the_right_reading(write, word, encoding):
    path = write("a,b\n" + f"1,{word}\n2,x\n" * 5, encoding)
    with pytest.raises(Unclear) as asked:
        read_table(path)
    (right,) = [value for value, shown in asked.value.options.items() if shown == word]
    assert read_table(path, right).cells("b")[0] == word


def workbook(sheets):
    """An OpenDocument spreadsheet, as bytes."""

    def cell(value):
        kind = f'"float" office:value="{value}"' if isinstance(value, float) else '"string"'
        text = f"<text:p>{value}</text:p>"
        return f"<table:table-cell office:value-type={kind}>{text}</table:table-cell>"

    body = ""
    for name, rows in sheets.items():
        lines = (f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
        body += f'<table:table table:name="{name}">{"".join(lines)}</table:table>'
    with zipfile.ZipFile(out := io.BytesIO(), "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest/>")
        file.writestr("content.xml", f"<office:spreadsheet>{body}</office:spreadsheet>")
    return out.getvalue()


def test_workbooks_and_gzipped_tables_are_read(read):
    assert contents(read(gzip.compress(saved([HEADER, *ROWS]).encode()))) == ROWS
    sheet = [HEADER, *([float(a), float(b), c] for a, b, c in ROWS)]
    assert contents(read(workbook({"Data": sheet, "Notes": [["Hello"]]}))) == ROWS
    two = workbook({"Old": sheet[:5], "Data": sheet})
    with pytest.raises(Unclear) as asked:
        read(two)
    assert list(asked.value.options) == ["sheet=Old", "sheet=Data"]
    assert contents(read(two, read_as="sheet=Data")) == ROWS
    with pytest.raises(Unusable, match="as a workbook"):
        read(two[:200])


def test_a_long_cell_is_no_fault(read):
    long = "word, " * 40_000 + "\nend" * 60
    assert len(read(saved([["a", "b"], [1, long], [2, "x"], [3, "y"]]))) == 3


def test_a_category_called_total_is_data(read):
    assert len(read("type,size,n\n" + "Partial,1,2\nTotal,3,\n" * 4)) == 8


@pytest.mark.parametrize("form", ["€{}", "£{}", "−{}", "{}°", "≥{}", "✓", "кот", "猫"])
def test_utf_8_is_never_taken_for_another_encoding(read, form):
    rows = [[form.format(i % 7), str(i)] for i in range(80)]
    table = read(saved([["a", "b"], *rows]))
    assert contents(table) == rows


@pytest.mark.parametrize(
    ("rows", "skipped"),
    [
        ([["Survey of 2024"], [], HEADER, *ROWS], "headings: line 1."),
        ([["Survey", "", ""], ["", "", ""], HEADER, *ROWS], "headings: line 1."),
        ([["Exported", "2024"], ["By", "the lab"], HEADER, *ROWS], "headings: lines 1, 2."),
        ([["Exported", "2024", ""], HEADER, *ROWS], "headings: line 1."),
        ([HEADER, ["-", "-", ""], *ROWS], "headings: line 2."),
        ([["# a", "b", "c", "d"], HEADER, *ROWS], "headings: line 1."),
        ([["# a", "b", "c"], HEADER, *ROWS], "headings: line 1."),
        ([HEADER, *ROWS, ["# end", "of", "file"]], "remarks: line 8."),
        ([["measured", "", "seen"], HEADER, *ROWS], "headings: line 1."),
        ([HEADER, ["mm", "", ""], *ROWS], "headings: line 2."),
        ([HEADER, *ROWS[:2], [], HEADER, *ROWS[2:]], "headings: line 5."),
        ([HEADER, *ROWS, ["Total", "2034", "6"]], "totals: line 8."),
        ([HEADER, *ROWS, [], ["Source: the lab"]], "remarks: line 9."),
        ([HEADER, ROWS[0], ["1", "2", "3", "4"], *ROWS[1:]], "too many cells: line 3."),
    ],
)
def test_lines_that_are_not_data_are_skipped_and_reported(read, rows, skipped):
    table = read(saved(rows))
    assert (table.names, contents(table)) == (HEADER, ROWS)
    assert len(table.notes) == 2 and table.notes[1].endswith(skipped)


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
        ("% change,b\n1,2\n3,4\n", ["% change", "b"], 2),
        ("#,b\n1,2\n3,4\n", ["#", "b"], 2),
        ("id,b\n#1,2\n#3,4\n", ["id", "b"], 2),
        ("Survey,,\n1,2,3\n4,5,6\n", ["column 1", "column 2", "column 3"], 2),
        ("a,b,c\n1,,\n1,2,3\n4,5,6\n7,8,9\n", ["a", "b", "c"], 4),
        ("a,,c\n1,2,3\n4,5,6\n", ["a", "column 2", "c"], 2),
        ("# by A, B\n1,2,3,4\n5,6,7,8\n", [f"column {n}" for n in (1, 2, 3, 4)], 2),
        ("a,a\n1,2\n", ["a", "a (2)"], 1),
        ("sep=;\na;b\n1;2\n3;4\n", ["a", "b"], 2),
    ],
)
def test_the_header_is_told_from_the_data(read, text, names, rows):
    table = read(text)
    assert (table.names, len(table)) == (names, rows)


def test_rows_keep_their_line_numbers(read):
    table = read('a,b\n\n1,"two\nlines"\n3,x\n4\n5,x\n')
    assert table.lines.tolist() == [3, 5, 6, 7]
    assert table.cells("b") == ["two lines", "x", "", "x"]


def test_columns_are_found_by_name_or_number(read):
    table = read("Body Mass (g),x,X\n1,2,3\n")
    assert [table.find(w) for w in ("body_mass_g", " X", "x", "3")] == [
        "Body Mass (g)",
        "X",
        "x",
        "X",
    ]
    with pytest.raises(Unusable, match=r"no column 'mass'.*Body Mass"):
        table.find("mass")


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.5", "2", "1,000"], [1234.5, 2, 1000]),
        (["1.234,5", "2", "1.000"], [1234.5, 2, 1000]),
        (["5.2", "5,7", "4.9"], [5.2, 5.7, 4.9]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["1\u00a0234,5", "1'000", "1 000 000"], [1234.5, 1000, 1e6]),
        (["$1.50", "-$2", "3 €", "45%"], [1.5, -2, 3, 0.45]),
        (["−1", "(2)", "3-", "+4", "1E-2", "１２"], [-1, -2, -3, 4, 0.01, 12]),
        (["1", "", "NA", "?", "-", "#DIV/0!", "inf", "1e999"], [1] + [NAN] * 7),
        (["1.3B", "70 m", "2e9", "5k"], [1.3e9, 7e7, 2e9, 5000]),
    ],
)
def test_numbers_as_people_write_them(read, cells, values):
    table = read(saved([["n", "kind"], *([cell, "a"] for cell in cells)], ";"))
    assert_array_equal(numbers(table, "n"), values)


@pytest.mark.parametrize("other", ["0,5", "0.5", "5"])
@pytest.mark.parametrize(("cell", "mark"), [("1,250", "comma"), ("1.250", "point")])
def test_an_ambiguous_mark_is_asked_about_whatever_other_columns_hold(read, other, cell, mark):
    text = f"a;b\n980;{other}\n{cell};{other}\n"
    with pytest.raises(Unclear, match=f"line 3: what is {cell} in a") as asked:
        numbers(read(text), "a")
    options = asked.value.options
    assert options[f"a=decimal {mark}"] == "1.25"
    for answer, meaning in options.items():
        assert numbers(read(text, read_as=answer), "a") == [980, float(meaning)]


def test_between_commas_a_point_is_a_decimal_point(read):
    assert numbers(read('a,b\n1.250,"0,1"\n980,"1,5"\n'), "a") == [1.25, 980]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n", "no rows"),
        (",,\n,,\n", "no rows"),
        ('a,b,c\n1,2,3\n1,"2,3\n4,5,6\n', 'line 3.*closing "'),
        ('a,b\n1,x\n2,"y\n3,x\n4,y\n', 'line 3.*closing "'),
        ("a,b\n" + "1,x,y\n" * 3 + "1,x\n" * 9, "lines 2.*put quotes"),
        ("a,b\n" + "1,2\n" * 2000, "over 1,000 rows"),
        (("1," * 1001 + "1\n") * 2, "1,002 columns"),
        ("a,b,kind\n" + "1,5,2,5,x\n" * 9, "over 3 cells.*put quotes"),
        ('[\n {"a": 1, "b": 2},\n {"a": 3, "b": 4}\n]', "holds JSON"),
        ("% remark\n" * 400 + "@relation r\n@attribute a numeric\n@data\n1,2\n", "holds ARFF"),
    ],
    ids=range(10),
)
def test_a_broken_table_gets_its_cause(read, monkeypatch, text, cause):
    monkeypatch.setattr(reader, "MOST_ROWS", 1000)
    with pytest.raises(Unusable, match=cause):
        read(text)


@given(st.lists(st.integers(-(10**11), 10**11), min_size=1), st.sampled_from([",.", ".,", " ,"]))
def test_formatted_numbers_come_back(cents, marks):
    cells = [f"{c / 100:,.2f}".translate(str.maketrans(",.", marks)) for c in cents]
    assert [number_in(cell, marks[1]) for cell in cells] == [c / 100 for c in cents]
    assert list(map(read_number, cells)) == [c / 100 for c in cents]


@given(st.text("019.,-−+e k$%()'", max_size=12))
def test_a_cell_means_the_same_when_it_is_typed(cell):
    if not np.isnan(value := number_in(cell, ".")):
        assert read_number(cell) == value
