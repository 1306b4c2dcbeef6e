"""The instructor's side: what learners report. Any of it may be false, and none of it is run."""

import contextlib
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from tui.classroom.folder import (
    LONGEST_MESSAGE,
    MOST_WORK_BYTES,
    STATUS,
    WORK,
    ClassFolder,
    Person,
    read_json,
)
from tui.classroom.member import is_connected
from tui.course.catalog import Course
from tui.course.model import Exercise, Goal, Lesson, Question
from tui.errors import Refusal
from tui.learner.records import BlockRecord, LessonRecord

T = TypeVar("T")

STUCK_FAILS, STUCK_SECONDS = 3, 10 * 60
SCORE = ("low", "high", "actual", "score")


class ReportedEntries(dict[str, Any]):
    def set(self, key: str, value: Any) -> None:
        raise TypeError("A learner's report is only ever read.")


@dataclass
class Report:
    account: str
    person: Person
    folder: Path
    owner: int | None = None
    """The user id that their files must belong to."""
    status: dict[str, Any] = field(default_factory=dict)
    written: float = 0
    problem: str = ""

    def work(self) -> dict[str, Any]:
        """Their progress entries, with all their code; none if they have never logged in.

        Keys are text, but the values may be anything. A Refusal says why they can't be had.
        """
        try:
            stored, _ = read_json(self.folder / WORK, self.owner, MOST_WORK_BYTES)
        except FileNotFoundError:
            if not (self.written or self.problem):
                return {}
            raise Refusal(
                f"{self.account}'s code isn't in the class folder yet. It is sent when they log in."
            ) from None
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise Refusal(f"{self.account}'s work is refused: {cause}.") from None
        if not isinstance(entries := stored.get("entries"), dict):
            raise Refusal(f"{self.account}'s work is refused: it is damaged.")
        return entries

    def _field(self, key: str, default: T) -> T:
        value: Any = self.status.get(key)
        return value if type(value) is type(default) else default

    @cached_property
    def _entries(self) -> ReportedEntries:
        return ReportedEntries(self._field("entries", dict[str, Any]()))

    def lesson(self, lesson: Lesson) -> LessonRecord:
        return LessonRecord(self._entries, lesson)

    @property
    def position(self) -> str:
        return self._field("position", "")[:200]

    @property
    def writing(self) -> str:
        """The exercise that they opened last, which `code` and the failures are about."""
        return self._field("writing", "")[:200]

    @property
    def code(self) -> str:
        return self._field("code", "")[:20_000]

    @property
    def last_failure(self) -> str:
        return self._field("failure", "")[:4000]

    @property
    def failures_in_a_row(self) -> int:
        return min(max(self._field("fails", 0), 0), 9999)

    @property
    def connected(self) -> bool:
        return is_connected(self.status, self.written)

    @property
    def hand(self) -> bool:
        return self.connected and self._field("hand", False)

    @property
    def question(self) -> str:
        return self._field("question", "")[:LONGEST_MESSAGE] if self.hand else ""

    @property
    def work_is_behind(self) -> bool:
        return bool(self._field("work_trouble", ""))

    @property
    def seconds_on_step(self) -> float:
        seconds = time.time() - self._field("since", time.time())
        return seconds if 0 <= seconds < 1e7 else 0

    @property
    def stuck(self) -> bool:
        """Several failed checks in a row in this lesson, or a long time on one step."""
        same_lesson = self.writing.partition("/")[0] == self.position.partition("/")[0]
        failing = same_lesson and self.failures_in_a_row >= STUCK_FAILS
        return self.connected and (failing or self.seconds_on_step > STUCK_SECONDS)

    def count_done(self, course: Course, kind: type[Question | Goal | Exercise]) -> int:
        return sum(self.lesson(lesson).count_done(kind) for lesson in course)

    def passed_after_solution(self, course: Course) -> list[str]:
        """The exercises, as LESSON/EXERCISE."""
        return [
            f"{lesson.id}/{exercise.id}"
            for lesson in course
            for exercise in lesson.all(Exercise)
            if self.lesson(lesson).passed_after_solution(exercise)
        ]

    def first_choice(self, lesson: Lesson, question: Question) -> str | None:
        """The option that their first answer amounts to, or "" if it was none of them."""
        if not (given := self.lesson(lesson).question(question.id).first_answer):
            return None
        with contextlib.suppress(ValueError):
            if option := question.match(given[:1000]):
                return option.text
        return ""

    def capstone(self) -> list[float] | None:
        result = BlockRecord(self._entries, "capstone", "commit").score
        numbers = [result.get(name) for name in SCORE]
        sound: list[float] = [n for n in numbers if isinstance(n, (int, float)) and abs(n) < 1e9]
        return sound if len(sound) == len(SCORE) else None


def read_reports(room: ClassFolder) -> list[Report]:
    people = room.people()
    reports = [Report(account, people[account], room.path / account) for account in room.learners]
    for report in reports:
        try:
            # Only root can give a folder away, and takes it back to close it.
            report.owner = report.folder.lstat().st_uid or None
            report.status, report.written = read_json(report.folder / STATUS, report.owner)
        except FileNotFoundError:
            continue
        except (OSError, ValueError) as error:
            report.problem = f"status refused: {getattr(error, 'strerror', error)}"
        if report.work_is_behind:
            report.problem = "their latest code couldn't be sent"
    return reports


class WatchedClass:
    """A class as its instructor sees it."""

    def __init__(self, room: ClassFolder, course: Course) -> None:
        self.room, self.course, self.reports = room, course, read_reports(room)

    def look_again(self) -> None:
        with contextlib.suppress(Refusal, OSError):
            self.room = ClassFolder.open(self.room.path)  # Latecomers.
            self.reports = read_reports(self.room)


def first_answers(reports: list[Report], lesson: Lesson, question: Question) -> Counter[str]:
    """How many chose each option first. It holds only the lesson's words, never a learner's."""
    choices = (report.first_choice(lesson, question) for report in reports)
    return Counter(choice for choice in choices if choice is not None)


def gradebook(course: Course, reports: list[Report]) -> list[list[object]]:
    def total(kind: type) -> int:
        return sum(len(lesson.all(kind)) for lesson in course)

    questions = [(lesson, question) for lesson in course for question in lesson.all(Question)]
    judged = [(lesson, question) for lesson, question in questions if not question.withheld]
    rows: list[list[object]] = [
        [
            "account", "name", "results are", "last seen",
            f"exercises passed (of {total(Exercise)})", f"goals reached (of {total(Goal)})",
            f"questions answered (of {len(questions)})", "right first time",
            *(f"capstone {name}" for name in SCORE),
            *(f"exercises in {lesson.id}" for lesson in course), "problem",
            "passed after seeing the solution", "which those were", "student id", "e-mail",
        ]
    ]  # fmt: skip
    for report in reports:
        seen = min(max(report.written, 0), time.time())
        capstone: Sequence[object] = report.capstone() or [""] * len(SCORE)
        person, helped = report.person, report.passed_after_solution(course)
        rows.append([
            report.account, person.name, "self-reported",
            time.strftime("%Y-%m-%d %H:%M", time.localtime(seen)) if seen else "",
            report.count_done(course, Exercise), report.count_done(course, Goal),
            report.count_done(course, Question),
            sum(report.first_choice(lesson, q) == q.right.text for lesson, q in judged),
            *capstone,
            *(report.lesson(lesson).count_done(Exercise) for lesson in course), report.problem,
            len(helped), " ".join(helped), person.student_id, person.email,
        ])  # fmt: skip
    return rows
