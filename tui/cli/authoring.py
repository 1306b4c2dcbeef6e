"""An author's commands: `new` and `check`."""

import asyncio
import shutil
from argparse import Namespace
from collections import Counter
from pathlib import Path

from tui import system
from tui.cli.output import show_status
from tui.cli.work import Work
from tui.course.catalog import Course
from tui.course.checker import check_course
from tui.course.clean_results import CleanResults
from tui.course.model import Lesson
from tui.errors import Refusal
from tui.learner.folders import cache_folder
from tui.text import counted, one_line


def check(args: Namespace) -> int:
    course = Course(args.folder or args.lessons)
    lessons, results = course.with_primers(), CleanResults(course, cache_folder())
    unchanged = {} if args.fresh else results.recall()
    missing = {lesson.id: unchanged.get(lesson.id, {}) for lesson in lessons}
    summary = f"No problems in {counted(len(course.ids), 'lesson')}."

    def on_lesson(lesson: Lesson) -> None:
        show_status(f"checking {lesson.id}")

    def on_skip(block: str, model: str) -> None:
        missing[block.partition("/")[0]].setdefault(block, []).append(model)

    cores = Work(args).allowance.cores
    problems = asyncio.run(check_course(course, on_lesson, on_skip, cores, unchanged))
    faulty = {problem.path for problem in problems}
    results.record({each.id: missing[each.id] for each in lessons if each.path not in faulty})
    show_status("")
    if unchanged:
        print(_unchanged_note([lesson for lesson in lessons if lesson.id in unchanged]))
    for block, models in sorted(item for blocks in missing.values() for item in blocks.items()):
        names = " or ".join(sorted(set(models)))
        print(one_line(f"Skipped {block} wherever it needs {names}: not downloaded."))
    for problem in problems:
        print(one_line(str(problem)))
    if not problems:
        print(summary)
    return 1 if problems else 0


def _unchanged_note(lessons: list[Lesson]) -> str:
    kinds = Counter("primer" if lesson.is_primer else "lesson" for lesson in lessons)
    skipped = " and ".join(counted(number, kind) for kind, number in kinds.items())
    return f"Skipped {skipped}, unchanged since passing. --fresh skips none."


def new(args: Namespace) -> None:
    path = args.folder / "01-coin.md"
    if path.exists():
        raise Refusal(f"{path} exists already, and was left as it is. Choose another folder.")
    args.folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(Path(__file__).parents[1] / "course" / "example.md", path)
    command = system.command_line(["logitlab", "--lessons", str(args.folder)])
    print(one_line(f"Wrote {path}. Open it with: {command}"))
