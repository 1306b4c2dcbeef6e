"""An experiment as rows: what to try, its goals and controls, and its charts and readouts."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from typing import Any

from tui.app.drawing.code import code_rows
from tui.app.drawing.controls import control_rows
from tui.app.drawing.failures import failure_rows, printed_rows
from tui.app.drawing.prose import prose_rows
from tui.charts.cells import Row, fit, indented, meter, rule, shown, wrap
from tui.charts.figures import Figure, Regions
from tui.charts.layout import LEAST_CHART, Band, draw, draw_page, height_of, heights, paginate
from tui.charts.numbers import value_rows
from tui.charts.theme import Theme
from tui.lab.jobs import Reuse
from tui.learner.experiment import OpenExperiment
from tui.learner.open_step import OpenStep
from tui.text import counted

SIDE_WIDTH, GAP = 28, 2
Painter = Callable[[Figure, int, int, Theme], list[Row]]


class ChartMemo:
    """Draws figures, but not again if they haven't changed since the last frame."""

    def __init__(self) -> None:
        self._drawn: list[tuple[tuple[Any, ...], list[Row]]] = []

    def __call__(self, *what: Any) -> list[Row]:
        rows = next((rows for key, rows in self._drawn if key == what), None) or draw(*what)
        self._drawn = [(what, rows), *(entry for entry in self._drawn if entry[1] is not rows)][:6]
        return rows


@dataclass
class ExperimentPanel:
    """The controls stand above the charts or, if that would leave those too flat, beside them."""

    step: OpenStep
    experiment: OpenExperiment
    width: int
    height: int
    theme: Theme
    active: bool
    """Whether the controls have the arrow keys."""
    alone: bool
    """Whether the step's text is out of sight."""
    readout_rows: int = 1
    """How many rows to set aside for readouts, so that the charts hold still as those change."""

    @cached_property
    def figures(self) -> list[Figure]:
        return self.experiment.figures

    @cached_property
    def beside(self) -> bool:
        if self.height < LEAST_CHART + 1 or not (self.alone or self.height < 28):
            return False
        one_map = [type(figure) for figure in self.figures] == [Regions]
        room = self.height - 1 - len(self._head(self.width, 3)) - self.readout_rows
        if self.width < 100 and self.height < 28 and (one_map or self.step.zoomed):
            return self._least_chart_rows(self.width) >= LEAST_CHART
        return room < min(self._least_chart_rows(self.width), LEAST_CHART)

    @cached_property
    def least_height(self) -> int:
        """What it needs to show all of its figures at once, with the controls above them."""
        pages = paginate(self.figures, self.width, self._least_chart_rows(self.width), self.theme)
        charts = sum(height_of(page) + 1 for page in pages) - 1
        return 1 + len(self._head(self.width, 3)) + max(charts, 0) + len(self.notes(self.width))

    @cached_property
    def showing(self) -> list[int]:
        """The figures on the page that is showing."""
        return [index for band in self._page for index, _ in band.places]

    @property
    def has_more(self) -> bool:
        return 0 < len(self.showing) < len(self.figures)

    def rows(self, paint: Painter, slow: bool) -> list[Row]:
        """`slow` says that the run has been going for long enough to mention."""
        charts = draw_page(self._page, self.figures, self.theme, paint)[: height_of(self._page)]
        if self.beside:
            side = self._side_column()
            pairs = zip_longest(side, charts + self._trouble(self._chart_width), fillvalue=Row())
            return [self._status(slow), *([*fit(a, SIDE_WIDTH + GAP), *b] for a, b in pairs)]
        rows = [self._status(slow), *self._top, *charts, *self._gap, *self.notes(self.width)]
        spare = self.height - len(rows) - 2
        if not self.alone and spare > 5:
            code = code_rows(
                self.experiment.edit or self.experiment.code.source, self.width, self.theme
            )
            label = "Code" if len(code) <= spare else "Code (c shows all)"
            rows += [[], rule([(label, "dim")], [], self.width), *code[:spare]]
        return rows

    # Where things go.

    @cached_property
    def _gap(self) -> list[Row]:
        """An empty row between the parts, if one can be spared."""
        if self._least_chart_rows(self.width) >= LEAST_CHART:
            roomy = self.height - len(self._head(self.width, 6)) - self.readout_rows >= 21
        else:
            roomy = self.height - self.least_height >= 4
        return [[]] if roomy else []

    @cached_property
    def _top(self) -> list[Row]:
        most = max(3, self.height - 26)
        return [*self._head(self.width, most), *self._gap]

    @property
    def _chart_width(self) -> int:
        return self.width - SIDE_WIDTH - GAP if self.beside else self.width

    @cached_property
    def _page(self) -> list[Band]:
        width = self._chart_width
        if self.beside:
            room = self.height - 1 - len(self._trouble(width))
        else:
            notes = max(len(self.notes(width)), self.readout_rows)
            room = self.height - 1 - len(self._top) - len(self._gap) - notes
        if not self.figures or room < 1:
            return []
        current = min(self.step.chart, len(self.figures) - 1)
        if self.step.zoomed:
            return [Band([(current, width)], room, room)]
        pages = paginate(self.figures, width, room, self.theme)
        return next(p for p in pages if any(i == current for band in p for i, _ in band.places))

    def _least_chart_rows(self, width: int) -> int:
        if self.experiment.draws_large_charts:
            return LEAST_CHART
        return max((heights(figure, width, self.theme)[0] for figure in self.figures), default=0)

    def _side_column(self) -> list[Row]:
        height, guidance = self.height - 1, self._guidance(SIDE_WIDTH)
        wanted = min(len(self.experiment.settings), 6)
        readouts = self._readouts(SIDE_WIDTH, max(1, height - len(guidance) - wanted - 2))
        most = max(2, height - len(guidance) - max(len(readouts), self.readout_rows) - 2)
        controls = control_rows(self.experiment, SIDE_WIDTH + 1, most, self.theme, self.active)
        rows: list[Row] = []
        for part in filter(None, (guidance, controls, readouts)):
            rows += [[], *part] if rows else part
        return rows

    # The parts.

    def _head(self, width: int, most_controls: int) -> list[Row]:
        controls = control_rows(self.experiment, width, most_controls, self.theme, self.active)
        return [*self._guidance(width), *controls]

    def _guidance(self, width: int) -> list[Row]:
        instruction = self.step.instruction if self.alone else self.step.step.instruction
        rows = list(prose_rows(instruction, width, self.theme))
        for goal, reached in self.step.goals:
            mark, label, style = (
                ("✓ ", "Goal reached", "good") if reached else ("○ ", "Goal", "warn")
            )
            rows += _labelled(mark, label, goal.text, style, width, self.theme)
        return rows

    def notes(self, width: int) -> list[Row]:
        """The readouts, what was printed, and any failure."""
        most = 2 if self.height < 28 else 4
        return [*self._readouts(width, most if self.figures else 10), *self._trouble(width)]

    def _readouts(self, width: int, most: int) -> list[Row]:
        experiment = self.experiment
        if experiment.failure and not experiment.edit:
            return []
        rows = value_rows(experiment.frame, width, self.theme)
        if len(rows) > most:
            more = [(" … t shows all", "dim")]
            last = fit(rows[most - 1], width - len(more[0][0])) if most > 1 or width > 40 else []
            rows = [*rows[: most - 1], [*last, *more]]
        return rows

    def _trouble(self, width: int) -> list[Row]:
        experiment, theme = self.experiment, self.theme
        most = 3 if self.figures else 10
        rows = printed_rows(experiment.frame.printed, width, most, theme)
        if experiment.outcome and experiment.outcome.faulty_part:
            rows.append([("  E opens that part of yours.", "accent")])
        if failure := experiment.failure:
            drawn = failure_rows(failure, width, theme)
            rows += drawn[: most + 3]
            if len(drawn) > most + 3:
                rows.append([("  … t shows all", "dim")])
            if failure.options:
                rows += wrap([("Press Enter to choose.", "accent")], width, theme, [("  ", "")])
            elif experiment.edit and not experiment.step.exercise:
                rows.append([("  e edits it; u restores the original.", "dim")])
        return rows

    def _status(self, slow: bool) -> Row:
        experiment, progress = self.experiment, self.experiment.frame.progress
        left = [("Experiment", "dim")]
        if self.alone:
            left = [(shown(self.step.step.title, self.theme), "accent bold")]
        right: Row = []
        if experiment.running and experiment.heard_from and progress is not None:
            right += [*meter(progress, "accent", self.theme), (f" {progress:4.0%}", "dim")]
        tags = [
            ("running…", experiment.running and slow and not right),
            ("paused", experiment.paused),
            (f"{experiment.reuse.value} from an earlier run", experiment.reuse is not Reuse.NONE),
            ("edited", experiment.edit),
            ("pinned", experiment.pinned),
            (self._which_charts(), self.has_more),
        ]
        if words := ", ".join(tag for tag, applies in tags if applies):
            right.append((f"  {words}" if right else words, "warn"))
        if author := _author(experiment):
            both = [*left, ("  ", ""), author]
            fits = sum(len(text) for text, _ in both + right) + 10 <= self.width
            left = both if self.alone and fits else [author]
        return rule(left, right, self.width)

    def _which_charts(self) -> str:
        first, last = min(self.showing, default=0) + 1, max(self.showing, default=0) + 1
        which = f"chart {first}" if first == last else f"charts {first}-{last}"
        return f"{which} of {len(self.figures)} (v)"


