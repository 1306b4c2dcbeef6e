"""`grade` on a class's files, each with twenty exercises from all over the course."""

import json
import random
import subprocess
import tempfile
from pathlib import Path
from time import perf_counter

from tests.bench.report import figure
from tests.terminal import APP
from tui.classroom.folder import Person
from tui.course.catalog import Course
from tui.course.model import Exercise
from tui.homework.submission import Submission
from tui.lab.mutants import mutants

EXERCISES = 20


def run():
    grade(6)
    grade(60, at_most=60)


def grade(learners, at_most=None):
    course, rng = Course(), random.Random(0)
    every = [exercise for lesson in course for exercise in lesson.all(Exercise)]
    chosen = [every[n * len(every) // EXERCISES] for n in range(EXERCISES)]
    slips = {e.name: [mutant.source for mutant in mutants(e.solution)] for e in chosen}
    right = {}
    with tempfile.TemporaryDirectory() as folder:
        (work := Path(folder, "work")).mkdir()
        for name in (f"learner{n}" for n in range(learners)):
            right[name] = [e for e in chosen if rng.random() < 0.7]
            entries = {}
            for exercise in chosen:
                if exercise in right[name]:
                    kind, code = "passed", exercise.solution
                else:
                    kind, code = "draft", wrong_code(exercise, slips[exercise.name], rng)
                entries[entry_key(exercise, kind)] = f"{code}\n# {name}\n"  # No two are alike.
            write_work(work / f"{name}.json", course, name, entries)
        started = perf_counter()
        words = ["grade", work, "--feedback", Path(folder, "feedback"), "--json"]
        done = subprocess.run([*APP, *words], capture_output=True, text=True)
        seconds = perf_counter() - started
    assert done.returncode == 0, done.stderr
    marks = {result["learner"]: result["exercises"] for result in json.loads(done.stdout)}
    unpaid = [(name, e.name) for name in right for e in right[name] if not marks[name][e.name]]
    assert not unpaid, f"Right code lost its marks: {unpaid}"
    figure(f"{learners} learners, {EXERCISES} exercises each", seconds, "s", at_most)
    passes = sum(points > 0 for mark in marks.values() for points in mark.values())
    figure("  answers that passed", 100 * passes / learners / EXERCISES, "%")


def wrong_code(exercise, slips, rng):
    """Mostly one slip in the solution. A few slips are harmless, and a few never end."""
    if rng.random() < 0.7:
        return rng.choice(slips)
    return rng.choice([exercise.starter, exercise.solution.replace("):", ")", 1)])


def entry_key(exercise, kind):
    return exercise.name.replace("/", f"/{kind}/")


def write_work(path, course, name, entries):
    work = Submission("", Person(name), entries=entries)
    path.write_text(work.as_text(course.name), encoding="utf-8")
