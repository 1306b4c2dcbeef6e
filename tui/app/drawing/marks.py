"""How much of a lesson is done, at a glance."""

from tui.charts.cells import Row, Span
from tui.course.model import Step
from tui.learner.records import LessonRecord


def step_mark(record: LessonRecord, step: Step) -> Span:
    """Full when the step is done, and a ring once it has been opened."""
    opened, *_ = tasks = record.tasks(step)
    if all(tasks):
        return "●", "good"
    return ("○", "") if opened else ("·", "dim")


def step_marks(record: LessonRecord, current: int | None = None) -> Row:
    marks: Row = []
    for index, step in enumerate(record.lesson.steps):
        marks += [("▸", "accent bold") if index == current else step_mark(record, step), (" ", "")]
    return marks
