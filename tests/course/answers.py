"""Right and wrong answers to the bundled exercises, each as the body of the function.

A wrong answer comes with some words of the message that it should get.
"""

RIGHT, WRONG = {}, {}

RIGHT["write-softmax"] = [
    "e = np.exp(z - max(z)); return e / sum(e)",
    "z -= z.max(); np.exp(z, out=z); z /= z.sum(); return z",
    "return [math.exp(a) / sum(math.exp(b) for b in z) for a in z]",
    "return np.e**z / (np.e**z).sum()",
]
WRONG["write-softmax"] = {
    "return 2.71828**z / (2.71828**z).sum()": "close, but not close enough",
    "return exp(z) / exp(z).sum()": "write np.exp",
    "e = np.exp(z.clip(-20, 20)); return e / e.sum()": "aren't what",
    "e = np.exp(z); return e / (e.sum() + 1e-9)": "times what",
    "e = np.exp(z); return e / e.mean()": "not the mean",
    "return math.exp(z)": "np.exp takes",
}

RIGHT["write-sampler"] = [
    "return np.searchsorted(np.cumsum(p), u, side='right')",
    "return float((p.cumsum() <= u).sum())",
    "for i in range(len(p)):\n if i: p[i] += p[i - 1]\n if p[i] > u: return i",
    "for i, x in enumerate(p):\n print(i, x, u, p)\n u -= x\n if u < 0: return i",
]
WRONG["write-sampler"] = {
    "t = 0\nfor x in p:\n t += x\n if t > u: return list(p).index(x)": "same one",
    "return np.searchsorted(np.cumsum(p), u)": "not equal",
    "return np.argmax(p.cumsum().round(2) > u)": "aren't what",
    "return np.random.choice(len(p), p=p)": "don't draw another",
    "return p.argmax()": "greedy",
}

LOGS = "; return z - np.log(np.exp(z).sum(1, keepdims=True))"
RIGHT["write-log-softmax"] = [
    "z -= z.max(1, keepdims=True)" + LOGS,
    "return z - np.logaddexp.reduce(z, 1)[:, None]",
    "return [r - max(r) - math.log(sum(np.exp(r - max(r)))) for r in z]",
]
WRONG["write-log-softmax"] = {
    "z = z - z[:, :1]" + LOGS: "first score",
    "z = z - z[:, -1:]" + LOGS: "NaN or infinity",
    "z = z - z[:, :3].max(1, keepdims=True)" + LOGS: "NaN or infinity",
    "z = z - z.mean(1, keepdims=True)" + LOGS: "row's mean",
    "z = z - z.max(1)" + LOGS: "Give it to max",
    "z = (z - z.max(1, keepdims=True)).clip(-1e4)" + LOGS: "aren't what",
    "z = z - max(z)" + LOGS: "Python's own max",
}

RIGHT["cross-entropy"] = [
    "return sum(-r[y] for r, y in zip(log_softmax(scores), labels)) / len(labels)",
    "return -(log_softmax(scores) * np.eye(scores.shape[1])[labels]).sum(1).mean()",
    "scores -= scores.max(1, keepdims=True)\n"
    "return np.mean(np.log(np.exp(scores).sum(1)) - scores[range(len(labels)), labels])",
]
WRONG["cross-entropy"] = {
    "return -np.median(log_softmax(scores)[range(len(labels)), labels])": "isn't the number",
    "return -log_softmax(scores)[range(len(labels)), labels].clip(-100).mean()": "isn't the",
    "return -log_softmax(scores)[:, labels].mean()": "every label from every row",
}

NUDGES = "return np.array([{} for d in h * np.eye(len(x))]) - claimed"
RIGHT["gradient-check"] = [
    NUDGES.format("(f(x + d) - f(x - d)) / 2 / h"),
    "for i in range(len(x)):\n x[i] += h; a = f(x); x[i] -= 2 * h; b = f(x); x[i] += h\n"
    " claimed[i] = (a - b) / (2 * h) - claimed[i]\nreturn list(claimed)",
]
WRONG["gradient-check"] = {
    NUDGES.format("(f(x + d) - f(x - d)) / (2h)"): "write 2 * h",
    NUDGES.format("(f(x + d) - f(x)) / h"): "one way only",
    "h = 1e-5; " + NUDGES.format("(f(x + d) - f(x - d)) / (2 * h)"): "aren't what",
    "breakpoint()": "Use print",
}

