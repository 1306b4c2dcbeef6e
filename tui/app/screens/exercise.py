"""Writing an exercise: the editor, and beside it the task, the checks' verdict and the hints."""

import random
from collections.abc import Callable, Iterator

from textual.app import ComposeResult

from tui.app.screens.editing import EditorScreen
from tui.app.screens.view import Key
from tui.app.widgets.code import code_rows
from tui.app.widgets.lab import failure_rows, printed_rows
from tui.app.widgets.prose import indented, prose_rows
from tui.app.widgets.reading import Reading
from tui.app.widgets.sheet import Scroll, Sheet
from tui.charts.cells import Row, wrap
from tui.charts.figures import Frame
from tui.course.model import Exercise
from tui.lab.jobs import Outcome


class ExerciseScreen(EditorScreen):
    def __init__(self, reading: Reading, exercise: Exercise, on_pass: Callable[[], None]) -> None:
        super().__init__(reading.record, "draft", exercise.id, exercise.starter)
        self.exercise, self.on_pass = exercise, on_pass
        self.record.progress.store.set("writing", f"{self.record.lesson.id}/{exercise.id}")
        parts = reading.step.parts
        self.statement = "\n\n".join(
            p for p in parts[: parts.index(exercise)] if isinstance(p, str)
        )
        self.outcome: Outcome | None = None
        self.checking = False
        self.scroll = Scroll()
        self._latest = ""  # The section to scroll to at the next drawing.
        self._panel = Sheet(self._panel_rows)
        self.editor.move_cursor((max(self.editor.text.rstrip().count("\n"), 0), 999))

    def body(self) -> ComposeResult:
        yield self._panel
        yield self.editor

    def lay_out(self, width: int, height: int) -> None:
        super().lay_out(width, height)
        lines = self.editor.document.line_count
        self._panel.styles.width = max(width * 3 // 8, width - 100) if self.wide else width
        self._panel.styles.height = "1fr" if self.wide else height - min(max(lines, 8), height // 2)

    def heading(self) -> tuple[str, Row]:
        passed = self.record.get("passed", self.exercise.id, "")
        state = ("✓ passed", "good bold") if passed else ("saved as you type", "dim")
        return f"Write {self.exercise.function}", [state]

    @property
    def hints_taken(self) -> int:
        return self.record.get("hints", self.exercise.id, 0)

    def own_keys(self) -> Iterator[Key]:
        left = len(self.exercise.hints) - self.hints_taken
        yield Key("ctrl+r", self._check, hint="^R:check")
        yield Key("ctrl+t", self._hint, hint="^T:hint" if left > 0 else "^T:solution")
        yield Key("ctrl+g", self.app.raise_hand, hint="^G:hand", when=self.app.member)
        yield from self.editing_keys()
        yield Key("pagedown", lambda: self.scroll.page(1))
        yield Key("pageup", lambda: self.scroll.page(-1))

    def _hint(self) -> None:
        def take() -> None:
            taken = min(self.hints_taken, len(self.exercise.hints)) + 1
            self.record.set("hints", self.exercise.id, taken)
            self._latest = "hint"

        if self.hints_taken == len(self.exercise.hints):
            self.offer("That was the last hint.", Key("y ctrl+t", take, hint="y:show the solution"))
        else:
            take()

    def _check(self) -> None:
        code = self.editor.text

        def judged(news: Frame | Outcome) -> None:
            if isinstance(news, Outcome):
                self.outcome, self.checking, self._latest = news, False, "verdict"
                self.record.attempted(self.exercise, code, news.failure)
                if not news.failure:
                    self.on_pass()
                self.app.redraw()

        self.checking, self._latest = True, "verdict"
        self.app.worker.submit(self.exercise.attempt(code, random.getrandbits(32)), judged)

    def _panel_rows(self, width: int, height: int) -> list[Row]:
        look, room, exercise = self.look, width - 3, self.exercise
        sections = [("task", prose_rows(self.statement, room, look))]
        for n, hint in enumerate(exercise.hints[: self.hints_taken], 1):
            title = [(f"Hint {n} of {len(exercise.hints)}", "warn bold")]
            sections.append(("hint", [title, *prose_rows(hint, room, look)]))
        if self.hints_taken > len(exercise.hints):
            solution = code_rows(exercise.solution, room, look)
            sections.append(("hint", [[("Solution", "warn bold")], *solution]))
        sections.append(("verdict", self._verdict(room)))
        rows: list[Row] = [[]] * self.wide
        for name, section in sections:
            if name == self._latest:
                self.scroll.reveal(len(rows), len(rows) + len(section) - 1)
            rows += [*section, []] if section else []
        self._latest = ""
        rows = indented(rows[:-1], [(" ", "")])
        if self.wide:
            return self.scroll.window(rows, width, height, "PgDn")
        shown = self.scroll.window(rows, width, height - 1, "PgDn")
        above = " PgUp for the task " if self.scroll.top else ""
        rule = [("─" * (width - len(above) - 2), "faint"), (above, "dim"), ("──", "faint")]
        return [*shown, *[[]] * (height - 1 - len(shown)), rule]

    def _verdict(self, width: int) -> list[Row]:
        if self.checking or not self.outcome:
            return [[("Checking…", "warn")]] * self.checking
        count = len(self.outcome.answers)
        if self.outcome.failure:
            passed = [(f"✓ {count} check{'s' * (count != 1)} passed, then:", "good")]
            rows = [passed] * bool(count) + failure_rows(self.outcome.failure, width, self.look)
        else:
            text = f"All {count} checks passed. Press Esc to see your function at work."
            rows = wrap([(text, "good bold")], width, self.look, [("✓ ", "good")], [("  ", "")])
        printed = printed_rows(self.outcome.frame.printed, width, 12, self.look)
        return rows + ([[], [("Your code printed:", "bold")], *printed] if printed else [])
