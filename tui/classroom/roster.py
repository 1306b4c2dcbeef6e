"""Reading a roster: a plain list of accounts, or a table with a column of logins or e-mails."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tui.classroom.folder import Person
from tui.errors import Refusal
from tui.importing.answers import Answers, Unusable, on_lines, plain_name, some
from tui.importing.rows import COMMENT, Record, Records

ACCOUNT = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.@-]*")  # Nothing that sshd would read as a pattern.
NEW_ACCOUNT = re.compile(r"(?!\d+$)[a-z0-9_][a-z0-9_.-]{0,31}")

# Headings, as `plain_name` writes them.
LOGIN = re.compile(r"(unix|linux|ssh|sis|user)?(account|login|netid|user(?!id))(name|id)?s?")
EMAIL = re.compile(r"(student)?e?mail(address|adresse)?(es|s)?")
STUDENT_ID = re.compile(r"sisuserid|idnumber|student(id|number|no)")
ANY_NAME = re.compile(r"\w*names?|students?|learners?")
NAMES = (["fullname"], ["firstname", "lastname"], ["givenname", "familyname"],
         ["firstname", "surname"], ["name"], ["student"], ["learner"])  # fmt: skip
TEST_STUDENT = ("Student, Test", "Test Student")


@dataclass(frozen=True)
class Enrolment:
    line: int
    typed: str
    """The login or e-mail address that the account comes from."""
    person: Person

    @property
    def account(self) -> str:
        """The one that exists, or else the one to make; or nothing, if none could be."""
        new = self.typed.partition("@")[0].lower()
        can_be_made = NEW_ACCOUNT.fullmatch(new) and new != "root"
        return existing_account(self.typed) or (new if can_be_made else "")


def read_roster(path: Path, read_as: str = "", may_be_missing: bool = False) -> dict[str, Person]:
    """Each account, and whose it is. An Unclear asks for more in `read_as`."""
    try:
        answers = Answers(read_as)
        records = Records(path, answers, most_bytes=5_000_000)
        rows = [(line, cells) for line, cells in records if not COMMENT.match(cells[0])]
        entries = _from_table(path, rows, answers)
        if entries is None:
            entries = _from_list(path, rows, answers)
        _check_accounts(path, entries, may_be_missing)
        _check_domains(path, entries, answers)
        answers.notes()
    except Unusable as error:
        raise Refusal(str(error)) from None
    return {entry.account: entry.person for entry in entries}


def existing_account(typed: str) -> str:
    """The account that a login or an e-mail address means, in whatever capitals; or ""."""
    import pwd  # Windows has none, and hosts no class.

    if ACCOUNT.fullmatch(typed):
        local = typed.partition("@")[0].lower()
        for name in (typed, typed.lower(), typed if local == "root" else local):
            with suppress(KeyError):
                return pwd.getpwnam(name).pw_name
    return ""


def _from_table(path: Path, rows: list[Record], answers: Answers) -> list[Enrolment] | None:
    """Each person, if some row heads a column of accounts."""
    for index, (_, cells) in enumerate(rows):
        header = [plain_name(cell) for cell in cells]
        chosen = answers.given("account", [word for word in header if not _is_name(word)])
        usual = [*filter(LOGIN.fullmatch, header)] or [*filter(EMAIL.fullmatch, header)]
        if not (chosen or usual):
            if len(cells) == 1 and existing_account(cells[0]):
                break  # A plain list has begun, and may well hold an account called "user".
            continue
        body = [(line, row) for line, row in rows[index + 1 :] if row != cells]
        if header.count(heading := chosen or usual[0]) > 1:
            raise Refusal(f"{path} has two columns headed {cells[header.index(heading)]}.")
        if len(header) == 1:  # Whatever follows a separator here would be dropped unseen.
            body = [(line, [" ".join(row).strip()]) for line, row in body]
        entries = _column(header, body, heading)
        rivals = {word: _column(header, body, word) for word in usual}
        if not chosen and len({tuple(e.account for e in found) for found in rivals.values()}) > 1:
            raise _which_column(path, header, body, usual, answers)
        return entries
    return None


def _is_name(heading: str) -> bool:
    return bool(ANY_NAME.fullmatch(heading)) and not LOGIN.fullmatch(heading)


def _column(header: list[str], body: list[Record], heading: str) -> list[Enrolment]:
    names = next((words for words in NAMES if set(words) <= set(header)), [])
    canvas = {"sisloginid", "id"} <= set(header)
    plain_id = "id" if "id" in header and not canvas else "no such heading"
    student_id = next(filter(STUDENT_ID.fullmatch, header), plain_id)
    entries = []
    for line, row in body:
        cell = defaultdict(str, zip(header, row, strict=False))
        name = " ".join(" ".join(cell[word] for word in names).split())
        # Canvas adds rows about the assignments, which have no ID, and a test student.
        if canvas and (not cell["id"] or name in TEST_STUDENT):
            continue
        addresses = [cell[word] for word in [*filter(EMAIL.fullmatch, header), heading]]
        email = next((address for address in addresses if "@" in address), "")
        entries.append(Enrolment(line, cell[heading], Person(name, cell[student_id], email)))
    return entries


def _which_column(
    path: Path, header: list[str], body: list[Record], words: list[str], answers: Answers
) -> Exception:
    options = {
        ("account", word): some((entry.typed for entry in _column(header, body, word)), 2)
        for word in words
    }
    return answers.question(f"Which column of {path} has the accounts?", options)


def _from_list(path: Path, rows: list[Record], answers: Answers) -> list[Enrolment]:
    """The same for a list: an account on each line, or all of them on one."""
    lines = [(line, [cell for cell in cells if cell]) for line, cells in rows]
    top = [cell for _, cells in lines[:3] for cell in cells if not existing_account(cell)]
    named = any(ANY_NAME.fullmatch(plain_name(cell)) for cell in top)
    while len(lines) > 1 and len(lines[0][1]) == 1 and _is_title(lines[0][1][0]):
        del lines[0]
    if not named and (len(lines) == 1 or all(len(cells) == 1 for _, cells in lines)):
        return [Enrolment(line, cell, Person()) for line, cells in lines for cell in cells]

    first, *body = rows[-len(lines) :]
    header = [plain_name(cell) for cell in first[1]]
    # Headings in another language, say. Without any, the first learner would be taken for them.
    if body and not any(existing_account(cell) or "@" in cell for cell in first[1]):
        possible = [
            word
            for word in header
            if word
            and not _is_name(word)
            and all(entry.account for entry in _column(header, body, word))
        ]
        if possible:
            raise _which_column(path, header, body, possible, answers)
    raise Refusal(f"{path} has no column of accounts. Head one 'account', 'login' or 'email'.")


def _is_title(text: str) -> bool:
    """What could be a misspelt account isn't, and is reported."""
    near = [re.sub(r"[^\w.@-]", "", text), *text.split()]
    return " " in text and "@" not in text and not any(map(existing_account, near))


