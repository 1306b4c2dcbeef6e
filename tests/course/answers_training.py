"""Right and wrong answers to the exercises of lessons 7 to 10. A pair changes the solution."""

from tests.course import answers

RIGHT, WRONG = {}, {}

# A loop may be written on the engine's Tensor, as well as on the learner's.
ENGINE = "from engine import Tensor, cross_entropy\n"
RIGHT["training-loop"] = [
    *(ENGINE + body for body in answers.RIGHT["training-loop"]),
    ("w.data -= lr * w.grad", "w.data = w.data - w.grad * lr"),
]
WRONG["training-loop"] = {
    **{ENGINE + body: words for body, words in answers.WRONG["training-loop"].items()},
    ("w.grad = None", "loss.grad = None"): "piling up",
}

RIGHT["stale-gradients"] = [("w.grad = None", "w.grad = np.zeros(w.shape)")]
WRONG["stale-gradients"] = {
    ("w.grad = None", "loss.grad = None"): "piling up",
    ("w.grad = None", "b.grad = None if w is b else b.grad"): "W.grad still",
}

RIGHT["bad-rate"] = ["return fit(x, labels, lr=3 / 100, steps=steps)"]
WRONG["bad-rate"] = {
    "return fit(x, labels, 0.3, steps)": "still rises",
    "return fit(x, labels, 0.1, steps)": "still rises",
    "return fit(x, labels, 0.01, steps)": "higher rate",
    "return fit(x / 10, labels, 1.0, steps)": "",
}

RIGHT["layer"] = [
    ("rng.normal(size=(outputs, inputs))", "rng.standard_normal((outputs, inputs))"),
    ("x @ self.W.T", "(self.W @ x.T).T"),
]
WRONG["layer"] = {
    ("weights * np.sqrt(2 / inputs)", "weights"): "Multiply the weights",
    ("[self.W, self.b]", "[self.W]"): "List b",
    ("[self.W, self.b]", "[self.b, self.W]"): "List W first",
    ("[self.W, self.b]", "self.W, self.b"): "must be a list",  # Lesson 14 joins it to a list.
    ("x @ self.W.T", "x @ W.T"): "Write self.W",
    ("self.W.T", "self.W.data.T"): "",
}

RIGHT["dead-units"] = ["return 2 * rng.random((units, 3)) - 1"]
WRONG["dead-units"] = {
    "return rng.random((units, 3))": "no weight is negative",
    "return rng.random((units, 3)) - 0.5": "stretch",
    "return rng.choice([-1.0, 1.0], (units, 3))": "",
}

RIGHT["leak"] = ["order = rng.permutation(days).tolist(); return order[held:], order[:held]"]
WRONG["leak"] = {
    "return rng.permutation(days)[held:], rng.permutation(days)[:held]": "both parts",
    "return np.arange(held, days), np.arange(held)": "so is the shuffle",
}

RIGHT["momentum"] = [
    ("self.v[i] = 0.9 * self.v[i] + w.grad", "self.v[i] *= 0.9; self.v[i] += w.grad"),
]
WRONG["momentum"] = {
    ("+ w.grad", "+ 0.1 * w.grad"): "not an average",
    ("w.grad = None", "pass"): "Set w.grad",
    ("self.v", "Momentum.v"): "",
    ("self.lr * self.v[i]", "self.lr * self.v[i].clip(-10, 10)"): "",
}

RIGHT["adam"] = [("self.lr * mean / (size + 1e-8)", "mean / (1e-8 + size) * self.lr")]
WRONG["adam"] = {
    ("(size + 1e-8)", "size"): "0 / 0",
    ("(size + 1e-8)", "(size**2 + 1e-8)"): "square root",
    ("0.9**self.t", "0.9"): "",
    ("self.t", "Adam.t"): "",
}
