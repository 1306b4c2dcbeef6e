"""`hand-in`, `import` and `grade`."""

import getpass
import tempfile
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tui import system
from tui.classroom.folder import CLASS_FILE, ClassFolder, Person
from tui.cli.output import print_json, print_notices, show_status
from tui.cli.work import Work
from tui.course.catalog import Course
from tui.course.model import Exercise
from tui.errors import Refusal
from tui.files import replace_file
from tui.homework.feedback import write_feedback
from tui.homework.gradebook import Gradebook
from tui.homework.marking import Marked, Marker
from tui.homework.merging import ProgressMerge, portable
from tui.homework.submission import Submission, from_class, from_file, read_submission
from tui.learner.folders import state_folder
from tui.learner.store import Store
from tui.text import counted, one_line


def hand_in(args: Namespace) -> None:
    if args.file.exists() and from_file(args.file).problem:
        raise Refusal(f"{args.file} holds something else, and was left. Choose another name.")
    work, known = Work(args), Store(state_folder() / "person.json", "name")
    for key, typed in {"name": args.name, "id": args.id}.items():
        if typed is not None:
            known.set(key, typed)
    known.save()
    person = Person(str(known.get("name") or getpass.getuser()), str(known.get("id") or ""))
    course, progress, runs = work.course, work.progress, work.runs.store
    mine = Submission("", person, entries=portable(progress.store.entries()), runs=runs.entries())
    print_notices(known.take_notices() + progress.store.take_notices() + runs.take_notices())
    replace_file(args.file, mine.as_text(course.name))
    passed = sum(progress.lesson(lesson).count_done(Exercise) for lesson in course)
    total = counted(sum(len(lesson.all(Exercise)) for lesson in course), "exercise")
    who = f"{person.name} ({person.student_id})" if person.student_id else person.name
    print(one_line(f"Wrote {args.file} for {who}: {course.name}, {passed} of {total} passed."))
    if not person.student_id:
        print('For a gradebook to find you, run it again with --name "YOUR NAME" --id YOUR-ID.')


def import_work(args: Namespace) -> None:
    theirs, work = read_submission(args.file), Work(args)
    store, runs = work.progress.store, work.runs.store
    store.refresh()
    merge = ProgressMerge(store, theirs.entries)
    merge.run()
    for key, run in theirs.runs.items():
        runs.set(key, runs.get(key) or run)
    for changed in (store, runs):
        changed.save()
        print_notices(changed.take_notices())
    if store.unsaved or runs.unsaved:
        raise Refusal(f"The import couldn't be saved. Keep {args.file}, and try again.")
    print_notices(work.publish())
    print(one_line(f"Imported {theirs.learner}'s work: {counted(merge.changed, 'change')}."))
    for path in merge.kept:
        print(one_line(f"The two sides differed. The other version is kept in {path}"))


def grade(args: Namespace) -> None:
    submissions, course = _gather(args)
    book = Gradebook(args.gradebook, args.read_as) if args.gradebook else None
    column = book.column(args.column, course.name) if book else 0
    private = [*args.files, args.feedback, *([args.gradebook] if book else [])]
    with tempfile.TemporaryDirectory() as workspace:
        marker = Marker(course, private, Path(workspace))
        results = _mark_all(marker, submissions, args.jobs or system.usable_cores())
    files = write_feedback(args.feedback, course.name, results)
    notes = [f"Wrote {counted(len(files), 'feedback file')} in {args.feedback}."]
    if book:
        book.fill(column, results)
        filled = book.path.with_name(f"{book.path.stem}-graded.csv")
        replace_file(filled, book.as_text())
        notes += [*book.notes, f'Wrote {filled}, with "{book.header[column]}" filled in.']
    if args.json:
        print_json([_summary(marked, file) for marked, file in zip(results, files, strict=True)])
        return print_notices(notes)
    for marked in results:
        who = f"{marked.submission.learner}  {marked.submission.problem}"
        print(f"{marked.points:6g} of {marked.possible:g}  {one_line(who).strip()}")
    print("", *map(one_line, notes), sep="\n")


def _gather(args: Namespace) -> tuple[list[Submission], Course]:
    """Files, folders of files, and class folders. A class says which course it follows."""
    submissions, sources = [], set()
    for path in dict.fromkeys(args.files):
        if not path.exists():
            raise Refusal(f"There is no file or folder {path}.")
        if (path / CLASS_FILE).exists():
            room = ClassFolder.open(path)
            submissions += from_class(room)
            sources.add(room.course_folder)
        elif path.is_dir():
            submissions += map(from_file, _files_in(path, args.feedback))
        else:
            submissions.append(from_file(path))
    if not submissions:
        raise Refusal("There is no work to grade there.")
    if len(sources) > 1 and not args.lessons:
        raise Refusal("These classes follow different courses. Choose one with --lessons FOLDER.")
    return submissions, Course(args.lessons or next(iter(sources), None))


def _files_in(folder: Path, feedback: Path) -> list[Path]:
    """All but hidden files, gradebooks, and the feedback of an earlier grading."""
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and path.name[0] != "." and path.suffix.lower() != ".csv"
        if path.suffix != ".txt" or path.parent.resolve() != feedback.resolve()
    ]


def _mark_all(marker: Marker, submissions: list[Submission], cores: int) -> list[Marked]:
    results: list[Marked] = []
    pool = ThreadPoolExecutor(cores)
    try:
        pending = pool.map(marker.mark, submissions)
        while (done := len(results)) < len(submissions):
            bar = "#" * (30 * done // len(submissions))
            show_status(f"grading [{bar:30}] {done} of {len(submissions)}")
            results.append(next(pending))
    finally:
        show_status("")
        pool.shutdown(wait=False, cancel_futures=True)
    return results


def _summary(marked: Marked, feedback: Path) -> dict[str, object]:
    submission = marked.submission
    return {
        "learner": submission.learner,
        "points": marked.points,
        "possible": marked.possible,
        "source": submission.source,
        "problem": submission.problem,
        "exercises": {mark.part.exercise.name: round(mark.points, 4) for mark in marked.marks},
        "feedback": str(feedback),
    }