RIGHT["backward-rule"] = [
    "return [g * y**-1, -(g / y) * (x / y)]",
    "g /= y; x /= y; return g, -g * x",
]
WRONG["backward-rule"] = {
    "return g / y, -g * x / y^2": "y**2",
    "return g / abs(y), -g * x / y**2": "value 1 of 2",
    "return g / y": "Return 2 values",
}

RIGHT["unbroadcast"] = [
    "full = (1,) * (g.ndim - len(shape)) + shape\n"
    "return g.sum(tuple(i for i, n in enumerate(full) if n == 1)).reshape(shape)",
    "g = g.reshape(-1, *g.shape[g.ndim - len(shape):]).sum(0)\nfor i, n in enumerate(shape):\n"
    " if g.shape[i] != n: g = np.expand_dims(g.sum(i), i)\nreturn g.tolist()",
]
WRONG["unbroadcast"] = {
    "while g.ndim > len(shape): g = g.sum(0)\n"
    "return g.sum(shape.index(1), keepdims=True) if 1 in shape else g": "shape",
    "g = g.sum(tuple(range(min(2, g.ndim - len(shape)))))\n"
    "return g.sum(tuple(i for i, n in enumerate(shape) if n == 1), keepdims=True)": "shape",
}

LOOP = (
    "W, b = Tensor(np.zeros((3, 3))), Tensor(np.zeros(3))\nfor _ in range({steps}):\n"
    " g = cross_entropy(x @ W.T + b, labels).backward()\n {move}\nreturn W, b"
)
MOVE = "W, b = Tensor(W.data - lr * W.grad), Tensor(b.data - lr * b.grad)"
RIGHT["training-loop"] = [
    LOOP.format(steps="steps", move=MOVE),
    LOOP.format(steps="steps", move="for w in W, b: w.data -= lr * w.grad; w.grad *= 0"),
    "W, b = np.zeros((3, 3)), np.zeros(3)\nfor _ in range(steps):\n"
    " e = np.exp(x @ W.T + b); g = e / e.sum(1, keepdims=True) - np.eye(3)[labels]\n"
    " W -= lr * g.T @ x / len(x); b -= lr * g.mean(0)\nreturn [W.tolist(), b.tolist()]",
]
WRONG["training-loop"] = {
    LOOP.format(steps="steps", move="W.data -= lr * g"): "g is None, because",
    LOOP.format(steps="steps", move="W.grad = None; W.data -= lr * W.grad"): "W.grad is None",
    LOOP.format(steps="steps", move="for w in W, b: w.data -= lr * w.grad"): "piling up",
    LOOP.format(steps="min(steps, 100)", move=MOVE): "aren't what",
    LOOP.format(steps="steps - 1", move=MOVE): "aren't what",
}

RIGHT["two-layer"] = [
    "return b2 + (W2 @ (x @ W1.T + b1).relu().T).T",
    "h = x @ W1.T + b1; return (h * (h.data > 0)) @ W2.T + b2",
]
WRONG["two-layer"] = {
    "return (x @ W1.T + b1).relu() @ W2.data.T + b2.data": "W2 doesn't get its gradient",
    "return (x @ W1.T + b1.data).relu() @ W2.T + b2": "b1 doesn't get its gradient",
    "return ((x @ W1.T + b1).relu() @ W2.T + b2).data": "W1 doesn't get its gradient",
    "return (x @ W1.T + b1) @ W2.T + b2": "Without ReLU",
}

BEST = "return min({}, key=lambda t: float(cross_entropy(scores / t, labels)))"
RIGHT["best-temperature"] = [
    BEST.format("candidates"),
    "candidates.sort(); " + BEST.format("np.array(candidates)"),
]
WRONG["best-temperature"] = {
    BEST.format("candidates[1:]"): "isn't the number",
    BEST.format("candidates[:-1]"): "isn't the number",
    BEST.format("candidates[:10]"): "isn't the number",
    "best, low = 1.0, 10\nfor t in candidates:\n loss = float(cross_entropy(scores / t, labels))\n"
    " if loss < low: best, low = t, loss\nreturn best": "isn't the number",
    "from engine import softmax\nreturn min(candidates, key=lambda t: "
    "((softmax(scores / t) - np.eye(3)[labels]) ** 2).sum())": "isn't the number",
}

