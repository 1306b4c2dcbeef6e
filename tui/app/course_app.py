"""The learner's app: it opens the first screen, and does what needs doing now and then."""

import asyncio
from dataclasses import replace

from tui.app.base import BaseApp
from tui.app.screens.course_keys import ask_consent
from tui.app.screens.lesson import LessonScreen
from tui.charts.guard import warm_up
from tui.charts.theme import Theme
from tui.classroom.member import ClassMember
from tui.course.catalog import Opening
from tui.learner.learner import Learner

SAVE_AFTER = 0.5


class LogitLab(BaseApp):
    TITLE = "Logit Lab"

    def __init__(
        self,
        learner: Learner,
        theme: Theme,
        opening: Opening | None = None,
        member: ClassMember | None = None,
    ) -> None:
        chosen = learner.progress.theme
        super().__init__(replace(theme, mode=chosen) if chosen in ("dark", "light") else theme)
        self.learner, self.member = learner, member
        self.lesson_screen = LessonScreen(self.context, learner, member)
        self._opening = opening or learner.last_place()
        self._save_due = False

    def get_default_screen(self) -> LessonScreen:
        return self.lesson_screen

    def on_mount(self) -> None:
        learner = self.learner
        learner.on_news = self.context.release_drawing
        for store in learner.stores:
            store.on_change = self._save_soon
        if self._opening:
            learner.arrive(self._opening)
        else:
            self.lesson_screen.show_map()
        if not learner.course.bundled:
            self._follow_files()
            if not all(map(learner.may_run, learner.course.with_primers())):
                ask_consent(self.view, learner)
        if self.member:
            self._attend((self.member.NOTICE,))
        self._tell_notices()
        self.redraw()
        self.context.after("warm up", 0.3, warm_up)

    def on_unmount(self) -> None:
        self.learner.worker.close()

    def switch_theme(self) -> None:
        super().switch_theme()
        self.learner.progress.theme = self.context.theme.mode

    def _follow_files(self) -> None:
        self.context.after("files", 0.5, self._follow_files)
        if self.learner.follow_files():
            self.redraw()

    def _save_soon(self) -> None:
        if not self._save_due:
            self._save_due = True
            self.context.after("save", SAVE_AFTER, self._save)

    def _save(self) -> None:
        self._save_due = False
        saving = asyncio.get_running_loop().run_in_executor(None, self.learner.save)
        saving.add_done_callback(self._saved)

    def _saved(self, saving: "asyncio.Future[None]") -> None:
        saving.result()
        if self.is_running:
            self._tell_notices()
            if any(store.unsaved for store in self.learner.stores):
                self.context.after("save again", 5, self._save_soon)

    def _tell_notices(self) -> None:
        if notices := self.learner.take_notices():
            self.view.say(" ".join(notices), "warn")
            self.redraw()

    def _attend(self, untold: tuple[str, ...] = ()) -> None:
        """News waits while the footer is asking something, such as whether to run the lessons."""
        if not self.member:
            return
        untold = tuple(dict.fromkeys([*untold, *self.member.attend()]))
        if untold and not (self.view.choices or self.view.prompt):
            self.view.say(" ".join(untold), "" if untold == (self.member.NOTICE,) else "warn")
            self.redraw()
            untold = ()
        self.context.after("class", 1, lambda: self._attend(untold))
