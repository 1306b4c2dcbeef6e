"""A file for each learner, which says where their points went."""

import re
import textwrap
import time
from collections.abc import Sequence
from pathlib import Path

from tui.files import replace_file
from tui.homework.marking import Mark, Marked
from tui.homework.submission import Submission
from tui.text import clean, counted


def write_feedback(folder: Path, course_name: str, results: Sequence[Marked]) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    paths: list[Path] = []
    for marked in results:
        submission = marked.submission
        words = re.findall(r"\w+", f"{submission.learner} {submission.person.student_id}".lower())
        stem = submission.login or "-".join(words)[:50] or "learner"
        names = (f"{stem}{f'-{n}' if n > 1 else ''}.txt" for n in range(1, len(results) + 1))
        paths.append(next(folder / name for name in names if folder / name not in paths))
        lines = [f"{course_name}: {submission.learner}"]
        lines += [f"{marked.points:g} of {marked.possible:g} points", ""]
        if submission.problem:
            lines.append(submission.problem)
        else:
            lines += [_about(mark, submission) for mark in marked.marks]
        replace_file(paths[-1], clean("\n".join(lines)) + "\n")
    return paths


def _about(mark: Mark, submission: Submission) -> str:
    exercise, lesson = mark.part.exercise, submission.lesson(mark.part.lesson)
    record = lesson.exercise(exercise.id)
    heading = f"{round(mark.points, 2):g} of {round(mark.possible, 2):g}  {exercise.name}"
    if mark.fault:
        return f"{heading}\n{textwrap.indent(mark.fault, '    ')}\n"
    notes = []
    if 0 < record.passed_at < time.time() + 86400:
        notes.append(time.strftime("passed on %Y-%m-%d at %H:%M", time.localtime(record.passed_at)))
    if lesson.passed_after_solution(exercise):
        notes.append("after seeing the solution")
    elif hints := min(record.hints_at_pass or 0, len(exercise.hints)):
        notes.append(f"after {counted(hints, 'hint')}")
    return f"{heading}  ({', '.join(notes)})" if notes else heading
