import pytest

from tui.classroom.folder import Person
from tui.classroom.roster import read_roster
from tui.errors import Refusal, Unclear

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
    assert {account: person.name for account, person in read_roster(path).items()} == roster


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("deamon\nnobody", r"'deamon' \(line 1\)"),
        ("account\nnobody\n*", "line 3"),
        ("\n", "empty"),
        ("email\nroot@example.edu", "no such account"),
        ("email\nnobody@a.example\nnobody@b.example", "two addresses"),
        ("name,login\nA,nobody\nB,nobody", "two people"),
        ("login,email\n,nobody@example.edu", "line 2: no account is given"),
        ("login,login\ndaemon,nobody", "two columns"),
        ("no body\ndaemon\ngames\nmail", "line 1"),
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
CANVAS_WITH_SPLIT_NAMES = """LastName;FirstName;ID;SIS User ID;SIS Login ID;Integration ID;Section
    Points Possible;;;;;;
Önë;Learner;40112;S0012345;daemon;;CS 281-001
O'Two;Learner;40113;S0012346;nobody@example.edu;;CS 281-001
Student;Test;40999;;5f1c0a9e7d3b4c2a8e6f;;CS 281-001
"""
MOODLE = """\ufeff"First name","Last name","ID number",Institution,"Email address"
Learner,Root,S0012345,,daemon@example.edu
Root,O'Two,S0012346,,Nobody@example.edu
"""


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (CANVAS, ["Önë, Learner", "O'Two, Learner"]),
        (MOODLE, ["Learner Root", "Root O'Two"]),
        (CANVAS_WITH_SPLIT_NAMES, ["Learner Önë", "Learner O'Two"]),
    ],
    ids=["Canvas", "Moodle", "Canvas with split names"],
)
def test_exports_are_read_as_they_are(tmp_path, text, names):
    (path := tmp_path / "roster").write_text(text, encoding="utf-8")
    first, second = read_roster(path).items()
    assert [(account, p.name, p.student_id) for account, p in (first, second)] == [
        ("daemon", names[0], "S0012345"),
        ("nobody", names[1], "S0012346"),
    ]
    assert second[1].email.lower() == "nobody@example.edu"


@pytest.mark.parametrize(
    "text",
    ["First name,Last name\nA,Daemon\nB,Nobody", "A,Daemon\nB,Nobody", "name\nDaemon\nNobody",
     "Surname\nDaemon", "Last name\nDaemon", "Ann Daemon\nBo Nobody"],
)  # fmt: skip
def test_an_account_never_comes_from_a_name(tmp_path, text):
    (path := tmp_path / "roster").write_text(text, encoding="utf-8")
    for may_be_missing in (False, True):
        with pytest.raises(Refusal):
            read_roster(path, may_be_missing=may_be_missing)


@pytest.mark.parametrize(
    ("text", "options", "accounts"),
    [
        ("Login,NetID\ndaemon,nobody", ["account=login", "account=netid"], ["nobody"]),
        ("Vorname,Nachname,Kennung\nA,Daemon,nobody", ["account=kennung"], ["nobody"]),
        ("Name,User ID\nDaemon,nobody", ["account=userid"], ["nobody"]),
        ("email\ndaemon@a.example\nnobody@b.example",
         ["domain=a.example", "domain=b.example", "domain=any"], ["daemon", "nobody"]),
    ],
)  # fmt: skip
def test_an_unclear_roster_is_a_question(tmp_path, text, options, accounts):
    (path := tmp_path / "roster").write_text(text)
    with pytest.raises(Unclear) as asked:
        read_roster(path)
    assert list(asked.value.options) == options
    assert list(read_roster(path, options[-1])) == accounts


def test_accounts_that_are_yet_to_be_made(tmp_path):
    (path := tmp_path / "roster").write_text("name,email\nA,New.One@example.edu\n")
    assert read_roster(path, may_be_missing=True) == {
        "new.one": Person("A", email="New.One@example.edu")
    }
    for login in ("12345", "a;b", "-rf", "$(id)", "root@example.edu"):
        path.write_text(f"name,login\nA,{login}\n")
        with pytest.raises(Refusal, match="none can be made"):
            read_roster(path, may_be_missing=True)
