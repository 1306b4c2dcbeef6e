"""A scratch Python prompt, with the open step's variables in it."""

from collections.abc import Callable
from dataclasses import dataclass

from tui.charts.figures import Frame
from tui.lab.jobs import BlockJob, Outcome, ScratchLine
from tui.lab.worker import Slot


@dataclass
class Exchange:
    line: str
    outcome: Outcome | None = None
    """None until the line has run."""


class ScratchSession:
    def __init__(self, block: BlockJob, slot: Slot, on_news: Callable[[], None]) -> None:
        self.exchanges: list[Exchange] = []
        self.progress: float | None = None
        self._block, self._slot, self._on_news = block, slot, on_news
        self._width = 76
        self.enter("", self._width)  # To run the block, and learn its variables' names.

    def enter(self, line: str, width: int) -> None:
        """Lines that are typed ahead wait their turn."""
        self.exchanges.append(Exchange(line))
        self._width = width
        if not self._slot.job:
            self._run_next()

    def close(self) -> None:
        self._slot.abandon()

    def _run_next(self) -> None:
        exchange = next((e for e in self.exchanges if e.outcome is None), None)
        if exchange is None:
            return

        def hear(news: Frame | Outcome) -> None:
            if isinstance(news, Frame):
                self.progress = news.progress
            else:
                exchange.outcome, self.progress = news, None
                self._run_next()
            self._on_news()

        self._slot.submit(ScratchLine(self._block, exchange.line, self._width), hear)
