"""`export`: the learner's code as a project, and a course as web pages or as a handout."""

import asyncio
import shutil
from argparse import Namespace
from contextlib import closing
from pathlib import Path

from tui.cli.output import show_status
from tui.cli.work import Work
from tui.course import pages
from tui.course.catalog import Course
from tui.course.companions import named_companions
from tui.course.course_file import COURSE_FILE
from tui.course.handout import handout_text
from tui.course.library import LibraryPart, with_library
from tui.course.model import Lesson
from tui.course.parser import read_lesson
from tui.errors import Refusal
from tui.homework.answer_key import answer_key
from tui.lab.cases import RECORDED_SEED
from tui.lab.jobs import Allowance, Outcome
from tui.lab.recording import as_json
from tui.lab.worker import Worker
from tui.learner.learner import Learner
from tui.text import counted, one_line


def run(args: Namespace) -> None:
    work = Work(args)
    if args.what == "code":
        export_code(work.learner(Worker()), args.folder)
    elif problems := [problem for lesson in work.course for problem in lesson.problems]:
        raise Refusal(str(problems[0]))
    elif args.what == "html":
        export_pages(work.course, work.allowance, args.folder, args.answers)
    else:
        export_handout(work.course, args.folder)


def export_code(learner: Learner, folder: Path) -> None:
    own, parts = asyncio.run(_write_project(learner, folder)), len(learner.library.parts())
    print(one_line(f"Wrote {folder}. Parts that are yours: {own} of {parts}."))
    if own < parts:
        print("The course's solutions stand in for the rest, and are marked so.")
    if (folder / "train.py").exists():
        print("In that folder, run: python train.py")


async def _write_project(learner: Learner, folder: Path) -> int:
    done: asyncio.Future[int | Exception] = asyncio.get_running_loop().create_future()
    with closing(learner.worker):
        learner.library.export(folder, learner.worker.errand, done.set_result)
        if isinstance(result := await done, Exception):
            raise result
        return result


def export_pages(course: Course, allowance: Allowance, folder: Path, answers: bool) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for lesson in course.with_primers():
        outcomes = asyncio.run(_at_defaults(course, lesson, Worker(allowance)))
        page = pages.lesson_page(course, lesson, outcomes, answers)
        (folder / pages.file_name(lesson)).write_text(page, encoding="utf-8")
    index = folder / "index.html"
    index.write_text(pages.index_page(course), encoding="utf-8")
    print(one_line(f"Wrote {counted(len(course.with_primers()), 'page')}. Start at {index}"))


async def _at_defaults(course: Course, lesson: Lesson, worker: Worker) -> dict[str, Outcome]:
    outcomes = {}
    try:
        for step in filter(lambda step: step.block, lesson.steps):
            show_status(f"drawing {lesson.id}/{step.id}")
            job = with_library(step.experiment({}), course, lesson, step)
            outcomes[step.id] = await worker.finish(job)
    finally:
        show_status("")
        worker.close()
    return outcomes


def export_handout(course: Course, folder: Path) -> None:
    if course.bundled or not course.source.is_dir():
        raise Refusal("Name your course with --lessons FOLDER. The bundled solutions are public.")
    if folder.exists() and any(folder.iterdir()):
        raise Refusal(f"{folder} isn't empty, and was left as it is. Choose a new folder.")
    own = [lesson for lesson in course.with_primers() if not lesson.bundled]
    texts = [handout_text(lesson, _recordings(course, lesson)) for lesson in own]
    code = []
    for lesson, text in zip(own, texts, strict=True):
        copy = folder / lesson.path.resolve().relative_to(course.source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(text, encoding="utf-8")
        code += read_lesson(copy, lesson.id).code
    files = named_companions(course.source, code)
    for file in [*files, *([course.source / COURSE_FILE] if course.plan else [])]:
        copy = folder / file.relative_to(course.source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    print(one_line(f"Wrote {folder}, without solutions, answers or hidden checks."))
    for file in files:
        print(one_line(f"It includes {file.relative_to(course.source)}, which a lesson uses."))
    if len(own) < len(course.with_primers()):
        print("The bundled lessons' solutions are public: they come with every copy of Logit Lab.")


def _recordings(course: Course, lesson: Lesson) -> dict[str, str]:
    recordings = {}
    for step in lesson.steps:
        if exercise := step.exercise:
            key = answer_key(course, LibraryPart(lesson, step, exercise), [RECORDED_SEED], False)
            responses = [(case.response.value, case.response.gradients) for case in key.cases]
            recordings[exercise.id] = as_json(responses)
    return recordings
