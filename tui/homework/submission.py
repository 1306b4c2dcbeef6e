"""One learner's work, from a handed-in file or from a class. Any of it may be false."""

import json
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from tui import __version__
from tui.classroom.folder import ClassFolder, Person
from tui.classroom.reports import ReportedEntries, read_reports
from tui.course.model import Lesson
from tui.errors import Refusal
from tui.importing.answers import Unusable
from tui.importing.files import read_bytes
from tui.learner.records import LessonRecord
from tui.text import one_line

FORMAT, VERSION = "logitlab hand-in", 1
MOST_BYTES = 20_000_000


@dataclass
class Submission:
    source: str
    """The file, or the account in a class."""
    person: Person = field(default_factory=Person)
    login: str = ""
    """Only a class vouches for one."""
    entries: dict[str, Any] = field(default_factory=dict)
    runs: dict[str, Any] = field(default_factory=dict)
    problem: str = ""
    """Why it couldn't be read."""

    @property
    def learner(self) -> str:
        return self.person.name or self.login or Path(self.source).stem

    def lesson(self, lesson: Lesson) -> LessonRecord:
        return LessonRecord(ReportedEntries(self.entries), lesson)

    def as_text(self, course_name: str) -> str:
        head = {"format": FORMAT, "version": VERSION, "release": __version__}
        head |= {"course": course_name, "written": int(time.time()), **asdict(self.person)}
        return json.dumps(head | {"entries": self.entries, "runs": self.runs}, indent=1) + "\n"


def read_submission(path: Path) -> Submission:
    try:
        stored = json.loads(read_bytes(path, MOST_BYTES))
    except Unusable as error:
        raise Refusal(str(error)) from None
    except (ValueError, RecursionError):
        stored = None
    match stored:
        case {"format": str(kind), "version": int(version)} if kind == FORMAT and version > VERSION:
            raise Refusal(f"{path} is from a newer Logit Lab. Upgrade, and try again.")
        case {"format": str(kind), "entries": dict(entries), "runs": dict(runs)} if kind == FORMAT:
            known = (_text(stored.get(key)) for key in ("name", "student_id", "email"))
            return Submission(str(path), Person(*known), entries=entries, runs=runs)
    raise Refusal(f"{path} is damaged, or wasn't written by: logitlab hand-in FILE")


def _text(value: object) -> str:
    return one_line(value[:200]).strip() if isinstance(value, str) else ""


def from_file(path: Path) -> Submission:
    try:
        return read_submission(path)
    except Refusal as refusal:
        return Submission(str(path), problem=str(refusal))


def from_class(room: ClassFolder) -> list[Submission]:
    submissions = []
    for report in read_reports(room):
        submissions.append(one := Submission(report.account, report.person, report.account))
        try:
            one.entries = report.work()
        except Refusal as refusal:
            one.problem = str(refusal)
    return submissions
