"""How far off is the forecast of `compute-optimal/forecast`?

For each seed this trains the standard sweep, fits the law, picks a model for a multiple of the
sweep's largest budget, and trains that. It draws ten seeds at random, unless some are given:
OPENBLAS_NUM_THREADS=1 python -m tests.bench.forecast SEED...
"""

import random
import sys
from statistics import median
from time import process_time

from engine.scaling import Fit
from engine.sweep import Run, best_width, standard_sweep

UNTUNED = range(100, 10_000)  # The sweep's design was chosen on seeds 0 to 11.


def finish(work):
    started = process_time()
    for _ in work.train():
        pass
    return process_time() - started


def run(seeds=()):
    errors = {10: [], 100: []}
    print("seed  times  width  predicted  actual   error  sweep s  run s")
    for seed in seeds or sorted(random.sample(UNTUNED, 10)):
        sweep = standard_sweep(seed)
        sweep_seconds = finish(sweep)
        law = Fit(sweep.results()).law
        for times in errors:
            budget = times * max(sweep.budgets)
            large = Run(budget, best_width(law, budget), seed)
            predicted = law.loss(large.params, large.tokens)
            run_seconds = finish(large)
            errors[times].append(predicted / large.loss - 1)
            print(
                f"{seed:4}  {times:5}  {large.width:5}  {predicted:9.4f}  {large.loss:6.4f}  "
                f"{errors[times][-1]:+6.2%}  {sweep_seconds:7.1f}  {run_seconds:5.1f}",
                flush=True,
            )
    for times, found in errors.items():
        sizes = [abs(error) for error in found]
        print(f"At {times} times: median error {median(sizes):.2%}, worst {max(sizes):.2%}")


if __name__ == "__main__":
    run([*map(int, sys.argv[1:])])
