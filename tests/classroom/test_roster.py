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
    [("deamon\nnobody", r"'deamon' \(line 1\)"), ("account\nnobody\n*", "line 3"), ("\n", "empty")],
)
def test_a_wrong_roster_is_refused_with_its_line(tmp_path, text, cause):
    (path := tmp_path / "roster").write_text(text)
    with pytest.raises(Refusal, match=cause):
        read_roster(path)
