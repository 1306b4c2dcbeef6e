"""Where a step's text and experiment go on the screen."""

from dataclasses import dataclass
from enum import Enum, auto

from textual.geometry import Region

from tui.app.drawing.experiment import ExperimentPanel
from tui.app.drawing.reading import (
    Passage,
    TextColumn,
    closing_passages,
    opening_passages,
    passages_of,
)
from tui.charts.cells import Row, indented, rule, spread
from tui.charts.theme import Theme
from tui.course.model import Question
from tui.learner.open_step import OpenStep, Page

WIDE = 110
LEAST_TEXT = 11  # Ten rows of prose, and the sign that there is more.
LONGEST_LINE = 86


class Mode(Enum):
    TEXT_ONLY = auto()
    SIDE_BY_SIDE = auto()
    STACKED = auto()
    """A small experiment, under its text."""
    PAGED = auto()
    """Reading and experimenting take turns at the full height."""


@dataclass(frozen=True)
class Needs:
    """The most rows that a step's frames have needed so far, so that nothing jumps back."""

    experiment: int = 0
    readouts: int = 0


class StepLayout:
    def __init__(self, step: OpenStep, body: Region, full_height: int, theme: Theme, needs: Needs):
        """`full_height` is the body's without a message, which mustn't change the mode."""
        self.step, self.body, self.theme = step, body, theme
        self.wide = body.width >= WIDE
        self.margin = 2 if self.wide else 1
        self.needs = self._grown(needs, full_height)
        self.mode = self._mode(full_height)

        if self.mode is Mode.PAGED or step.zoomed:
            self.controls_in_view = step.page is Page.EXPERIMENT
        else:
            self.controls_in_view = step.experiment is not None and self.mode is not Mode.TEXT_ONLY
        self.asking = step.reopened or (None if self.controls_in_view else step.open_question)
        """The question that has the arrow keys."""
        self.alone = self.controls_in_view and (self.mode is Mode.PAGED or step.zoomed)

        self.text, self.text_region, self.panel_region = self._divide()
        self.top = self._top()
        self.panel: ExperimentPanel | None = None
        if self.controls_in_view and step.experiment and (region := self.panel_region):
            self.panel = ExperimentPanel(
                step, step.experiment, region.width - 2, region.height, theme,
                active=not self.asking, alone=self.alone, readout_rows=self.needs.readouts,
            )  # fmt: skip

    @property
    def text_height(self) -> int:
        return self.text_region.height if self.text_region else 0

    @property
    def text_at_end(self) -> bool:
        return self.top + self.text_height >= len(self.text.rows)

    def in_view(self, question: Question) -> bool:
        """Whether the reader can see what they would be answering."""
        if question.id not in self.text.questions:
            return False
        first, focus, last = self.text.questions[question.id]
        bottom = self.top + self.text_height - (1 if self.text_at_end else 2)
        too_tall = last - first >= self.text_height - 1
        return self.top <= focus <= bottom and (too_tall or last <= bottom)

    def text_rows(self) -> list[Row]:
        if not self.text_region:
            return []
        rows = self.text.rows[self.top : self.top + self.text_height]
        rows = indented(rows, [(" " * self.margin, "")])
        if not self.text_at_end:
            rows[-1] = spread([], [("▾ Space for more  ", "accent")], self.text_region.width)
        return rows

    def _grown(self, needs: Needs, height: int) -> Needs:
        experiment = self.step.experiment
        if not experiment or experiment.failure:
            return needs
        width = self.body.width - self._pane_width() - 2 if self.wide else self.body.width - 2
        panel = ExperimentPanel(self.step, experiment, width, height, self.theme, True, False)
        least = 0 if self.wide or experiment.draws_large_charts else panel.least_height
        return Needs(max(needs.experiment, least), max(needs.readouts, len(panel.notes(width))))

    def _mode(self, height: int) -> Mode:
        step = self.step
        if step.text_only or not step.step.block:
            return Mode.TEXT_ONLY
        if self.wide:
            return Mode.SIDE_BY_SIDE
        if not step.experiment:
            return Mode.TEXT_ONLY
        if step.experiment.draws_large_charts:
            return Mode.PAGED
        text = len(self._column(self.body.width - 3, step.reopened, paged=False).rows)
        fits = self.needs.experiment + min(text, LEAST_TEXT) <= height
        return Mode.STACKED if fits and not step.experiment.failure else Mode.PAGED

    def _pane_width(self) -> int:
        return min(max(self.body.width * 5 // 12 - 2, 44), 80)

    def _divide(self) -> tuple[TextColumn, Region | None, Region | None]:
        body = self.body
        if self.alone:
            return TextColumn(), None, body
        if self.mode is Mode.SIDE_BY_SIDE:
            left, right = body.split_horizontal(1)[1].split_vertical(self._pane_width())
            return self._column(left.width - 4, self.asking, paged=False), left, right
        text = self._column(min(body.width - 3, LONGEST_LINE), self.asking, self.mode is Mode.PAGED)
        if self.mode is Mode.STACKED:
            above, below = body.split_horizontal(
                max(1, min(len(text.rows) + 1, body.height - self.needs.experiment))
            )
            return text, above, below
        return text, body.split_horizontal(1)[1] if len(text.rows) < body.height else body, None

    def _column(self, width: int, asking: Question | None, paged: bool) -> TextColumn:
        step, parts = self.step, self.step.parts
        opening = opening_passages(step, width, self.theme)
        closing = closing_passages(step, width, self.theme)
        if not paged or not step.step.block:
            passages = passages_of(step, parts, asking, width, self.theme)
            return TextColumn.of(opening + passages + closing)
        cut = parts.index(step.step.block)
        before = passages_of(step, parts[:cut], asking, width, self.theme)
        if step.page is not Page.EXPLANATION:
            return TextColumn.of(opening + before)
        after = passages_of(step, parts[cut:], asking, width, self.theme) + closing
        after.insert(0, Passage([rule([("After the experiment", "dim")], [], width)]))
        # What was read before it stays in sight, dimmed, as far as whole parts of it fit.
        while before and len(TextColumn.of(opening + before + after).rows) >= self.body.height:
            del before[0]
        dimmed = [Passage([[(text, "dim") for text, _ in row] for row in p.rows]) for p in before]
        return TextColumn.of(opening + dimmed + after)

    def _top(self) -> int:
        top, height, spotlight = self.step.top, self.text_height, self.step.spotlight
        if spotlight and spotlight.id in self.text.questions:
            first, focus, last = self.text.questions[spotlight.id]
            if last - first < height - 1:
                top = min(max(top, last + 2 - height), first)
            else:  # It is too tall to show whole.
                top = max(first, min(focus - 1, last + 2 - height))
        return max(0, min(top, len(self.text.rows) - height))
