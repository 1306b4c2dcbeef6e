"""A fitted scaling law with its error bars, and the reasons to doubt it."""

from collections.abc import Iterator
from dataclasses import replace
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Array
from engine.powerlaw import straight_line
from engine.scaling import Fit, OnProgress, Runs, affordable, compute, quietly


class Doubt(Enum):
    """A reason why the runs may not pin the law down."""

    SAME_PARAMS = auto()
    SAME_TOKENS = auto()
    LOCKSTEP = auto()  # Tokens rise in step with parameters.
    TWO_VALUES = auto()  # Of one size, where a curve needs three.
    ONE_BUDGET = auto()
    FEW_RUNS = auto()
    NO_FALL = auto()  # The loss doesn't clearly fall with a size.
    LOOSE_EXPONENT = auto()
    LOOSE_FLOOR = auto()
    POOR_FIT = auto()


Finding = tuple[Doubt, dict[str, Any]]  # A doubt, and the names and numbers behind it.


class Undetermined(ValueError):
    """There are too few different runs to fit any law at all."""


class Forecast(NamedTuple):
    """A predicted loss. low and high are the bootstrap's range, or None if there is none."""

    params: float | None
    tokens: float | None
    loss: float
    low: float | None
    high: float | None
    reach: dict[str, float]  # For each size, how many times it lies beyond the runs'.


class Study:
    """All that a table of runs can tell: `law`, its `constants`, their `intervals`, and `doubts`.

    `laws` holds the bootstrap's laws. It is empty when the runs are too few to be resampled.
    Given the source's `floor`, E is held there, so that no forecast or range goes below it.
    """

    def __init__(
        self, runs: Runs, progress: OnProgress = quietly, floor: float | None = None
    ) -> None:
        self.runs, self.doubts = separable(runs)
        sizes = self.runs.sizes
        unknowns, different = 1 + 2 * len(sizes), count_different(*sizes.values())
        if different < unknowns:
            raise Undetermined(
                f"A law's {unknowns} constants need at least {unknowns} runs of different sizes, "
                f"and there are {different}."
            )
        self.fit = fit = Fit(self.runs, progress=progress, floor=floor)
        self.law, self.objective = fit.law, fit.objective
        self.sizes = [np.ones(1) if s is None else s for s in (self.runs.params, self.runs.tokens)]
        self.predicted = self.law.loss(*self.sizes)
        self.typical_miss = float(np.median(np.abs(self.predicted / self.runs.loss - 1)))

        # Some shapes of table fit many laws equally well, and no resampling can reveal that.
        gaps = list(missing_runs(sizes))
        self.laws = fit.bootstrap() if different > unknowns and not gaps else []
        if different < 2 * unknowns:
            facts = {"constants": unknowns, "different": different, "enough": 2 * unknowns}
            gaps.append((Doubt.FEW_RUNS, facts))
        self.constants: dict[str, float | None] = dict(self.law._asdict())
        for size, names in ((self.runs.params, ("A", "alpha")), (self.runs.tokens, ("B", "beta"))):
            if size is None:
                self.constants |= dict.fromkeys(names)
        self.intervals = dict.fromkeys(self.constants, None) | {
            name: fit.interval(value, [getattr(law, name) for law in self.laws])
            for name, value in self.constants.items()
            if value is not None and self.laws
        }
        self.doubts += [*gaps, *self.loose_constants()]

    def loose_constants(self) -> Iterator[Finding]:
        """Doubts that show only after the fit."""
        terms = self.law.terms(*self.sizes)
        for name, label, term in zip(("alpha", "beta"), self.runs.labels, terms, strict=True):
            if (exponent := self.constants[name]) is None:
                continue
            low, high = self.intervals[name] or (exponent, exponent)
            facts = {"exponent": name, "size": label}
            if exponent <= 0 or np.ptp(term) < max(self.typical_miss, 1e-4) * self.runs.loss.min():
                yield Doubt.NO_FALL, facts
            elif high > 3 * low:
                yield Doubt.LOOSE_EXPONENT, facts | {"low": low, "high": high}
        low, _ = self.intervals["E"] or (self.law.E, None)
        if low < 0.05 * self.runs.loss.min():
            yield Doubt.LOOSE_FLOOR, {}
        if self.typical_miss > 0.03:
            yield Doubt.POOR_FIT, {"miss": self.typical_miss}

    def rows(self) -> list[tuple[str, float, float | None, float | None]]:
        """(name, value, low, high) for each constant of the law."""
        rows = []
        for name, value in self.constants.items():
            if value is not None:
                low, high = self.intervals[name] or (None, None)
                rows.append((name, value, low, high))
        return rows

    @property
    def scale(self) -> tuple[str, Array]:
        """The name and amount of what each run used up: its FLOP, or else its only size."""
        sizes = self.runs.sizes
        return ("FLOP", compute(*self.sizes)) if len(sizes) == 2 else next(iter(sizes.items()))

    def best_sizes(self, amounts: Array) -> tuple[Array, Array]:
        """The best N and D for these amounts of the `scale`. NaN if the law has no best."""
        if len(self.runs.sizes) == 1:
            return amounts, amounts  # The law ignores the size that it doesn't have.
        if min(self.law[1:]) <= 0:
            return amounts * np.nan, amounts * np.nan
        params = np.clip(self.law.best_size(amounts), 1, amounts)
        return params, affordable(amounts, params)

    def frontier(self, amount: float) -> tuple[Array, Array]:
        """Amounts from the least run's up to this one, and the law's best loss for each."""
        ends = np.append(self.scale[1], amount)
        amounts = np.geomspace(ends.min(), ends.max(), 50)
        return amounts, self.law.loss(*self.best_sizes(amounts))

    def forecast(self, amount: float) -> Forecast | None:
        """The best run for this amount of the `scale`, or None if the law has no best run."""
        params, tokens = map(float, self.best_sizes(np.array(amount)))
        return self.predict(params, tokens) if params > 0 else None

    def predict(self, params: float, tokens: float, floor: float = 0.0) -> Forecast:
        """The loss of one run, and how far it lies outside those that were fitted.

        A fitted E can lie under the source's true `floor`, so the forecast is cut off there.
        """
        known = self.runs.params is not None, self.runs.tokens is not None
        wanted = [size for size, used in zip((params, tokens), known, strict=True) if used]
        reaches = {
            label: beyond(size, seen)
            for size, (label, seen) in zip(wanted, self.runs.sizes.items(), strict=True)
        }
        if all(known):
            reaches["compute"] = beyond(float(compute(params, tokens)), self.scale[1])
        loss = max(floor, float(self.law.loss(params, tokens)))
        redrawn = [max(floor, float(law.loss(params, tokens))) for law in self.laws]
        low, high = self.fit.interval(loss, redrawn) if redrawn else (None, None)
        sizes = params if known[0] else None, tokens if known[1] else None
        return Forecast(*sizes, loss, low, high, reaches)


