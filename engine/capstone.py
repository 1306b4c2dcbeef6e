"""The rules of the capstone: what practice runs cost, and how a forecast is scored."""

import re

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Array, floats
from engine.scaling import short
from engine.study import Study, Undetermined
from engine.sweep import Run, Sweep

ALLOWANCE = 2e11  # FLOP, for all of the practice runs together.
FINAL = 5e11
FINAL_WIDTHS = (96, 128, 192, 256, 384, 512, 768, 1024)
PRICES = (3e9, 1e10, 3e10)  # Cheaper runs end too soon to follow the same law as the final one.
NARROWEST, WIDEST = 16, 512
MISS = 10  # A miss costs 2 / (1 − 0.8) times its size, so an 80% interval scores best.


class AgainstTheRules(ValueError):
    """A plan or a forecast that can't be accepted. The message says what to change."""


def buy(*orders: str, allowance: float = ALLOWANCE) -> Sweep:
    """A sweep from the widths typed for each of PRICES, such as buy("16 32 64", "48", "")."""
    runs = [
        Run(price, width)
        for price, typed in zip(PRICES, orders, strict=True)
        for width in read_widths(typed)
    ]
    sweep = Sweep(runs)
    if sweep.cost > allowance:
        raise AgainstTheRules(
            f"These runs cost {short(sweep.cost)} FLOP, and you have {short(allowance)}. "
            f"Nothing was trained. Drop runs worth {short(sweep.cost - allowance)} or more."
        )
    return sweep


def read_widths(typed: str) -> set[int]:
    """The different widths in a list that is separated by spaces or commas."""
    words = re.findall(r"[^\s,;]+", typed)
    for word in words:
        if not (word.isdecimal() and len(word) < 9 and NARROWEST <= int(word) <= WIDEST):
            raise AgainstTheRules(
                f"{word[:20]!r} isn't a width. Type whole numbers from {NARROWEST} to {WIDEST}, "
                "such as 16 32 64."
            )
    return set(map(int, words))


def plausible_laws(sweep: Sweep) -> Array:
    """The bootstrap's laws for a finished sweep: a row of (E, A, B, α, β) for each.

    E is the floor of the runs' source, which is known.
    """
    if len({run.width for run in sweep.runs}) < 3:
        raise Undetermined("It takes three widths or more to find the best one.")
    if len(sweep.budgets) < 2:
        raise Undetermined("One price can't show how the bottom moves. Buy runs at another too.")
    if len(sweep.runs) < 6:
        raise Undetermined("A law needs more runs than it has constants. Buy six runs or more.")
    study = Study(sweep.results(), floor=sweep.runs[0].source.floor)
    if not study.laws or len(study.runs.sizes) < 2:
        raise Undetermined(
            "These runs can't tell size from data. Buy several widths at two prices."
        )
    return np.array(study.laws)


def trimmed(losses: ArrayLike, floor: float, trim: float) -> Array:
    """floor + (1 − trim) · (loss − floor): the losses, less a share of their excess."""
    return floor + (1 - trim) * (floats(losses) - floor)


def review(sweep: Sweep) -> str:
    """What a finished sweep has found, and what it lacks."""
    try:
        plausible_laws(sweep)
    except Undetermined as error:
        return str(error)
    for winner in sweep.winners():
        widths = [run.width for run in sweep.finished(winner.budget)]
        if winner.width in (min(widths), max(widths)):
            side = "wider" if winner.width == max(widths) else "narrower"
            return (
                f"The valley at {short(winner.budget)} lacks a wall. "
                f"Try a model {side} than {winner.width} there."
            )
    return "Every valley has both of its walls."


def penalties(low: float, high: float, actual: ArrayLike, floor: float) -> dict[str, Array]:
    """The points lost, at one for each 0.01 nats: for the model, for vagueness, and for a miss.

    The last two are Winkler's interval score: (high − low) + MISS · (distance outside).
    """
    check_interval(low, high)
    actual = floats(actual)
    outside = np.maximum(low - actual, 0) + np.maximum(actual - high, 0)
    nats = {"above floor": actual - floor, "interval": high - low, "miss": MISS * outside}
    return {name: 100 * floats(amount) for name, amount in nats.items()}


def points_for(low: float, high: float, actual: ArrayLike, floor: float) -> Array:
    """The score: 100 less the penalties.

    It can be negative. If it stopped at 0, a wild miss would cost no more than a bad one, and a
    bluff would score better than an honest interval.
    """
    return floats(100 - sum(penalties(low, high, actual, floor).values()))


def check_interval(low: float, high: float) -> None:
    """Refuse an interval that is the wrong way round."""
    if low > high:
        raise AgainstTheRules(f"low ({low:g}) is above high ({high:g}). Move one of them.")