COUNT = "c = np.full((vocabulary, vocabulary), float(smoothing))\n{}\nreturn (c.T / c.sum(1)).T"
RIGHT["bigram-model"] = [
    COUNT.format("np.add.at(c, (tokens[:-1], tokens[1:]), 1); tokens[:] = 0"),
    COUNT.format("for k in range(1, len(tokens)): c[tokens[k - 1]][tokens[k]] += 1") + ".tolist()",
]
WRONG["bigram-model"] = {
    COUNT.format("c[tokens[:-1], tokens[1:]] += 1"): "repeated pair once",
    COUNT.format("for k in range(len(tokens)): c[tokens[k - 1], tokens[k]] += 1"): "the last",
    COUNT.format("for k in range(len(tokens)): c[tokens[k], tokens[k + 1]] += 1"): "no position",
}

LINE = "m, c = np.polyfit(np.log(sizes), np.log(losses - floor), 1); return "
RIGHT["fit-power-law"] = [
    "losses -= floor; floor = 0; " + LINE + "np.array([math.exp(c), -m])",
    "x, y = np.log10(sizes), np.log10(losses - floor); m = np.cov(x, y)[0, 1] / x.var(ddof=1)\n"
    "return 10 ** (y.mean() - m * x.mean()), -m",
]
WRONG["fit-power-law"] = {
    LINE + "np.exp(c), abs(m)": "sign is flipped",
    LINE + "c, -m": "Undo the logarithm",
    "floor -= 1e-4; " + LINE + "np.exp(c), -m": "value 1 of 2",
}

RIGHT["unwind"] = [
    "z = xy[:, 0] + 1j * xy[:, 1]; xy *= 0; return np.cos(2 * abs(z) - np.angle(z))",
    "return [math.cos(math.atan2(y, x) - 2 * math.hypot(x, y)) for x, y in xy]",
]
WRONG["unwind"] = {
    "x, y = xy.T; return np.cos(np.arctan(y / x) - 2 * np.hypot(x, y))": "opposite points",
    "x, y = xy.T; return np.cos(np.arctan2(y, x) - 2 * (abs(x) + abs(y)))": "aren't what",
}

MEANS = "n = len(values); m = rng.choice(values, (resamples, n)).mean(1); return "
RIGHT["interval"] = [
    "m = sorted(rng.choice(values, len(values)).mean() for _ in range(resamples))\n"
    "return m[int(0.025 * resamples)], m[int(0.975 * resamples)]",
    "values.sort(); n = len(values)\n"
    "return np.quantile(values[rng.integers(n, size=(n, resamples))].mean(0), [0.025, 0.975])",
    "n = len(values); m = rng.multinomial(n, [1 / n] * n, resamples) @ values / n\n"
    "return list(np.percentile(m, [2.5, 97.5]))",
]
WRONG["interval"] = {
    MEANS + "np.percentile(m, [1, 99])": "middle 98%",
    MEANS + "np.percentile(m, [2.5, 98])": "isn't what",
    MEANS + "np.percentile(m, [3, 97.5])": "isn't what",
    MEANS + "m.mean() - 1.96 * m.std(), m.mean() + 1.96 * m.std()": "value 1 of 2",
    "resamples = 20_000; " + MEANS + "np.percentile(m, [2.5, 97.5])": "isn't what",
    "rng = np.random; " + MEANS + "np.percentile(m, [2.5, 97.5])": "isn't what",
}

LAW = "E, A, B, a, b = law; return sizes[np.argmin(E + A / sizes**a + B / ({}) ** b)]"
RIGHT["best-size"] = [
    LAW.format("budget / 6 / sizes"),
    "E, A, B, a, b = law; sizes.sort()\n"
    "return min(sizes, key=lambda n: A * n**-a + B * (6 * n / budget) ** b)",
]
WRONG["best-size"] = {
    LAW.format("budget / 6 * sizes"): "with the brackets",
    LAW.format("budget / (5 * sizes)"): "isn't the number",
    LAW.format("budget // (6 * sizes)"): "rounds the tokens",
    "sizes = sizes[:-1]; " + LAW.format("budget / 6 / sizes"): "isn't the number",
}

TABLE = (
    "E, A, B, a, b = laws.T[:, :, None]; t = E + A / sizes**a + B / (budget / 6 / sizes) ** b\n"
    "i = {}; return [sizes[i], *np.percentile(t[:, i], [10, 90])]"
)
RIGHT["forecaster"] = [
    TABLE.format("np.median(t, 0).argmin()"),
    TABLE.format("np.quantile(t, 0.5, axis=0).argmin(); laws *= 0"),
]
WRONG["forecaster"] = {
    TABLE.format("t.mean(0).argmin()"): "median, not the mean",
    TABLE.format("int(np.median(t.argmin(1)))"): "value 1 of 3",
}
