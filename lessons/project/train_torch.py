"""The model and training of train.py, in PyTorch. The comments name my part for each job."""

import numpy as np
import torch
from names import ALPHABET, CONTEXT, Names
from torch import nn
from torch.nn.functional import cross_entropy
from train import BATCH, HELD_OUT, RATE, SIZE, STEPS, WIDTH


def make_model() -> nn.Sequential:  # NextTokenModel
    return nn.Sequential(
        nn.Embedding(len(ALPHABET), SIZE),  # embed: the lookup,
        nn.Flatten(),  # and the reshape
        nn.Linear(CONTEXT * SIZE, WIDTH),  # Layer
        nn.ReLU(),  # Tensor.relu
        nn.Linear(WIDTH, len(ALPHABET)),  # Layer
    )


def train(model: nn.Module, names: Names, steps: int, rng: np.random.Generator) -> None:
    optimizer = torch.optim.Adam(model.parameters(), RATE)  # Adam
    for step in range(steps):
        contexts, targets = map(torch.from_numpy, names.draw(BATCH, rng))
        loss = cross_entropy(model(contexts), targets)  # Tensor.cross_entropy
        loss.backward()  # backward
        optimizer.param_groups[0]["lr"] = RATE * (1 - step / steps)
        optimizer.step()
        optimizer.zero_grad()  # My Adam's step does this itself.
        if step % 1000 == 0:
            print(f"step {step:5}: batch loss {loss.item():.4f}", flush=True)


def held_out_loss(model: nn.Module, names: Names) -> float:
    contexts, targets = map(torch.from_numpy, names.draw(HELD_OUT, np.random.default_rng(1)))
    with torch.no_grad():
        return cross_entropy(model(contexts), targets).item()


if __name__ == "__main__":
    torch.manual_seed(0)
    names, model = Names(), make_model()
    train(model, names, STEPS, np.random.default_rng(0))
    print(f"held-out loss: {held_out_loss(model, names):.4f}")
