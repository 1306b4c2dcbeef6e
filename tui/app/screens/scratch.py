"""The scratch prompt."""

from collections.abc import Iterable, Iterator
from functools import partial

from textual import events
from textual.geometry import Region
from textual.widget import Widget

from tui.app.context import AppContext
from tui.app.drawing.code import code_rows
from tui.app.drawing.failures import failure_rows
from tui.app.screens.view import View
from tui.app.shortcuts import Shortcut
from tui.app.widgets.rows import RowView, ScrollPane, place
from tui.charts.cells import Row, indented, wrap
from tui.charts.layout import draw, heights
from tui.charts.numbers import value_rows
from tui.charts.theme import Theme
from tui.lab.jobs import Failure
from tui.learner.learner import Learner
from tui.learner.open_step import OpenStep
from tui.learner.scratch import Exchange

MARK = [(">>> ", "accent bold")]
WELCOME = "Type a line of Python. Nothing here changes the lesson. NumPy is np."


class ScratchScreen(View):
    def __init__(self, context: AppContext, learner: Learner, step: OpenStep) -> None:
        super().__init__(context)
        self.session = learner.scratch(step, context.redraw)
        self.pane, self.mark = ScrollPane(), RowView()
        self._recalled = 0  # How many lines back the input is.
        self._drawn: dict[tuple[int, int, Theme], list[Row]] = {}

    def widgets(self) -> Iterable[Widget]:
        return [self.pane, self.mark]

    def heading(self) -> tuple[str, Row]:
        return "Scratch Python", []

    def takes_letters(self) -> bool:
        return True

    def keeps_input(self) -> bool:
        return True

    def own_keys(self) -> Iterator[Shortcut]:
        yield Shortcut("enter", self._enter, hint="run")
        yield Shortcut("escape", self._leave, hint="back")
        yield Shortcut("up", partial(self._recall, 1), hint="earlier lines", label="↑↓")
        yield Shortcut("down", partial(self._recall, -1))
        yield Shortcut(
            "pageup", partial(self.pane.turn_page, -1), hint="scroll" if self.pane.top else ""
        )
        yield Shortcut("pagedown", partial(self.pane.turn_page, 1))

    async def unclaimed(self, event: events.Key) -> None:
        await self.input.press(event)

    def type_into(self, text: str) -> None:
        self.input.add(text)

    def update(self) -> None:
        width, theme = min(self.area.width - 3, 110), self.colours
        rows = wrap([(WELCOME, "dim")], width, theme)
        for number, exchange in enumerate(self.session.exchanges):
            key = number, width, theme
            drawn = self._drawn.get(key) or self._exchange_rows(exchange, width)
            if exchange.outcome:
                self._drawn[key] = drawn
            rows += drawn
        rows = indented(rows, [(" ", "")])
        above, below = self.body.split_horizontal(min(len(rows), self.body.height - 1))
        grown = rows != self.pane.rows
        self.pane.show(rows, above, theme)
        if grown:
            self.pane.go_to(len(rows))
        self.mark.show([[(" ", ""), *MARK]], Region(0, below.y, 5, 1), theme)
        place(self.input, Region(5, below.y, width - 4, 1))
        self.set_focus(self.input)

    def _exchange_rows(self, exchange: Exchange, width: int) -> list[Row]:
        theme, outcome = self.colours, exchange.outcome
        rows = indented(code_rows(exchange.line, width - 4, theme), MARK) if exchange.line else []
        if outcome is None:
            share = self.session.progress
            return [*rows, [(f"running… {share:.0%}" if share else "running…", "warn")]]
        if outcome.answers:
            intro = "From the experiment: " if not exchange.line else "Started afresh, with: "
            rows += wrap([(intro, "dim"), (", ".join(outcome.answers), "code")], width, theme)
        if printed := outcome.frame.printed.rstrip():
            rows += wrap([(printed[-5000:], "")], width, theme)
        for figure in outcome.frame.figures:
            rows += draw(figure, width, heights(figure, width, theme)[0], theme)
        rows += value_rows(outcome.frame, width, theme)
        if outcome.failure:
            rows += failure_rows(Failure(outcome.failure.message), width, theme)
        return rows

    def _enter(self) -> None:
        if line := self.input.value.strip():
            self.session.enter(line, self.area.width - 4)
        self.input.begin("")
        self._recalled = 0

    def _recall(self, by: int) -> None:
        lines = ["", *(e.line for e in reversed(self.session.exchanges) if e.line)]
        self._recalled = max(0, min(self._recalled + by, len(lines) - 1))
        self.input.begin(lines[self._recalled])

    def _leave(self) -> None:
        self.session.close()
        self.close()
