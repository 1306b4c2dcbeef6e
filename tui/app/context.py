"""What screens share with whichever app holds them: the theme, timers, and when to draw."""

import asyncio
from collections.abc import Awaitable, Callable

from tui.app.backlog import Backlog
from tui.app.shortcuts import Shortcut
from tui.charts.theme import Theme


class AppContext:
    def __init__(self, theme: Theme, redraw: Callable[[], None]) -> None:
        self.theme, self.redraw = theme, redraw
        self.backlog = Backlog()
        self.common_keys: Callable[[], list[Shortcut]] = list
        self.leaving = False
        self.holding = False
        """Whether drawing is put off for something that is about to arrive."""
        self.unfinished: list[Awaitable[object]] = []
        """What must be over before the next key is handled, such as a new screen's mounting."""
        self._waiting: dict[str, asyncio.TimerHandle] = {}

    def after(self, name: str, seconds: float, callback: Callable[[], object]) -> None:
        """Call `callback` later, in place of whatever was waiting under this name."""
        self.cancel(name)
        self._waiting[name] = asyncio.get_running_loop().call_later(seconds, callback)

    def cancel(self, name: str) -> None:
        if timer := self._waiting.pop(name, None):
            timer.cancel()

    def cancel_all(self) -> None:
        for name in list(self._waiting):
            self.cancel(name)

    def hold_drawing(self, seconds: float) -> None:
        if not self.holding:
            self.holding = True
            self.after("hold", seconds, self.release_drawing)

    def release_drawing(self) -> None:
        self.holding = False
        self.cancel("hold")
        self.redraw()
