"""The lesson screen: the open step's text and experiment."""

from collections.abc import Iterable, Iterator
from functools import partial

from textual import events
from textual.geometry import Region
from textual.widget import Widget

from tui.app.context import AppContext
from tui.app.drawing.experiment import ChartMemo
from tui.app.drawing.marks import step_marks
from tui.app.drawing.reading import ANSWER_COLUMN
from tui.app.drawing.step_layout import Mode, Needs, StepLayout
from tui.app.screens.course_keys import ask_consent, course_keys, open_exercise
from tui.app.screens.course_map import CourseMap
from tui.app.screens.experiment_keys import ExperimentKeys
from tui.app.screens.question_keys import begin_answer, question_keys
from tui.app.screens.reading_keys import ReadingKeys
from tui.app.screens.scratch import ScratchScreen
from tui.app.screens.view import View
from tui.app.shortcuts import Purpose, Shortcut
from tui.app.widgets.rows import RowView, place
from tui.charts.cells import Row, indented, wrap
from tui.classroom.member import ClassMember
from tui.course.model import Block, Question
from tui.learner.learner import Learner
from tui.learner.open_step import OpenStep

FIRST_FRAME = 0.015  # Seconds to hold a redraw, so that a quick run costs one and not two.
SLOW = 0.15  # Seconds after which a silent run says that it is running.


