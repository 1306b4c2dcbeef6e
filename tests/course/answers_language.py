"""Answers to the exercises that build the learner's language model.

An answer that is a pair is the solution, with the first text replaced by the second.
"""

RIGHT, WRONG = {}, {}

RIGHT["embed"] = [
    "return table[contexts].reshape(len(contexts), -1)",
    "return table[contexts.ravel()].reshape((len(contexts), -1))",
]
WRONG["embed"] = {
    "return table[contexts]": "Now reshape",
    "return table[contexts].reshape(-1, table.shape[1])": "a row for each token",
    "return table.data[contexts].reshape(len(contexts), -1)": "no gradient can reach",
    "return type(table)(table.data[contexts].reshape(len(contexts), -1))": "forgets",
    "return table[contexts[:, ::-1]].reshape(len(contexts), -1)": "aren't what",
}

HIDDEN = "        self.hidden = Layer(8 * size, width, rng)\n"
OUTPUT = "        self.output = Layer(width, vocabulary, rng)\n"
RIGHT["next-token-model"] = [
    (HIDDEN + OUTPUT, OUTPUT + HIDDEN),
    ("[self.table] + in_layers", "in_layers + [self.table]"),
]
WRONG["next-token-model"] = {
    (".relu()", ""): "two layers are only one",
    ("self.output(h)", "self.output(h).relu()"): "need no ReLU",
    ("[self.table] + ", ""): "The table must learn",
    (" + in_layers", ""): "Adam moves only",
    ("8 * size", "size"): "isn't what",
    ("self.table", "NextTokenModel.table"): "",
}

NAME = (
    "name = []\nwhile len(name) < longest:\n p = predict(([0] * 8 + name)[-8:]); t = {}\n"
    " if t == 0: break\n name.append({})\nreturn name"
)
RIGHT["write-generate"] = [
    NAME.format("pick(p, rng.random())", "t"),
    "from engine import sample\n" + NAME.format("sample(p, rng)", "t"),
    NAME.format("rng.choice(27, p=p)", "int(t)"),
]
WRONG["write-generate"] = {
    NAME.format("pick(p, rng.random())", "pick(p, rng.random())"): "isn't what",
    NAME.format("np.random.choice(27, p=p)", "t"): "isn't what",
    NAME.format("p.argmax()", "t"): "greedy",
}
