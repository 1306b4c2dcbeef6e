"""Right and wrong answers to the exercises of "Inside a chatbot", as in answers.py."""

RIGHT, WRONG = {}, {}

BY = "pairs = list(zip(tokens, tokens[1:])); return max(pairs, key=lambda p: {})"
RIGHT["write-count"] = [
    "return Counter(zip(tokens, tokens[1:])).most_common(1)[0][0]",
    "pairs = [tokens[i:i + 2] for i in range(len(tokens) - 1)]\nreturn max(pairs, key=pairs.count)",
]
WRONG["write-count"] = {
    "return max(Counter(zip(tokens, tokens[1:])))": "key=counts.get",
    "return Counter(zip(tokens, tokens[1:])).most_common(1)[0]": "without its count",
    "counts, best = Counter(), None\nfor pair in zip(tokens, tokens[1:]):\n counts[pair] += 1\n"
    " if counts[pair] > counts[best]: best = pair\nreturn best": "",
    BY.format("''.join(tokens).count(p[0] + p[1])"): "",
    BY.format("sum(a + b == p[0] + p[1] for a, b in pairs)"): "",
    BY.format("pairs.count(p) + pairs.count(p[::-1])"): "",
    BY.format("pairs.count(p) * (' ' not in p)"): "",
    BY.format("(pairs.count(p), -tokens.index(p[0]))"): "",
    ("tokens[1:]", "tokens[1:] + tokens[:1]"): "",
}

RIGHT["write-merge"] = [
    "out, i = [], 0\nwhile i < len(tokens):\n n = 2 if tuple(tokens[i:i + 2]) == tuple(pair) else 1"
    "\n out.append(''.join(tokens[i:i + n])); i += n\nreturn out",
]
WRONG["write-merge"] = {
    "return [''.join(pair) if tuple(tokens[i:i + 2]) == pair else t for i, t in enumerate(tokens)]":
        "still there",
    "return '|'.join(tokens).replace('|'.join(pair), ''.join(pair)).split('|')": "",
    "text = ' ' + '  '.join(tokens) + ' '\n"
    "return text.replace(' %s  %s ' % pair, ' %s%s ' % pair).split()": "",
    ("token == right", "token.startswith(right)"): "",
    ("token == right", "token in right"): "",
}  # fmt: skip

RIGHT["write-bpe"] = [
    "if count == 0 or len(tokens) < 2: return []\npair = commonest_pair(tokens)\n"
    "return [pair] + learn_merges(merge(tokens, pair), count - 1)",
]
WRONG["write-bpe"] = {
    "return [commonest_pair(tokens)] * count": "Keep what merge returns",
    ("< count", "< min(count, len(tokens))"): "",
}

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
    ("-np.inf", "-1000"): "can still be",
    "s = np.tril(q @ k.T) / len(q[0])**0.5; s[s == 0] = -np.inf\n"
    "return np.exp(log_softmax(s)) @ v": "aren't what",
    "s = q @ k.T / len(q[0])**0.5; e = np.tril(np.exp(s - s.max(1, keepdims=True)))\n"
    "return e / e.sum(1, keepdims=True) @ v": "",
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
    ("before < mass", "before <= mass"): "",
    ("scores.max()", "scores.min()"): "",
    ("scores.max()", "scores.mean()"): "",
    ("order[before < mass]", "order[before < mass][:50]"): "",
    ("np.cumsum(p[order]) - p[order]", "(q := softmax(gaps)[order]).cumsum() - q"): "",
}
