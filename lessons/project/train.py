"""Train my language model on the names, and let it invent some."""

import argparse
import os

# On arrays this small, extra threads gain little, and on a busy machine they wait for each other.
os.environ.setdefault("OMP_NUM_THREADS", "1")

import numpy as np
from mine import Adam, NextTokenModel, cross_entropy, generate, softmax
from names import ALPHABET, LONGEST, Names, spell

SIZE, WIDTH = 16, 256  # Of an embedding, and of the hidden layer.
STEPS, BATCH, RATE = 8000, 128, 0.007
HELD_OUT = 50_000


def train(model: NextTokenModel, names: Names, steps: int, rng: np.random.Generator) -> None:
    """Adam on fresh batches, with a rate that falls in a line to 0."""
    optimizer = Adam(model.parameters, RATE)
    for step in range(steps):
        contexts, targets = names.draw(BATCH, rng)
        loss = model(contexts).cross_entropy(targets)
        loss.backward()
        optimizer.lr = RATE * (1 - step / steps)
        optimizer.step()
        if step % 1000 == 0:
            print(f"step {step:5}: batch loss {float(loss.data):.4f}", flush=True)


def invent(model: NextTokenModel, rng: np.random.Generator) -> str:
    def predict(context: list[int]) -> np.ndarray:
        return softmax(model(np.array([context])).data[0])

    return spell(generate(predict, rng, LONGEST))


def held_out_loss(model: NextTokenModel, names: Names) -> float:
    """The mean loss on a draw of its own, taken in equal pieces to keep memory small."""
    contexts, targets = names.draw(HELD_OUT, np.random.default_rng(1))
    pieces = zip(np.split(contexts, 50), np.split(targets, 50), strict=True)
    return float(np.mean([cross_entropy(model(x).data, y) for x, y in pieces]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=STEPS, help="how many batches to train on")
    steps = parser.parse_args().steps

    names, rng = Names(), np.random.default_rng(0)
    model = NextTokenModel(len(ALPHABET), SIZE, WIDTH, rng)
    train(model, names, steps, rng)
    print("names:", ", ".join(invent(model, rng) for _ in range(20)))
    print(f"held-out loss: {held_out_loss(model, names):.4f}")


if __name__ == "__main__":
    main()
