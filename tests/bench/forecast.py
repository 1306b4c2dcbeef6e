"""How far off is the forecast of `compute-optimal/forecast`?

For each seed this trains the standard sweep, fits the law, picks a model for a multiple of the
sweep's largest budget, and trains that. It draws ten seeds at random, unless some are given:
OPENBLAS_NUM_THREADS=1 python -m tests.bench.forecast [--times 100] SEED...
"""

import random
from argparse import ArgumentParser
from statistics import median

from engine.data import names
from engine.scaling import Fit
from engine.study import Study
from engine.sweep import Run, best_width, standard_sweep
from tests.bench.losses import finish

UNTUNED = range(100, 10_000)  # The sweep's design was chosen on seeds 0 to 11.


def run(seeds=(), times=10):
    floor, errors, trims, held = names.load().floor, [], [], 0
    print("seed  width  predicted     low    high  actual   error")
    for seed in seeds or sorted(random.sample(UNTUNED, 10)):
        sweep = standard_sweep(seed)
        finish(*sweep.runs)
        study, budget = Study(sweep.results()), times * max(sweep.budgets)
        large = Run(budget, best_width(study.law, budget), seed)
        guess = study.predict(large.params, large.tokens, floor)
        finish(large)
        errors.append(guess.loss / large.loss - 1)
        gloomy = Fit(study.runs, floor=floor).law.loss(large.params, large.tokens)
        trims.append((gloomy - large.loss) / (gloomy - floor))
        held += guess.low <= large.loss <= guess.high
        print(
            f"{seed:4}  {large.width:5}  {guess.loss:9.4f}  {guess.low:.4f}  {guess.high:.4f}  "
            f"{large.loss:.4f}  {errors[-1]:+6.2%}",
            flush=True,
        )
    sizes = [abs(error) for error in errors]
    print(f"Median error {median(sizes):.2%}, worst {max(sizes):.2%}")
    print(f"With E held at the floor, the forecast needs a median trim of {median(trims):.0%}")
    print(f"The bootstrap's range held {held} of {len(errors)} results")


if __name__ == "__main__":
    parser = ArgumentParser()
    parser.add_argument("seeds", nargs="*", type=int)
    parser.add_argument("--times", type=int, default=10)
    run(**vars(parser.parse_args()))
