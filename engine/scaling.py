"""The scaling law L(N, D) = E + A/N^α + B/D^β, and its fit to a table of training runs.

N counts a model's parameters, D the tokens that it was trained on, and L is its held-out loss.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Array, floats

DELTA = 0.001  # Huber's bend: a miss beyond 0.1% counts by its size, and no longer by its square.
SAMPLE = 500  # Work that is repeated many times sees at most this many runs at a time.
MOST_STEPS = 300

OnProgress = Callable[[float], object]  # Is told the share of the work that is done.


def compute(params: ArrayLike, tokens: ArrayLike) -> Array:
    """C = 6·N·D FLOP. For each parameter and token: 2 to predict, and 4 for the gradients."""
    return 6 * floats(params) * floats(tokens)


def affordable(budget: ArrayLike, params: ArrayLike) -> Array:
    """D = C / 6N: the tokens that a budget of C FLOP buys for a model of N parameters."""
    return floats(budget) / (6 * floats(params))


def short(count: float) -> str:
    """A count as it is typed: 3e9, or 2.5e10."""
    lead, power = f"{count:.2e}".split("e")
    return f"{float(lead):g}e{int(power)}" if count else "0"


class Law(NamedTuple):
    """L = E + A/N^α + B/D^β. A law of one size alone has zeros for the other's constants."""

    E: float
    A: float
    B: float
    alpha: float
    beta: float

    def loss(self, params: ArrayLike, tokens: ArrayLike) -> Array:
        """The floor, plus the price of a small model, plus the price of little data."""
        small_model, little_data = self.terms(params, tokens)
        return self.E + small_model + little_data

    @np.errstate(over="ignore", divide="ignore")  # A law fitted to noise can reach infinity.
    def terms(self, params: ArrayLike, tokens: ArrayLike) -> tuple[Array, Array]:
        """A/N^α and B/D^β."""
        return self.A / floats(params) ** self.alpha, self.B / floats(tokens) ** self.beta

    def valley(self, budget: ArrayLike, params: ArrayLike) -> Array:
        """The loss of models of these sizes, when each is trained until the budget is spent."""
        return self.loss(params, affordable(budget, params))

    def best_size(self, budget: ArrayLike) -> Array:
        """The bottom of the valley: N = (αA / βB)^(1/(α+β)) · (C/6)^(β/(α+β))."""
        if min(self.A, self.B, self.alpha, self.beta) <= 0:
            raise ValueError("There is a best size only if loss falls with both size and data.")
        balance = np.log(self.alpha * self.A) - np.log(self.beta * self.B)
        return np.exp((balance + self.beta * np.log(floats(budget) / 6)) / (self.alpha + self.beta))

    def tokens_per_parameter(self, budget: ArrayLike) -> Array:
        """D / N at the best size."""
        params = self.best_size(budget)
        return affordable(budget, params) / params


# Hoffmann et al. 2022, "Training Compute-Optimal Large Language Models", rounded as printed.
HOFFMANN = Law(E=1.69, A=406.4, B=410.7, alpha=0.34, beta=0.28)
# Besiroglu et al. 2024, "Chinchilla Scaling: A replication attempt": as published. They refitted
# 240 of those runs, which they read off a figure.
BESIROGLU = Law(E=1.8172, A=482.01, B=2085.43, alpha=0.3478, beta=0.3658)


@dataclass(frozen=True)
class Runs:
    """Each run's parameters, tokens and final loss. A size that nobody recorded is None."""

    params: Array | None
    tokens: Array | None
    loss: Array
    labels: tuple[str, str] = ("parameters", "tokens")  # What to call the two sizes.

    @property
    def sizes(self) -> dict[str, Array]:
        """The sizes that are known, by label."""
        named = zip(self.labels, (self.params, self.tokens), strict=True)
        return {label: floats(size) for label, size in named if size is not None}


def huber(miss: ArrayLike, delta: float = DELTA) -> Array:
    """½·r² while |r| ≤ δ, and δ·(|r| − ½δ) beyond: a bowl at the bottom, with straight sides."""
    size = np.abs(floats(miss))
    inside = np.minimum(size, delta)
    return inside * (size - inside / 2)


