"""Does a sound plan outscore the best fixed guess at the capstone?

It plays one learner's first ten attempts, through the lesson's own forecaster. Each fixed guess is
then chosen in hindsight, as the best for those very results:
OPENBLAS_NUM_THREADS=1 python -m tests.bench.capstone LEDGER_SEED
"""

import sys
from itertools import combinations_with_replacement

import numpy as np

from engine.attempts import TownAttempt
from engine.capstone import FINAL, points_for
from engine.sweep import Run
from tests.bench.losses import finish
from tui.course.catalog import Course
from tui.course.model import Exercise
from tui.lab.jobs import LedgerPage
from tui.lab.ledger import Ledger

PLAN = "24 64 128", "32 48 64 128 256", "64 128 192 256"  # Chosen on towns 1000 to 1003.
TRIM = 0.15  # About how far the formula overstates the excess on the names.
GUESSED_WIDTHS = 384, 512, 768


def lessons_forecaster():
    (exercise,) = Course()["capstone"].all(Exercise)
    scope = {}
    exec(exercise.solution, scope)
    return scope["forecaster"]


def final_loss(attempt, width):
    final = Run(FINAL, width, town=attempt.town)
    finish(final)
    return final.loss


def best_guess(losses, floors, origins):
    """The mean score, width and ends of the best one guess, with its ends measured from `origins`.

    The score is made of straight lines that bend at the results, so the best ends are among those.
    """
    guesses = []
    for width, results in losses.items():
        results = np.array(results) - origins
        for low, high in combinations_with_replacement(sorted(results), 2):
            score = points_for(low, high, results, floors - origins).mean()
            guesses.append((score, width, low, high))
    return max(guesses)


def run(seed):
    ledger, forecaster = Ledger(LedgerPage(seed=seed), lambda _: None), lessons_forecaster()
    floors, scores, losses = [], [], {width: [] for width in GUESSED_WIDTHS}
    print("town  floor  width    low   high  actual  score  untrimmed")
    for number in range(1, 11):
        attempt = TownAttempt(ledger, number)
        practice = attempt.basket(*PLAN)
        finish(*practice.runs)
        bet, raw = (attempt.advice(practice, forecaster, trim) for trim in (TRIM, 0))
        actual = final_loss(attempt, bet.width)
        floors.append(attempt.floor)
        scores.append([points_for(b.low, b.high, actual, attempt.floor) for b in (bet, raw)])
        for width in GUESSED_WIDTHS:
            losses[width].append(final_loss(attempt, width))
        print(
            f"{attempt.town}  {attempt.floor:.3f}  {bet.width:5}  {bet.low:.3f}  {bet.high:.3f}  "
            f"{actual:6.3f}  {scores[-1][0]:5.1f}  {scores[-1][1]:9.1f}",
            flush=True,
        )
    print("The plan: {:.1f}, or {:.1f} untrimmed".format(*np.mean(scores, axis=0)))
    floors = np.array(floors)
    for name, origins in ("fixed guess", 0), ("fixed distance above the floor", floors):
        score, width, low, high = best_guess(losses, floors, origins)
        print(f"The best {name}: {score:.1f}, at width {width}, from {low:.3f} to {high:.3f}")


if __name__ == "__main__":
    run(int(sys.argv[1]))
