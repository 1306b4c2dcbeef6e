"""`export`: the learner's code as a project."""

import asyncio
from argparse import Namespace

from tui.course.catalog import Course
from tui.lab.worker import Worker
from tui.learner.learner import Learner
from tui.text import one_line


def run(args: Namespace) -> None:
    learner = Learner(Course(args.lessons), Worker(), asked_to_run=True)
    own, parts = asyncio.run(_export(learner, args)), len(learner.library.parts())
    print(one_line(f"Wrote {args.folder}. Of its {parts} parts, {own} are yours."))
    if (args.folder / "train.py").exists():
        print("In that folder, run: python train.py")


async def _export(learner: Learner, args: Namespace) -> int:
    done: asyncio.Future[int | Exception] = asyncio.get_running_loop().create_future()
    try:
        learner.library.export(args.folder, learner.worker.errand, done.set_result)
        if isinstance(result := await done, Exception):
            raise result
        return result
    finally:
        learner.worker.close()