def misses(theta: Array, x: Array, y: Array) -> tuple[Array, Array]:
    """r = ln predicted − ln observed (fits, runs), and its slopes ∂r/∂θ (fits, constants, runs).

    x (fits, sizes, runs) holds ln N and ln D, and y (fits, runs) ln L. A row of θ is
    (ln E, ln A, ln B, α, β), which keeps E, A and B positive. The slope for each logarithm is its
    term's share of the prediction: a softmax, once more.
    """
    k = x.shape[1]
    floor = np.broadcast_to(theta[:, :1, None], (len(theta), 1, x.shape[2]))
    logs = theta[:, 1 : k + 1, None] - theta[:, k + 1 :, None] * x
    terms = np.exp(np.concatenate([floor, logs], axis=1))
    predicted = terms.sum(axis=1)
    shares = terms / predicted[:, None]
    return np.log(predicted) - y, np.concatenate([shares, -shares[:, 1:] * x], axis=1)


@np.errstate(all="ignore")  # A wild step can overflow. Its cost is then NaN, and it is refused.
def minimise(
    theta: Array, x: Array, y: Array, delta: float, free: Array, progress: OnProgress
) -> tuple[Array, Array]:
    """Many fits at once, by reweighted Levenberg–Marquardt. Returns each one's θ and Σ huber(r).

    Weights w = min(1, δ/|r|) turn Huber's loss into least squares, whose step solves
    (J·w·Jᵀ + λ)·step = J·w·r. The damping λ shrinks after a step that helps, and otherwise grows.
    `free` has a 1 for each entry of θ that may move, and a 0 for one that is known.
    """
    theta = theta.copy()
    r, slopes = misses(theta, x, y)
    cost, damping = huber(r, delta).sum(axis=1), np.full(len(theta), 1e-2)
    live = np.arange(len(theta))  # The fits that are still improving.
    for step in range(MOST_STEPS):
        progress(step / MOST_STEPS)
        slopes = slopes * free[:, None]
        weighted = slopes * (delta / np.maximum(np.abs(r), delta))[:, None]
        bowl = weighted @ slopes.mT + damping[live, None, None] * np.eye(theta.shape[1])
        trial = theta[live] - np.linalg.solve(bowl, weighted @ r[..., None])[..., 0]
        new_r, new_slopes = misses(trial, x[live], y[live])
        gain = cost[live] - huber(new_r, delta).sum(axis=1)
        better = gain > 0
        r[better], slopes[better] = new_r[better], new_slopes[better]
        theta[live[better]] = trial[better]
        cost[live[better]] -= gain[better]
        damping[live] = np.maximum(damping[live] * np.where(better, 0.2, 5), 1e-10)
        going = np.where(better, gain > 1e-12 * cost[live], damping[live] < 1e6)
        live, r, slopes = live[going], r[going], slopes[going]
        if not len(live):
            break
    return theta, cost


def starts(sizes: int) -> Array:
    """A grid of first guesses at θ, for runs whose typical sizes and loss are scaled to 1."""
    rows = []
    for floor, *exponents in product((0.1, 0.5, 0.9), *[(0.1, 0.3, 0.6, 1.2)] * sizes):
        rows.append([np.log(floor), *[np.log((1 - floor) / sizes)] * sizes, *exponents])
    return np.array(rows)


def quietly(share: float) -> None:
    """Report progress to nobody."""


