"""A learner's commands that work without the app: `list`, `run`, `runs` and `test`."""

import asyncio
import shutil
import sys
from argparse import Namespace
from contextlib import closing
from dataclasses import replace
from typing import Any

from tui.charts.cells import wrap
from tui.charts.figures import Frame, Table
from tui.charts.printing import output_theme, print_frame, print_rows
from tui.charts.tables import table_rows
from tui.cli.output import print_json, print_notices, show_status
from tui.cli.work import Work
from tui.course.catalog import Course
from tui.course.library import with_library
from tui.course.model import Exercise, Question
from tui.errors import Refusal
from tui.files import csv_text
from tui.lab.jobs import Allowance, BlockJob, Outcome, Reuse
from tui.lab.worker import Worker
from tui.learner.drafts import ExerciseDraft, read_code
from tui.learner.runs import RunList
from tui.text import counted


def list_lessons(args: Namespace) -> None:
    work = Work(args)
    course, progress = work.course, work.progress
    lessons = [
        {
            "id": lesson.id,
            "title": lesson.title,
            "steps": len(lesson.steps),
            "questions": len(lesson.all(Question)),
            "exercises": len(lesson.all(Exercise)),
            "blocks": [step.block.id for step in lesson.steps if step.block],
            "done": round(progress.lesson(lesson).share_done(), 4),
        }
        for lesson in course
    ]
    print_notices(progress.store.take_notices())
    if args.json:
        return print_json(lessons)
    rows: list[list[Any]] = [
        [n, row["id"], row["title"], row["steps"], f"{row['done']:4.0%}"]
        for n, row in enumerate(lessons, 1)
    ]
    theme = output_theme(args.ascii)
    table = Table("", ["#", "lesson", "title", "steps", "done"], rows)
    print_rows(table_rows(table, shutil.get_terminal_size().columns, theme), theme)


def list_runs(args: Namespace) -> None:
    runs = Work(args).runs
    print_notices(runs.store.take_notices())
    sys.stdout.buffer.write(csv_text(runs.table()).encode())


def run(args: Namespace) -> None:
    outcome = run_block(None, args.target, args.set, args)
    if not args.json:
        print_frame(outcome.frame, output_theme(args.ascii))
    if failure := outcome.failure:
        choices = "".join(
            f"\n  --set {failure.setting}={v}  {m}" for v, m in failure.options.items()
        )
        raise Refusal(f"{failure}{choices}")
    if args.json:
        frame, kept = outcome.frame, outcome.reuse is Reuse.ALL
        print_json({"values": frame.values, "printed": frame.printed, "kept": kept})
    elif outcome.reuse is not Reuse.NONE:
        print(f"({outcome.reuse.value} from an earlier run; --fresh computes it again)")


def run_block(
    course: Course | None, target: str, assignments: list[str], args: Namespace
) -> Outcome:
    """With no `course`, the block is from the one that the command line names."""
    work = Work(args)
    course, runs = course or work.course, work.runs
    lesson, index, settings = course.opening(target, assignments)
    if lesson.problems:
        raise Refusal(str(lesson.problems[0]))
    if index is None or settings is None:
        blocks = ", ".join(f"{lesson.id}/{s.block.id}" for s in lesson.steps if s.block)
        raise Refusal(f"Name a block to run. This lesson has: {blocks or 'none'}.")
    step = lesson.steps[index]
    job = with_library(runs.given_to(step.experiment(settings)), course, lesson, step)
    job = replace(job, fresh=args.fresh)
    try:
        return asyncio.run(_finish(job, work.allowance, runs))
    finally:
        show_status("")
        runs.store.save()
        print_notices(runs.store.take_notices())


async def _finish(job: BlockJob, allowance: Allowance, runs: RunList) -> Outcome:
    def on_frame(frame: Frame) -> None:
        if frame.progress is not None:
            show_status(f"running, {frame.progress:.0%} (Ctrl+C stops it)")

    with closing(Worker(allowance)) as worker:
        worker.on_run = runs.add
        return await worker.finish(job, on_frame)


def test(args: Namespace) -> int:
    work = Work(args)
    learner = work.learner(Worker())
    lesson, index = learner.course.locate(args.target)
    steps = lesson.steps if index is None else [lesson.steps[index]]
    if len(steps := [step for step in steps if step.exercise]) != 1:
        names = ", ".join(f"{lesson.id}/{exercise.id}" for exercise in lesson.all(Exercise))
        raise Refusal(f"Name an exercise to test. This lesson has: {names or 'none'}.")
    code = read_code(args.file)
    draft = learner.exercise_draft(lesson, steps[0])
    if displaced := draft.replace_with_file(code):
        print_notices([f"What you had typed in the app is kept in {displaced}."])
    outcome = asyncio.run(_check(draft, learner.worker))
    learner.save()
    print_notices(work.publish() + learner.take_notices())

    theme, width = output_theme(args.ascii), shutil.get_terminal_size().columns
    if outcome.frame.printed:
        print_rows(wrap([(outcome.frame.printed.rstrip(), "")], width, theme), theme)
    if failure := outcome.failure:
        rows = wrap([(failure.message, "bad")], width, theme, [("✗ ", "bad")])
        for label, text in failure.details:
            rows += wrap([(text, "")], width, theme, [(f"{label:>12}  ", "dim")])
    else:
        rows = [[(f"✓ All {counted(len(outcome.answers), 'check')} passed.", "good")]]
    if outcome.faulty_part:
        rows.append([(f"Look again at {outcome.faulty_part}.", "warn")])
    print_rows(rows, theme)
    return 1 if outcome.failure else 0


async def _check(draft: ExerciseDraft, worker: Worker) -> Outcome:
    verdict: asyncio.Future[Outcome] = asyncio.get_running_loop().create_future()
    with closing(worker):
        draft.check(verdict.set_result)
        return await verdict
