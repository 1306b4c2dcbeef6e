"""The course map: every lesson, how much of it is done, and the questions to look at again."""

from collections.abc import Iterable, Iterator
from functools import partial

from textual.geometry import Region
from textual.widget import Widget

from tui.app.context import AppContext
from tui.app.drawing.marks import step_mark, step_marks
from tui.app.drawing.prose import prose_rows
from tui.app.screens.course_keys import course_keys
from tui.app.screens.menu import Menu
from tui.app.shortcuts import Shortcut
from tui.app.widgets.choice_list import MenuItem
from tui.app.widgets.rows import RowView
from tui.charts.cells import Row, Span, fit, indented, shown, spread, wrap
from tui.classroom.member import ClassMember
from tui.course.model import Exercise, Goal, Lesson, Question
from tui.learner.learner import Learner
from tui.learner.records import LessonRecord

LIST_WIDTH = 78


class CourseMap(Menu):
    def __init__(self, context: AppContext, learner: Learner, member: ClassMember | None) -> None:
        here, ids = learner.progress.position.partition("/")[0], learner.course.ids
        super().__init__(context, ids.index(here) if here in ids else 0)
        self.learner, self.member = learner, member
        self.detail = RowView()

    def widgets(self) -> Iterable[Widget]:
        return [self.choice_list, self.detail]

    def heading(self) -> tuple[str, Row]:
        course = self.learner.course
        records = self.learner.records()
        done, mastered = sum(r.finished for r in records), sum(r.mastered for r in records)
        tally = f"{done} of {len(course.ids)} lessons done"
        return course.name, [(f"{tally}, {mastered} mastered" if done else tally, "dim")]

    def own_keys(self) -> Iterator[Shortcut]:
        missed = sum(len(record.missed()) for record in self.learner.records())
        yield from self.list_keys("start")
        yield Shortcut("j", partial(self.choice_list.move, 1))
        yield Shortcut("k", partial(self.choice_list.move, -1))
        yield Shortcut("escape m", self.close, "back to the lesson", "back", self.learner.step)
        yield Shortcut(
            "r", self._review, "review the questions you missed", f"review {missed} missed", missed
        )
        yield from course_keys(self, self.learner, self.member, hinted=True)

    def list_region(self) -> Region:
        return self._regions()[0]

    def items(self, width: int) -> list[MenuItem]:
        height = self.area.height
        marks = min(2 * max(len(lesson.steps) for lesson in self.learner.course), 26)
        items = [MenuItem([[]])] if height > 25 else []
        for number, record in enumerate(self.learner.records(), 1):
            lesson = record.lesson
            if lesson.part:
                if number > 1 and height > 29:
                    items.append(MenuItem([[]]))
                items.append(MenuItem([[(shown(lesson.part, self.colours), "accent bold")]]))
            left = [(f"{number:2}  ", "dim"), (shown(lesson.title, self.colours), "")]
            state, style = _state(record)
            right = [(" ", ""), *fit(step_marks(record), marks), (state.rjust(9), style)]
            items.append(MenuItem([spread(left, right, min(width, 76))], partial(self._go, lesson)))
        if primers := self.learner.course.primers:
            items.append(MenuItem([[("Primers, for when you need them", "accent bold")]]))
        for primer in primers:
            row = [("    " + shown(primer.title, self.colours), "")]
            items.append(MenuItem([row], partial(self._go, primer)))
        return items

    def draw_body(self) -> None:
        lessons, region, theme = (
            self.learner.course.with_primers(),
            self._regions()[1],
            self.colours,
        )
        record = self.learner.progress.lesson(
            lessons[min(self.choice_list.cursor, len(lessons) - 1)]
        )
        lesson, width = record.lesson, min(region.width - 5, 75)
        rows = list(prose_rows(lesson.summary, width, theme, "" if self.wide else "dim"))
        if self.wide:
            rows = [[], *wrap([(lesson.title, "accent bold")], width, theme), [], *rows, []]
            for step in lesson.steps:
                rows += wrap([(step.title, "")], width, theme, [step_mark(record, step), (" ", "")])
            rows += [[], *wrap([(_tally(record), "dim")], width, theme)]
        elif region.height > len(rows):
            rows = [[], *rows]
        if len(rows) > region.height:
            rows[region.height - 1] = [*rows[region.height - 1], (" …", "dim")]
        self.detail.show(indented(rows, [("   ", "")]), region, theme)

    def _regions(self) -> tuple[Region, Region]:
        body = self.body
        if self.wide:
            return body.split_vertical(LIST_WIDTH)
        return body.split_horizontal(body.height - max(2, min(body.height - 20, 12)))

    def _go(self, lesson: Lesson) -> None:
        self.learner.resume(lesson)
        self.close_all()

    def _review(self) -> None:
        self.open(Review(self.context, self.learner))


def _state(record: LessonRecord) -> Span:
    share = record.share_done()
    if record.lesson.problems:
        return "error", "bad"
    if record.finished:
        return ("mastered", "good bold") if record.mastered else ("finished", "warn")
    return (f"{share:.0%}" if share else "", "dim")


def _tally(record: LessonRecord) -> str:
    kinds: dict[str, type[Question | Goal | Exercise]]
    kinds = {"questions": Question, "goals": Goal, "exercises": Exercise}
    totals = {name: len(record.lesson.all(kind)) for name, kind in kinds.items()}
    return "   ".join(
        f"{name} {record.count_done(kinds[name])}/{total}"
        for name, total in totals.items()
        if total
    )


class Review(Menu):
    def __init__(self, context: AppContext, learner: Learner) -> None:
        super().__init__(context)
        self.learner = learner

    def heading(self) -> tuple[str, Row]:
        return "Questions to try again", []

    def own_keys(self) -> Iterator[Shortcut]:
        yield self.back_key()
        yield from self.list_keys("try again")

    def items(self, width: int) -> list[MenuItem]:
        items = []
        for record in self.learner.records():
            lesson = record.lesson
            if missed := record.missed():
                items.append(MenuItem([[], [(shown(lesson.title, self.colours), "accent bold")]]))
            for question in missed:
                rows = prose_rows(question.prompt, min(width, 90), self.colours)
                items.append(MenuItem(rows, partial(self._retry, lesson, question)))
        return items

    def _retry(self, lesson: Lesson, question: Question) -> None:
        self.learner.review(lesson, question)
        self.close_all()
