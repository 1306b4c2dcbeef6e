"""The screens of the instructor's dashboard."""

import shlex
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from tui.app.context import AppContext
from tui.app.drawing.code import code_rows
from tui.app.screens.class_answers import NextTopics, Questions, lesson_title
from tui.app.screens.menu import Finder, Menu
from tui.app.screens.pager import Content, Pager
from tui.app.screens.view import Prompt, View
from tui.app.shortcuts import Shortcut
from tui.app.widgets.choice_list import MenuItem
from tui.charts.cells import Row, Span, fit, shown, spread, wrap
from tui.charts.figures import Table
from tui.charts.tables import table_rows
from tui.charts.theme import Theme
from tui.classroom.reports import Report, WatchedClass
from tui.course.model import Exercise, Step
from tui.errors import Refusal
from tui.text import counted


class Learners(Menu):
    def __init__(self, context: AppContext, watched: WatchedClass) -> None:
        super().__init__(context)
        self.watched = watched
        self._listed: list[Report] = []

    def heading(self) -> tuple[str, Row]:
        everyone, right = self.watched.reports, []
        if hands := sum(report.hand for report in everyone):
            right.append((f"{counted(hands, 'hand')} up  ", "warn bold"))
        if stuck := sum(report.stuck for report in everyone):
            right.append((f"{stuck} stuck  ", "bad bold"))
        if self.watched.room.archived:
            right.append(("archived", "warn"))
        else:
            right.append((f"{sum(r.connected for r in everyone)} of {len(everyone)} here", "dim"))
        return f"Class {self.watched.room.path.name} (self-reported)", right

    def own_keys(self) -> Iterator[Shortcut]:
        def opener(screen: Callable[[AppContext, WatchedClass], Menu]) -> Callable[[], None]:
            return lambda: self.open(screen(self.context, self.watched))

        for key in self.list_keys("code"):
            yield key if key.keys == "enter" else replace(key, hint="")
        reply = partial(_write, self, self.watched, self._chosen)
        yield Shortcut("r", reply, "write to this learner, privately", "reply", self._listed)
        yield Shortcut("w", partial(_write, self, self.watched, ""), "write to everyone", "to all")
        yield Shortcut("n", opener(NextTopics), "what to teach next", "teach next")
        yield Shortcut("i", opener(partial(Steps, opener=self)), "invite all to a step", "invite")
        yield Shortcut("a", opener(Questions), "the answers to a question", "answers")
        capstone = partial(self._page, "Capstone results (self-reported)", self._capstone)
        yield Shortcut("c", capstone, "the capstone's results", "capstone")

    @property
    def _chosen(self) -> str:
        return self._listed[self.choice_list.cursor].account if self._listed else ""

    def update(self) -> None:
        """The cursor stays with its learner when the order changes, since a reply goes to them."""
        chosen = self._chosen
        self._listed = sorted(
            self.watched.reports, key=lambda r: (not r.hand, not r.stuck, not r.connected)
        )
        super().update()
        accounts = [report.account for report in self._listed]
        if chosen in accounts and chosen != self._chosen:
            self.choice_list.cursor = accounts.index(chosen)

    def items(self, width: int) -> list[MenuItem]:
        course, who = self.watched.course, min(width // 4, 30)
        total = sum(len(lesson.all(Exercise)) for lesson in course)
        sizes = (who, 7, width - who - 33, 7, 6, 8)

        def line(*cells: Span) -> Row:
            row: Row = []
            for (text, style), size in zip(cells, sizes, strict=True):
                row += [*fit([(shown(text[:200], self.colours), style)], size), (" ", "")]
            return row[:-1]

        names = ("learner", "state", "step", "for", "passed", "solution")
        items = [MenuItem([line(*((name, "dim") for name in names))])]
        for r in self._listed:
            helped = len(r.passed_after_solution(course))
            rows = [
                line(
                    (f"{r.account} {r.person.name}", "bold" if r.connected else ""),
                    _state(r),
                    (r.problem, "bad") if r.problem else (r.position, ""),
                    (f"{r.seconds_on_step // 60:.0f} min" if r.connected else "", "dim"),
                    (f"{r.count_done(course, Exercise)}/{total}", ""),
                    (f"{helped} after" if helped else "", "warn"),
                )
            ]
            if r.question:
                rows.append(fit([(shown(f"  asks: {r.question}", self.colours), "warn")], width))
            items.append(MenuItem(rows, partial(self._open_learner, r)))
        return items

    def _open_learner(self, report: Report) -> None:
        def reply() -> None:
            _write(pager, self.watched, report.account)

        keys = [Shortcut("r", reply, "write to this learner, privately", "reply")]
        title = f"{report.account} {report.person.name}"
        pager = Pager(self.context, title, partial(self._about, report), keys, live=True)
        self.open(pager)

    def _page(self, title: str, content: Content) -> None:
        self.open(Pager(self.context, title, content, live=True))

    def _about(self, report: Report, width: int, theme: Theme) -> list[Row]:
        report = next((r for r in self.watched.reports if r.account == report.account), report)
        sent = [x for x in self.watched.room.letters_to(report.account) if x.private]
        helped = report.passed_after_solution(self.watched.course)
        notes = {
            "Asks": report.question,
            "Last reply": sent[-1].text if sent else "",
            "Passed after seeing the solution": ", ".join(helped),
            "Problem": report.problem,
        }
        rows: list[Row] = []
        for label, text in notes.items():
            if text:
                rows += [*wrap([(f"{label}: ", "warn bold"), (text, "")], width, theme), []]
        if not report.writing:
            return [*rows, [("No exercise has been opened yet.", "dim")]]
        rows += wrap([(f"Latest exercise: {report.writing}", "accent bold")], width, theme)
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


def _write(view: View, watched: WatchedClass, account: str) -> None:
    """To one learner or, with no account, to all."""

    def send(text: str) -> None:
        try:
            watched.room.send(text, account)
        except (Refusal, OSError) as error:
            raise ValueError(str(error)) from None
        view.say(f"Sent to {account} alone." if account else "Sent to everyone.", "good")

    view.ask(Prompt(f"To {account or 'everyone'}", send, "send"))


def _state(report: Report) -> Span:
    if report.hand:
        return "HAND UP", "warn bold"
    if report.stuck:
        return "stuck", "bad bold"
    if report.connected:
        return "here", "good"
    return ("away" if report.written else "not yet", "dim")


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
                items.append(lesson_title(lesson, theme))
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
