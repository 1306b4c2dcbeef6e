"""The learner's app: which screen is showing, and what is saved."""

import asyncio
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from tui.app.base import BaseApp
from tui.app.screens.course_map import CourseMap
from tui.app.screens.lesson import LessonScreen
from tui.app.screens.search import Search
from tui.app.screens.view import Key
from tui.charts.guard import warm_up
from tui.charts.theme import Theme
from tui.course import search
from tui.course.catalog import Course, Opening
from tui.course.controls import Settings
from tui.course.model import Lesson
from tui.errors import Refusal
from tui.lab.worker import Worker
from tui.learner.progress import Progress, Record

if TYPE_CHECKING:
    from tui.classroom.member import ClassMember

SAVE_AFTER = 0.5


class LogitLab(BaseApp):
    TITLE = "Logit Lab"

    def __init__(
        self,
        course: Course,
        progress: Progress,
        worker: Worker,
        look: Theme,
        opening: Opening | None = None,
        member: "ClassMember | None" = None,
    ) -> None:
        super().__init__(look)
        self.course, self.progress, self.worker, self.member = course, progress, worker, member
        self.lesson_screen = LessonScreen()
        self._opening = opening
        self._save_due = self._authoring = False
        if progress.get("theme", look.mode) != look.mode:
            super().switch_theme()

    def get_default_screen(self) -> LessonScreen:
        return self.lesson_screen

    def on_mount(self) -> None:
        self.progress.store.on_change = self._save_soon
        if opening := self._opening or self._last_place():
            lesson, index, settings = opening
            self.resume(lesson) if index is None else self.go(lesson, index, settings)
            if settings and (lab := self.lesson_screen.lab):
                lab.bench.set(settings)
        else:
            self.show_map()
        if not self.course.bundled:
            self._watch_files()
            if not all(map(self.may_run, self.course)):
                self.ask_consent()
        if self.member:
            self.view.say(self.member.NOTICE)
            self._attend()
        self._tell_notices()
        self.after("warm", 0.5, partial(asyncio.get_running_loop().run_in_executor, None, warm_up))

    def on_unmount(self) -> None:
        self.worker.close()

    def _last_place(self) -> Opening | None:
        lesson, _, step = self.progress.get("position", "").partition("/")
        if lesson not in self.course.paths:
            return None
        return self.course[lesson], self.course[lesson].find(step), None

    def records(self) -> list[Record]:
        return [self.progress.of_lesson(lesson) for lesson in self.course]

    def go(self, lesson: Lesson, index: int, settings: Settings | None = None) -> LessonScreen:
        while len(self.screen_stack) > 1:
            self.pop_screen()
        self.lesson_screen.open(lesson, index, settings)
        return self.lesson_screen

    def resume(self, lesson: Lesson) -> None:
        self.go(lesson, lesson.find(self.progress.of_lesson(lesson).get("at", "step", "")) or 0)

    def show_map(self) -> CourseMap:
        self.worker.cancel()
        here, ids = self.progress.get("position", "").partition("/")[0], self.course.ids
        self.push_screen(screen := CourseMap(ids.index(here) if here in ids else 0))
        return screen

    def course_keys(self) -> Iterator[Key]:
        def find() -> None:
            self.push_screen(Search(search.index(self.course)))

        if member := self.member:
            yield Key("J", self._join, "join the instructor", "J:join", member.invitation)
            hint = "h:lower hand" if member.hand else "h:raise hand"
            yield Key("h", self.raise_hand, "raise or lower your hand", hint)
            yield Key("H", partial(self.view.say, member.NOTICE), "what the instructor can see")
        yield Key("/", find, "search, and the glossary", "/:search")

    def switch_theme(self) -> None:
        super().switch_theme()
        self.progress.store.set("theme", self.look.mode)

    # Someone else's course.

    def may_run(self, lesson: Lesson) -> bool:
        return self._authoring or self.progress.trusts(lesson)

    def ask_consent(self) -> None:
        lessons = list(self.course)

        def agree(authoring: bool) -> None:
            self._authoring = authoring
            self.progress.trust(lessons)
            if self.screen is self.lesson_screen:
                self.lesson_screen.run()

        self.view.offer(
            f"The lessons in {self.course.source} are programs, and would run with your rights. "
            "Run them only if you trust where they came from.",
            Key("y", partial(agree, False), hint="y:run them"),
            Key("a", partial(agree, True), hint="a:and my edits, until I quit"),
            Key("n", lambda: None, hint="n:only read"),
            Key("q", self.exit, hint="q:quit"),
        )

    def _watch_files(self) -> None:
        screen = self.lesson_screen
        if self.course.rescan():
            old = screen.reading
            if old and (id := old.record.lesson.id) in self.course.paths:
                lesson = self.course[id]
                if lesson is not old.record.lesson:
                    index = lesson.find(old.step.id)
                    screen.open(lesson, screen.index if index is None else index, like=old)
            self.redraw()
        self.after("files", 0.5, self._watch_files)

    # Saving.

    def _save_soon(self) -> None:
        if not self._save_due:
            self._save_due = True
            self.after("save", SAVE_AFTER, self._save)

    def _save(self) -> None:
        self._save_due = False
        saving = asyncio.get_running_loop().run_in_executor(None, self.progress.store.save)
        saving.add_done_callback(lambda _: self.after("saved", 0, self._tell_notices))

    def _tell_notices(self) -> None:
        if notices := self.progress.store.take_notices():
            self.view.say(" ".join(notices), "warn")
            self.redraw()

    # The classroom.

    def raise_hand(self) -> None:
        if self.member:
            self.member.hand = not self.member.hand
            self.view.say("Your hand is raised." if self.member.hand else "Your hand is lowered.")

    def _attend(self) -> None:
        if self.member:
            if news := self.member.attend():
                told = self.view.message and self.view.message[0][0] == self.member.NOTICE
                how = " In a lesson, press J to join." * bool(self.member.invitation)
                self.view.say(f"{self.member.NOTICE} " * bool(told) + news + how, "warn")
                self.redraw()
            self.after("class", 1, self._attend)

    def _join(self) -> None:
        if self.member and (invitation := self.member.invitation):
            self.member.invitation = None
            try:
                lesson, index, settings = self.course.opening(
                    invitation.target, invitation.settings
                )
            except Refusal as refusal:
                return self.view.say(str(refusal), "bad")
            self.go(lesson, index or 0, settings or None)
