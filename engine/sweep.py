"""Real training runs on the names, each held to a budget of FLOP, and sweeps made of them."""

from collections.abc import Iterator, Sequence

import numpy as np

from engine.data import names, towns
from engine.language import BATCH, LanguageModel, held_out_loss, learn, parameter_count
from engine.scaling import Law, Runs, affordable, compute, short

BUDGETS = (3e9, 1e10, 3e10)
WIDTHS = tuple(lead * 2**power for power in range(1, 11) for lead in (2, 3))  # 4, 6, 8, 12, …


class Run:
    """A model of one width, trained on as many tokens as its budget buys.

    `loss` is its held-out loss, and is NaN until `train` has finished. `curve` grows meanwhile:
    the shares of the budget spent, and the mean loss on the fresh batches since the last share.
    The budget, the width, the seed and the town decide all of it. With no town, it learns the
    names of the whole United States.
    """

    model: LanguageModel  # From the start of `train`.

    def __init__(self, budget: float, width: int, seed: int = 0, town: int | None = None) -> None:
        self.budget, self.width, self.seed, self.town = budget, width, seed, town
        self.params = parameter_count(width)
        self.tokens = float(affordable(budget, self.params))
        if not self.tokens >= BATCH:
            raise ValueError(
                f"{short(budget)} FLOP can't buy even one batch at width {width}. "
                "Choose a narrower model or a larger budget."
            )
        self.loss = float("nan")
        self.curve: tuple[list[float], list[float]] = ([], [])

    @classmethod
    def with_tokens(cls, tokens: float, width: int, seed: int = 0) -> "Run":
        """The run whose budget buys this many tokens."""
        return cls(float(compute(parameter_count(width), tokens)), width, seed)

    @property
    def source(self) -> names.Names:
        """What it is trained and tested on."""
        return names.load() if self.town is None else towns.load(self.town)

    @property
    def effort(self) -> float:
        """In proportion to its time. Calling NumPy costs as much as 30,000 parameters would."""
        return self.tokens * (self.params + 30_000)

    def train(self) -> Iterator[float]:
        """Spend the budget. Yields the share spent so far: 0 first, and 1 once `loss` is known."""
        self.model = model = LanguageModel(self.width, seed=self.seed)
        self.take_curve(([], []))
        yield 0.0
        source, steps, recent = self.source, round(self.tokens / BATCH), []
        for seen, loss in learn(model, source, self.tokens, self.seed, reports=steps):
            recent.append(loss)
            if len(recent) > steps / 40:
                self.curve[0].append(seen / BATCH / steps)
                self.curve[1].append(sum(recent) / len(recent))
                recent = []
            if seen % (32 * BATCH) == 0:
                yield seen / BATCH / (steps + 1)
        self.loss = held_out_loss(model, source)
        yield 1.0

    def take_curve(self, curve: tuple[list[float], list[float]]) -> None:
        """Copy a curve into this run's own lists, which a chart may be following."""
        self.curve[0][:], self.curve[1][:] = curve

    def take_result(self, twin: "Run") -> None:
        """Finish at once, with what the same run found earlier, or elsewhere."""
        self.loss, self.model = twin.loss, twin.model
        self.take_curve(twin.curve)


class Sweep:
    """Several runs, trained one after another."""

    def __init__(self, runs: Sequence[Run]) -> None:
        self.runs = sorted(runs, key=lambda run: (run.budget, run.width))
        self.budgets = sorted({run.budget for run in runs})
        self.cost = sum(run.budget for run in runs)

    def train(self) -> Iterator[float]:
        """Train every run. Yields the share of the work done, as measured in FLOP."""
        spent = 0.0
        for run in self.runs:
            for share in run.train():
                yield (spent + share * run.budget) / self.cost
            spent += run.budget

    def finished(self, budget: float | None = None) -> list[Run]:
        """The runs that have a loss so far: all of them, or those with one budget."""
        return [run for run in self.runs if run.loss > 0 and budget in (None, run.budget)]

    def valleys(self) -> list[tuple[list[int], list[float], str]]:
        """For each budget: its finished runs' parameters, their losses, and its name."""
        groups = {short(budget): self.finished(budget) for budget in self.budgets}
        return [([r.params for r in g], [r.loss for r in g], name) for name, g in groups.items()]

    def winners(self) -> list[Run]:
        """The bottom of each valley: the finished run with the lowest loss at each budget."""
        groups = filter(None, map(self.finished, self.budgets))
        return [min(group, key=lambda run: run.loss) for group in groups]

    def results(self) -> Runs:
        """The finished runs, as a table to fit."""
        rows = [(run.params, run.tokens, run.loss) for run in self.finished()]
        return Runs(*np.reshape(rows, (-1, 3)).T)


def standard_sweep(seed: int = 0, budgets: Sequence[float] = BUDGETS) -> Sweep:
    """At each budget, every width that gets between ½ and 300 tokens for each parameter.

    That range spans both walls of a valley, and it is the walls that reveal α and β.
    """
    sizes = {width: parameter_count(width) for width in WIDTHS}
    return Sweep(
        [
            Run(budget, width, seed)
            for budget in budgets
            for width, params in sizes.items()
            if 0.5 < affordable(budget, params) / params < 300
        ]
    )


def best_width(law: Law, budget: float) -> int:
    """The one of WIDTHS for which the law predicts the lowest loss at this budget."""
    return min(WIDTHS, key=lambda width: float(law.valley(budget, parameter_count(width))))
