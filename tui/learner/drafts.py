"""Code that the learner is writing, in the app or in an editor of their own."""

import hashlib
import random
import re
import tokenize
from collections.abc import Callable
from pathlib import Path

from tui.charts.figures import Frame
from tui.course.model import Exercise, Step
from tui.errors import Refusal
from tui.lab.jobs import Attempt, Outcome
from tui.lab.worker import Slot
from tui.learner.progress import Progress
from tui.learner.records import CodeRecord, ExerciseRecord

MOST_CHARACTERS = 50_000
STAND_IN = re.compile(r"\s+(return|pass|raise|\.\.\.)(?!\w)")


class Draft:
    """It is saved with the learner's progress whenever it is written."""

    def __init__(self, progress: Progress, record: CodeRecord, original: str) -> None:
        self.record, self.original = record, original
        self.name = f"{record.lesson_id}/{record.id}"
        store = progress.store
        self.outside_path = store.path.with_suffix("") / f"{record.lesson_id}-{record.id}.py"
        store.open_draft(record.key(record.DRAFT))

    @property
    def text(self) -> str:
        return self.original if self.record.draft is None else self.record.draft

    def write(self, text: str) -> None:
        self.record.draft = None if text == self.original else text

    def hand_out(self) -> Path:
        """Write a file for another editor. It stays, since that may save it at any later time."""
        self.outside_path.parent.mkdir(0o700, parents=True, exist_ok=True)
        self.outside_path.write_text(self.text, encoding="utf-8")
        self.record.outside_digest = _digest(self.text)
        return self.outside_path

    def take_back(self) -> bool:
        """Adopt that file, if it has been saved since it was last looked at."""
        if not self.record.outside_digest:
            return False
        try:
            with open(self.outside_path, encoding="utf-8-sig", errors="replace") as file:
                text = file.read(20 * MOST_CHARACTERS)
        except OSError:
            return False
        # An editor may empty the file on its way to writing it.
        if not text or _digest(text) == self.record.outside_digest:
            return False
        self.record.outside_digest = _digest(text)
        self.write(text)
        return True


class ExerciseDraft(Draft):
    record: ExerciseRecord

    def __init__(
        self,
        progress: Progress,
        record: ExerciseRecord,
        step: Step,
        slot: Slot,
        supply: Callable[[Attempt], Attempt],
    ) -> None:
        assert step.exercise
        super().__init__(progress, record, step.exercise.starter)
        self.exercise: Exercise = step.exercise
        before = step.parts[: step.parts.index(self.exercise)]
        self.task = [part for part in before if isinstance(part, str)]
        self.checking = False
        self.outcome: Outcome | None = None
        self._store, self._slot, self._supply = progress.store, slot, supply
        progress.writing = self.name

    @property
    def hints(self) -> list[str]:
        """Those that have been taken."""
        return self.exercise.hints[: self.record.hints_taken]

    @property
    def hints_left(self) -> int:
        return max(len(self.exercise.hints) - self.record.hints_taken, 0)

    @property
    def solution_shown(self) -> bool:
        return self.record.saw_solution(self.exercise)

    @property
    def first_line_to_write(self) -> int:
        """The first of the starter's stand-in lines that is still there, or else the last line."""
        lines, exercise = self.text.rstrip().split("\n"), self.exercise
        stand_ins = set(exercise.starter.split("\n")) - set(exercise.solution.split("\n"))
        for number, line in enumerate(lines):
            if line in stand_ins and STAND_IN.match(line) and not exercise.repair:
                return number
        return len(lines) - 1

    def take_hint(self) -> None:
        self.record.take_hint(self.exercise)

    def check(self, on_verdict: Callable[[Outcome], None]) -> None:
        code = self.text

        def hear(news: Frame | Outcome) -> None:
            if isinstance(news, Outcome):
                self.outcome, self.checking = news, False
                self.record.add_attempt(code, news.failure)
                on_verdict(news)

        attempt = self._supply(self.exercise.attempt(code, random.getrandbits(32)))
        self.checking = True
        self._slot.submit(attempt, hear)

    def replace_with_file(self, text: str) -> Path | None:
        """Make a file's text the draft. Returns where a draft typed in the app was put instead."""
        old, kept = self.text, None
        recorded = old in (text, self.original, self.record.passed_code)
        if not recorded and _digest(old) != self.record.tested_digest:
            kept = self._store.keep_aside(self.record.key(self.record.DRAFT), old)
        self.record.tested_digest = _digest(text)
        self.write(text)
        return kept


def read_code(path: Path) -> str:
    """A file of Python, as any editor or shell may have saved it."""
    if not path.is_file():
        raise Refusal(f"There is no file {path}. Check its name and folder.")
    if path.stat().st_size > 4 * MOST_CHARACTERS:
        raise Refusal(f"{path} is too long: an exercise has up to {MOST_CHARACTERS:,} characters.")
    try:
        with tokenize.open(path) as file:
            return file.read()
    except (SyntaxError, UnicodeDecodeError):
        raise Refusal(
            f"{path} isn't UTF-8 text, so Python can't read it. Save it as UTF-8."
        ) from None


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