class LessonScreen(View):
    def __init__(self, context: AppContext, learner: Learner, member: ClassMember | None) -> None:
        super().__init__(context)
        self.learner, self.member = learner, member
        self.arrangement: StepLayout | None = None
        self.left, self.right = RowView(), RowView()
        self._paint = ChartMemo()
        self._awaited: object = None  # The run whose first frame drawing has waited for.
        self._slow = False
        self._answered_by_digit = False

    def widgets(self) -> Iterable[Widget]:
        return [self.left, self.right]

    def heading(self) -> tuple[str, Row]:
        if not (step := self.learner.step):
            return "", []
        number, count = self.learner.course.number(step.lesson), len(step.lesson.steps)
        place = f" step {step.index + 1} of {count}" if self.wide else f"{step.index + 1}/{count}"
        right = [*step_marks(step.record, step.index), (place, "dim")]
        if self.member and self.member.hand:
            right.insert(0, ("hand raised  ", "warn bold"))
        if step.lesson.is_primer:
            return f"Primer: {step.lesson.title}", right
        return f"{number}. {step.lesson.title}" if number else step.lesson.title, right

    # Keeping up with the open step.

    def update(self) -> None:
        if not (step := self.learner.step):
            return
        old, needs = self.arrangement, Needs()
        if not old or old.step is not step:
            self.context.after("read ahead", 0.2, self.learner.read_ahead)
        if old and old.step is not step:
            self.prompt = None
        elif old and old.body.width == self.area.width:
            needs = old.needs
        if experiment := step.experiment:
            experiment.follow_code()
        self.arrangement = StepLayout(step, self.body, self.area.height - 2, self.colours, needs)
        if self.arrangement.text_region:
            step.top = self.arrangement.top
        if experiment and self.arrangement.controls_in_view and not experiment.started:
            experiment.run()
        if experiment and (run := (experiment, experiment.runs_started)) != self._awaited:
            self._awaited, self._slow = run, False
            if experiment.running:
                self.context.hold_drawing(FIRST_FRAME)
                self.context.after("slow", SLOW, self._note_slow_run)

    def _note_slow_run(self) -> None:
        self._slow = True
        if self.learner.worker.experiment.job:
            self.context.redraw()

    def draw_body(self) -> None:
        if not (layout := self.arrangement):
            return
        theme, body = self.colours, layout.body
        text, panel = layout.text_rows(), self._panel_rows(layout)
        if layout.text_region and layout.panel_region and layout.mode is Mode.SIDE_BY_SIDE:
            self.left.show(text, layout.text_region, theme)
            self.right.show(panel, layout.panel_region, theme)
        else:  # One widget for both, so that Textual has no layout to redo as they shift.
            rows: list[Row] = [[] for _ in range(body.height)]
            for drawn, region in ((text, layout.text_region), (panel, layout.panel_region)):
                if region:
                    start = region.y - body.y
                    rows[start : start + len(drawn)] = drawn
            self.left.show(rows, body, theme)
            self.right.show([], None, theme)
        if self.prompt and self.prompt.in_place:
            place(self.input, self._answer_region(layout))

    def _panel_rows(self, layout: StepLayout) -> list[Row]:
        if layout.panel:
            return indented(layout.panel.rows(self._paint, self._slow), [(" ", "")])
        if not (region := layout.panel_region):
            return []
        waiting = "The experiment appears here once you have made your prediction."
        if layout.step.shows(Block):
            waiting = "This lesson's code hasn't been allowed to run."
        above: list[Row] = [[] for _ in range(region.height // 2 - 2)]
        return above + wrap([(waiting, "dim")], region.width - 2, self.colours, [(" ", "")])

    def _answer_region(self, layout: StepLayout) -> Region | None:
        region, question = layout.text_region, layout.asking
        if not (region and question and question.id in layout.text.questions):
            return None
        x, row = layout.margin + ANSWER_COLUMN, layout.text.questions[question.id][1]
        return Region(x, region.y + row - layout.top, min(region.width - x - 2, 40), 1)

    # Keys.

    def own_keys(self) -> Iterator[Shortcut]:
        if not (layout := self.arrangement):
            return
        step, learner = layout.step, self.learner
        reading = ReadingKeys(self, layout, partial(self._turn, 1), self._leads_to(step))
        keys = ExperimentKeys(self, learner, layout, step.experiment) if step.experiment else None
        consent = partial(ask_consent, self, learner)
        yield Shortcut("y", consent, "", "allow this course's code", not step.may_run)
        yield Shortcut("escape", step.zoom, hint="unzoom", when=step.zoomed)
        yield Shortcut(
            "escape", learner.leave_primer, hint="to the lesson", when=learner.came_to_primer
        )
        yield from question_keys(self, layout)
        yield from self._part_key(step)
        yield self._exercise_key(step)
        yield from reading.onward_and_back()
        if keys:
            yield from keys.for_controls()
            yield from keys.for_the_run()
        yield from reading.others()
        moving = partial(Shortcut, purpose=Purpose.MOVING)
        primers = partial(self._offer_primers, step)
        yield moving("P", primers, "a primer on what this step assumes", "primer", step.primers)
        yield Shortcut("n", partial(self._turn, 1), "next or previous step", "step", label="n p")
        yield Shortcut("p", partial(self._turn, -1), "next or previous step")
        yield moving("]", partial(self._turn_lesson, 1), "next or previous lesson")
        yield moving("[", partial(self._turn_lesson, -1), "next or previous lesson")
        yield Shortcut("m escape", self.show_map, "the course map", "map")
        if keys:
            yield from keys.others()
        yield Shortcut(
            "l",
            lambda: self.say(learner.link(step)),
            "the command to reopen this step",
            purpose=Purpose.OWN_WORK,
        )
        yield Shortcut(
            ">",
            lambda: self.open(ScratchScreen(self.context, learner, step)),
            "Python, with this step's variables",
            purpose=Purpose.LOOKING,
        )
        yield from course_keys(self, learner, self.member)

    def keys(self) -> list[Shortcut]:
        """At a question that wants a number, whatever could be in a sum goes into the answer."""
        question = self._number_question()
        if self.prompt or self.choices or not question or not self.arrangement:
            return super().keys()
        step = self.arrangement.step
        keys = [
            Shortcut(
                "enter",
                partial(self.type_into, ""),
                "type an answer",
                "type the answer",
                label="0-9",
            ),
            Shortcut("tab", partial(step.skip, question), "skip the question", "skip"),
            Shortcut("escape", self.cancel_prompt, "use letters as keys again", "use the keys"),
            Shortcut("ctrl+c", self.app.exit, hint="quit", pinned=True),
        ]
        for key in self.all_keys():
            names = " ".join(filter(_stays_a_key, key.keys.split()))
            keys.append(Shortcut(names, key.action, key.help, when=key.when, purpose=key.purpose))
        return keys

    def cancel_prompt(self) -> None:
        if self.arrangement and (question := self._number_question()):
            self.arrangement.step.put_off = question
        super().cancel_prompt()

    def _number_question(self) -> Question | None:
        """The one that typing goes to."""
        layout = self.arrangement
        if not layout or not (question := layout.asking) or question.within is None:
            return None
        return (
            question if layout.in_view(question) and layout.step.put_off is not question else None
        )

    def type_into(self, text: str) -> None:
        layout = self.arrangement
        if not layout or not (question := layout.asking) or question.within is None:
            return
        if self._number_question() or text[:1] in tuple("0123456789.-−("):
            begin_answer(self, layout, question, text)

    async def press(self, event: events.Key) -> None:
        """A digit answers at once, so an Enter straight after it is only habit."""
        habit, step = self._answered_by_digit and event.key == "enter", self.learner.step
        question = step.open_question if step and not self.prompt else None
        if not habit:
            await super().press(event)
        answered = step and question and step.open_question is not question
        self._answered_by_digit = bool(answered) and event.key.isdigit()

    def _exercise_key(self, step: OpenStep) -> Shortcut:
        write = partial(open_exercise, self, self.learner, self.member, step.lesson, step.step)
        hint = "repair it" if step.exercise and step.exercise.repair else "write it"
        if step.exercise and step.record.is_done(step.exercise):
            hint = "your code"
        return Shortcut("e", write, "write the exercise", hint, step.exercise)

    def _part_key(self, step: OpenStep) -> Iterator[Shortcut]:
        def write(name: str) -> None:
            open_exercise(self, self.learner, self.member, *self.learner.find_exercise(name))

        if (
            faulty := step.experiment
            and step.experiment.outcome
            and step.experiment.outcome.faulty_part
        ):
            yield Shortcut(
                "E", partial(write, faulty), "open your part that failed", "open that part"
            )

    def _offer_primers(self, step: OpenStep) -> None:
        if len(step.primers) == 1:
            return self.learner.open_primer(step.primers[0])
        choices = (
            Shortcut(str(number), partial(self.learner.open_primer, primer), hint=primer.title)
            for number, primer in enumerate(step.primers, 1)
        )
        self.offer("Which primer?", *choices)

    def show_map(self) -> CourseMap:
        self.open(course_map := CourseMap(self.context, self.learner, self.member))
        return course_map

    def _leads_to(self, step: OpenStep) -> str:
        """The footer's words for going on from the end of a step."""
        if step.reviewing:
            return "go on"
        if not step.is_last:
            return "next step"
        if self.learner.came_to_primer:
            return "to the lesson"
        return "next lesson" if step.lesson.id in self.learner.course.ids[:-1] else "to the map"

    def _turn(self, by: int) -> None:
        last = "question to review" if self.learner.step and self.learner.step.reviewing else "step"
        if not self.learner.turn(by) and by > 0:
            self.show_map().say(f"That was the last {last}. The map shows what is left to do.")

    def _turn_lesson(self, by: int) -> None:
        if self.learner.turn_lesson(by) or by < 0:
            return
        course_map = self.show_map()
        if not (self.learner.step and self.learner.step.lesson.is_primer):
            course_map.say("That was the last lesson. The map shows what is left to do.")


def _stays_a_key(key: str) -> bool:
    """At a question that wants a number, which takes Enter, Tab, Esc and what a sum could hold."""
    return key in "?[]" if len(key) == 1 else key not in ("enter", "tab", "escape")
