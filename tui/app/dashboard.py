"""The instructor's app: it rereads the class folder every second, and runs nobody's code."""

import contextlib

from tui.app.base import BaseApp
from tui.app.screens.classroom import Learners
from tui.charts.theme import Theme
from tui.classroom.folder import ClassFolder
from tui.classroom.reports import read_reports
from tui.course.catalog import Course
from tui.errors import Refusal


class Dashboard(BaseApp):
    def __init__(self, room: ClassFolder, course: Course, look: Theme) -> None:
        super().__init__(look)
        self.room, self.course = room, course
        self.reports = read_reports(room)

    def get_default_screen(self) -> Learners:
        return Learners()

    def on_mount(self) -> None:
        self.after("look", 1, self._look_again)

    def _look_again(self) -> None:
        with contextlib.suppress(Refusal, OSError):
            self.room = ClassFolder.open(self.room.path)  # Latecomers.
        self.reports = read_reports(self.room)
        self.redraw()
        self.after("look", 1, self._look_again)
