"""What the learner's app and the instructor's dashboard share: keys, pacing and a clean exit."""

import asyncio
import gc
import signal
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from textual import events
from textual.app import App

from tui.app.driver import Driver, Link
from tui.app.screens.pager import Pager, help_rows
from tui.app.screens.view import Key, View
from tui.charts.theme import Theme


class BaseApp(App[None], inherit_bindings=False):
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, look: Theme) -> None:
        super().__init__(driver_class=Driver, ansi_color=True)
        self.look, self.link = look, Link()
        self.leaving = False
        self._alarms: dict[str, asyncio.TimerHandle] = {}
        self._holding = self._postponed = False

    @property
    def view(self) -> View:
        assert isinstance(self.screen, View)
        return self.screen

    def redraw(self) -> None:
        if self._screen_stack:  # News can still arrive while the app is closing.
            self.view.redraw()

    def start(self) -> None:
        """Run until the user quits, the process is told to end, or the terminal goes away."""
        for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
            signal.signal(number, lambda *_: self.leave())
        self.run(mouse=False)  # The mouse stays the terminal's, for selecting and copying.

    def on_mount(self) -> None:
        self.link.on_clear = self._link_cleared
        gc.freeze()  # Going through all that was imported would now and then delay a key.
        gc.enable()
        if self.leaving:
            self.exit()

    def leave(self) -> None:
        """Quit. This can be called from any thread, or from a signal handler."""
        self.leaving = True
        signal.alarm(5)  # A terminal that has stopped reading can't keep the process alive.
        self._soon(self.exit)

    def _soon(self, callback: Callable[[], Any]) -> None:
        if self._loop and not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self.call_next, callback)

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, (events.Key, events.Paste)):
            return await super().on_event(event)
        if isinstance(event, events.Paste):
            self.view.paste(event.text)
        elif event.key in ("ctrl+c", "ctrl+q"):
            self.exit()
        else:
            await self.view.press(event)
        if not self.view.is_mounted:  # The next key may be for a widget of the new screen.
            await self.view._mounted_event.wait()
        self.redraw()

    def common_keys(self) -> Iterator[Key]:
        yield Key("d", self.switch_theme, "dark or light colours", when=self.look.tints)
        yield Key("?", self._help, "this list", "?:keys", self.view.id != "help")
        yield Key("q ctrl+c", self.exit, "quit", "q:quit")

    def switch_theme(self) -> None:
        self.look = replace(self.look, mode="light" if self.look.mode == "dark" else "dark")

    def _help(self) -> None:
        pager = Pager("Keys", partial(help_rows, self.view.keys()), closes="?")
        pager.id = "help"
        self.push_screen(pager)

    def after(self, name: str, seconds: float, callback: Callable[[], object]) -> None:
        """Call `callback` later, in place of whatever was waiting under this name."""

        def ring() -> None:
            if self.is_running and self._screen_stack:
                with self._context():
                    callback()

        if name in self._alarms:
            self._alarms[name].cancel()
        self._alarms[name] = asyncio.get_running_loop().call_later(seconds, ring)

    def hold_drawing(self, seconds: float) -> None:
        """Put off drawing until something that is on its way arrives, or this long has passed."""
        if seconds and not self._holding:
            self.after("hold", seconds, self._release)
        elif not seconds and "hold" in self._alarms:
            self._alarms["hold"].cancel()
        self._holding = bool(seconds)

    def _release(self) -> None:
        self._holding = False
        self.redraw()

    def must_wait(self) -> bool:
        """Whether drawing should wait. If so, it is asked for again when it needn't."""
        self._postponed = self.link.congested
        if self._postponed:
            self.after("link", 0.25, self.redraw)
        return self._holding or self._postponed

    def _link_cleared(self) -> None:
        if self._postponed and not self.link.congested:
            self._soon(self.redraw)
