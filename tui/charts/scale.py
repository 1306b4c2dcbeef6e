"""An axis: its limits, its round ticks, and where a value falls along it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from tui.charts.figures import Axis, Limits
from tui.text import number

HUGE = 1e300  # Values are clamped to this, so that the gap between two can't overflow.


@dataclass(frozen=True)
class AxisScale:
    """On a log scale, `low` and `high` are powers of ten."""

    low: float
    high: float
    log: bool = False

    @classmethod
    def around(cls, values: Iterable[float], axis: Axis) -> "AxisScale":
        """The axis's limits, or else round ones around the values, which seldom need to move."""
        places = [p for p in (place(v, axis.log) for v in values) if p is not None]
        low, high = (None if v is None else place(v, axis.log) for v in axis.lim)
        least, most = min(places, default=0.0), max(places, default=1.0)
        if high is not None:
            least = min(least, high)
        start = least if low is None else low
        end = high if high is not None and high >= start else max(most, start)
        if end - start <= max(abs(start), abs(end), 1e-280) * 1e-9:
            pad = max(abs(start) / 10, 1e-280) if start and not axis.log else 1
            return cls(start - (pad if low is None else 0), start + pad, axis.log)
        step = round_step((end - start) / 6)
        if axis.log and end - start > 0.5:
            step = 1 if end - start > 3 else 0.25
        if low is None:
            start = math.floor(start / step + 1e-9) * step
        if end != high:
            end = math.ceil(end / step - 1e-9) * step
        return cls(start, end, axis.log)

    def share(self, value: float) -> float | None:
        """0 at the low end and 1 at the high end; None for a value that has no place."""
        at = place(value, self.log)
        return None if at is None else max(-1e6, min(1e6, (at - self.low) / (self.high - self.low)))

    def ticks(self, most: int) -> list[tuple[float, str]]:
        """At most about `most` round values, each as its share and its label."""
        span, most = self.high - self.low, max(most, 2)
        if not self.log:
            values = _multiples(self.low, self.high, most)
        elif span < 0.6:
            values = _multiples(10 ** min(self.low, 300), 10 ** min(self.high, 300), most)
        else:
            powers = range(max(math.floor(self.low), -300), min(math.ceil(self.high), 300) + 1)
            stride = math.ceil(span / most)
            if span * 3 <= most or span < 1.3:
                leads = [1, 2, 5]
            elif span < 2:
                leads = [1, 3]
            else:
                leads = [1]
            values = [float(f"{n}e{p}") for p in powers if p % stride == 0 for n in leads]
        places = [(self.share(value), value) for value in values]
        ticks = [(at, value) for at, value in places if at is not None and -1e-6 <= at <= 1 + 1e-6]
        if self.log and any(value >= 1e12 for _, value in ticks):  # Past B, there is no suffix.
            return [(at, number(value, ".3g")) for at, value in ticks]
        return [(at, label(value)) for at, value in ticks]


def place(value: float, log: bool) -> float | None:
    if not math.isfinite(value) or (log and value <= 0):
        return None
    return math.log10(value) if log else max(-HUGE, min(HUGE, value))


def extent(values: Iterable[float], lim: Limits) -> tuple[float, float]:
    """The limits, with the least and greatest finite value standing in for any that are missing."""
    finite = [max(-HUGE, min(HUGE, v)) for v in values if math.isfinite(v)]
    low, high = (None if v is None else place(v, False) for v in lim)
    return (
        min(finite, default=0) if low is None else low,
        max(finite, default=1) if high is None else high,
    )


def round_step(least: float) -> float:
    """The smallest 1, 2 or 5 times a power of ten that is at least `least`."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(n * power for n in (1, 2, 5, 10, 20) if n * power >= least * (1 - 1e-9))


def _multiples(low: float, high: float, most: int) -> list[float]:
    if high - low < 1e-295:
        return []
    step = round_step((high - low) / most)
    while True:
        first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
        if last > first:
            return [i * step for i in range(first, last + 1)]
        step = round_step(step / 2.6)  # One tick alone gives no scale.


def label(value: float) -> str:
    """A tick's label: 0.5, 200, 1k, 10M, 1e-6."""
    for size, suffix in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if size <= abs(value) < size * 1000:
            return f"{value / size:.12g}{suffix}"
    return number(value, ".12g")
