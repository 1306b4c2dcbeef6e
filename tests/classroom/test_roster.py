import pytest

from tui.classroom.roster import read_roster
from tui.errors import Refusal

NAMED, BARE = {"daemon": "Größe, A", "nobody": "B"}, {"daemon": "", "nobody": ""}


@pytest.mark.parametrize(
    ("text", "encoding", "roster"),
    [
        ("daemon\nnobody\n", "ascii", BARE),
        ("# Lab A\r\n\r\n Daemon \r\nnobody\r\ndaemon", "utf-8-sig", BARE),
        ("daemon, nobody", "ascii", BARE),
        ("Monday's lab\ndaemon\nnobody", "ascii", BARE),
        ('name,account\n"Größe, A",daemon\nB,nobody\n', "utf-8", NAMED),
        ("Lab A;;\n;;\nUser name;Full Name;Year\nDAEMON;Größe, A;1\nnobody;B;2\n", "cp1252", NAMED),
        ("Login\tName\ndaemon\tGröße, A\nnobody\tB\n", "utf-16", NAMED),
    ],
)
def test_rosters_as_people_save_them(tmp_path, text, encoding, roster):
    (path := tmp_path / "roster").write_bytes(text.encode(encoding))
    assert read_roster(path) == roster


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("deamon\nnobody", r"'deamon' \(line 1\)"),
        ("account\nnobody\n*", "line 3"),
        ("\n", "empty"),
        ("email\nroot@example.edu", "no such account"),
        ("email\nnobody@a.example\nnobody@b.example", "two addresses"),
    ],
)
def test_a_wrong_roster_is_refused_with_its_line(tmp_path, text, cause):
    (path := tmp_path / "roster").write_text(text)
    with pytest.raises(Refusal, match=cause):
        read_roster(path)


CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (12345)
,,,,,Manual Posting
    Points Possible,,,,,10.00
"Önë, Learner",40112,S0012345,daemon,CS 281-001,
"O'Two, Learner",40113,S0012346,nobody@example.edu,CS 281-001,
"Student, Test",40999,,5f1c0a9e7d3b4c2a8e6f,CS 281-001,
"""
MOODLE = """\ufeff"First name","Last name","ID number",Institution,"Email address"
Learner,Root,S0012345,,daemon@example.edu
Root,O'Two,S0012346,,Nobody@example.edu
"""


@pytest.mark.parametrize(
    ("text", "names"),
    [(CANVAS, ["Önë, Learner", "O'Two, Learner"]), (MOODLE, ["Learner Root", "Root O'Two"])],
    ids=["Canvas", "Moodle"],
)
def test_exports_are_read_as_they_are(tmp_path, text, names):
    (path := tmp_path / "roster").write_text(text, encoding="utf-8")
    assert read_roster(path) == dict(zip(["daemon", "nobody"], names, strict=True))


@pytest.mark.parametrize(
    "text",
    ["First name,Last name\nA,Daemon\nB,Nobody", "A,Daemon\nB,Nobody", "name\nDaemon\nNobody",
     "Surname\nDaemon", "Last name\nDaemon", "Ann Daemon\nBo Nobody"],
)  # fmt: skip
def test_an_account_never_comes_from_a_name(tmp_path, text):
    (path := tmp_path / "roster").write_text(text, encoding="utf-8")
    with pytest.raises(Refusal):
        read_roster(path)