class Fit:
    """The law with the least Σ huber(ln predicted − ln observed): Besiroglu et al.'s method.

    `law` is that law and `objective` is that sum. The surface has more than one hollow, so the
    search starts from many places. If the source's `floor` is known, E is held there.
    """

    def __init__(
        self,
        runs: Runs,
        delta: float = DELTA,
        progress: OnProgress = quietly,
        floor: float | None = None,
    ) -> None:
        columns = [*runs.sizes.values(), floats(runs.loss)]
        if len(columns) < 2 or any(c.shape != (columns[-1].size,) for c in columns):
            raise ValueError("A fit needs a list of losses, and sizes with one entry for each.")
        if not all(np.all(np.isfinite(c) & (c > 0)) for c in columns):
            raise ValueError("Every size and loss must be a finite number above 0.")
        count, constants = len(columns[-1]), 2 * len(columns) - 1
        if count < constants:
            raise ValueError(f"{constants} constants need {constants} runs or more, not {count}.")
        if floor is not None and not 0 < floor < columns[-1].min():
            raise ValueError(f"A floor lies above 0 and below every loss, and {floor:g} doesn't.")
        self.runs, self.delta, self.floor = runs, delta, floor
        logs = np.log(columns)
        self.centre = logs.mean(axis=1)  # Measured from here, A and α no longer move in lockstep.
        self.logs = logs - self.centre[:, None]

        guesses, self.free = starts(len(columns) - 1), np.ones(constants)
        if floor is not None:
            guesses[:, 0], self.free[0] = np.log(floor) - self.centre[-1], 0
        some = np.random.default_rng(0).permutation(count)[:SAMPLE]
        found, costs = self.refit(guesses, np.tile(some, (len(guesses), 1)))
        # The best hollow for a sample needn't be the best for all, so try a few where that's cheap.
        best = found[np.argsort(costs, kind="stable")[:: len(costs) // 4]]
        best = best if SAMPLE < count <= 20 * SAMPLE else best[:1]
        found, costs = self.refit(best, np.tile(np.arange(count), (len(best), 1)), progress)
        self.theta = found[[costs.argmin()]]
        self.law, self.objective = self.as_law(self.theta[0]), float(costs.min())

    def refit(
        self, theta: Array, picks: Array, progress: OnProgress = quietly
    ) -> tuple[Array, Array]:
        """Improve each row of θ on the runs that its row of `picks` (fits, runs) names."""
        chosen = self.logs[:, picks].swapaxes(0, 1)
        return minimise(theta, chosen[:, :-1], chosen[:, -1], self.delta, self.free, progress)

    def as_law(self, theta: Array) -> Law:
        """θ, back in the runs' own units."""
        scales, exponents = np.split(theta[1:], 2)
        logs = np.append(theta[0], scales + exponents * self.centre[:-1]) + self.centre[-1]
        E, *scales = np.exp(np.clip(logs, -600, 600)).tolist()
        terms = dict(
            zip(self.runs.sizes, zip(scales, exponents.tolist(), strict=True), strict=True)
        )
        (A, alpha), (B, beta) = (terms.get(name, (0.0, 0.0)) for name in self.runs.labels)
        return Law(self.floor or E, A, B, alpha, beta)

    def bootstrap(self, repeats: int = 200, seed: int = 0) -> list[Law]:
        """The laws of `repeats` tables, each drawn from the runs with replacement.

        A draw has at most SAMPLE runs, which `interval` allows for.
        """
        n = self.logs.shape[1]
        picks = np.random.default_rng(seed).integers(n, size=(repeats, min(n, SAMPLE)))
        found, _ = self.refit(np.repeat(self.theta, repeats, axis=0), picks)
        return [self.as_law(theta) for theta in found]

    def interval(self, value: float, redrawn: list[float]) -> tuple[float, float]:
        """The range that holds `value`, and what all but the outermost bootstrap laws make it.

        It shows the runs' scatter but not the formula's error, so it promises no rate of success.
        A fit to m of the n runs strays √(n/m) times too far, so the ends are pulled in by that.
        """
        ends = np.percentile(redrawn, [2.5, 97.5], method="nearest")
        low, high = value + (ends - value) * np.sqrt(min(1, SAMPLE / self.logs.shape[1]))
        return min(float(low), value), max(float(high), value)


def simulate(
    law: Law, params: ArrayLike, tokens: ArrayLike, noise: float = 0.0, seed: int = 0
) -> Runs:
    """Pretend runs, for testing a fit: the law's losses, each off by a share of about `noise`."""
    N, D = (size.flatten() for size in np.broadcast_arrays(floats(params), floats(tokens)))
    return Runs(N, D, law.loss(N, D) * np.exp(np.random.default_rng(seed).normal(0, noise, len(N))))
