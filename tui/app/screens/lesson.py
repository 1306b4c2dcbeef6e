"""The lesson screen: one step's text, beside or above its experiment."""

import shlex
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from textual.app import ComposeResult

from tui.app.screens.course_map import step_marks
from tui.app.screens.experiment import experiment_keys
from tui.app.screens.view import Key, View
from tui.app.widgets.lab import Lab
from tui.app.widgets.prompt import Prompt
from tui.app.widgets.prose import indented
from tui.app.widgets.reading import Reading
from tui.app.widgets.sheet import Sheet
from tui.charts.cells import Row, wrap
from tui.course.controls import Settings
from tui.course.model import Block, Exercise, Goal, Lesson, Question, Step
from tui.learner.bench import Bench

if TYPE_CHECKING:
    from tui.app.course_app import LogitLab

LEAST_TEXT, USUAL_TEXT = 4, 10  # Rows of text above an experiment, on a narrow screen.
FIRST_FRAME = 0.015  # Seconds to hold a redraw, so that a quick run costs one and not two.


class LessonScreen(View):
    app: "LogitLab"

    def __init__(self) -> None:
        super().__init__()
        self.index = 0
        self.reading: Reading | None = None
        self.text_only = False
        self._lab: Lab | None = None
        self._text_sheet, self._lab_sheet = Sheet(lambda *_: self._text), Sheet(self._lab_rows)
        self._text: list[Row] = []
        self._charts: list[Row] = []
        self._nudged: Question | None = None

    @property
    def lab(self) -> Lab | None:
        """The step's experiment, once the learner has come to it, and it may be run."""
        reading = self.reading
        allowed = reading and reading.shows(Block) and self.app.may_run(reading.record.lesson)
        return self._lab if allowed else None

    def open(
        self,
        lesson: Lesson,
        index: int,
        settings: Settings | None = None,
        like: Reading | None = None,
    ) -> None:
        """With `settings`, go straight to the step's experiment: at its defaults but for those, or
        if there are none, as it was left. With `like`, keep that reading's place.
        """
        self.app.worker.cancel()
        self.index = index = max(0, min(index, len(lesson.steps) - 1))
        record = self.app.progress.of_lesson(lesson)
        step = lesson.steps[index] if lesson.steps else Step(lesson.title, 1)
        self.reading, self._lab, self.text_only = Reading(record, step), None, False
        self.prompt = None
        if like:
            self.reading.scroll, self.reading.skipped = like.scroll, like.skipped
        if step.block:
            bench = Bench(record, step, step.block, self.app.worker, self._on_news)
            self._lab = Lab(bench)
            if settings is not None:
                self.reading.skip_to_block()
                bench.settings = bench.code.restore(settings or bench.settings)
        if step.id:
            record.set("seen", step.id, True)
            record.set("at", "step", step.id)
            self.app.progress.store.set("position", f"{lesson.id}/{step.id}")
        self.run()

    def run(self) -> None:
        if lab := self.lab:
            lab.slow = False
            lab.bench.run()
            self.app.hold_drawing(FIRST_FRAME)
            self.app.after("slow", 0.15, partial(self._say_running, lab))

    def _say_running(self, lab: Lab) -> None:
        if lab.bench.running:
            lab.slow = True
            self.redraw()

    def _on_news(self) -> None:
        self.app.hold_drawing(0)
        self.redraw()

    def on_screen_resume(self) -> None:
        if (lab := self.lab) and not (lab.bench.finished or lab.bench.running):
            self.run()  # Its run gave way to an exercise's checks, or to the course map.

    def body(self) -> ComposeResult:
        yield self._text_sheet
        yield self._lab_sheet

    def heading(self) -> tuple[str, Row]:
        if not self.reading:
            return "", []
        lesson, ids = self.reading.record.lesson, self.app.course.ids
        number = f"{ids.index(lesson.id) + 1}. " if lesson.id in ids else ""
        hand = [("hand raised  ", "warn bold")] if self.app.member and self.app.member.hand else []
        form = " step {} of {}" if self.wide else "{}/{}"
        place = (form.format(self.index + 1, len(lesson.steps)), "dim")
        return number + lesson.title, [*hand, *step_marks(self.reading.record, self.index), place]

    def lay_out(self, width: int, height: int) -> None:
        if not self.reading:
            return
        lab, wide, look = self.lab, self.wide, self.look
        zoomed, active = bool(lab and lab.zoomed), not self.reading.asking
        beside = wide and self._lab is not None and not self.text_only
        pane = min(max(width * 5 // 12 - 2, 44), 80) if beside else width
        self._text = self._read(self.reading, min(pane - 3 - beside, 86))
        if lab:
            lab.goals = [part for part in self.reading.parts if isinstance(part, Goal)]
        self._text_sheet.display = not zoomed
        self._text_sheet.styles.width = pane
        self._lab_sheet.display = beside or bool(lab and not self.text_only)
        if lab and (zoomed or beside):
            self._charts = lab.rows(
                width - (0 if zoomed else pane) - 2, height - wide, look, active
            )
            self._charts = [[]] * wide + self._charts
        elif lab and not self.text_only:
            aim = height - min(len(self._text) + 1, USUAL_TEXT)
            self._charts = lab.rows(width - 2, height - LEAST_TEXT, look, active, aim)
        else:
            waiting = "The experiment appears here once you have made your prediction."
            if self.reading.shows(Block):
                waiting = "This lesson's code hasn't been allowed to run."
            self._charts = [[]] * (height // 2 - 1) + wrap(
                [(waiting, "dim")], width - pane - 3, look
            )
        self._lab_sheet.styles.height = "1fr" if wide or zoomed else len(self._charts)
        height -= len(self._charts) if lab and not (wide or zoomed or self.text_only) else 0
        top = wide or height > len(self._text) + 1
        rows = indented(self._text, [(" " * (1 + wide), "")])
        self._text = [[]] * top + self.reading.scroll.window(
            rows, pane, height - top, "Space for more"
        )

    def _read(self, reading: Reading, width: int) -> list[Row]:
        lesson, rows = reading.record.lesson, reading.rows(width, self.look)
        notices = [f"{p.path.name}:{p.line}: {p.message}" for p in lesson.problems[:5]]
        if not self.app.may_run(lesson):
            notices.append("This lesson's code is off until you agree to run it: press y.")
        for notice in notices:
            rows = [*wrap([(notice, "warn")], width, self.look), [], *rows]
        return rows

    def _lab_rows(self, width: int, height: int) -> list[Row]:
        return indented(self._charts, [(" ", "")])

    def own_keys(self) -> Iterator[Key]:
        if not (reading := self.reading):
            return
        app, lab, scroll, lesson = self.app, self.lab, reading.scroll, reading.record.lesson
        allowed = app.may_run(lesson)
        exercise = reading.step.exercise if reading.shows(Exercise) and allowed else None
        yield Key("y", app.ask_consent, "", "y:allow this course's code", not allowed)
        yield from self._question_keys(reading)
        write = partial(self.write_exercise, reading)
        passed = exercise and reading.record.get("passed", exercise.id, "")
        hint = "e:your code" if passed else "e:write it"
        yield Key("e", write, "write the exercise, or else edit the block", hint, exercise)
        read_on = "Space:next step" if scroll.at_end or (lab and lab.zoomed) else "Space:read on"
        read_on *= not (reading.asking and scroll.at_end)
        first, others = experiment_keys(self, lab, not reading.asking) if lab else ([], [])
        yield Key("space", self._read_on, "read on, and then go to the next step", read_on)
        yield from first
        yield Key("n", partial(self.turn, 1), "next step", "n p:step")
        yield Key("p", partial(self.turn, -1), "previous step")
        yield Key("]", partial(self._turn_lesson, 1), "next lesson")
        yield Key("[", partial(self._turn_lesson, -1), "previous lesson")
        yield Key("m escape", app.show_map, "the course map", "m:map")
        yield from others
        yield Key("o", self._toggle_text, "only the text, or back", "o:text only", lab)
        yield Key("pagedown", partial(scroll.page, 1), "page down the text")
        yield Key("b pageup", partial(scroll.page, -1), "page up the text")
        yield Key("j down", partial(scroll.by, 1), "scroll the text down")
        yield Key("k up", partial(scroll.by, -1), "scroll the text up")
        yield Key("l", partial(self._say_link, reading), "the command that reopens this step")
        yield from app.course_keys()

    def _question_keys(self, reading: Reading) -> Iterator[Key]:
        def move(question: Question, by: int) -> None:
            reading.cursor = (reading.cursor + by) % len(question.options)
            reading.spotlight = question

        def pick(question: Question, index: int) -> None:
            self._settle(question, question.options[index].text)

        if (question := reading.open_question) and question.within is None:
            asking = reading.asking
            yield Key(
                "down tab", partial(move, question, 1), "choose an answer", "↑↓:choose", asking
            )
            yield Key("up shift+tab", partial(move, question, -1), when=asking)
            yield Key(
                "enter",
                partial(pick, question, reading.cursor),
                "give that answer",
                "Enter:answer",
                asking,
            )
            yield from (
                Key(str(i + 1), partial(pick, question, i)) for i in range(len(question.options))
            )
        elif question:
            ask = partial(self._ask_number, question, "")
            yield Key("enter", ask, "type an answer", "Enter:answer", reading.asking)
        if question:
            skip = partial(self._settle, question, None)
            yield Key("s escape" if reading.reopened else "s", skip, "skip the question", "s:skip")
        if not reading.asking and (again := reading.unsettled):
            hint = "a:try again" if reading.record.get("answer", again.id, "") else ""
            yield Key("a", partial(self.reopen, again), "answer the question (again)", hint)

    def type_into(self, text: str) -> None:
        question = self.reading and self.reading.asking
        if question and question.within is not None and text[:1] in tuple("0123456789.-−"):
            self._ask_number(question, text)

    def _ask_number(self, question: Question, start: str) -> None:
        accept = partial(self._settle, question)
        self.prompt = Prompt("Your answer", accept, start, "Enter answers, Esc cancels", False)
        if self.reading:
            self.reading.spotlight = question

    def reopen(self, question: Question) -> None:
        if self.reading:
            self.reading.reopened = self.reading.spotlight = question
            if self._lab:
                self._lab.zoomed = False

    def _settle(self, question: Question, given: str | None) -> None:
        if self.reading:
            was_showing = self.lab
            self.reading.close(question, given and given.strip())
            if not was_showing:
                self.run()

    def _read_on(self) -> None:
        if not (reading := self.reading):
            return
        if not reading.scroll.at_end and not (self.lab and self.lab.zoomed):
            reading.scroll.page(1)
        elif reading.asking and self._nudged is not reading.asking:
            self._nudged = reading.asking
            self.say("Make a prediction first, or press s to skip it.")
        else:
            self.turn(1)

    def turn(self, by: int) -> None:
        if self.reading and 0 <= self.index + by < len(self.reading.record.lesson.steps):
            self.open(self.reading.record.lesson, self.index + by)
        else:
            self._turn_lesson(by, 0 if by > 0 else 999)

    def _turn_lesson(self, by: int, index: int = 0) -> None:
        ids = self.app.course.ids
        here = self.reading.record.lesson.id if self.reading else ""
        if here in ids and 0 <= (there := ids.index(here) + by) < len(ids):
            self.open(self.app.course[ids[there]], index)
        elif by > 0:
            self.app.show_map().say("That was the last step. The map shows what is left to do.")

    def _toggle_text(self) -> None:
        self.text_only = not self.text_only
        if self._lab:
            self._lab.zoomed = False

    def _say_link(self, reading: Reading) -> None:
        course, place = self.app.course, f"{reading.record.lesson.id}/{reading.step.id}"
        folder = [] if course.bundled else ["--lessons", str(course.source.resolve())]
        settings = self._lab.bench.assignments() if self._lab else []
        options = [word for setting in settings for word in ("--set", setting)]
        self.say(shlex.join(["logitlab", *folder, place, *options]))

    def write_exercise(self, reading: Reading) -> None:
        from tui.app.screens.exercise import ExerciseScreen  # The editor is slow to import.

        for exercise in reading.step.all(Exercise):
            self.app.push_screen(ExerciseScreen(reading, exercise, self.rerun_later))

    def edit_block(self) -> None:
        from tui.app.screens.editing import BlockScreen

        if self._lab:
            self.app.push_screen(BlockScreen(self._lab.bench, self.rerun_later))

    def rerun_later(self) -> None:
        """The code has changed, so run it when this screen is next shown."""
        if self._lab:
            self._lab.bench.stop()
            self._lab.bench.load()
            self._lab.bench.finished = False
