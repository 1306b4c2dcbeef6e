"""How far off is the forecast of `compute-optimal/forecast`? Run: python tests/bench/forecast.py

For each seed this trains the standard sweep, fits the law, picks a model for a multiple of the
sweep's largest budget, and trains that. With no seeds given, it draws ten at random.
"""

import argparse
import os
import random
from statistics import median
from time import process_time

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # One core, as in the app.

from engine.scaling import Fit
from engine.sweep import Run, best_width, standard_sweep

UNTUNED = range(100, 10_000)  # The sweep's design was chosen on seeds 0 to 11.


def finish(work):
    started = process_time()
    for _ in work.train():
        pass
    return process_time() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", nargs="*", type=int, default=sorted(random.sample(UNTUNED, 10)))
    parser.add_argument("--times", nargs="+", type=int, default=[10, 100], help="the multiples")
    args = parser.parse_args()

    errors = {times: [] for times in args.times}
    print("seed  times  width  predicted  actual   error  sweep s  run s")
    for seed in args.seeds:
        sweep = standard_sweep(seed)
        sweep_seconds = finish(sweep)
        law = Fit(sweep.results()).law
        for times in args.times:
            budget = times * max(sweep.budgets)
            run = Run(budget, best_width(law, budget), seed)
            predicted = law.loss(run.params, run.tokens)
            run_seconds = finish(run)
            errors[times].append(predicted / run.loss - 1)
            print(
                f"{seed:4}  {times:5}  {run.width:5}  {predicted:9.4f}  {run.loss:6.4f}  "
                f"{errors[times][-1]:+6.2%}  {sweep_seconds:7.1f}  {run_seconds:5.1f}",
                flush=True,
            )
    for times, found in errors.items():
        sizes = [abs(error) for error in found]
        print(f"At {times} times: median error {median(sizes):.2%}, worst {max(sizes):.2%}")


if __name__ == "__main__":
    main()
