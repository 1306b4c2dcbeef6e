"""Answers to the exercises that lead from the loss to the learner's Tensor.

An answer that is a pair is the solution, with the first text replaced by the second.
"""

RIGHT, WRONG = {}, {}

RIGHT["repair-report"] = [
    "log_p = log_softmax(scores)[range(len(labels)), labels]\n"
    "return np.exp(log_p).mean(), -log_p.mean()",
]
WRONG["repair-report"] = {
    ("cross_entropy(scores,", "cross_entropy(p,"): "still wrong",
    ("cross_entropy(scores, labels)", "-np.log(chance)"): "log of the mean",
}

RIGHT["loss-gradient"] = [
    "p = np.exp(log_softmax(scores))\nfor row, label in zip(p, labels): row[label] -= 1\n"
    "return p / len(p)",
    "return (np.exp(log_softmax(scores)) - np.eye(len(scores[0]))[labels]) / len(labels)",
]
WRONG["loss-gradient"] = {
    ("(p - y) / len(labels)", "p - y"): "divide by the number of examples",
    ("(p - y)", "p - y"): "Only y is divided",
    ("np.arange(len(labels)),", ":,"): "every label in every row",
}

RECURSIVE = (
    "order, seen = [], set()\ndef visit(node):\n if node not in seen:\n  seen.add(node)\n"
    "  for source in node.inputs: visit(source)\n  order.append(node)\n"
    "visit(result)\nreturn order[::-1]"
)
RIGHT["walk-order"] = [
    "found, todo = {result: 0}, [result]\nwhile todo:\n for source in todo.pop().inputs:\n"
    "  if source not in found: found[source] = 0; todo.append(source)\n"
    "return sorted(found, key=lambda node: -node.depth)",
]
WRONG["walk-order"] = {
    RECURSIVE: "Use a loop",
    (", reverse=True", ""): "starts at the leaves",
    ("sorted(found, key=lambda node: node.depth, reverse=True)", "found"): "Sort them by depth",
}

RIGHT["write-backward"] = [
    ("result.grad += 1", "result.grad = np.ones_like(result.data)"),
    ("source.grad +=", "source.grad = source.grad +"),
]
WRONG["write-backward"] = {
    ("source.grad +=", "source.grad ="): "replaces the one before",
    ("unbroadcast(share, source.data.shape)", "share"): "Sum it down",
    ("result.grad += 1", "result.grad = 1"): "must stay an array",
    ("node.inputs or node.grad is None", "True"): "keeps its total",
}

RIGHT["tensor"] = [
    ("[g / self.data]", "(g * self.data**-1,)"),
    ("divide_rule(g, x.data, y.data)", "[g / y.data, -g * x.data / y.data**2]"),
]
WRONG["tensor"] = {
    ("[g * y.data, g * x.data]", "[g * x.data, g * y.data]"): "the other input",
    ("[g / self.data]", "g / self.data"): "must return a list",
    ("[g / self.data]", "[self.data / g]"): "value 2 of 2",
    ("[g * np.exp(self.data)]", "[np.exp(self.data)]"): "Multiply it by g",
    ("[g * loss_gradient", "[loss_gradient"): "multiply its gradient by g",
    ("np.log(self.data), [self], rule", "np.log(self.data)"): "keeps no record",
    ("[g * y.data, g * x.data]", "[g * y, g * x]"): "plain arrays",
    ("[g / self.data]", "[g / (self.data + 1e-8)]"): "value 2 of 2",
    ("[g * np.exp(self.data)]", "[g * np.exp(abs(self.data))]"): "value 2 of 2",
    ("x.depth + 1", "x.depth + 2"): "",
}
