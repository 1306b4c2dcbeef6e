"""An experiment as rows: its status, charts, values, controls and code."""

from typing import Any

from tui.app.widgets.code import code_rows
from tui.app.widgets.controls import control_rows
from tui.app.widgets.prose import prose_rows
from tui.charts.cells import Row, fit, shown, width_of, wrap
from tui.charts.figures import Figure
from tui.charts.layout import draw, draw_page, height_of, heights, paginate
from tui.charts.numbers import value_rows
from tui.charts.pin import over
from tui.charts.theme import Theme
from tui.course.model import Goal
from tui.lab.jobs import Failure
from tui.learner.bench import Bench


def failure_rows(failure: Failure, width: int, look: Theme) -> list[Row]:
    ink = "warn" if failure.diverged else "bad"
    mark = "! " if failure.diverged else "✗ "
    rows = wrap([(failure.message, ink)], width, look, [(mark, ink + " bold")], [("  ", "")])
    labels = max((len(label) for label, _ in failure.details), default=0)
    for label, text in failure.details:
        first = [("  " + shown(label, look).rjust(labels) + "  ", "dim")]
        rows += wrap([(text, "")], width, look, first, [(" " * (labels + 4), "")])
    return rows


def printed_rows(printed: str, width: int, most: int, look: Theme) -> list[Row]:
    """The end of what some code printed."""
    last = "\n".join(printed[-2000:].splitlines()[-most:])
    return wrap([(last, "dim")], width, look)[-most:] if last else []


class Lab:
    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        self.zoomed = False
        self.current = 0  # The figure whose page is showing.
        self.showing: list[int] = []
        self.slow = False  # Whether the run has been going for long enough to say so.
        self.goals: list[Goal] = []  # Those that the reader has come to.
        self._tallest: dict[Any, int] = {}
        self._drawn: list[tuple[tuple[Any, ...], list[Row]]] = []

    @property
    def figures(self) -> list[Figure]:
        return over(self.bench.pinned, self.bench.frame.figures)

    @property
    def has_more(self) -> bool:
        return len(self.showing) < len(self.bench.frame.figures)

    def turn_page(self) -> None:
        self.current = (max(self.showing, default=0) + 1) % max(len(self.figures), 1)

    def rows(
        self, width: int, most: int, look: Theme, active: bool, aim: int | None = None
    ) -> list[Row]:
        """At most `most` rows. Given an `aim`, only the charts' needs take it past that many."""
        bench, roomy = self.bench, aim is None and most >= 28
        controls = control_rows(bench, width, max(6, most // 4 - 2) if roomy else 3, look, active)
        notes = self._notes(width, 4 if roomy else 2, look)
        gap: list[Row] = [[]] * roomy
        fixed = 1 + 3 * len(gap) + len(notes) + len(controls)
        room = max(most - fixed, 0)
        charts = self._charts(width, room, room if aim is None else aim - fixed, look)
        # The controls hold still while a frame's figures and values come and go.
        upper = [*charts, *gap, *notes]
        key = (width, most, self.zoomed, aim is None)
        self._tallest[key] = tallest = max(self._tallest.get(key, 0), len(upper))
        upper += [[]] * (tallest - len(upper))
        rows = [
            self._status(width, look, aim is not None or self.zoomed),
            *gap,
            *upper,
            *gap,
            *controls,
        ]
        if aim is None and not self.zoomed and most - len(rows) > 7:
            code = code_rows(bench.edit or bench.code.source, width, look)
            room = most - len(rows) - 2
            label = "Code" if len(code) <= room else "Code (c shows all)"
            rows += [[], _rule([(label, "dim")], [], width), *code[:room]]
        return rows

    def _notes(self, width: int, most: int, look: Theme) -> list[Row]:
        frame, failure = self.bench.frame, self.bench.failure
        spare = 0 if frame.figures else 10
        rows = [] if failure and not self.bench.edit else value_rows(frame, width, look)
        rows = rows[: most + spare]
        rows += printed_rows(frame.printed, width, most + 1 + spare, look)
        if failure:
            rows = rows[-most:] + failure_rows(failure, width, look)[: 5 + spare]
            rows += [[("  e edits it; u restores the original.", "dim")]] * bool(self.bench.edit)
        return rows

    def _charts(self, width: int, most: int, aim: int, look: Theme) -> list[Row]:
        figures = self.figures
        if not figures or most < 1:
            self.showing = []
            return []
        current = min(self.current, len(figures) - 1)
        if self.zoomed:
            self.showing = [current]
            return self._draw(figures[current], width, most, look)
        least = max(heights(figure, width, look)[0] for figure in figures)
        for page in paginate(figures, width, min(most, max(aim, least)), look):
            self.showing = [i for band in page for i, _ in band.places]
            if current in self.showing:
                break
        return draw_page(page, figures, look, self._draw)[: height_of(page)]

    def _draw(self, *what: Any) -> list[Row]:
        """A figure that hasn't changed since the last frame isn't drawn again."""
        rows = next((rows for key, rows in self._drawn if key == what), None) or draw(*what)
        self._drawn = [(what, rows), *(entry for entry in self._drawn if entry[0] != what)][:6]
        return rows

    def _goal(self, look: Theme, quote: bool) -> Row:
        """How the goals stand. With `quote`, the next one's words, which may be out of sight."""
        left = [goal for goal in self.goals if not self.bench.record.get("goal", goal.id, False)]
        if not left:
            return [("✓ Goal reached", "good bold")]
        mark = [("✓ " * (len(self.goals) - len(left)), "good bold"), ("○ Goal", "warn")]
        return [*mark, (": ", "warn"), *prose_rows(left[0].text, 999, look)[0]] if quote else mark

    def _status(self, width: int, look: Theme, cramped: bool) -> Row:
        bench, progress = self.bench, self.bench.frame.progress
        left = [("Experiment", "dim")]
        if self.goals:
            left = [*left, ("   ", "")] * (not cramped) + self._goal(look, cramped)
        if exercise := bench.step.exercise:
            whose = ("your", "good bold") if bench.passed else ("the course's", "dim")
            left = [(f"Drawn by {whose[0]} {exercise.function}", whose[1])]
        if bench.running and bench.fresh and progress is not None:
            done = round(progress * 16)
            bar = [(("#" if look.ascii else "━") * done, "accent"), ("╌" * (16 - done), "faint")]
            left = [*bar, (f" {progress:4.0%}", "dim"), (" paused" * bench.worker.paused, "warn")]
        elif bench.running and self.slow:
            left = [("Running…", "warn")]
        tags = ["edited"] * bool(bench.edit) + ["pinned"] * bool(bench.pinned)
        if self.has_more and self.showing:
            first, last = self.showing[0] + 1, self.showing[-1] + 1
            which = f"chart {first}" if first == last else f"charts {first}-{last}"
            tags.append(f"{which} of {len(bench.frame.figures)} (v)")
        return _rule(left, [(", ".join(tags), "warn")] if tags else [], width)


def _rule(left: Row, right: Row, width: int) -> Row:
    right = [(" ", ""), *right] if right else []
    if width_of(left) > (room := width - width_of(right) - 1):
        left = fit(left, room)
    fill = "─" * max(0, width - width_of(left) - width_of(right) - 1)
    return fit([*left, (" " + fill, "faint"), *right], width)