def _check_accounts(path: Path, entries: list[Enrolment], may_be_missing: bool) -> None:
    def listed(faulty: list[Enrolment]) -> str:
        return some(f"{entry.typed[:40]!r} (line {entry.line})" for entry in faulty)

    if not entries:
        raise Refusal(f"{path} lists no accounts. Give one on each line, or a column 'account'.")
    if blank := [entry.line for entry in entries if not entry.typed]:
        raise Refusal(
            f"{path}, {on_lines(blank)}: no account is given. Add one, or remove the row."
        )
    if impossible := [entry for entry in entries if not entry.account]:
        raise Refusal(f"{path}: no such account, and none can be made: {listed(impossible)}.")
    unknown = [entry for entry in entries if not existing_account(entry.typed)]
    if unknown and not may_be_missing:
        raise Refusal(
            f"{path}: no such account: {listed(unknown)}. Fix the roster, or add --accounts to "
            "print the commands that make them."
        )
    seen: dict[str, Enrolment] = {}
    for entry in entries:
        first = seen.setdefault(entry.account, entry)
        where = f"{path}, lines {first.line} and {entry.line}"
        if "@" in first.typed and "@" in entry.typed and first.typed.lower() != entry.typed.lower():
            raise Refusal(f"{where}: two addresses give the account {entry.account}.")
        if first.person != entry.person:
            raise Refusal(f"{where}: two people have the account {entry.account}.")


def _check_domains(path: Path, entries: list[Enrolment], answers: Answers) -> None:
    """What comes before the @ of a private address may well be someone else's account here."""
    lines = defaultdict(list)
    for entry in entries:
        if "@" in entry.typed and "@" not in entry.account:
            lines[entry.typed.partition("@")[2].lower()].append(entry.line)
    if len(lines) < 2:
        answers.given("domain")
        return
    options = {domain: f"only these, on {on_lines(found)}" for domain, found in lines.items()}
    question = f"{path} has addresses at several domains. Which begin with an account here?"
    chosen = answers.settle("domain", question, options | {"any": "all of them"})
    others = sorted(line for domain in lines if domain != chosen for line in lines[domain])
    if chosen != "any":
        raise Refusal(f"{path}, {on_lines(others)}: put the account in place of the address.")
