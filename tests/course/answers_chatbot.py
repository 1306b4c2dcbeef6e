"""Right and wrong answers to the exercises of "Inside a chatbot", as in answers.py."""

RIGHT, WRONG = {}, {}

RIGHT["write-count"] = [
    "return Counter(zip(tokens, tokens[1:])).most_common(1)[0][0]",
    "pairs = [tokens[i:i + 2] for i in range(len(tokens) - 1)]\nreturn max(pairs, key=pairs.count)",
]
WRONG["write-count"] = {
    "return max(Counter(zip(tokens, tokens[1:])))": "key=counts.get",
    "return Counter(zip(tokens, tokens[1:])).most_common(1)[0]": "without its count",
}

RIGHT["write-merge"] = [
    "out, i = [], 0\nwhile i < len(tokens):\n n = 2 if tuple(tokens[i:i + 2]) == tuple(pair) else 1"
    "\n out.append(''.join(tokens[i:i + n])); i += n\nreturn out",
]
WRONG["write-merge"] = {
    "return [''.join(pair) if tuple(tokens[i:i + 2]) == pair else t for i, t in enumerate(tokens)]":
        "still there",
}  # fmt: skip

RIGHT["write-bpe"] = [
    "if count == 0 or len(tokens) < 2: return []\npair = commonest_pair(tokens)\n"
    "return [pair] + learn_merges(merge(tokens, pair), count - 1)",
]
WRONG["write-bpe"] = {"return [commonest_pair(tokens)] * count": "Keep what merge returns"}

RIGHT["write-attention"] = [
    "s = q @ k.T / math.sqrt(q.shape[1]) - 1e9 * (1 - np.tri(len(q)))\n"
    "e = np.exp(s - s.max(1, keepdims=True)); return e / e.sum(1, keepdims=True) @ v",
    "rows = [log_softmax(q[[i]] @ k[:i + 1].T / len(q[0])**0.5)[0] for i in range(len(q))]\n"
    "return [np.exp(row) @ v[:len(row)] for row in rows]",
]
WRONG["write-attention"] = {
    (" / np.sqrt(d)", ""): "Divide the scores",
    ("-np.inf", "0"): "exp(0) is 1",
    ("q @ k.T", "k @ q.T"): "Rows are queries",
}

RIGHT["write-normalise"] = ["return ((x.T - x.mean(1)) / (x.var(1) + 0.00001) ** 0.5).T"]
WRONG["write-normalise"] = {
    "return (x - x.mean(0)) / np.sqrt(x.var(0) + 1e-5)": "down the columns",
    (" + 1e-5", ""): "Add 1e-5",
}

RIGHT["write-block"] = [
    "x += attention(*(f(normalise(x)) for f in (query, key, value)))\n"
    "x += feed(normalise(x))\nreturn x"
]
WRONG["write-block"] = {
    ("x = x + att", "x = h + att"): "not to its normalised copy",
    ("feed(normalise(x))", "feed(h)"): "the new x",
}

RIGHT["write-decoding"] = [
    "p, kept = softmax((scores - max(scores)) / temperature), []\n"
    "for token in np.argsort(p)[::-1]:\n if p[kept].sum() < mass: kept.append(token)\n"
    "return kept[pick(p[kept] / sum(p[kept]), u)]",
]
WRONG["write-decoding"] = {
    (" / p[kept].sum()", ""): "by their sum",
    ("gaps / temperature", "gaps * temperature"): "don't multiply",
}