def _author(experiment: OpenExperiment) -> tuple[str, str] | None:
    """Whose function the charts come from."""
    if not (exercise := experiment.step.exercise):
        return _library_authors(experiment.own_parts, experiment.lent_parts)
    if not experiment.passed_code and not exercise.solution:
        return f"Drawn by the unfinished {exercise.function}", "warn"
    if not experiment.passed_code and exercise.repair:
        return f"Drawn by the broken {exercise.function}", "warn"
    if not experiment.passed_code:
        return f"Drawn by the course's {exercise.function}", "dim"
    if experiment.outcome and not experiment.failure and not experiment.outcome.used_own_code:
        return "Drawn by the course's: yours fails a newer check (e)", "warn"
    return f"Drawn by your {exercise.function}", "good bold"


def _library_authors(own: list[str], lent: list[str]) -> tuple[str, str] | None:
    def listed(names: list[str]) -> str:
        return ", ".join(names) if len(", ".join(own + lent)) <= 26 else counted(len(names), "part")

    if own and lent:
        return f"Runs your {listed(own)}, and the course's {listed(lent)} (L)", "good"
    if own:
        return f"Runs your {listed(own)} (L)", "good bold"
    return (f"Runs the course's {listed(lent)} (L)", "dim") if lent else None


def _labelled(mark: str, label: str, text: str, style: str, width: int, theme: Theme) -> list[Row]:
    """Markdown that runs on from a coloured label."""
    first, *rest = prose_rows(f"**{label}:** {text}", width - len(mark), theme)
    first = [(first[0][0], f"{style} bold"), *first[1:]]
    return indented([first, *rest], [(mark, style)])
