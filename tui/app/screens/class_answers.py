"""How a class answered. Nothing here names a learner, so it can go on a projector."""

from collections.abc import Iterator
from functools import partial

from tui.app.context import AppContext
from tui.app.drawing.prose import literally, prose_rows
from tui.app.screens.menu import Finder, Menu
from tui.app.screens.pager import Pager
from tui.app.screens.view import View
from tui.app.shortcuts import Shortcut
from tui.app.widgets.choice_list import MenuItem
from tui.charts.cells import Row, indented, shown, spread, wrap
from tui.charts.figures import Bars
from tui.charts.layout import draw
from tui.charts.theme import Theme
from tui.classroom.next_topics import CommonMistake, commonest_mistakes, most_missed
from tui.classroom.reports import WatchedClass, first_answers
from tui.course.model import Lesson, Question
from tui.text import counted


def lesson_title(lesson: Lesson, theme: Theme) -> MenuItem:
    return MenuItem([[(shown(lesson.title, theme), "accent bold")]])


class Questions(Finder):
    TITLE_TEXT, VERB = "Show the answers to", "show"

    def __init__(self, context: AppContext, watched: WatchedClass) -> None:
        super().__init__(context)
        self.watched = watched

    def items(self, width: int) -> list[MenuItem]:
        items = []
        for lesson in self.watched.course:
            found = [q for q in lesson.all(Question) if self.matches(f"{lesson.id} {q.prompt}")]
            if found:
                items.append(lesson_title(lesson, self.colours))
            for question in found:
                count = first_answers(self.watched.reports, lesson, question).total()
                prompt = prose_rows(question.prompt, 999, self.colours)[0]
                row = spread(prompt, [(f"  {count} answered" if count else "", "good")], width)
                items.append(
                    MenuItem([row], partial(_show_answers, self, self.watched, lesson, question))
                )
        return items


class NextTopics(Menu):
    def __init__(self, context: AppContext, watched: WatchedClass) -> None:
        super().__init__(context)
        self.watched = watched

    def heading(self) -> tuple[str, Row]:
        return "What to teach next", [("no names", "dim")]

    def own_keys(self) -> Iterator[Shortcut]:
        yield self.back_key()
        yield from self.list_keys("show")

    def items(self, width: int) -> list[MenuItem]:
        return [*self._questions(width), MenuItem([[]]), *self._mistakes(width)]

    def _questions(self, width: int) -> Iterator[MenuItem]:
        watched = self.watched
        found = most_missed(watched.course, watched.reports)
        yield _ranking_title("Most-missed questions", "wrong first time", len(found), width)
        for entry in found[: self._most()]:
            prompt = prose_rows(entry.question.prompt, 999, self.colours)[0]
            count = [(f"  {entry.missed} of {entry.answered}", "bad bold")]
            row = spread(
                [(shown(f"{entry.lesson.id}  ", self.colours), "dim"), *prompt], count, width
            )
            yield MenuItem(
                [row], partial(_show_answers, self, watched, entry.lesson, entry.question)
            )

    def _mistakes(self, width: int) -> Iterator[MenuItem]:
        found = commonest_mistakes(self.watched.course, self.watched.reports)
        yield _ranking_title("Commonest named mistakes", "made by", len(found), width)
        for entry in found[: self._most()]:
            count = [(f"  {counted(entry.learners, 'learner')}", "bad bold")]
            words = [
                (shown(f"{entry.exercise}  ", self.colours), "dim"),
                (shown(entry.message, self.colours), ""),
            ]
            yield MenuItem([spread(words, count, width)], partial(self._show_mistake, entry))

    def _most(self) -> int:
        """Both rankings fit on the screen."""
        return (self.area.height - 5) // 2

    def _show_mistake(self, entry: CommonMistake) -> None:
        def content(width: int, theme: Theme) -> list[Row]:
            count = (
                f"Made by {counted(entry.learners, 'learner')}. Yet to pass: {entry.not_passed}."
            )
            return [*wrap([(entry.message, "bold")], width, theme), [], [(count, "dim")]]

        self.open(Pager(self.context, entry.exercise, content))


def _ranking_title(title: str, counts: str, size: int, width: int) -> MenuItem:
    return MenuItem(
        [spread([(title, "accent bold")], [(counts if size else "none yet", "dim")], width)]
    )


def _show_answers(view: View, watched: WatchedClass, lesson: Lesson, question: Question) -> None:
    def content(revealed: bool, width: int, theme: Theme) -> list[Row]:
        counts = first_answers(watched.reports, lesson, question)
        options = [option.text for option in question.options]
        if question.within is not None or "" in counts:
            options.append("")
        right = options.index(question.right.text) if revealed else None
        rows = [*prose_rows(question.prompt, width, theme, "bold"), []]
        for i, text in enumerate(options):
            style = "good bold" if i == right else ""
            words = prose_rows(literally(text or "another answer"), width - 3, theme, style)
            rows += indented(words, [(f"{i + 1}  ", "accent bold")])
        names = [f"answer {i + 1}" for i in range(len(options))]
        title = f"First answers of {counted(counts.total(), 'learner')}"
        heights = {"": [float(counts[text]) for text in options]}
        figure = Bars(title, names, heights, (0, max(counts.total(), 2)), ".0f", right)
        return [*rows, [], *draw(figure, width, 2 * len(options) + 1, theme)]

    def reveal() -> None:
        pager.replace_content(partial(content, True))

    keys = [Shortcut("r", reveal, "reveal the right answer", "reveal", not question.withheld)]
    pager = Pager(view.context, lesson.title, partial(content, False), keys, live=True)
    view.open(pager)
