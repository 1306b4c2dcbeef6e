"""Every step of the course, laid out with its real charts, at the two sizes that matter most."""

import re

import pytest
from textual.geometry import Region

from tests.learner.helpers import Sitting
from tui.app.drawing.prose import prose_rows
from tui.app.drawing.step_layout import Needs, StepLayout
from tui.charts.cells import width_of
from tui.charts.figures import Plot, Regions
from tui.charts.layout import draw
from tui.charts.theme import Theme
from tui.course.catalog import Course
from tui.course.model import Question
from tui.learner.open_step import Page

SIZES = [(80, 24), (120, 36)]
THEME = Theme()
LONG_RUNS = {"language-model", "compute-optimal", "capstone", "transformer"}


def letters(rows):
    """Text with its wrapping, and all else but letters and digits, taken out."""
    return re.sub(r"[\W_]", "", "".join(text for row in rows for text, _ in row))


def lay_out(step, size):
    width, height = size
    return StepLayout(step, Region(0, 1, width, height - 2), height - 2, THEME, Needs())


def faults_of_text(layout):
    rows = layout.text_rows()
    if layout.text_region and len(layout.text.rows) > layout.text_height and len(rows) < 11:
        yield f"prose is paged through {len(rows) - 1} rows"
    if not layout.text_at_end and "Space for more" not in "".join(text for text, _ in rows[-1]):
        yield "text is cut off without a sign"
    if layout.text_region and any(width_of(row) > layout.text_region.width for row in rows):
        yield "a row of text is too wide"


def faults_of_question(step, question, size):
    for option in question.options:
        step.reopen(question)
        step.answer(question, option.text)
        layout = lay_out(step, size)
        yield from faults_of_text(layout)
        for text in (question.prompt, option.feedback):
            if letters(prose_rows(text, 999, THEME)) not in letters(layout.text_rows()):
                yield f"{question.id} and its feedback aren't in view together"


def faults_of_experiment(step, size):
    def paint(figure, width, height, theme):
        if isinstance(figure, (Plot, Regions)) and height < 14:
            flat.append(f"{figure.title!r} gets {height} rows")
        return draw(figure, width, height, theme)

    step.turn_to(Page.EXPERIMENT)
    layout, flat = lay_out(step, size), []
    panel, region = layout.panel, layout.panel_region
    rows = panel.rows(paint, slow=False)
    yield from flat
    if len(rows) > region.height or any(width_of(row) > region.width for row in rows):
        yield "the experiment overflows"
    if panel.has_more and "(v)" not in "".join(text for text, _ in rows[0]):
        yield "a chart is dropped without a sign"
    guidance = [row[: _spans_within(row, 30)] for row in rows] if panel.beside else rows
    for text in (step.step.instruction, *(goal.text for goal, _ in step.goals)):
        words = letters(prose_rows(text, 999, THEME))
        if words and (letters(guidance) + letters(layout.text.rows)).count(words) != 1:
            yield f"{text[:30]!r} isn't shown once and whole"


def _spans_within(row, width):
    return max(count for count in range(len(row) + 1) if width_of(row[:count]) <= width)


def faults_of_step(sitting, target):
    step = sitting.open(target)
    for size in SIZES:
        for question in step.step.all(Question):
            if step.experiment and not step.experiment.started:
                sitting.finish(lambda experiment: experiment.run())
            yield from (f"{size}: {fault}" for fault in faults_of_question(step, question, size))
        if step.experiment:
            if not step.experiment.started:
                sitting.finish(lambda experiment: experiment.run())
            yield from (f"{size}: {fault}" for fault in faults_of_experiment(step, size))
        for page in (Page.INTRODUCTION, Page.EXPLANATION):
            step.turn_to(page)
            yield from (f"{size}: {fault}" for fault in faults_of_text(lay_out(step, size)))


@pytest.mark.parametrize(
    "id", [pytest.param(id, marks=[pytest.mark.slow] * (id in LONG_RUNS)) for id in Course().paths]
)
def test_every_step_has_the_room_that_it_needs(id):
    with Sitting() as sitting:
        targets = [f"{id}/{step.id}" for step in sitting.learner.course[id].steps]
        faults = [f"{t} {fault}" for t in targets for fault in faults_of_step(sitting, t)]
    assert sorted(set(faults)) == []
