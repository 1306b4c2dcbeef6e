"""Marking: each learner's code runs in a sandbox, and its results are compared out here."""

import contextlib
import secrets
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tui.course.catalog import Course
from tui.course.companions import named_companions
from tui.course.library import LibraryPart, parts_of
from tui.course.model import Exercise
from tui.errors import Refusal
from tui.homework import sandbox
from tui.homework.answer_key import AnswerKey, Expected, answer_key
from tui.homework.submission import Submission
from tui.lab.cases import Response
from tui.lab.recording import thawed
from tui.lab.results import diagnose, render, same

SEEDS = 2
LONGEST_CODE = 200_000
NOT_ATTEMPTED = "Not attempted."
STOPPED = "The code ran for too long, or ended without giving its results."
HIDDEN_FAILED = "It passes the checks that you can see, but not the hidden ones."


@dataclass(frozen=True)
class Mark:
    part: LibraryPart
    possible: float
    fault: str
    """Empty for a pass."""

    @property
    def points(self) -> float:
        return 0 if self.fault else self.possible


@dataclass(frozen=True)
class Marked:
    submission: Submission
    marks: list[Mark]

    @property
    def points(self) -> float:
        return round(sum(mark.points for mark in self.marks), 2)

    @property
    def possible(self) -> float:
        return round(sum(mark.possible for mark in self.marks), 2)


@dataclass(frozen=True)
class SetExercise:
    part: LibraryPart
    points: float
    earlier: list[LibraryPart]
    keys: dict[bool, AnswerKey]
    """By whether the hidden checks are among them."""


class Marker:
    """`mark` may be called from several threads at once."""

    def __init__(self, course: Course, private: Sequence[Path], workspace: Path) -> None:
        """`workspace` is an empty folder, for the data that the checks need."""
        self.course = course
        self.seeds = [secrets.randbits(32) for _ in range(SEEDS)]
        self.data = {False: workspace / "public", True: workspace / "hidden"}
        self.commands = {}
        for hidden, folder in self.data.items():
            folder.mkdir()
            self.commands[hidden] = sandbox.command([course.source, *private], folder)
        self.exercises = self._set_exercises()
        for path in workspace.rglob("*"):
            path.chmod(0o755)
        with contextlib.closing(sandbox.Sandbox(self.commands[False])) as trial:
            trial.start()

    def _set_exercises(self) -> list[SetExercise]:
        exercises = []
        for lesson in self.course:
            if lesson.problems:
                raise Refusal(str(lesson.problems[0]))
            count = len(lesson.all(Exercise))
            points = self.course.points.get(lesson.id, count)
            for step in lesson.steps:
                if step.exercise and points:
                    part = LibraryPart(lesson, step, step.exercise)
                    kinds = [False, True] if step.exercise.hidden_checks else [False]
                    keys = {kind: answer_key(self.course, part, self.seeds, kind) for kind in kinds}
                    earlier = parts_of(self.course, (lesson, step))
                    exercises.append(SetExercise(part, points / count, earlier, keys))
                    self._copy_data(exercises[-1])
        if not exercises:
            raise Refusal(f"{self.course.source} has no exercises that carry points.")
        return exercises

    def _copy_data(self, exercise: SetExercise) -> None:
        """Only the modules and data that the checks and the learner's side of the lesson name."""
        lesson = exercise.part.lesson
        if not lesson.surroundings:
            return
        folder = lesson.surroundings.folder
        starters = [part.exercise.starter for part in [*exercise.earlier, exercise.part]]
        for hidden, key in exercise.keys.items():
            for file in named_companions(folder, [key.checks, *starters]):
                copy = self.data[hidden] / file.relative_to(folder)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, copy)

    def mark(self, submission: Submission) -> Marked:
        """Hidden checks run in a sandbox of their own, from which only pass or fail comes back."""
        boxes = {hidden: sandbox.Sandbox(words) for hidden, words in self.commands.items()}
        marks: list[Mark] = []
        passed: dict[str, str] = {}  # The code that passed just now, or "", by exercise.
        try:
            for exercise in self.exercises:
                part, faults = exercise.part, []
                library = _library(exercise.earlier, submission, passed)
                passed[part.exercise.name] = ""
                for code in _versions(part, submission):
                    faults.append(self._fault(exercise, code, library, boxes))
                    if not faults[-1]:
                        passed[part.exercise.name] = code
                        break
                fault = faults[-1] if faults else submission.problem or NOT_ATTEMPTED
                marks.append(Mark(part, exercise.points, fault))
        finally:
            for box in boxes.values():
                box.close()
        return Marked(submission, marks)

    def _fault(
        self,
        exercise: SetExercise,
        code: str,
        library: dict[str, str],
        boxes: dict[bool, sandbox.Sandbox],
    ) -> str:
        if len(code) > LONGEST_CODE:
            return f"The code is over {LONGEST_CODE:,} characters long."
        part = exercise.part
        task = {"function": part.name, "starter": part.exercise.starter, "seeds": self.seeds}
        task |= {"folder": sandbox.DATA if part.lesson.surroundings else ""}
        for hidden, key in exercise.keys.items():
            try:
                reply = boxes[hidden].ask(dict(task, code=code, library=library, checks=key.checks))
                fault = _first_fault(key, reply)
            except sandbox.Stopped:
                fault = STOPPED
            if fault:
                return HIDDEN_FAILED if hidden else fault
        return ""


def _versions(part: LibraryPart, submission: Submission) -> list[str]:
    """The code that passed on their machine, and what they have typed since."""
    record = submission.lesson(part.lesson).exercise(part.exercise.id)
    return [code for code in dict.fromkeys([record.passed_code, record.draft]) if code]


def _library(
    earlier: list[LibraryPart], submission: Submission, passed: dict[str, str]
) -> dict[str, str]:
    """Their own earlier code. For a part that they lack, only a public solution can stand in."""
    library = {}
    for part in earlier:
        record = submission.lesson(part.lesson).exercise(part.exercise.id)
        theirs = record.passed_code[:LONGEST_CODE]
        lent = part.exercise.solution if part.lesson.bundled else theirs or part.exercise.starter
        library[part.name] = passed.get(part.exercise.name, theirs) or lent
    return library


def _first_fault(key: AnswerKey, reply: Any) -> str:
    try:
        for number, case in enumerate(key.cases):
            if "error" in reply[number]:
                return _described(case, str(reply[number]["error"])[:2000], [])
            given = Response(*thawed(reply[number]["gave"]))
            if not given.agrees(case.response, case.tolerance):
                return _contrast(case, given.value)
    except Exception:  # The reply was written where their code could have forged it.
        return STOPPED
    return ""


def _contrast(case: Expected, given: Any) -> str:
    wanted = case.response.value
    if same(given, wanted, case.tolerance):
        return _described(case, "The numbers are right, but the gradients aren't.", [])
    details = [("expected", render(wanted)), ("you gave", render(given))]
    return _described(case, diagnose(given, wanted, case.tolerance), details)


def _described(case: Expected, message: str, details: list[tuple[str, str]]) -> str:
    details = [("check", case.about), *details, *case.inputs]
    lines = [f"{label}: {text[:1000]}".replace("\n", "\n  ") for label, text in details if text]
    return "\n".join([message, *lines])
