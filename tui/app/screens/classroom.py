"""The screens of the instructor's dashboard."""

import shlex
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from tui.app.screens.menu import Finder, Item, Menu
from tui.app.screens.pager import Pager
from tui.app.screens.view import Key
from tui.app.widgets.code import code_rows
from tui.app.widgets.prompt import Prompt
from tui.app.widgets.prose import indented, prose_rows
from tui.charts.cells import Row, fit, shown, spread, wrap
from tui.charts.figures import Bars, Table
from tui.charts.layout import draw
from tui.charts.tables import table_rows
from tui.charts.theme import Theme
from tui.classroom import reports
from tui.classroom.reports import Report
from tui.course.model import Exercise, Lesson, Question, Step
from tui.errors import Refusal

if TYPE_CHECKING:
    from tui.app.dashboard import Dashboard


class Learners(Menu):
    app: "Dashboard"

    def heading(self) -> tuple[str, Row]:
        everyone = self.app.reports
        hands, stuck = sum(r.hand for r in everyone), sum(r.stuck for r in everyone)
        return f"Class {self.app.room.path.name} (self-reported)", [
            (f"{hands} hand{'s' * (hands != 1)} up  " * bool(hands), "warn bold"),
            (f"{stuck} stuck  " * bool(stuck), "bad bold"),
            (f"{sum(r.connected for r in everyone)} of {len(everyone)} here", "dim"),
        ]

    def own_keys(self) -> Iterator[Key]:
        push = self.app.push_screen
        capstone = partial(self._open, "Capstone results (self-reported)", self._capstone)
        yield from self.list_keys("code")
        yield Key("a", lambda: push(Questions()), "the answers to a question", "a:answers")
        yield Key("c", capstone, "the capstone's results", "c:capstone")
        yield Key("i", lambda: push(Steps()), "invite everyone to a step", "i:invite")

    def items(self, width: int) -> list[Item]:
        course, who = self.app.course, min(width // 4, 30)
        total = sum(len(lesson.all(Exercise)) for lesson in course)

        def line(*cells: tuple[str, str]) -> Row:
            sizes = (who, 8, width - who - 27, 8, 7)
            shaped = ([(shown(text[:200], self.look), ink)] for text, ink in cells)
            return [s for c, n in zip(shaped, sizes, strict=True) for s in [*fit(c, n), (" ", "")]]

        items = [Item([line(*((n, "dim") for n in ("learner", "state", "step", "for", "passed")))])]
        for r in sorted(self.app.reports, key=lambda r: (not r.hand, not r.stuck, not r.connected)):
            row = line(
                (f"{r.account} {r.name}", "bold" * r.connected),
                _state(r),
                (r.problem, "bad") if r.problem else (r.get("position", ""), ""),
                (f"{r.seconds_on_step // 60:.0f} min" * r.connected, "dim"),
                (f"{r.count(course, Exercise, 'passed')}/{total}", ""),
            )
            work = partial(self._work, r.account)
            items.append(Item([row], partial(self._open, f"{r.account} {r.name}", work)))
        return items

    def _open(self, title: str, content: Callable[[int, Theme], list[Row]]) -> None:
        self.app.push_screen(Pager(title, content, live=True))

    def _work(self, account: str, width: int, look: Theme) -> list[Row]:
        report = next((r for r in self.app.reports if r.account == account), Report(account, ""))
        if not (writing := report.get("writing", "")[:200]):
            return wrap(
                [(report.problem or "No exercise has been opened yet.", "dim")], width, look
            )
        rows = wrap([(f"Latest exercise: {writing}", "accent bold")], width, look)
        if failure := report.get("failure", "")[:4000]:
            fails = min(max(report.get("fails", 0), 0), 9999)
            rows += wrap(
                [(f"Failed checks in a row: {fails}\n", "dim"), (failure, "bad")], width, look
            )
        code = report.get("code", "")[:20_000] or "# The starter, unchanged."
        return [*rows, [], *code_rows(code, width, look, numbered=True)]

    def _capstone(self, width: int, look: Theme) -> list[Row]:
        results = [(r.account, result) for r in self.app.reports if (result := r.capstone())]
        rows: list[list[str | float]] = [
            [account, low, high, actual, "yes" if low <= actual <= high else "no", score]
            for account, (low, high, actual, score) in sorted(results, key=lambda r: -r[1][3])
        ]
        header = ["learner", "low", "high", "actual", "inside", "score"]
        empty = [[("Nobody has committed to a forecast yet.", "dim")]]
        return table_rows(Table("", header, rows), width, look) if rows else empty


def _state(report: Report) -> tuple[str, str]:
    if report.hand:
        return "HAND UP", "warn bold"
    if report.stuck:
        return "stuck", "bad bold"
    return (
        ("here", "good") if report.connected else ("away" if report.written else "not yet", "dim")
    )


class Questions(Finder):
    """Nothing here names a learner, so it can go on a projector."""

    app: "Dashboard"
    VERB = "show"

    def heading(self) -> tuple[str, Row]:
        return self.title_with_typing("Show the answers to")

    def items(self, width: int) -> list[Item]:
        items = []
        for lesson in self.app.course:
            found = [q for q in lesson.all(Question) if self.matches(f"{lesson.id} {q.prompt}")]
            items += [Item([[(shown(lesson.title, self.look), "accent bold")]])] * bool(found)
            for question in found:
                count = reports.spread(self.app.reports, lesson, question).total()
                prompt = prose_rows(question.prompt, 999, self.look)[0]
                row = spread(prompt, [(f"  {count} answered" * bool(count), "good")], width)
                items.append(Item([row], partial(self._show, lesson, question)))
        return items

    def _show(self, lesson: Lesson, question: Question) -> None:
        revealed: list[bool] = []

        def content(width: int, look: Theme) -> list[Row]:
            counts = reports.spread(self.app.reports, lesson, question)
            options = [option.text for option in question.options]
            options += [""] * (question.within is not None or "" in counts)
            right = options.index(question.right.text) if revealed else None
            rows = [*prose_rows(question.prompt, width, look, "bold"), []]
            for i, text in enumerate(options):
                ink = "good bold" * (i == right)
                words = prose_rows(text or "another answer", width - 3, look, ink)
                rows += indented(words, [(f"{i + 1}  ", "accent bold")])
            names = [f"answer {i + 1}" for i in range(len(options))]
            title = f"First answers of {counts.total()} learner{'s' * (counts.total() != 1)}"
            heights = {"": [float(counts[text]) for text in options]}
            figure = Bars(title, names, heights, (0, max(counts.total(), 2)), ".0f", right)
            return [*rows, [], *draw(figure, width, 2 * len(options) + 1, look)]

        reveal = Key("r", partial(revealed.append, True), "reveal the right answer", "r:reveal")
        self.app.push_screen(Pager(lesson.title, content, [reveal], live=True))


class Steps(Finder):
    app: "Dashboard"
    VERB = "invite"

    def heading(self) -> tuple[str, Row]:
        return self.title_with_typing("Invite everyone to")

    def items(self, width: int) -> list[Item]:
        items = []
        for lesson in self.app.course:
            found = [s for s in lesson.steps if self.matches(f"{lesson.id}/{s.id} {s.title}")]
            items += [Item([[(shown(lesson.title, self.look), "accent bold")]])] * bool(found)
            for step in found:
                title, id = (shown(text, self.look) for text in (step.title, step.id))
                row = spread([(title, "")], [(f"{lesson.id}/{id}", "dim")], min(width, 76))
                items.append(Item([row], partial(self._ask, f"{lesson.id}/{step.id}", step)))
        return items

    def _ask(self, target: str, step: Step) -> None:
        def send(typed: str) -> None:
            settings = [word for word in shlex.split(typed) if word != "--set"]
            try:
                self.app.course.opening(target, settings)
                self.app.room.invite(target, settings)
            except (Refusal, OSError) as error:
                raise ValueError(str(error)) from None
            self.app.pop_screen()
            self.app.view.say(f"Everyone is invited to {' '.join([target, *settings])}.", "good")

        names = " ".join(f"{name}=" for name in step.block.code.controls) if step.block else ""
        self.prompt = Prompt("Settings, if any", send, help=f"Enter sends. {names}")
