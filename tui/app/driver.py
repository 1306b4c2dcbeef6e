"""Textual's terminal driver, made to survive real terminals and slow links."""

import codecs
import contextlib
import os
import select
import time
from collections import deque
from collections.abc import Callable
from typing import Any

from rich.cells import cell_len
from textual import events
from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver
from textual.message import Message

from tui.text import SAME_WIDTH

ASK_POSITION = "\x1b[6n"
PROBE_EVERY, WINDOW = 1500, 6000  # Bytes.


class Link:
    """How far the terminal has fallen behind, so that drawing can wait instead of queueing.

    Every so often the output asks where the cursor is. The answer says: all before it has arrived.
    """

    def __init__(self) -> None:
        self.on_clear: Callable[[], None] = lambda: None
        self.answers = False
        self._unprobed = PROBE_EVERY
        self._probes: deque[tuple[float, int]] = deque(maxlen=100)

    def sending(self, size: int) -> str:
        """Count `size` bytes, and return what to send after them."""
        self._unprobed += size
        if self._unprobed < PROBE_EVERY or (self._probes and not self.answers):
            return ""
        self._probes.append((time.monotonic(), self._unprobed))
        self._unprobed = 0
        return ASK_POSITION

    def answered(self) -> None:
        if not self.answers:
            self.answers, self._unprobed = True, 0
        if self._probes:
            self._probes.popleft()
        self.on_clear()

    @property
    def behind(self) -> int:
        """Bytes on their way. A question that got no answer in two seconds is taken as lost."""
        since = time.monotonic() - 2
        return sum(size for sent, size in list(self._probes) if sent > since) * self.answers

    @property
    def congested(self) -> bool:
        return self.behind > WINDOW


class Output:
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


class Driver(LinuxDriver):
    _app: Any

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._file = Output()  # type: ignore[assignment]
        self._reading = False

    def write(self, data: str) -> None:
        if self._app.look.ascii and not data.isascii():
            data = data.translate(SAME_WIDTH)
            data = "".join(c if c.isascii() else "?" * cell_len(c) for c in data)
        probe = self._app.link.sending(len(data.encode(errors="replace"))) if self._reading else ""
        super().write(data + probe)

    def start_application_mode(self) -> None:
        super().start_application_mode()  # type: ignore[no-untyped-call]
        self._reading = True

    def stop_application_mode(self) -> None:
        self._reading = False
        while self._app.link.behind and os.isatty(self.fileno):
            time.sleep(0.01)  # An answer still on its way would land at the shell's prompt.
        super().stop_application_mode()

    def process_message(self, message: Message) -> None:
        if isinstance(message, events.CursorPosition):
            self._app.link.answered()
        else:
            super().process_message(message)

    def run_input_thread(self) -> None:
        """As Textual's own, but a bad byte is skipped, and the end of input ends the app."""
        parser = XTermParser()
        decode = codecs.getincrementaldecoder("utf-8")("ignore").decode
        while not self.exit_event.is_set():
            if select.select([self.fileno], [], [], 0.05)[0]:
                try:
                    data = os.read(self.fileno, 4096)
                except OSError:
                    data = b""
                if not data:
                    return self._app.leave()
                for message in parser.feed(text) if (text := decode(data)) else ():
                    self.process_message(message)
            for message in parser.tick():
                self.process_message(message)
