"""Filling one column of a gradebook that was exported from Canvas or Moodle."""

import re
from collections import UserString, defaultdict
from collections.abc import Sequence
from pathlib import Path
from unicodedata import normalize

from tui.classroom.roster import NAMES, TEST_STUDENT
from tui.errors import Refusal, Unclear
from tui.files import csv_text
from tui.homework.marking import Marked
from tui.homework.submission import Submission
from tui.importing.answers import Answers, Unusable, plain_name, some, words
from tui.importing.numerals import read_number
from tui.importing.rows import Records

IDENTITY = re.compile(
    r"sisuserid|sisloginid|integrationid|idnumber|student(id|number)|e?mail(address)?"
    r"|username|login|account"
)
# Canvas writes "Homework 1 (4711)", and Moodle "Assignment: Homework 1 (Real)".
TASK = re.compile(r"(?i)(.+?) ?\(\d+\)|(?!.*\btotal ?\()(?:[^:]+: )?(.+?) ?\(Real\)")
EMPTY = ("", "-")
NUMBER = re.compile(r"-?\d+([.,]\d+)?")


class Gradebook:
    def __init__(self, path: Path, read_as: str = "") -> None:
        try:
            records = Records(path, Answers(read_as), most_bytes=20_000_000)
            rows = [cells for _, cells in records]
        except Unusable as error:
            raise Refusal(str(error)) from None
        except Unclear as error:
            choices = "".join(f"\n  --read-as {k}  {v}" for k, v in error.options.items())
            raise Refusal(f"{error}{choices}") from None
        top = next((n for n, row in enumerate(rows) if _identity_columns(row)), None)
        if top is None:
            raise Refusal(
                f"{path} has no column of student ids, logins or e-mails. "
                "Export the gradebook from Canvas or Moodle, and give that file as it is."
            )
        self.path, self.separator = path, records.separator
        self.header = rows[top]
        self.rows = [row + [""] * (len(self.header) - len(row)) for row in rows[top + 1 :]]
        self.students = [row for row in self.rows if self._is_student(row)]
        self.scale_row = next(
            (r for r in self.rows if "pointspossible" in map(plain_name, r)), None
        )
        self.notes: list[str] = []

    def _cells(self, row: list[str]) -> dict[str, str]:
        return dict(zip(map(plain_name, self.header), row, strict=False))

    def _name(self, row: list[str]) -> str:
        cells = self._cells(row)
        columns = next((names for names in NAMES if set(names) <= cells.keys()), [])
        return " ".join(cells[column] for column in columns) or row[0]

    def _is_student(self, row: list[str]) -> bool:
        cells = self._cells(row)
        if "sisloginid" in cells:  # Canvas adds rows about the assignments, and a test student.
            return bool(cells.get("id", True)) and self._name(row) not in TEST_STUDENT
        return row != self.header

    def column(self, asked: str, course_name: str) -> int:
        """The one that is asked for, named like the course, or still empty; or else a new one."""
        headings = (normalize("NFKC", heading) for heading in self.header)
        tasks = {n: m for n, heading in enumerate(headings) if (m := TASK.fullmatch(heading))}
        wanted = plain_name(asked or course_name)
        found = [n for n, heading in enumerate(self.header) if plain_name(heading) == wanted]
        found = found or [n for n, m in tasks.items() if plain_name(m[1] or m[2]) == wanted]
        if not found and not asked:
            found = [n for n in tasks if all(row[n] in EMPTY for row in self.students)]
        if len(found) > 1:
            options = some(f'"{self.header[n]}"' for n in found)
            raise Refusal(f"Which column of {self.path} is it? Give --column one of: {options}.")
        if found and found[0] in _identity_columns(self.header):
            raise Refusal(f"The column {self.header[found[0]]} says who is who. Choose another.")
        if found:
            return found[0]
        self.notes.append(f'Added the column "{asked or course_name}", since there was none.')
        for row in self.rows:
            row.insert(len(self.header), "")
        self.header.append(asked or course_name)
        return len(self.header) - 1

    def fill(self, column: int, results: Sequence[Marked]) -> None:
        """Everyone who can't be matched is named in `notes`, and their cell stays as it was."""
        scale = self._scale(column, results[0].possible)
        claims: dict[int, list[tuple[Marked, bool]]] = defaultdict(list)
        for marked in results:
            places, by_id = self._places(marked.submission)
            who = f"{marked.submission.learner} ({marked.submission.source})"
            if marked.submission.problem:
                self.notes.append(f"Not entered: {who} couldn't be read.")
            elif len(places) == 1:
                claims[places[0]].append((marked, by_id))
            else:
                self.notes.append(f"Not entered: {who} matches {len(places) or 'no'} rows.")
        for place, row in enumerate(self.students):
            theirs = [marked for marked, _ in claims[place]]
            sources = some(marked.submission.source for marked in theirs)
            if not theirs:
                self.notes.append(f"Left as it was: nothing matches {self._name(row)}.")
            elif len(theirs) > 1 and not all(by_id for _, by_id in claims[place]):
                self.notes.append(f"Not entered: {sources} all go by {self._name(row)}.")
            else:
                if len(theirs) > 1:
                    self.notes.append(f"{self._name(row)} has every pass from {sources}.")
                tries = zip(*(marked.marks for marked in theirs), strict=True)
                points = sum(max(mark.points for mark in marks) for marks in tries)
                row[column] = self._number(points * scale)

    def _scale(self, column: int, possible: float) -> float:
        """Canvas says what a column is out of. Moodle doesn't."""
        if self.scale_row is None:
            self.notes.append(f"The file gives no maximum, so the points are out of {possible:g}.")
            return 1
        if self.scale_row[column] in EMPTY:
            self.scale_row[column] = self._number(possible)
        try:
            out_of = read_number(self.scale_row[column])
        except ValueError as error:
            where = f'{self.path}: the points possible for "{self.header[column]}"'
            raise Refusal(f"{where} can't be used: {error} Correct or empty that cell.") from None
        if out_of and out_of != possible:
            self.notes.append(f"Scaled from {possible:g} points to the column's {out_of:g}.")
        return out_of / possible or 1

    def _places(self, submission: Submission) -> tuple[list[int], bool]:
        """The rows that it matches, and whether that is by more than a name."""
        person, columns = submission.person, _identity_columns(self.header)
        ids = {_id(text) for text in (person.student_id, person.email, submission.login) if text}
        known = [{_id(row[n]) for n in columns} - {""} for row in self.students]
        if places := [place for place, theirs in enumerate(known) if ids & theirs]:
            return places, True
        if submission.login:  # The roster made it from an address, if from anything.
            locals_ = [{text.partition("@")[0] for text in theirs} for theirs in known]
            if places := [p for p, theirs in enumerate(locals_) if submission.login in theirs]:
                return places, True
        name = _name_words(person.name)
        places = [p for p, row in enumerate(self.students) if _name_words(self._name(row)) == name]
        if person.student_id.isdigit():  # A namesake has a number of their own.
            places = [place for place in places if not any(map(str.isdigit, known[place]))]
        return places if name else [], False

    def _number(self, value: float) -> str:
        text = f"{round(value, 2):g}"
        cells = (cell for row in self.rows for cell in row)
        has_commas = any(re.fullmatch(r"\d+,\d\d?", cell) for cell in cells)
        return text.replace(".", ",") if has_commas else text

    def as_text(self) -> str:
        """Numbers, and Moodle's dash for no grade, aren't marked as text as other cells are."""
        rows = [
            [UserString(cell) if cell == "-" or NUMBER.fullmatch(cell) else cell for cell in row]
            for row in [self.header, *self.rows]
        ]
        return csv_text(rows, self.separator)


def _identity_columns(header: list[str]) -> list[int]:
    return [n for n, heading in enumerate(header) if IDENTITY.fullmatch(plain_name(heading))]


def _name_words(name: str) -> list[str]:
    return sorted(words(normalize("NFKC", name).casefold()))


def _id(text: str) -> str:
    """A spreadsheet drops a number's leading zeros, and may add a decimal."""
    text = re.sub(r"^(\d+)[.,]0$", r"\1", text)
    return text.lstrip("0") or text if text.isdigit() else text.casefold()
