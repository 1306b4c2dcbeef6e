"""The screens of the instructor's dashboard."""

import shlex
from collections.abc import Iterator
from functools import partial

from tui.app.context import AppContext
from tui.app.drawing.code import code_rows
from tui.app.drawing.prose import literally, prose_rows
from tui.app.screens.menu import Finder, Menu
from tui.app.screens.pager import Content, Pager
from tui.app.screens.view import Prompt
from tui.app.shortcuts import Shortcut
from tui.app.widgets.choice_list import MenuItem
from tui.charts.cells import Row, Span, fit, indented, shown, spread, wrap
from tui.charts.figures import Bars, Table
from tui.charts.layout import draw
from tui.charts.tables import table_rows
from tui.charts.theme import Theme
from tui.classroom.reports import Report, WatchedClass, first_answers
from tui.course.model import Exercise, Lesson, Question, Step
from tui.errors import Refusal
from tui.text import counted


class Learners(Menu):
    def __init__(self, context: AppContext, watched: WatchedClass) -> None:
        super().__init__(context)
        self.watched = watched

    def heading(self) -> tuple[str, Row]:
        everyone, right = self.watched.reports, []
        if hands := sum(report.hand for report in everyone):
            right.append((f"{counted(hands, 'hand')} up  ", "warn bold"))
        if stuck := sum(report.stuck for report in everyone):
            right.append((f"{stuck} stuck  ", "bad bold"))
        right.append((f"{sum(r.connected for r in everyone)} of {len(everyone)} here", "dim"))
        return f"Class {self.watched.room.path.name} (self-reported)", right

    def own_keys(self) -> Iterator[Shortcut]:
        context, watched = self.context, self.watched
        capstone = partial(self._page, "Capstone results (self-reported)", self._capstone)
        yield from self.list_keys("code")
        yield Shortcut(
            "a",
            lambda: self.open(Questions(context, watched)),
            "the answers to a question",
            "answers",
        )
        yield Shortcut("c", capstone, "the capstone's results", "capstone")
        yield Shortcut(
            "i",
            lambda: self.open(Steps(context, watched, self)),
            "invite everyone to a step",
            "invite",
        )

    def items(self, width: int) -> list[MenuItem]:
        course, who = self.watched.course, min(width // 4, 30)
        total = sum(len(lesson.all(Exercise)) for lesson in course)

        def line(*cells: Span) -> Row:
            row: Row = []
            for (text, style), size in zip(cells, (who, 8, width - who - 27, 8, 7), strict=True):
                row += [*fit([(shown(text[:200], self.colours), style)], size), (" ", "")]
            return row[:-1]

        header = line(*((name, "dim") for name in ("learner", "state", "step", "for", "passed")))
        items = [MenuItem([header])]
        for r in sorted(
            self.watched.reports, key=lambda r: (not r.hand, not r.stuck, not r.connected)
        ):
            row = line(
                (f"{r.account} {r.person.name}", "bold" if r.connected else ""),
                _state(r),
                (r.problem, "bad") if r.problem else (r.position, ""),
                (f"{r.seconds_on_step // 60:.0f} min" if r.connected else "", "dim"),
                (f"{r.count_done(course, Exercise)}/{total}", ""),
            )
            work = partial(self._work, r)
            items.append(MenuItem([row], partial(self._page, f"{r.account} {r.person.name}", work)))
        return items

    def _page(self, title: str, content: Content) -> None:
        self.open(Pager(self.context, title, content, live=True))

    def _work(self, report: Report, width: int, theme: Theme) -> list[Row]:
        report = next((r for r in self.watched.reports if r.account == report.account), report)
        if not report.writing:
            return wrap(
                [(report.problem or "No exercise has been opened yet.", "dim")], width, theme
            )
        rows = wrap([(f"Latest exercise: {report.writing}", "accent bold")], width, theme)
        if report.last_failure:
            count = (f"Failed checks in a row: {report.failures_in_a_row}\n", "dim")
            rows += wrap([count, (report.last_failure, "bad")], width, theme)
        code = report.code or "# The starter, unchanged."
        return [*rows, [], *code_rows(code, width, theme, numbered=True)]

    def _capstone(self, width: int, theme: Theme) -> list[Row]:
        results = [(r.account, result) for r in self.watched.reports if (result := r.capstone())]
        if not results:
            return [[("Nobody has committed to a forecast yet.", "dim")]]
        rows: list[list[str | float]] = [
            [account, low, high, actual, "yes" if low <= actual <= high else "no", score]
            for account, (low, high, actual, score) in results
        ]
        rows.sort(key=lambda row: row[-1], reverse=True)
        header = ["learner", "low", "high", "actual", "inside", "score"]
        return table_rows(Table("", header, rows), width, theme)


def _state(report: Report) -> Span:
    if report.hand:
        return "HAND UP", "warn bold"
    if report.stuck:
        return "stuck", "bad bold"
    if report.connected:
        return "here", "good"
    return ("away" if report.written else "not yet", "dim")


def _title(lesson: Lesson, theme: Theme) -> MenuItem:
    return MenuItem([[(shown(lesson.title, theme), "accent bold")]])


class Questions(Finder):
    """Nothing here names a learner, so it can go on a projector."""

    TITLE_TEXT, VERB = "Show the answers to", "show"

    def __init__(self, context: AppContext, watched: WatchedClass) -> None:
        super().__init__(context)
        self.watched = watched

    def items(self, width: int) -> list[MenuItem]:
        items = []
        for lesson in self.watched.course:
            found = [q for q in lesson.all(Question) if self.matches(f"{lesson.id} {q.prompt}")]
            if found:
                items.append(_title(lesson, self.colours))
            for question in found:
                count = first_answers(self.watched.reports, lesson, question).total()
                prompt = prose_rows(question.prompt, 999, self.colours)[0]
                row = spread(prompt, [(f"  {count} answered" if count else "", "good")], width)
                items.append(MenuItem([row], partial(self._show, lesson, question)))
        return items

    def _show(self, lesson: Lesson, question: Question) -> None:
        def content(revealed: bool, width: int, theme: Theme) -> list[Row]:
            counts = first_answers(self.watched.reports, lesson, question)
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

        keys = [Shortcut("r", reveal, "reveal the right answer", "reveal")]
        pager = Pager(self.context, lesson.title, partial(content, False), keys, live=True)
        self.open(pager)


class Steps(Finder):
    TITLE_TEXT, VERB = "Invite everyone to", "invite"

    def __init__(self, context: AppContext, watched: WatchedClass, opener: Menu) -> None:
        super().__init__(context)
        self.watched, self.opener = watched, opener

    def items(self, width: int) -> list[MenuItem]:
        items, theme = [], self.colours
        for lesson in self.watched.course:
            found = [s for s in lesson.steps if self.matches(f"{lesson.id}/{s.id} {s.title}")]
            if found:
                items.append(_title(lesson, theme))
            for step in found:
                target = f"{lesson.id}/{step.id}"
                left, right = [(shown(step.title, theme), "")], [(shown(target, theme), "dim")]
                row = spread(left, right, min(width, 76))
                items.append(MenuItem([row], partial(self._ask_for_settings, target, step)))
        return items

    def _ask_for_settings(self, target: str, step: Step) -> None:
        def send(typed: str) -> None:
            settings = [word for word in shlex.split(typed) if word != "--set"]
            try:
                self.watched.course.opening(target, settings)
                self.watched.room.invite(target, settings)
            except (Refusal, OSError) as error:
                raise ValueError(str(error)) from None
            self.close()
            self.opener.say(f"Everyone is invited to {' '.join([target, *settings])}.", "good")

        names = " ".join(f"{name}=" for name in step.block.code.controls) if step.block else ""
        self.ask(Prompt("Settings, if any", send, "send", names, replaceable=True))
