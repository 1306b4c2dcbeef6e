"""What the learner's app and the instructor's dashboard share: keys, pacing and a clean exit."""

import asyncio
import contextlib
import gc
import os
import signal
import threading
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from textual import events
from textual.app import App

from tui.app.context import AppContext
from tui.app.error_log import log_error
from tui.app.private_textual import Driver
from tui.app.screens.key_list import KeyList
from tui.app.screens.view import View
from tui.app.shortcuts import Purpose, Shortcut
from tui.charts.theme import Theme
from tui.errors import Refusal


class BaseApp(App[None], inherit_bindings=False):
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, theme: Theme) -> None:
        self.context = AppContext(theme, self.redraw)
        self.context.common_keys = self.common_keys
        super().__init__(driver_class=Driver, ansi_color=True)
        self._call_soon: Callable[[Callable[[], object]], object] = lambda _: None
        self._pause = contextlib.ExitStack()
        self._paused_at: tuple[object, object] | None = None

    @property
    def view(self) -> View:
        assert isinstance(self.screen, View)
        return self.screen

    def get_css_variables(self) -> dict[str, str]:
        """Textual's own widgets take our colours."""
        theme = self.context.theme
        names = ("paper", "panel", "text", "faint")
        ours = {f"lab-{n}": theme.colours()[n] if theme.tints else "ansi_default" for n in names}
        ours["lab-chosen"] = "none" if theme.tints else "bold"
        return super().get_css_variables() | ours

    # Starting and ending.

    def start(self) -> None:
        """Run until the user quits, the process is told to end, or the terminal goes away."""
        for name in ("SIGTERM", "SIGHUP", "SIGINT", "SIGBREAK"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), lambda *_: self.leave())
        self.run(mouse=False)  # The mouse stays the terminal's, for selecting and copying.

    def on_mount(self) -> None:
        loop = asyncio.get_running_loop()
        loop.set_exception_handler(self._on_stray_error)
        self._call_soon = lambda callback: loop.call_soon_threadsafe(self.call_next, callback)
        self.context.backlog.on_answer = self._on_answer
        gc.freeze()  # Going through all that was imported would now and then delay a key.
        gc.enable()
        if self.context.leaving:
            self.exit()

    def on_unmount(self) -> None:
        self.context.cancel_all()

    def leave(self) -> None:
        """Quit. This can be called from any thread, or from a signal handler."""
        if not self.context.leaving:  # A terminal that has stopped reading can't keep us alive.
            last_resort = threading.Timer(8, os._exit, [1])
            last_resort.daemon = True
            last_resort.start()
        self.context.leaving = True
        with contextlib.suppress(RuntimeError):  # It has ended already.
            self._call_soon(self.exit)

    # Keys.

    async def on_event(self, event: events.Event) -> None:
        """Each key is dealt with wholly before the next, so typing ahead of the screen is safe."""
        if not isinstance(event, (events.Key, events.Paste)):
            return await super().on_event(event)
        with self.reporting_errors():
            if isinstance(event, events.Paste):
                self.view.paste(event.text)
            elif event.key in ("ctrl+c", "ctrl+q"):
                self.exit()
            else:
                await self.view.press(event)
        while self.context.unfinished:
            with self.reporting_errors():
                await self.context.unfinished.pop(0)
        self.redraw()

    def common_keys(self) -> list[Shortcut]:
        listing, tints = isinstance(self.screen, KeyList), self.context.theme.tints
        return [
            Shortcut(
                "d", self.switch_theme, "dark or light colours", when=tints, purpose=Purpose.OTHER
            ),
            Shortcut("?", self._list_keys, hint="keys", when=not listing, pinned=True),
            Shortcut("q ctrl+c", self.exit, "quit", "quit", pinned=True),
        ]

    def switch_theme(self) -> None:
        theme = self.context.theme
        self.context.theme = replace(theme, mode="light" if theme.mode == "dark" else "dark")
        self.refresh_css(animate=False)

    def _list_keys(self) -> None:
        self.view.open(KeyList(self.context, self.view.keys()))

    # Errors.

    @contextlib.contextmanager
    def reporting_errors(self) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self.view.say(str(refusal), "bad")
        except Exception as error:
            self.view.say(log_error(error), "bad")

    def _on_stray_error(self, _: asyncio.AbstractEventLoop, details: dict[str, Any]) -> None:
        """For an error in a timer, or in hearing from the worker."""
        message = log_error(details.get("exception") or RuntimeError(details["message"]))
        if self.screen_stack:
            self.view.say(message, "bad")
            self.redraw()

    # Drawing.

    def redraw(self) -> None:
        if not self.is_running or not self.screen_stack or not self.view.is_mounted:
            return
        view, congested = self.view, self.context.backlog.congested
        self._pause_painting(congested)
        with self.reporting_errors():
            view.update()
        if not (congested or self.context.holding):
            with self.reporting_errors():
                view.draw_body()
            view.draw_frame()

    def _pause_painting(self, congested: bool) -> None:
        """While the terminal is behind, Textual's own widgets must wait too."""
        if congested:
            self.context.after("backlog", 0.25, self.redraw)
            if self._paused_at is None:
                self._paused_at = self.screen, self.size
                self._pause.enter_context(self.batch_update())
        elif self._paused_at:
            self._pause.close()
            if self._paused_at != (self.screen, self.size):  # Its painting was dropped.
                self.screen.refresh()
            self._paused_at = None
            self.screen.check_idle()

    def _on_answer(self) -> None:
        if self._paused_at and not self.context.backlog.congested:
            self._call_soon(self.redraw)
