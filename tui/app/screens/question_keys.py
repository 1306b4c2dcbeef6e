"""The keys that answer a question."""

from collections.abc import Iterator
from functools import partial

from tui.app.drawing.step_layout import StepLayout
from tui.app.screens.view import Prompt, View
from tui.app.shortcuts import Purpose, Shortcut
from tui.course.model import Question


def question_keys(view: View, layout: StepLayout) -> Iterator[Shortcut]:
    step, asking = layout.step, layout.asking
    question = step.open_question
    if question and not layout.alone:
        seen = layout.in_view(question)
        if question.within is None:
            yield from _choice_keys(layout, question)
        else:
            start = partial(begin_answer, view, layout, question, "")
            yield Shortcut("enter", start, "type an answer", "answer" if seen else "", asking)
        keys = "s escape" if step.reopened else "s"
        skip, hint = partial(step.skip, question), "skip" if seen else ""
        yield Shortcut(keys, skip, "skip the question", hint, purpose=Purpose.QUESTION)
    if not asking and (again := step.unsettled):
        hint = "try again" if step.verdict(again) else "answer" if layout.in_view(again) else ""
        reopen = partial(step.reopen, again)
        yield Shortcut("a", reopen, "answer the question (again)", hint, purpose=Purpose.QUESTION)


def _choice_keys(layout: StepLayout, question: Question) -> Iterator[Shortcut]:
    step, asking, seen = layout.step, layout.asking, layout.in_view(question)

    def pick(index: int) -> None:
        if seen:
            step.answer(question, question.options[index].text)
        else:  # Nobody should answer what they haven't read.
            step.show_question(question)

    down, up = (partial(step.move_cursor, question, by) for by in (1, -1))
    yield Shortcut("up shift+tab", up, "choose an answer", when=asking and seen)
    yield Shortcut("down tab", down, "choose an answer", "choose", asking and seen, "↑↓")
    yield Shortcut(
        "enter", partial(pick, step.cursor), "give that answer", "answer" if seen else "", asking
    )
    for index in range(len(question.options)):
        yield Shortcut(
            str(index + 1), partial(pick, index), "answer by number", purpose=Purpose.QUESTION
        )


def begin_answer(view: View, layout: StepLayout, question: Question, typed: str) -> None:
    """Start typing a number, where the question asks for it."""

    def accept(answer: str) -> None:
        try:
            layout.step.answer(question, answer)
        except ValueError as error:
            raise ValueError(f"{error} To use the keys instead, press Esc.") from None

    layout.step.show_question(question)
    view.ask(Prompt("Your answer", accept, "answer", in_place=True))
    view.input.add(typed)
