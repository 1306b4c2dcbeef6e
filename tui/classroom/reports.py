"""The instructor's side: what learners report. Any of it may be false, and none of it is run."""

import contextlib
import pwd
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from tui.classroom.folder import STATUS, ClassFolder, read_json
from tui.classroom.member import HEARTBEAT
from tui.course.catalog import Course
from tui.course.model import Exercise, Goal, Lesson, Question

T = TypeVar("T")

STUCK_FAILS, STUCK_SECONDS = 3, 10 * 60
SCORE = ("low", "high", "actual", "score")


@dataclass
class Report:
    account: str
    name: str
    status: dict[str, Any] = field(default_factory=dict)
    written: float = 0
    problem: str = ""

    def get(self, key: str, default: T) -> T:
        value: Any = self.status.get(key)
        return value if type(value) is type(default) else default

    def entry(self, lesson: Lesson, kind: str, id: str) -> Any:
        return self.get("entries", dict[str, Any]()).get(f"{lesson.id}/{kind}/{id}")

    @property
    def connected(self) -> bool:
        return self.get("connected", False) and abs(time.time() - self.written) < 3 * HEARTBEAT

    @property
    def hand(self) -> bool:
        return self.connected and self.get("hand", False)

    @property
    def seconds_on_step(self) -> float:
        seconds = time.time() - self.get("since", time.time())
        return seconds if 0 <= seconds < 1e7 else 0

    @property
    def stuck(self) -> bool:
        """Several failed checks in a row in this lesson, or a long time on one step."""
        lesson = self.get("position", "").partition("/")[0]
        failing = (
            self.get("writing", "").startswith(f"{lesson}/") and self.get("fails", 0) >= STUCK_FAILS
        )
        return self.connected and (failing or self.seconds_on_step > STUCK_SECONDS)

    def count(self, course: Course, kind: type[Question | Goal | Exercise], entry: str) -> int:
        """How many of the course's questions, goals or exercises have this entry."""
        return sum(self.count_in(lesson, kind, entry) for lesson in course)

    def count_in(self, lesson: Lesson, kind: type[Question | Goal | Exercise], entry: str) -> int:
        parts: list[Question | Goal | Exercise] = lesson.all(kind)
        return sum(bool(self.entry(lesson, entry, part.id)) for part in parts)

    def first_choice(self, lesson: Lesson, question: Question) -> str | None:
        """The option that their first answer amounts to, or "" if it was none of them."""
        given = self.entry(lesson, "first", question.id)
        if not isinstance(given, str):
            return None
        with contextlib.suppress(ValueError):
            if option := question.match(given[:1000]):
                return option.text
        return ""

    def capstone(self) -> list[float] | None:
        result = self.get("entries", dict[str, Any]()).get("capstone/score/commit")
        numbers = [result.get(name) for name in SCORE] if isinstance(result, dict) else [None]
        sound: list[float] = [n for n in numbers if isinstance(n, (int, float)) and abs(n) < 1e9]
        return sound if len(sound) == len(SCORE) else None


def read_reports(room: ClassFolder) -> list[Report]:
    reports = [Report(account, name) for account, name in room.learners.items()]
    for report in reports:
        try:
            owner = pwd.getpwnam(report.account).pw_uid
        except KeyError:  # The account was removed after the lab; its folder remembers the id.
            owner = -1
            with contextlib.suppress(OSError):
                owner = (room.path / report.account).lstat().st_uid
        try:
            report.status, report.written = read_json(room.path / report.account / STATUS, owner)
        except FileNotFoundError:
            continue
        except (OSError, ValueError) as error:
            report.problem = f"status refused: {getattr(error, 'strerror', error)}"
    return reports


def spread(reports: list[Report], lesson: Lesson, question: Question) -> Counter[str]:
    """How many chose each option first. It holds only the lesson's words, never a learner's."""
    choices = (report.first_choice(lesson, question) for report in reports)
    return Counter(choice for choice in choices if choice is not None)


def gradebook(course: Course, reports: list[Report]) -> list[list[object]]:
    def total(kind: type) -> int:
        return sum(len(lesson.all(kind)) for lesson in course)

    questions = [(lesson, question) for lesson in course for question in lesson.all(Question)]
    rows: list[list[object]] = [
        [
            "account", "name", "results are", "last seen",
            f"exercises passed (of {total(Exercise)})", f"goals reached (of {total(Goal)})",
            f"questions answered (of {len(questions)})", "right first time",
            *(f"capstone {name}" for name in SCORE),
            *(f"exercises in {lesson.id}" for lesson in course), "problem",
        ]
    ]  # fmt: skip
    for report in reports:
        seen = min(max(report.written, 0), time.time())
        capstone: Sequence[object] = report.capstone() or [""] * len(SCORE)
        rows.append([
            report.account, report.name, "self-reported",
            time.strftime("%Y-%m-%d %H:%M", time.localtime(seen)) if seen else "",
            report.count(course, Exercise, "passed"), report.count(course, Goal, "goal"),
            report.count(course, Question, "first"),
            sum(report.first_choice(lesson, q) == q.right.text for lesson, q in questions),
            *capstone,
            *(report.count_in(lesson, Exercise, "passed") for lesson in course), report.problem,
        ])  # fmt: skip
    return rows
