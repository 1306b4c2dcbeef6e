"""The course map: every lesson, how much of it is done, and the questions to look at again."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from textual.app import ComposeResult

from tui.app.screens.menu import Item, Menu
from tui.app.screens.view import Key
from tui.app.widgets.prose import indented, prose_rows
from tui.app.widgets.sheet import Sheet
from tui.charts.cells import Row, fit, shown, spread, wrap
from tui.course.model import Exercise, Goal, Lesson, Question
from tui.learner.progress import Record

if TYPE_CHECKING:
    from tui.app.course_app import LogitLab


def step_marks(record: Record, current: int | None = None) -> Row:
    """A dot for each step: full when it is done, and bright when it has been opened."""
    marks: Row = []
    for index, step in enumerate(record.lesson.steps):
        tasks = record.tasks(step)
        mark = ("●", "good") if all(tasks) else ("○", "") if tasks[0] else ("·", "dim")
        marks += [("◆", "accent") if index == current else mark, (" ", "")]
    return marks


class CourseMap(Menu):
    app: "LogitLab"

    def __init__(self, cursor: int) -> None:
        super().__init__()
        self.cursor = cursor
        self.detail = Sheet(self._detail_rows)

    def body(self) -> ComposeResult:
        yield from super().body()
        yield self.detail

    def lay_out(self, width: int, height: int) -> None:
        self.detail.styles.height = "1fr" if self.wide else max(2, min(height - 20, 12))
        self.detail.styles.width = width - 72 if self.wide else width

    def heading(self) -> tuple[str, Row]:
        done = sum(record.share_done() == 1 for record in self.app.records())
        title = (
            "From softmax to scaling laws"
            if self.app.course.bundled
            else self.app.course.source.name
        )
        return title, [(f"{done} of {len(self.app.course.ids)} lessons done", "dim")]

    def own_keys(self) -> Iterator[Key]:
        missed = sum(len(record.missed()) for record in self.app.records())
        review = partial(self.app.push_screen, Review()) if missed else lambda: None
        yield from self.list_keys("start")
        yield Key("j", lambda: self.move(1))
        yield Key("k", lambda: self.move(-1))
        yield Key(
            "r", review, "review the questions you missed", f"r:review {missed} missed", missed
        )
        yield from self.app.course_keys()

    def items(self, width: int) -> list[Item]:
        items = [Item([[]])] * (self.app.size.height > 25)
        for number, record in enumerate(self.app.records(), 1):
            lesson = record.lesson
            if lesson.part:
                gap: list[Row] = [[]] * (number > 1 and self.app.size.height > 29)
                items.append(Item([*gap, [(shown(lesson.part, self.look), "accent bold")]]))
            share = record.share_done()
            state = ("done", "good") if share == 1 else (f"{share:.0%}" if share else "", "dim")
            state = ("error", "bad") if lesson.problems else state
            left = [(f"{number:2}  ", "dim"), (shown(lesson.title, self.look), "")]
            right = [(" ", ""), *fit(step_marks(record), 16), (state[0].rjust(5), state[1])]
            items.append(
                Item([spread(left, right, min(width, 76))], partial(self.app.resume, lesson))
            )
        return items

    def _detail_rows(self, width: int, height: int) -> list[Row]:
        record = self.app.records()[min(self.cursor, len(self.app.course.ids) - 1)]
        lesson, look, width = record.lesson, self.look, min(width - 5, 75)
        rows = prose_rows(lesson.summary, width, look, "" if self.wide else "dim")
        if self.wide:
            rows = [[], *wrap([(lesson.title, "accent bold")], width, look), [], *rows, []]
            marks = step_marks(record)[::2]
            for mark, step in zip(marks, lesson.steps, strict=True):
                rows += wrap([(step.title, "")], width, look, [mark, (" ", "")], [("  ", "")])
            rows += [[], *wrap([(_tally(record), "dim")], width, look)]
        elif height > len(rows):
            rows = [[], *rows]
        return indented(rows, [("   ", "")])


def _tally(record: Record) -> str:
    lesson = record.lesson
    kinds = {
        "questions": [bool(record.get("answer", q.id, "")) for q in lesson.all(Question)],
        "goals": [record.get("goal", goal.id, False) for goal in lesson.all(Goal)],
        "exercises": [bool(record.get("passed", e.id, "")) for e in lesson.all(Exercise)],
    }
    return "   ".join(f"{kind} {sum(done)}/{len(done)}" for kind, done in kinds.items() if done)


class Review(Menu):
    app: "LogitLab"

    def heading(self) -> tuple[str, Row]:
        return "Questions to try again", []

    def own_keys(self) -> Iterator[Key]:
        yield Key("escape", self.app.pop_screen, "go back", "Esc:back")
        yield from self.list_keys("try again")

    def items(self, width: int) -> list[Item]:
        items = []
        for record in self.app.records():
            lesson = record.lesson
            if missed := record.missed():
                items.append(Item([[], [(shown(lesson.title, self.look), "accent bold")]]))
            for question in missed:
                rows = prose_rows(question.prompt, min(width, 90), self.look)
                items.append(Item(rows, partial(self._retry, lesson, question)))
        return items

    def _retry(self, lesson: Lesson, question: Question) -> None:
        self.app.go(lesson, lesson.find(question.id) or 0).reopen(question)
