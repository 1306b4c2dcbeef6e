"""A fitted scaling law with its error bars, and honest words on how far it can be trusted."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Array
from engine.powerlaw import straight_line
from engine.scaling import Fit, Progress, Runs, affordable, compute, quietly, short

FAR = 30  # A forecast is far outside the runs when a size is this many times beyond them.
CANT = "The runs can't determine"


class Undetermined(ValueError):
    """There are too few different runs to fit any law at all."""


class Forecast(NamedTuple):
    """A predicted loss. low and high are its 95% interval, or None if the runs can't give one."""

    params: float | None
    tokens: float | None
    loss: float
    low: float | None
    high: float | None
    warning: str


class Study:
    """All that a table of runs can tell: `law`, its `constants`, their `intervals`, and `doubts`.

    `laws` holds the bootstrap's laws. It is empty when the runs are too few to be resampled.
    """

    def __init__(self, runs: Runs, progress: Progress = quietly) -> None:
        self.runs, self.doubts = separable(runs)
        sizes = self.runs.sizes
        unknowns, different = 1 + 2 * len(sizes), count_different(*sizes.values())
        if different < unknowns:
            raise Undetermined(
                f"{CANT} a law: its {unknowns} constants need at least {unknowns} runs of "
                f"different sizes, and there are {different}. Add runs."
            )
        fit = Fit(self.runs, progress=progress)
        self.law, self.objective = fit.law, fit.objective
        self.sizes = [np.ones(1) if s is None else s for s in (self.runs.params, self.runs.tokens)]
        self.predicted = self.law.loss(*self.sizes)
        self.typical_miss = float(np.median(np.abs(self.predicted / self.runs.loss - 1)))

        # Some shapes of table fit many laws equally well, and no resampling can reveal that.
        gaps = list(missing_runs(sizes))
        self.laws = fit.bootstrap() if different > unknowns and not gaps else []
        if different < 2 * unknowns:
            gaps.append(
                f"{CANT} {unknowns} constants well: there are only {different} different sizes. "
                f"Aim for {2 * unknowns} or more."
            )
        self.constants: dict[str, float | None] = dict(self.law._asdict())
        for size, names in ((self.runs.params, ("A", "alpha")), (self.runs.tokens, ("B", "beta"))):
            if size is None:
                self.constants |= dict.fromkeys(names)
        self.intervals = {
            name: None if value is None else middle([getattr(law, name) for law in self.laws])
            for name, value in self.constants.items()
        }
        self.doubts += [*gaps, *self.loose_constants()]

    def loose_constants(self) -> Iterator[str]:
        """Doubts that show only after the fit."""
        terms = self.law.terms(*self.sizes)
        for name, label, term in zip(("alpha", "beta"), self.runs.labels, terms, strict=True):
            if (exponent := self.constants[name]) is None:
                continue
            low, high = self.intervals[name] or (exponent, exponent)
            if exponent <= 0 or np.ptp(term) < max(self.typical_miss, 1e-4) * self.runs.loss.min():
                yield f"{CANT} {name}: the loss doesn't clearly fall with more {label}."
            elif high > 3 * low:
                yield f"{CANT} {name}: it could be {low:.2f} or {high:.2f}. Vary the {label} more."
        low, _ = self.intervals["E"] or (self.law.E, None)
        if low < 0.05 * self.runs.loss.min():
            yield f"{CANT} the floor E: it could be about 0. Larger runs would show it."
        if self.typical_miss > 0.03:
            yield (
                f"The law misses a typical run by {self.typical_miss:.0%}. "
                "Were they all trained and scored alike?"
            )

    @property
    def verdict(self) -> str:
        """The doubts in words, or that there are none."""
        fine = f"The runs determine the law. It misses a typical one by {self.typical_miss:.1%}."
        return " ".join(self.doubts) or fine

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

    def predict(self, params: float, tokens: float) -> Forecast:
        """The loss of one run, with a warning if it lies far outside those that were fitted."""
        known = self.runs.params is not None, self.runs.tokens is not None
        wanted = [size for size, used in zip((params, tokens), known, strict=True) if used]
        reaches = {
            label: beyond(size, seen)
            for size, (label, seen) in zip(wanted, self.runs.sizes.items(), strict=True)
        }
        if all(known):
            reaches["compute"] = beyond(float(compute(params, tokens)), self.scale[1])
        label = max(reaches, key=lambda label: reaches[label])
        warning = (
            f"This forecast lies far outside the runs: {reaches[label]:.3g} times, in {label}. "
            "Its interval assumes that the law still holds there."
        )
        low, high = middle([float(law.loss(params, tokens)) for law in self.laws]) or (None, None)
        return Forecast(
            params if known[0] else None,
            tokens if known[1] else None,
            float(self.law.loss(params, tokens)),
            low,
            high,
            warning if reaches[label] > FAR else "",
        )

    def summary(self, amount: float) -> str:
        """The verdict, and the forecast for this amount of the `scale`, in words."""
        if (guess := self.forecast(amount)) is None:
            return self.verdict
        words = f"At {short(amount)} {self.scale[0]}: a loss of {guess.loss:.4g}"
        if guess.low is not None:
            words += f" ({guess.low:.4g} to {guess.high:.4g})"
        if guess.params and guess.tokens:
            words += f", with {short(guess.params)} parameters and {short(guess.tokens)} tokens"
        return f"{self.verdict} {words}. {guess.warning}".strip()

    def report(self, amount: float, notes: list[str]) -> dict[str, Any]:
        """Everything, as plain values. `notes` says how the runs were read."""
        guess = self.forecast(amount)
        return self.constants | {
            "runs": len(self.runs.loss),
            "objective": self.objective,
            "determined": not self.doubts,
            "verdict": self.verdict,
            "forecast": guess and {"at": amount, "unit": self.scale[0], **guess._asdict()},
            "notes": notes,
            "intervals": self.intervals,
        }


def separable(runs: Runs) -> tuple[Runs, list[str]]:
    """The runs, less a size whose effect can't be told apart, and what was dropped and why."""
    if runs.params is None or runs.tokens is None:
        return runs, []
    if count_different(runs.params) == 1:
        why = f"{CANT} A or alpha: all have the same parameters. This law is for tokens alone."
        return replace(runs, params=None), [why]
    if count_different(runs.tokens) == 1:
        why = f"{CANT} B or beta: all have the same tokens. This law is for parameters alone."
        return replace(runs, tokens=None), [why]
    slope, scatter = lockstep(runs.params, runs.tokens)
    if slope > 0 and scatter < 0.05:
        why = (
            f"{CANT} size and data apart, since tokens rise in step with parameters. This law is "
            "for parameters alone, along that line. Train some sizes for longer or shorter."
        )
        return replace(runs, tokens=None), [why]
    return runs, []


def missing_runs(sizes: dict[str, Array]) -> Iterator[str]:
    """Doubts that show in the sizes alone, whatever the losses are."""
    for label, size in sizes.items():
        if count_different(size) < 3:
            yield f"{CANT} the law: a curve needs three different counts of {label}, not two."
    if len(sizes) == 2 and count_different(compute(*sizes.values())) == 1:
        yield f"{CANT} the law: all have the same compute. Add runs with another budget."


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


def middle(values: list[float]) -> tuple[float, float] | None:
    """The range that holds the middle 95% of the values, if there are any."""
    if not values:
        return None
    low, high = np.percentile(values, [2.5, 97.5], method="nearest").tolist()
    return low, high
