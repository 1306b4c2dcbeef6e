"""An author's commands: `new` and `check`."""

import asyncio
import shutil
from argparse import Namespace
from collections import defaultdict
from pathlib import Path

from tui import system
from tui.cli.output import show_status
from tui.course.catalog import Course
from tui.course.checker import check_course
from tui.errors import Refusal
from tui.text import counted, one_line


def check(args: Namespace) -> int:
    course = Course(args.folder or args.lessons)
    skipped: dict[str, set[str]] = defaultdict(set)
    problems = asyncio.run(
        check_course(
            course,
            lambda lesson: show_status(f"checking {lesson.id}"),
            lambda block, model: skipped[block].add(model),
        )
    )
    show_status("")
    for block, models in sorted(skipped.items()):
        names = " or ".join(sorted(models))
        print(one_line(f"Skipped {block} wherever it needs {names}: not downloaded."))
    for problem in problems:
        print(one_line(str(problem)))
    if not problems:
        print(f"No problems in {counted(len(course.ids), 'lesson')}.")
    return 1 if problems else 0


def new(args: Namespace) -> None:
    path = args.folder / "01-coin.md"
    if path.exists():
        raise Refusal(f"{path} exists already, and was left as it is. Choose another folder.")
    args.folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(Path(__file__).parents[1] / "course" / "example.md", path)
    command = system.command_line(["logitlab", "--lessons", str(args.folder)])
    print(one_line(f"Wrote {path}. Open it with: {command}"))
