"""A terminal that only records while the clock runs, and works out what it showed afterwards."""

import math
import os
import re
import select
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path
from time import perf_counter

from engine import softmax
from tests.terminal import KEYS, PATIENCE, Terminal

# Right five times and left five times, from temperature 1, and picnic's chance after each key.
SWAY = [
    (key, f"{softmax([0.8, 0.3, 0.5], temperature)[0]:.1%}")
    for key, stops in (("right", (1.2, 1.5, 2, 2.5, 3)), ("left", (2.5, 2, 1.5, 1.2, 1)))
    for temperature in stops
]


@dataclass
class Answer:
    """All that came between one key and the next, as (when, bytes)."""

    pressed: float
    expected: str = ""
    chunks: list = field(default_factory=list)

    @property
    def size(self):
        return sum(len(data) for _, data in self.chunks)


class Tape(Terminal):
    def __init__(self, command, rate=math.inf, delay=0, **options):
        """The link carries `rate` bytes a second, and takes `delay` seconds in each direction."""
        self.answers = [Answer(perf_counter())]
        super().__init__(command, **options)
        self.rate, self.delay, self._free, self._tail = rate, delay, 0, b""
        self._down, self._up = deque(), deque()

    def fileno(self):
        return self.fd

    def hit(self, key, expected=""):
        self.answers.append(Answer(perf_counter(), expected))
        self._up.append((perf_counter() + self.delay, KEYS.get(key, key)))
        self.deliver()

    def time_to_show(self, *texts):
        """Seconds from the last key, or the start, to the write after which all of these show."""
        answer, shown = self.answers[-1], None
        while shown is None:
            assert perf_counter() < answer.pressed + PATIENCE, f"No {texts} in:\n{self.text}"
            record([self], 0.1)
            self.screen.write_process_input = lambda _: None
            for when, data in answer.chunks:
                self.stream.feed(data)
                same_write = shown is None or when - shown < 0.002  # It may arrive in pieces.
                if same_write and all(text in self.words for text in texts):
                    shown = when
            answer.chunks, self.screen.write_process_input = [], self.type
        return shown - answer.pressed

    def take(self):
        data = self.receive(0)
        self._free = max(self._free, perf_counter()) + len(data) / self.rate
        self._down.extend([(self._free + self.delay, data)] * bool(data))

    def deliver(self):
        while self._down and self._down[0][0] <= perf_counter():
            when, data = self._down.popleft()
            self.answers[-1].chunks.append((when, data))
            asked, self._tail = (self._tail + data).count(b"\x1b[6n"), data[-3:]
            self._up.extend([(when + self.delay, "\x1b[1;1R")] * asked)
        while self._up and self._up[0][0] <= perf_counter():
            self.type(self._up.popleft()[1])

    def replay(self):
        """For each key that expects a text: (seconds to the last change before the next, bytes)."""
        self.screen.write_process_input = lambda _: None
        results = []
        for answer in self.answers:
            finished, before = None, self.text if answer.expected else ""
            for when, data in answer.chunks:
                self.stream.feed(data)
                now = self.text if answer.expected else ""
                if now != before and answer.expected in self.words:
                    finished = when
                before = now
            if answer.expected:
                results.append(((finished or math.inf) - answer.pressed, answer.size))
        self.answers, self.screen.write_process_input = [Answer(perf_counter())], self.type
        return results


def record(tapes, seconds):
    end = perf_counter() + seconds
    while (left := end - perf_counter()) > 0:
        slow = any(tape.delay for tape in tapes)
        for tape in select.select(tapes, [], [], min(left, 0.001) if slow else left)[0]:
            tape.take()
        for tape in tapes:
            tape.deliver()


def cpu_seconds(pids):
    stats = (Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in pids)
    return sum(int(stat[11]) + int(stat[12]) for stat in stats) / os.sysconf("SC_CLK_TCK")


def megabytes(pids):
    """Proportional set size: a page that several processes share is split between them."""
    texts = (Path(f"/proc/{pid}/smaps_rollup").read_text() for pid in pids)
    return sum(int(re.search(r"Pss: *(\d+)", text)[1]) for text in texts) * 1024 / 1e6
