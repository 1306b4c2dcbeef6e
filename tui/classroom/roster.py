"""Reading a roster: a plain list of accounts, or a spreadsheet's CSV with a column of them."""

import csv
import io
import pwd
import re
from pathlib import Path

from engine.data.files import DataError, read_text
from tui.errors import Refusal

ACCOUNT = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.@-]*")  # Nothing that sshd would read as a pattern.
HEADINGS = re.compile(r"(unix|linux|ssh)?(account|login|user|netid)(name|id)?s?")
NAMES = (["fullname"], ["name"], ["firstname", "lastname"], ["givenname", "familyname"],
         ["firstname", "surname"], ["student"], ["learner"])  # fmt: skip

Rows = list[tuple[int, list[str]]]


def read_roster(path: Path) -> dict[str, str]:
    """Each account, and the person's name if there is a column of those."""
    try:
        text = read_text(path, 1_000_000)
        readings = [_reading(_rows(text, separator)) for separator in ",;\t| "]
    except (DataError, csv.Error) as error:
        raise Refusal(str(error)) from None
    # The right separator is the one that finds the most accounts.
    entries = max(readings, key=lambda found: sum(bool(_account(e[1])) for e in found))
    if not entries:
        raise Refusal(f"{path} lists no accounts. Give one on each line, or a column 'account'.")
    if unknown := [(line, typed) for line, typed, _ in entries if not _account(typed)]:
        listed = ", ".join(f"{typed[:40]!r} (line {line})" for line, typed in unknown[:5])
        more = f" and {len(unknown) - 5} more" * (len(unknown) > 5)
        raise Refusal(
            f"{path}: no such account: {listed}{more}. Create it first, or fix the roster."
        )
    return {_account(typed): " ".join(name.split()) for _, typed, name in entries}


def _rows(text: str, separator: str) -> Rows:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
    return [(line, row) for line, row in rows if any(row) and not row[0].startswith("#")]


def _reading(rows: Rows) -> list[tuple[int, str, str]]:
    """(line, account as typed, name) for each person."""
    for index, (_, row) in enumerate(rows):
        header = [re.sub(r"[\W_]", "", cell.lower()) for cell in row]
        body = rows[index + 1 :]
        if any(_account(cell) for cell in row):
            break
        if headed := [i for i, word in enumerate(header) if HEADINGS.fullmatch(word)]:
            column = max(headed, key=lambda i: _hits(body, i))
            names = next((words for words in NAMES if set(words) <= set(header)), [])
            return [
                (line, _cell(row, column), " ".join(_cell(row, header.index(w)) for w in names))
                for line, row in body
            ]
    hits = [_hits(rows, i) for i in range(max((len(row) for _, row in rows), default=0))]
    column = hits.index(max(hits)) if hits else 0
    while rows and not ACCOUNT.fullmatch(_cell(rows[0][1], column)):
        rows = rows[1:]  # A title. What could be a misspelt account is reported instead.
    if len(rows) == 1 and all(map(_account, filter(None, rows[0][1]))):
        return [(rows[0][0], cell, "") for cell in rows[0][1] if cell]  # All on one line.
    return [(line, _cell(row, column), "") for line, row in rows]


def _cell(row: list[str], column: int) -> str:
    return row[column] if column < len(row) else ""


def _hits(rows: Rows, column: int) -> int:
    return sum(bool(_account(_cell(row, column))) for _, row in rows)


def _account(typed: str) -> str:
    """The account that is meant, whatever a spreadsheet did to its capitals; or ""."""
    for name in (typed, typed.lower()) if ACCOUNT.fullmatch(typed) else ():
        try:
            return pwd.getpwnam(name).pw_name
        except KeyError:
            continue
    return ""
