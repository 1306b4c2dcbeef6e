"""Every use of Textual's private parts, each with its reason. They pin its version."""

import codecs
import contextlib
import os
import select
import sys
import time
from typing import Any

from rich.cells import cell_len
from textual import events
from textual._styles_cache import StylesCache
from textual._xterm_parser import XTermParser
from textual.message import Message

from tui import system
from tui.text import SAME_WIDTH

if sys.platform == "win32":
    from textual.drivers.windows_driver import WindowsDriver as StockDriver
else:
    from textual.drivers.linux_driver import LinuxDriver as StockDriver

KITTY_KEYS = "\x1b[>1u"


def forget_closed_widgets() -> None:
    """A cache on this method would keep a thousand closed widgets' rows, and is not public."""
    StylesCache.get_inner_outer.cache_clear()


class TerminalOutput:
    """The terminal as a file whose writes never fail. A closed one is noticed on the input side."""

    def __init__(self) -> None:
        self._waiting: list[str] = []

    def write(self, text: str) -> None:
        self._waiting.append(text)

    def flush(self) -> None:
        data, self._waiting = "".join(self._waiting).encode(errors="replace"), []
        with contextlib.suppress(OSError):
            while data:
                data = data[os.write(1, data) :]


class Driver(StockDriver):
    """Textual has no public way to filter or count its output, or to hear the terminal close."""

    _app: Any

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.context = self._app.context
        self.listening = False
        if not system.WINDOWS:
            output: Any = TerminalOutput()
            self._file = output

    def write(self, data: str) -> None:
        if data == KITTY_KEYS:  # The driver for Windows ignores TEXTUAL_DISABLE_KITTY_KEY.
            return
        if self.context.theme.ascii and not data.isascii():
            data = data.translate(SAME_WIDTH)
            data = "".join(c if c.isascii() else "?" * cell_len(c) for c in data)
        if self.listening:
            data += self.context.backlog.sending(len(data.encode(errors="replace")))
        super().write(data)

    def start_application_mode(self) -> None:
        start: Any = super().start_application_mode
        start()
        self.listening = not system.WINDOWS  # Its console is never at the end of a slow link.

    def stop_application_mode(self) -> None:
        self.listening = False
        while self.context.backlog.answer_expected and os.isatty(0):
            time.sleep(0.01)
        super().stop_application_mode()

    def _request_terminal_sync_mode_support(self) -> None:
        """Ask nothing at the start: after a quick quit, a late answer would land in the shell."""

    def _query_in_band_window_resize(self) -> None:
        """As above."""

    def process_message(self, message: Message) -> None:
        if isinstance(message, events.CursorPosition):
            self.context.backlog.answered()
        else:
            super().process_message(message)

    def run_input_thread(self) -> None:
        """As Textual's for Unix, but a bad byte is skipped, and the end of input ends the app."""
        parser = XTermParser()
        decode = codecs.getincrementaldecoder("utf-8")("ignore").decode
        while not self.exit_event.is_set():
            if select.select([0], [], [], 0.05)[0]:
                try:
                    data = os.read(0, 4096)
                except OSError:
                    data = b""
                if not data:
                    return self._app.leave()
                for message in parser.feed(text) if (text := decode(data)) else ():
                    self.process_message(message)
            for message in parser.tick():
                self.process_message(message)
