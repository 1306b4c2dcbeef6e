"""A step's text as rows: its prose, its questions and its exercise."""

import contextlib
import re
from dataclasses import dataclass, field

from tui.app.drawing.prose import literally, prose_rows
from tui.charts.cells import Row, indented, wrap
from tui.charts.theme import Theme
from tui.course.arithmetic import read_answer
from tui.course.model import Exercise, Part, Question
from tui.learner.open_step import OpenStep, Verdict
from tui.text import counted, number

ANSWER_COLUMN = 4  # After the card's edge, and the cursor.
MARKS = {True: ("✓ ", "good"), False: ("✗ ", "bad"), None: ("• ", "accent")}
WAITING = "The text goes on when the experiment has finished."


@dataclass
class Passage:
    """One part of a step, drawn."""

    rows: list[Row]
    part: Part | None = None
    focus: int = 0
    """In a question, the row of the cursor, of the typed answer, or of the verdict."""


@dataclass
class TextColumn:
    rows: list[Row] = field(default_factory=list)
    questions: dict[str, tuple[int, int, int]] = field(default_factory=dict)
    """For each question: its first row, the row of its focus, and its last."""

    @classmethod
    def of(cls, passages: list[Passage]) -> "TextColumn":
        column = cls()
        for passage in passages:
            if column.rows:
                column.rows.append([])
            first = len(column.rows)
            column.rows += passage.rows
            if isinstance(passage.part, Question):
                last = len(column.rows) - 1
                column.questions[passage.part.id] = first, first + passage.focus, last
        return column


def opening_passages(step: OpenStep, width: int, theme: Theme) -> list[Passage]:
    """The title, after anything that is wrong with the lesson."""
    notices = [f"{p.path.name}:{p.line}: {p.message}" for p in step.lesson.problems[:5]]
    if not step.may_run:
        notices.append("This lesson's code is off until you agree to run it: press y.")
    lines = [*((notice, "warn") for notice in notices), (step.step.title, "accent bold")]
    passages = [Passage(wrap([line], width, theme)) for line in lines]
    if step.primers:
        titles = "; ".join(primer.title for primer in step.primers)
        passages[-1].rows += wrap(
            [("P", "accent bold"), (f" opens a primer: {titles}", "dim")], width, theme
        )
    return passages


def closing_passages(step: OpenStep, width: int, theme: Theme) -> list[Passage]:
    """At a lesson's end: what the learner built in it, and what they have to review."""
    if not step.built or step.open_question:
        return []
    rows: list[Row] = []
    for name, theirs in step.built:
        mark = [("● ", "good") if theirs else ("○ ", "warn")]
        note = "" if theirs else "  still the course's"
        rows += wrap([(name, "code"), (note, "dim")], width - 2, theme, mark)
    words = "**L** shows your whole library."
    if missed := len(step.record.missed()):
        words += f" You have {counted(missed, 'question')} to review: **m**, then **r**."
    return [Passage(_card("What you built", "accent", rows + prose_rows(words, width - 2, theme)))]


def passages_of(
    step: OpenStep, parts: list[Part], asking: Question | None, width: int, theme: Theme
) -> list[Passage]:
    """The experiment and its goals are left out, since they have a place of their own."""
    passages: list[Passage] = []
    for part in parts:
        if part is step.step.block and step.awaiting_result and step.has_explanation:
            return [*passages, Passage(wrap([(WAITING, "dim")], width, theme))]
        match part:
            case str():
                passages.append(Passage(prose_rows(part, width, theme), part))
            case Question():
                passages.append(_question(step, part, part is asking, width - 2, theme))
            case Exercise():
                done = step.record.is_done(part)
                title, style = ("✓ Exercise passed", "good") if done else ("○ Exercise", "warn")
                verb = "repair" if part.repair else "write"
                text = f"Press **e** to {'see your' if done else verb} `{part.function}`."
                passages.append(Passage(_card(title, style, prose_rows(text, width - 2, theme))))
    return [passage for passage in passages if passage.rows]


def _question(
    step: OpenStep, question: Question, active: bool, width: int, theme: Theme
) -> Passage:
    def prose(text: str, mark: str = "", mark_style: str = "", style: str = "") -> list[Row]:
        return indented(prose_rows(text, width - len(mark), theme, style), [(mark, mark_style)])

    rows, verdict = [*prose(question.prompt), []], step.verdict(question)
    focus, style = len(rows), "accent"
    if question is step.open_question and question.within is None:
        for index, option in enumerate(question.options):
            text = literally(option.text)
            if active and index == step.cursor:
                focus = len(rows)
                rows += prose(text, f"▸ {index + 1} ", "accent bold", "accent bold")
            else:
                rows += prose(text, f"  {index + 1} ", "dim")
    elif question is step.open_question and active:
        rows += prose("Type a number, or a sum.", "▸ ", "accent bold", "dim")
    elif question is step.open_question or verdict is None:
        rows += prose("Press **a** to answer.", style="dim")
        style = "accent" if question is step.open_question else "dim"
    else:
        mark, style = MARKS[verdict.right]
        if question.within is None:
            rows += prose(literally(verdict.given), mark, style, f"{style} bold")
        else:
            rows += wrap([(_worked_out(verdict), f"{style} bold")], width, theme, [(mark, style)])
        rows += prose(verdict.feedback, "  ")
    parts = step.step.parts
    title = "Predict" if step.step.block in parts[parts.index(question) :] else "Question"
    return Passage(_card(title, style, rows), question, focus + 1)


def _worked_out(verdict: Verdict) -> str:
    """A sum with its value, or a number as it was typed."""
    with contextlib.suppress(ValueError):
        if not re.fullmatch(r"[-−]?[\d.,]+", verdict.given):
            return f"{verdict.given} = {number(read_answer(verdict.given))}"
    return verdict.given


def _card(title: str, style: str, rows: list[Row]) -> list[Row]:
    edge = [("▎ ", style)]
    return indented([[(title, f"{style} bold")], *rows], edge, edge)
