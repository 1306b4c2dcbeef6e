"""The step that a learner has open: how far they have read, their answers, and its experiment."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from tui.course.model import Block, Exercise, Goal, Lesson, Option, Part, Question, Step
from tui.learner.experiment import OpenExperiment
from tui.learner.records import LessonRecord


class Page(Enum):
    """Where text and experiment can't share the screen, they are shown in this order."""

    INTRODUCTION = auto()
    EXPERIMENT = auto()
    EXPLANATION = auto()


@dataclass(frozen=True)
class Verdict:
    """What a learner is told of their latest answer."""

    given: str
    right: bool | None
    """None if the answer is withheld."""
    feedback: str


class OpenStep:
    """What follows an open question is hidden, until the learner answers or skips it."""

    def __init__(self, record: LessonRecord, index: int, step: Step) -> None:
        self.record, self.lesson, self.index, self.step = record, record.lesson, index, step
        self.own_experiment: OpenExperiment | None = None
        """Set if the step has an experiment that may be run, whether or not it is in sight yet."""
        self.may_run = False
        self.reviewing: Question | None = None
        """If this step only asks a variant of a missed question: that question."""
        self.built: list[tuple[str, bool]] = []
        """In a lesson's last step: its parts of the library, and whether each is the learner's."""
        self.primers: list[Lesson] = []

        self.page = self.last_text_page = Page.INTRODUCTION
        self.text_only = self.zoomed = False
        self.chart = 0
        """The figure whose page is showing."""
        self.top = 0
        """The first row of text in view."""
        self.spotlight: Question | None = None
        """A question to keep in view, until the reader scrolls."""

        self.skipped: set[str] = set()
        self.reopened: Question | None = None
        self.cursor = 0
        """The option that Enter would choose."""
        self.nudged: Question | None = None
        """A question that the learner has been reminded not to pass by."""
        self.told_to_wait = False
        """Whether they have been reminded that the rest of the text waits for the run."""
        self.put_off: Question | None = None
        """A question that wants a number, but has been told to leave the letter keys alone."""

    @property
    def place(self) -> str:
        return f"{self.lesson.id}/{self.step.id}"

    @property
    def is_last(self) -> bool:
        return self.index >= len(self.lesson.steps) - 1

    # What is in sight.

    @property
    def parts(self) -> list[Part]:
        for index, part in enumerate(self.step.parts):
            if self.is_open(part):
                return self.step.parts[: index + 1]
        return self.step.parts

    def shows(self, kind: type) -> bool:
        return any(isinstance(part, kind) for part in self.parts)

    @property
    def experiment(self) -> OpenExperiment | None:
        return self.own_experiment if self.shows(Block) else None

    @property
    def exercise(self) -> Exercise | None:
        return self.step.exercise if self.may_run and self.shows(Exercise) else None

    @property
    def goals(self) -> list[tuple[Goal, bool]]:
        """Each goal in sight, and whether it has been reached."""
        return [(p, self.record.is_done(p)) for p in self.parts if isinstance(p, Goal)]

    @property
    def has_explanation(self) -> bool:
        """Whether any text follows the experiment."""
        parts, block = self.parts, self.step.block
        after = parts[parts.index(block) + 1 :] if block and self.shows(Block) else []
        return bool(self.built) or any(not isinstance(part, Goal) for part in after)

    @property
    def awaiting_result(self) -> bool:
        """Whether the text after the experiment waits, as it may give away a long run's end."""
        experiment = self.experiment
        return bool(experiment and experiment.block.keep and not experiment.has_finished)

    @property
    def instruction(self) -> str:
        """What to try. If the author hasn't said, the first sentence that names a control."""
        if self.step.instruction or not self.step.block:
            return self.step.instruction
        controls = self.step.block.code.controls
        names = [
            f"`{word}`" for name, control in controls.items() for word in (name, control.label)
        ]
        paragraphs = (p for p in self.parts if isinstance(p, str) and p[:1].isalpha())
        sentences = (s for paragraph in paragraphs for s in re.split(r"(?<=[.?!])\s+", paragraph))
        return next((s for s in sentences if any(name in s for name in names)), "")

    # Reading.

    def scroll_to(self, top: int) -> None:
        self.top, self.spotlight = top, None

    def turn_to(self, page: Page) -> None:
        self.page = page
        if page is Page.EXPERIMENT:
            self.text_only = False
            return
        if page is not self.last_text_page:
            self.scroll_to(0)
        self.last_text_page, self.zoomed = page, False

    def switch_text_only(self) -> None:
        self.text_only, self.zoomed = not self.text_only, False

    def zoom(self) -> None:
        self.turn_to(Page.EXPERIMENT)
        self.zoomed = not self.zoomed

    def go_to_experiment(self) -> None:
        """Skip the questions that stand before it."""
        if block := self.step.block:
            before = self.step.parts[: self.step.parts.index(block)]
            self.skipped |= {part.id for part in before if isinstance(part, Question)}
            self.turn_to(Page.EXPERIMENT)

    def read_on_from(self, other: "OpenStep") -> None:
        """Take the place that the reader had in an earlier version of this step."""
        self.page, self.last_text_page = other.page, other.last_text_page
        self.top, self.skipped = other.top, other.skipped

    # Questions.

    @property
    def open_question(self) -> Question | None:
        return self.reopened or next(filter(self.is_open, self.step.all(Question)), None)

    @property
    def unsettled(self) -> Question | None:
        """A question in sight that has yet to be answered rightly."""
        if self.reviewing:
            return None
        questions = (part for part in self.parts if isinstance(part, Question))
        return next((q for q in questions if not self.record.question(q.id).ever_right), None)

    def move_cursor(self, question: Question, by: int) -> None:
        self.cursor = (self.cursor + by) % len(question.options)
        self.spotlight = question

    def answer(self, question: Question, given: str) -> None:
        """A ValueError if a number was wanted, and this isn't one."""
        right = question.match(given := given.strip()) is question.right
        self.record.question(question.id).add_answer(given, None if question.withheld else right)
        if right and self.reviewing:
            self.record.question(self.reviewing.id).reviewed = True
        self.skip(question)

    def skip(self, question: Question) -> None:
        self.skipped.add(question.id)
        self.reopened, self.cursor, self.spotlight = None, 0, question

    def reopen(self, question: Question) -> None:
        self.reopened, self.put_off = question, None
        self.show_question(question)

    def show_question(self, question: Question) -> None:
        parts, block = self.step.parts, self.step.block
        comes_after = block is not None and parts.index(question) > parts.index(block)
        self.turn_to(Page.EXPLANATION if comes_after else Page.INTRODUCTION)
        self.spotlight = question

    def verdict(self, question: Question) -> Verdict | None:
        record = self.record.question(question.id)
        if not (given := record.answer):
            return None
        if question.withheld:
            return Verdict(given, None, "Noted. Your instructor has the answer.")
        chosen: Option | None
        try:
            chosen = question.match(given)
        except ValueError:  # The lesson has changed since.
            chosen = None
        if chosen:
            return Verdict(given, chosen.right, chosen.feedback)
        if question.within is None:
            return Verdict(given, record.ever_right, "")
        if given == record.first_answer and not self.reviewing:
            again = "Not near enough. See what happens, then press **a** to try again."
            return Verdict(given, False, again)
        return Verdict(given, False, f"It is {question.right.text}. {question.right.feedback}")

    def is_open(self, part: Part) -> bool:
        if not isinstance(part, Question) or part.id in self.skipped:
            return False
        return not self.record.question(part.id).answer
