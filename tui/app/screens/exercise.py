"""Writing an exercise: the editor, and with it the task, the hints and the checks' verdict."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from enum import Enum, auto
from functools import partial

from textual.geometry import Region
from textual.widget import Widget

from tui.app.context import AppContext
from tui.app.drawing.code import code_rows
from tui.app.drawing.failures import failure_rows, printed_rows
from tui.app.drawing.prose import prose_rows
from tui.app.screens.editing import EditorScreen
from tui.app.screens.hand import hand_key
from tui.app.shortcuts import Shortcut
from tui.app.widgets.rows import RowView, ScrollPane, place
from tui.charts.cells import Row, indented, rule, shown, wrap
from tui.classroom.member import ClassMember
from tui.course.model import Lesson, Step
from tui.lab.jobs import Outcome
from tui.learner.drafts import ExerciseDraft
from tui.learner.learner import Learner
from tui.text import counted

LEAST_PANEL = 10
IMPORTED = re.compile(r"^(?:from \S+ )?import (?:\S+ as )?(.+)", re.M)


class Section(Enum):
    TASK = auto()
    HINT = auto()
    VERDICT = auto()


class ExerciseScreen(EditorScreen):
    draft: ExerciseDraft

    def __init__(
        self,
        context: AppContext,
        learner: Learner,
        member: ClassMember | None,
        lesson: Lesson,
        step: Step,
    ) -> None:
        super().__init__(context, learner.exercise_draft(lesson, step))
        self.learner, self.member = learner, member
        self.pane, self.divider = ScrollPane(), RowView()
        self._news: Section | None = Section.TASK  # What the pane should turn to.
        self.editor.move_cursor((self.draft.first_line_to_write, 999))

    def widgets(self) -> Iterable[Widget]:
        return [self.pane, self.divider, self.editor]

    def heading(self) -> tuple[str, Row]:
        draft, state = self.draft, ("saved as you type", "dim")
        failing = draft.outcome and draft.outcome.failure
        if draft.record.passed_code == self.editor.text and not failing:
            state = ("✓ passed", "good bold")
        elif draft.record.passed_code:
            state = ("an earlier version passed", "dim")
        return f"{'Repair' if draft.exercise.repair else 'Write'} {draft.exercise.function}", [
            state
        ]

    def own_keys(self) -> Iterator[Shortcut]:
        yield Shortcut("ctrl+r", self._check, hint="check")
        if faulty := self.draft.outcome and self.draft.outcome.faulty_part:
            yield Shortcut("ctrl+p", partial(self._open_earlier, faulty), hint="open that part")
        yield Shortcut(
            "ctrl+t",
            self._hint,
            hint="hint"
            if self.draft.hints_left or not self.draft.exercise.solution
            else "solution",
        )
        if self.member:
            yield replace(hand_key("ctrl+g ctrl+n", self, self.member), label="^G ^N", hint="hand")
        yield from self.editing_keys()
        yield Shortcut("pagedown", partial(self.pane.turn_page, 1))
        yield Shortcut("pageup", partial(self.pane.turn_page, -1))

    def _open_earlier(self, name: str) -> None:
        lesson, step = self.learner.find_exercise(name)
        self.open(ExerciseScreen(self.context, self.learner, self.member, lesson, step))

    def _hint(self) -> None:
        def take() -> None:
            self.draft.take_hint()
            self._news = Section.HINT

        if self.draft.hints_left or self.draft.solution_shown:
            take()
        elif not self.draft.exercise.solution:
            self.say("There are no more hints. Your instructor has kept the solution back.")
        else:
            self.offer(
                "That was the last hint.", Shortcut("y ctrl+t", take, hint="show the solution")
            )

    def _check(self) -> None:
        def judged(_: Outcome) -> None:
            self._news = Section.VERDICT
            self.learner.note_new_code()
            self.context.redraw()

        self.write_draft()
        self.draft.check(judged)
        self._news = Section.VERDICT

    def update(self) -> None:
        super().update()
        width = self._pane_width() - 3
        rows: list[Row] = []
        spans: dict[Section, tuple[int, int]] = {}
        for section, drawn in self._sections(width):
            if rows or self.wide:
                rows.append([])
            spans[section] = len(rows), len(rows) + len(drawn)
            rows += drawn
        region = self._regions(len(rows))[0]
        self.pane.show(indented(rows, [(" ", "")]), region, self.colours)
        if self._news is Section.TASK and not self.wide:  # Its end says what to write.
            self.pane.go_to(self._task_start(width, region.height))
        elif self._news in spans and self._news is not Section.TASK:
            start, end = spans[self._news]
            self.pane.go_to(min(max(self.pane.top, end - region.height), start))
        self._news = None

    def draw_body(self) -> None:
        _, divider, editor = self._regions(len(self.pane.rows))
        place(self.editor, editor)
        names = ", ".join(IMPORTED.findall(self.editor.text))
        left = [(shown(f" Imported: {names}", self.colours), "dim")] if names else []
        above, below = self.pane.top > 0, self.pane.top < self.pane.max_scroll_y
        signs = [sign for sign, more in (("▴ PgUp", above), ("▾ PgDn", below)) if more]
        right = [("  ".join(signs) + " ", "accent")] if signs else []
        self.divider.show([rule(left, right, self.area.width)], divider, self.colours)

    def _pane_width(self) -> int:
        width = self.area.width
        return min(max(width - 72, 44), 90) if self.wide else width

    def _regions(self, pane_rows: int) -> tuple[Region, Region | None, Region]:
        """The pane's, the divider's and the editor's."""
        body = self.body
        if self.wide:
            pane, editor = body.split_vertical(self._pane_width())
            return pane, None, editor.split_horizontal(1)[1]
        spare = body.height - 1 - (self.editor.document.line_count + 1)
        least = min(LEAST_PANEL, body.height - 6)
        pane, rest = body.split_horizontal(max(1, min(pane_rows, max(spare, least))))
        return pane, *rest.split_horizontal(1)

    def _task_start(self, width: int, height: int) -> int:
        """The first row of the earliest paragraph from which all the rest of the task fits."""
        sizes = [len(prose_rows(text, width, self.colours)) + 1 for text in self.draft.task]
        starts = [sum(sizes[:count]) for count in range(len(sizes))]
        return next(
            (row for row in starts if sum(sizes) - 1 - row <= height), max(starts, default=0)
        )

    def _sections(self, width: int) -> Iterator[tuple[Section, list[Row]]]:
        draft, theme = self.draft, self.colours
        for text in draft.task:
            yield Section.TASK, prose_rows(text, width, theme)
        for number, hint in enumerate(draft.hints, 1):
            title = [(f"Hint {number} of {len(draft.exercise.hints)}", "warn bold")]
            yield Section.HINT, [title, *prose_rows(hint, width, theme)]
        if draft.solution_shown and draft.exercise.solution:
            solution = code_rows(draft.exercise.solution, width, theme)
            yield Section.HINT, [[("Solution", "warn bold")], *solution]
        if draft.checking:
            yield Section.VERDICT, [[("Checking…", "warn")]]
        elif draft.outcome:
            yield Section.VERDICT, self._verdict(draft.outcome, width)

    def _verdict(self, outcome: Outcome, width: int) -> list[Row]:
        theme, checks = self.colours, counted(len(outcome.answers), "check")
        if not outcome.failure:
            text = f"All {checks} passed." if len(outcome.answers) > 1 else "The check passed."
            if not self.draft.exercise.repair:
                text += f" Your library now has {self.draft.exercise.function}."
            text += " Press Esc to see it at work."
            rows = wrap([(text, "good bold")], width, theme, [("✓ ", "good")])
        else:
            rows = failure_rows(outcome.failure, width, theme)
            if outcome.answers:
                rows.append([(f"  Before this, {checks} passed.", "dim")])
        if outcome.faulty_part:
            rows.append([("  Ctrl+P opens that earlier part.", "accent")])
        if printed := printed_rows(outcome.frame.printed, width, 12, theme):
            rows += [[], [("Your code printed:", "bold")], *printed]
        return rows
