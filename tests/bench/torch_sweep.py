"""Lesson 15's sweep in PyTorch, on two cores: the same weights, batches and held-out examples.

Run: python -m tests.bench.torch_sweep threads|processes
It prints the seconds after its imports, and the lowest loss at each budget.
"""

import json
import multiprocessing
import sys
from itertools import islice
from time import perf_counter

import torch
from torch.nn import functional

from engine import language
from engine.data import names
from engine.sweep import standard_sweep
from tests.bench.peers import torch_copy, torch_learn, torch_scores


def held_out_loss_of(run):
    source, steps = names.load(), round(run.tokens / language.BATCH)
    parameters = torch_copy(language.LanguageModel(run.width, seed=run.seed))
    rate = language.learning_rate(run.width, steps)
    batches = islice(language.batches(source, run.seed), steps)
    optimizer = torch.optim.Adam(parameters, rate, fused=True)
    torch_learn(optimizer, (map(torch.from_numpy, batch) for batch in batches), rate, steps)
    pieces = zip(*(torch.from_numpy(part).split(2048) for part in source.held_out), strict=True)
    with torch.no_grad():
        losses = [
            functional.cross_entropy(torch_scores(parameters, contexts), targets, reduction="none")
            for contexts, targets in pieces
        ]
    return float(source.shares @ torch.cat(losses).numpy())


def in_threads(runs):
    torch.set_num_threads(2)
    return [*map(held_out_loss_of, runs)]


def in_processes(runs):
    with multiprocessing.get_context("fork").Pool(2) as pool:
        return pool.map(held_out_loss_of, runs, chunksize=1)


def main(arrangement):
    torch.optim.Adam([torch.zeros(1)]).zero_grad()  # Its first use imports much more of PyTorch.
    started = perf_counter()
    names.load()
    sweep = standard_sweep()
    runs = sorted(sweep.runs, key=lambda run: -run.effort)
    losses = {"threads": in_threads, "processes": in_processes}[arrangement](runs)
    for run, loss in zip(runs, losses, strict=True):
        run.loss = loss
    print(json.dumps([perf_counter() - started, [run.loss for run in sweep.winners()]]))


if __name__ == "__main__":
    main(sys.argv[1])
