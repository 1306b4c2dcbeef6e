"""Reading a roster: a plain list of accounts, or a table with a column of logins or e-mails."""

import re
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from tui.errors import Refusal, Unclear
from tui.importing.answers import Answers, Unusable, on_lines, plain_name, some
from tui.importing.rows import COMMENT, Record, Records

ACCOUNT = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.@-]*")  # Nothing that sshd would read as a pattern.
# The headings that an account may come from, best first. A name is never one of them.
HEADINGS = (
    r"(unix|linux|ssh|sis|user)?(account|login|netid|user(?!id))(name|id)?s?",
    r"(student)?e?mail(address)?",
    r"userid",
)
NAMES = (["fullname"], ["firstname", "lastname"], ["givenname", "familyname"],
         ["firstname", "surname"], ["name"], ["student"], ["learner"])  # fmt: skip
TEST_STUDENT = ("Student, Test", "Test Student")

Entry = tuple[int, str, str]  # A line, the account as it is typed there, and a name.


def read_roster(path: Path, read_as: str = "") -> dict[str, str]:
    """Each account, and the person's name if there is a column of those."""
    try:
        records = Records(path, Answers(read_as), most_bytes=5_000_000)
        rows = [(line, cells) for line, cells in records if not COMMENT.match(cells[0])]
    except Unusable as error:
        raise Refusal(str(error)) from None
    except Unclear as error:
        raise Refusal(f"{error} To settle it, save the roster's sheet as CSV in UTF-8.") from None
    entries = from_table(rows)
    if entries is None:
        entries = from_list(path, rows)
    if not entries:
        raise Refusal(f"{path} lists no accounts. Give one on each line, or a column 'account'.")
    if blank := [line for line, typed, _ in entries if not typed]:
        raise Refusal(
            f"{path}, {on_lines(blank)}: no account is given. Add one, or remove the row."
        )
    if unknown := [f"{typed[:40]!r} (line {n})" for n, typed, _ in entries if not account(typed)]:
        raise Refusal(
            f"{path}: no such account: {some(unknown)}. Create it first, or fix the roster."
        )
    meant: dict[str, str] = {}
    for line, typed, _ in entries:
        if "@" in typed and meant.setdefault(account(typed), typed.lower()) != typed.lower():
            raise Refusal(f"{path}, line {line}: two addresses give the account {account(typed)}.")
    return {account(typed): " ".join(name.split()) for _, typed, name in entries}


def from_table(rows: list[Record]) -> list[Entry] | None:
    """Each person, if some row heads a column of accounts."""
    for index, (_, cells) in enumerate(rows):
        header = [plain_name(cell) for cell in cells]
        if headed := [word for usual in HEADINGS for word in header if re.fullmatch(usual, word)]:
            names = next((words for words in NAMES if set(words) <= set(header)), [])
            entries = []
            for line, row in rows[index + 1 :]:
                cell = defaultdict(str, zip(header, row, strict=False))
                name = " ".join(cell[word] for word in names)
                # Canvas adds rows about the assignments, which have no ID, and a test student.
                added = "sisloginid" in header and (not cell["id"] or name in TEST_STUDENT)
                if row != cells and not added:
                    entries.append((line, next(filter(None, map(cell.get, headed)), ""), name))
            return entries
        if len(cells) == 1 and account(cells[0]):
            break  # A plain list has begun, and may well hold an account called "user".
    return None


def from_list(path: Path, rows: list[Record]) -> list[Entry]:
    """The same for a list: an account on each line, or all of them on one."""
    lines = [(line, [cell for cell in cells if cell]) for line, cells in rows]
    top = [plain_name(cell) for _, cells in lines[:3] for cell in cells if not account(cell)]
    named = any(re.fullmatch(r"\w*names?|students?|learners?", word) for word in top)
    while len(lines) > 1 and len(lines[0][1]) == 1 and not ACCOUNT.fullmatch(lines[0][1][0]):
        del lines[0]  # A title. What could be a misspelt account is reported instead.
    if named or (len(lines) > 1 and any(len(cells) > 1 for _, cells in lines)):
        raise Refusal(f"{path} has no column of accounts. Head one 'account', 'login' or 'email'.")
    return [(line, cell, "") for line, cells in lines for cell in cells]


def account(typed: str) -> str:
    """The account that a login or an e-mail address means, in whatever capitals; or ""."""
    import pwd  # Windows has none, and hosts no class.

    if ACCOUNT.fullmatch(typed):
        local = typed.partition("@")[0].lower()
        for name in (typed, typed.lower(), typed if local == "root" else local):
            with suppress(KeyError):
                return pwd.getpwnam(name).pw_name
    return ""
