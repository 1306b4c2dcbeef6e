"""The language model's training, timed against PyTorch eager with fused Adam on one thread."""

import time
from itertools import islice

import numpy as np
import torch
from torch.nn import functional

from engine import language
from engine.data import names
from engine.data.tokens import Examples


class Replay:
    """A source that hands out examples drawn beforehand, so that neither side is timed drawing."""

    def __init__(self, examples: Examples) -> None:
        self.examples, self.used = examples, 0

    def draw(self, count, rng) -> Examples:
        piece = slice(self.used, self.used + count)
        self.used += count
        return Examples(self.examples.contexts[piece], self.examples.targets[piece])


def compare(width: int, steps: int) -> tuple[float, float]:
    """(Our seconds, PyTorch's seconds) for `steps` updates from the same weights and batches."""
    torch.set_num_threads(1)
    source = names.load()
    drawn = source.draw((steps + 64) * language.BATCH, np.random.default_rng(0))
    drawn = Examples(*map(np.ascontiguousarray, drawn))
    batches = [
        (torch.from_numpy(contexts), torch.from_numpy(targets))
        for contexts, targets in islice(language.batches(Replay(drawn), 0), steps)
    ]
    model, twin = language.LanguageModel(width), language.LanguageModel(width)
    parameters = [torch.from_numpy(w.data).requires_grad_() for w in twin.parameters]
    embeddings, w1, b1, w2, b2 = parameters  # They share the twin's memory, and so train it.
    rate = language.learning_rate(width, steps)
    optimizer = torch.optim.Adam(parameters, rate, fused=True)

    start = time.process_time()
    for _ in language.learn(model, Replay(drawn), steps * language.BATCH):
        pass
    ours = time.process_time() - start

    start = time.process_time()
    for step, (contexts, targets) in enumerate(batches):
        optimizer.param_groups[0]["lr"] = rate * (1 - step / (steps + 1))
        x = functional.embedding(contexts, embeddings).flatten(1)
        scores = functional.linear(functional.linear(x, w1, b1).relu(), w2, b2)
        functional.cross_entropy(scores, targets).backward()
        optimizer.step()
        optimizer.zero_grad()
    theirs = time.process_time() - start

    # Rounding differs between the two, and thousands of float32 steps magnify it.
    losses = [language.held_out_loss(trained, source) for trained in (model, twin)]
    assert abs(losses[0] / losses[1] - 1) < 0.01, f"The final losses differ: {losses}"
    return ours, theirs
