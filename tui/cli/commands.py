"""The commands that work without the app."""

import asyncio
import json
import math
import shutil
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from tui.charts.figures import Frame, Table
from tui.charts.printing import output_theme, print_frame, print_rows
from tui.charts.tables import table_rows
from tui.course.catalog import Course
from tui.course.checker import check_course
from tui.course.model import Exercise, Lesson, Question
from tui.errors import Refusal
from tui.lab.jobs import BlockJob, Outcome
from tui.lab.worker import Worker
from tui.text import one_line


def list_lessons(args: Namespace) -> None:
    from tui.learner.progress import Progress

    course = Course(args.lessons)
    progress = Progress.of(course)
    lessons = [
        {
            "id": lesson.id,
            "title": lesson.title,
            "steps": len(lesson.steps),
            "questions": len(lesson.all(Question)),
            "exercises": len(lesson.all(Exercise)),
            "blocks": [step.block.id for step in lesson.steps if step.block],
            "done": round(progress.of_lesson(lesson).share_done(), 4),
        }
        for lesson in course
    ]
    for notice in progress.store.take_notices():
        print(f"logitlab: {one_line(notice)}", file=sys.stderr)
    if args.json:
        return print_json(lessons)
    rows: list[list[Any]] = [
        [n, row["id"], row["title"], row["steps"], f"{row['done']:4.0%}"]
        for n, row in enumerate(lessons, 1)
    ]
    theme = output_theme(args.ascii)
    table = Table("", ["#", "lesson", "title", "steps", "done"], rows)
    print_rows(table_rows(table, shutil.get_terminal_size().columns, theme), theme)


def run(args: Namespace) -> None:
    outcome = run_block(Course(args.lessons), args.target, args.set)
    if not args.json:
        print_frame(outcome.frame, output_theme(args.ascii))
    if outcome.failure:
        raise Refusal(str(outcome.failure))
    if args.json:
        print_json({"values": outcome.frame.values, "printed": outcome.frame.printed})


def run_block(course: Course, target: str, assignments: list[str]) -> Outcome:
    lesson, index, settings = course.opening(target, assignments)
    if lesson.problems:
        raise Refusal(str(lesson.problems[0]))
    if index is None or settings is None:
        blocks = ", ".join(f"{lesson.id}/{s.block.id}" for s in lesson.steps if s.block)
        raise Refusal(f"Name a block to run. This lesson has: {blocks or 'none'}.")
    return asyncio.run(_finish(lesson.steps[index].experiment(settings)))


async def _finish(job: BlockJob) -> Outcome:
    def on_frame(frame: Frame) -> None:
        if frame.progress is not None:
            _status(f"running, {frame.progress:.0%} (Ctrl+C stops it)")

    worker = Worker()
    try:
        return await worker.finish(job, on_frame)
    finally:
        worker.close()
        _status("")


def _status(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\r\x1b[K{one_line(text)}", end="", file=sys.stderr, flush=True)


def check(args: Namespace) -> int:
    def on_lesson(lesson: Lesson) -> None:
        _status(f"checking {lesson.id}")

    course = Course(args.folder or args.lessons)
    problems = asyncio.run(check_course(course, on_lesson))
    _status("")
    for problem in problems:
        print(one_line(str(problem)))
    if not problems:
        count = len(course.ids)
        print(f"No problems in {count} lesson{'s' * (count != 1)}.")
    return 1 if problems else 0


def new(args: Namespace) -> None:
    path = args.folder / "01-coin.md"
    if path.exists():
        raise Refusal(f"{path} exists already, and was left as it is. Choose another folder.")
    args.folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(Path(__file__).parents[1] / "course" / "example.md", path)
    print(one_line(f"Wrote {path}. Open it with: logitlab --lessons {args.folder}"))


def print_json(value: Any) -> None:
    print(json.dumps(_finite(value), indent=2))


def _finite(value: Any) -> Any:
    """JSON has no NaN or infinity, so they become null."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