def separable(runs: Runs) -> tuple[Runs, list[Finding]]:
    """The runs, less a size whose effect can't be told apart, and what was dropped and why."""
    if runs.params is None or runs.tokens is None:
        return runs, []
    if count_different(runs.params) == 1:
        return replace(runs, params=None), [(Doubt.SAME_PARAMS, {})]
    if count_different(runs.tokens) == 1:
        return replace(runs, tokens=None), [(Doubt.SAME_TOKENS, {})]
    slope, scatter = lockstep(runs.params, runs.tokens)
    if slope > 0 and scatter < 0.05:
        return replace(runs, tokens=None), [(Doubt.LOCKSTEP, {})]
    return runs, []


def missing_runs(sizes: dict[str, Array]) -> Iterator[Finding]:
    """Doubts that show in the sizes alone, whatever the losses are."""
    for label, size in sizes.items():
        if count_different(size) < 3:
            yield Doubt.TWO_VALUES, {"size": label}
    if len(sizes) == 2 and count_different(compute(*sizes.values())) == 1:
        yield Doubt.ONE_BUDGET, {}


def lockstep(params: Array, tokens: Array) -> tuple[float, float]:
    """The slope of ln D against ln N, and how far the runs typically stray from that line."""
    x, y = np.log(params), np.log(tokens)
    slope, intercept = straight_line(x, y)
    return slope, float(np.std(y - slope * x - intercept))


def count_different(*sizes: Array) -> int:
    """How many different runs there are. Sizes within about 2% of each other count as one."""
    code = np.zeros(1)
    for size in sizes:
        logs = np.log(size)
        code = code * 1e6 + np.round((logs - logs.min(initial=np.inf)) / 0.04)
    return len(np.unique(code))


def beyond(size: float, seen: Array) -> float:
    """How many times larger than the largest seen, or smaller than the smallest."""
    return float(max(size / seen.max(), seen.min() / size))
