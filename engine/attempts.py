"""A learner's attempts at the capstone, as a ledger records them. Nothing here can be undone."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import numpy as np

from engine.arrays import Array
from engine.capstone import (
    ALLOWANCE,
    FINAL,
    FINAL_WIDTHS,
    AgainstTheRules,
    buy,
    check_interval,
    plausible_laws,
    points_for,
    trimmed,
)
from engine.data import towns
from engine.language import parameter_count
from engine.scaling import short
from engine.study import Undetermined
from engine.sweep import Run, Sweep

Forecaster = Callable[[Array, float, Array], tuple[float, float, float]]


class WriteOnce(Protocol):
    """A lesson's `ledger`."""

    seed: int

    def add(self, key: str, value: Any) -> Any: ...

    def get(self, key: str, /) -> Any: ...


class Bet(NamedTuple):
    """The final run's width, and an interval for its loss."""

    width: int
    low: float
    high: float


def signature(count: int) -> str:
    """What to type to agree for the count-th time: yes, then yes 2, and so on.

    A control remembers its text. With one word for all, an old yes would agree to a new deal.
    """
    return "yes" if count == 1 else f"yes {count}"


def signed(typed: str, wanted: str) -> bool:
    """Whether `typed` is that signature, in any case and spacing."""
    return "".join(typed.lower().split()) == wanted.replace(" ", "")


class TownAttempt:
    """One town, the practice runs bought there, the bet, and its result."""

    def __init__(self, ledger: WriteOnce, number: int) -> None:
        self.ledger, self.number = ledger, number
        self.town = towns.NUMBERS[(ledger.seed + number) % len(towns.NUMBERS)]

    @property
    def floor(self) -> float:
        return towns.load(self.town).floor

    # Practice.

    @property
    def orders(self) -> list[list[list[float]]]:
        """Each order that was paid for: the price and the width of each of its runs."""
        orders: list[list[list[float]]] = []
        while order := self.ledger.get(f"{self.number}/order/{len(orders) + 1}"):
            orders.append(order)
        return orders

    def practice(self) -> Sweep:
        """Every run that has been paid for, yet to be trained."""
        bought = [run for order in self.orders for run in order]
        return Sweep([Run(price, int(width), town=self.town) for price, width in bought])

    @property
    def left(self) -> float:
        return ALLOWANCE - self.practice().cost

    def basket(self, *lists: str) -> Sweep:
        """The runs in these lists of widths, one for each price, that aren't yet paid for."""
        if self.bet:
            return Sweep([])
        owned = {(run.budget, run.width) for run in self.practice().runs}
        wanted = [(run.budget, run.width) for run in buy(*lists, allowance=math.inf).runs]
        return Sweep([Run(*run, town=self.town) for run in wanted if run not in owned])

    @property
    def pay_word(self) -> str:
        """The signature for the next order. Each order and each attempt uses one up."""
        return signature(sum(len(attempt.orders) + 1 for attempt in attempts(self.ledger)))

    def pay(self, basket: Sweep, typed: str) -> None:
        """Buy the basket, if `typed` is the `pay_word`."""
        if not basket.runs or not signed(typed, self.pay_word):
            return
        if basket.cost > self.left:
            raise AgainstTheRules(
                f"These runs cost {short(basket.cost)} FLOP, and you have {short(self.left)} left. "
                "Nothing was bought. Drop some, and the rest will be."
            )
        order = [[run.budget, run.width] for run in basket.runs]
        self.ledger.add(f"{self.number}/order/{len(self.orders) + 1}", order)

    # The bet.

    def advice(self, practice: Sweep, forecaster: Forecaster, trim: float = 0.0) -> Bet | None:
        """The forecaster's bet, less the share `trim` of its excess. None for too few runs."""
        try:
            laws = plausible_laws(practice)
        except Undetermined:
            return None
        sizes = [parameter_count(width) for width in FINAL_WIDTHS]
        size, *ends = forecaster(laws, FINAL, np.array(sizes))
        low, high = trimmed(ends, self.floor, trim).tolist()
        return Bet(FINAL_WIDTHS[sizes.index(round(size))], low, high)

    def draft(self, advice: Bet | None, width: str, low: str, high: str) -> Bet:
        """The advice, or else a vague bet, with whatever was typed in place of its parts."""
        bet = advice or Bet(FINAL_WIDTHS[1], self.floor, self.floor + 0.6)
        if width.strip():
            if width.strip() not in map(str, FINAL_WIDTHS):
                raise AgainstTheRules(f"The width must be one of {FINAL_WIDTHS}, or left empty.")
            bet = bet._replace(width=int(width))
        if low.strip() and high.strip():
            bet = bet._replace(low=self.read_loss(low), high=self.read_loss(high))
        elif low.strip():
            bet = bet._replace(low=self.read_loss(low), high=max(self.read_loss(low), bet.high))
        elif high.strip():
            bet = bet._replace(low=min(self.read_loss(high), bet.low), high=self.read_loss(high))
        check_interval(bet.low, bet.high)
        return bet

    def read_loss(self, typed: str) -> float:
        try:
            loss = float(typed.replace(",", "."))
        except ValueError:
            loss = math.nan
        if not self.floor <= loss <= 10:
            raise AgainstTheRules(
                f"{typed[:20]!r} can't be this run's loss. Type a number from the floor, "
                f"{math.ceil(self.floor * 1000) / 1000}, up to 10, or leave it empty."
            )
        return loss

    @property
    def bet(self) -> Bet | None:
        """The bet, once it is locked."""
        entry = self.ledger.get(f"{self.number}/bet")
        return Bet(*entry) if entry else None

    def lock(self, bet: Bet, typed: str) -> None:
        """Make the bet final, if `typed` is this attempt's signature."""
        if signed(typed, signature(self.number)):
            self.ledger.add(f"{self.number}/bet", list(bet))

    # The result.

    def final_run(self) -> Run:
        if not self.bet:
            raise AgainstTheRules("The final run starts only once a forecast is locked.")
        return Run(FINAL, self.bet.width, town=self.town)

    def settle(self, run: Run) -> None:
        """Write down the finished final run's loss."""
        self.ledger.add(f"{self.number}/actual", run.loss)

    @property
    def actual(self) -> float | None:
        loss: float | None = self.ledger.get(f"{self.number}/actual")
        return loss

    @property
    def score(self) -> float | None:
        if not self.bet or self.actual is None:
            return None
        return float(points_for(self.bet.low, self.bet.high, self.actual, self.floor))

    def move_on(self, typed: str) -> None:
        """Start the next attempt, if this one has its result and `typed` names the next town."""
        following = TownAttempt(self.ledger, self.number + 1)
        if self.actual is not None and typed.strip() == str(following.town):
            self.ledger.add(f"{following.number}/begun", True)


def attempts(ledger: WriteOnce) -> list[TownAttempt]:
    """All of them, oldest first. The last is the present one."""
    count = 1
    while ledger.get(f"{count + 1}/begun"):
        count += 1
    return [TownAttempt(ledger, number) for number in range(1, count + 1)]


def last_finished(ledger: WriteOnce) -> TownAttempt | None:
    """The latest attempt that has its result."""
    finished = [attempt for attempt in attempts(ledger) if attempt.actual is not None]
    return finished[-1] if finished else None
