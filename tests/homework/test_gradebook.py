import csv

from tests.homework.conftest import RIGHT, SCALED, needs_sandbox

pytestmark = needs_sandbox

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (11),Homework 1 (12),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,100.00,(read only)
"One, Learner",1,00501.0,l1,A,4.00,,80
"Twö, Learner",2,502,l2,A,-1.50,,20
"Same, Name",3,503,l3,A,,,
"Same, Name",4,504,l4,A,,,
"=Absent, Learner",5,505,l5,A,,7.00,
"Student, Test",6,,abc,A,,,
"""
MOODLE = """\
First name;Last name;ID number;Email address;Quiz: Warm-up (Real);Assignment: Sums (Real);\
Course total (Real)
Learner;One;;l1@example.edu;4,50;-;-
Learner;Two;;l2@example.edu;-;-;-
"""


def filled(tmp_path, separator=","):
    with open(tmp_path / "book-graded.csv", newline="", encoding="utf-8") as file:
        return list(csv.reader(file, delimiter=separator))


def test_a_canvas_column_is_filled_to_its_own_scale(cli, course, handed_in, tmp_path):
    (tmp_path / "book.csv").write_text(CANVAS, encoding="utf-8-sig")
    handed_in("Nickname", "501", total=RIGHT)
    handed_in("Nickname", "L1", scaled="def scaled(xs):\n    return 7 * sum(xs)")
    handed_in("learner two\u0308", total=RIGHT)
    handed_in("Name Same", total=RIGHT)
    handed_in("Stranger", "999", total=RIGHT)
    said = cli("grade", "work", "--lessons", course, "--gradebook", "book.csv").stdout
    rows = filled(tmp_path)
    assert [row[6] for row in rows[2:]] == ["100.00", "100", "50", "", "", "7.00", ""]
    assert rows[4] == ["Twö, Learner", "2", "502", "l2", "A", "-1.50", "50", "20"]
    assert rows[7][0] == "'=Absent, Learner"
    for note in ("matches 2 rows", "Stranger", "nothing matches =Absent", "Scaled from 10"):
        assert note in said
    assert "Test" not in said
    assert (tmp_path / "book.csv").read_text(encoding="utf-8-sig") == CANVAS


def test_the_points_possible_are_read_as_any_number_is(cli, course, grade, handed_in, tmp_path):
    handed_in("Learner One", total=RIGHT)
    (tmp_path / "book.csv").write_text(CANVAS.replace("100.00", '"1,000.00"'), encoding="utf-8")
    grade("--gradebook", "book.csv")
    assert [row[6] for row in filled(tmp_path)[2:4]] == ["1,000.00", "500"]
    (tmp_path / "book.csv").write_text(CANVAS.replace("100.00", "about 9"), encoding="utf-8")
    refusal = cli("grade", "work", "--lessons", course, "--gradebook", "book.csv", status=1).stderr
    assert "'about 9' isn't a number" in refusal


def test_moodle_s_one_empty_column_is_filled_in_its_own_style(grade, handed_in, course, tmp_path):
    (course / "course.toml").write_text("[lessons]\nsums = 5\n")
    (tmp_path / "book.csv").write_text(MOODLE)
    handed_in("Someone", "L1@example.edu", total=RIGHT)
    grade("--gradebook", "book.csv")
    assert [row[4:] for row in filled(tmp_path, ";")[1:]] == [["4,50", "2,5", "-"], ["-"] * 3]


def test_a_column_is_never_guessed(cli, course, grade, handed_in, tmp_path):
    (tmp_path / "book.csv").write_text(MOODLE.replace("4,50", "-"))
    handed_in("Learner Two", total=RIGHT, scaled=SCALED)
    refusal = cli("grade", "work", "--lessons", course, "--gradebook", "book.csv", status=1).stderr
    assert "--column" in refusal and "Warm-up" in refusal
    grade("--gradebook", "book.csv", "--column", "warm-up")
    assert filled(tmp_path, ";")[2][4:6] == ["10", "-"]
    grade("--gradebook", "book.csv", "--column", "Extra")
    assert [row[-1] for row in filled(tmp_path, ";")] == ["Extra", "", "10"]
