"""How far the terminal has fallen behind, so that drawing can wait instead of queueing."""

import time
from collections import deque
from collections.abc import Callable

ASK_POSITION = "\x1b[6n"
FIRST_PROBE, PROBE_EVERY, WINDOW = 24_000, 1500, 6000  # Bytes.
LOST_AFTER, FIRST_ANSWER_WITHIN, ANY_ANSWER_WITHIN = 2, 4, 6  # Seconds.


class Backlog:
    """The output now and then asks where the cursor is. An answer shows what has arrived."""

    def __init__(self) -> None:
        self.on_answer: Callable[[], None] = lambda: None
        self._answers = False
        self._unprobed = 0
        self._probes: deque[tuple[float, int]] = deque(maxlen=1000)

    def sending(self, size: int) -> str:
        """Count `size` bytes, and return what to send after them."""
        self._unprobed += size
        if self._answers:
            due = self._unprobed >= PROBE_EVERY
        else:  # A terminal that never answers is asked just once.
            due = self._unprobed >= FIRST_PROBE and not self._probes
        if not due:
            return ""
        self._probes.append((time.monotonic(), self._unprobed))
        self._unprobed = 0
        return ASK_POSITION

    def answered(self) -> None:
        if not self._answers:
            self._answers, self._unprobed = True, 0
        if self._probes:
            self._probes.popleft()
        self.on_answer()

    @property
    def congested(self) -> bool:
        since = time.monotonic() - LOST_AFTER
        on_their_way = sum(size for sent, size in list(self._probes) if sent > since)
        return self._answers and on_their_way > WINDOW

    @property
    def answer_expected(self) -> bool:
        """Whether one may still arrive. If the app ended now, it would land in the shell."""
        since = time.monotonic() - (ANY_ANSWER_WITHIN if self._answers else FIRST_ANSWER_WITHIN)
        return any(sent > since for sent, _ in list(self._probes))
