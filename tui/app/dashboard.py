"""The instructor's app: it rereads the class folder every second, and runs nobody's code."""

from tui.app.base import BaseApp
from tui.app.screens.classroom import Learners
from tui.charts.theme import Theme
from tui.classroom.reports import WatchedClass


class Dashboard(BaseApp):
    def __init__(self, watched: WatchedClass, theme: Theme) -> None:
        super().__init__(theme)
        self.watched = watched

    def get_default_screen(self) -> Learners:
        return Learners(self.context, self.watched)

    def on_mount(self) -> None:
        self._look_again()

    def _look_again(self) -> None:
        self.context.after("look", 1, self._look_again)
        self.watched.look_again()
        self.redraw()
