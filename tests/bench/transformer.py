"""The transformer against PyTorch and transformers: the same work, one thread, the same results."""

import subprocess
import sys
from collections import deque
from itertools import islice
from time import perf_counter, process_time

import numpy as np
import torch
from torch.nn import functional

from engine import cross_entropy, pretraining
from engine.bpe import learn_tokenizer
from engine.data import names
from engine.data.passages import name_passages
from engine.data.recall import Recall, recall_design
from engine.reading import write
from engine.transformer import Design, Transformer
from tests.bench.report import figure, speedup
from tests.terminal import ROOT
from tui.importing import models

PROMPT = "It was raining, so we stayed in and read a"
OURS = """
from tui.importing.models import load_model
print(load_model("gpt2").read({prompt!r}).probabilities().argmax())
"""
THEIRS = """
import torch, transformers
torch.set_grad_enabled(False)
tokens = transformers.AutoTokenizer.from_pretrained({folder!r})({prompt!r}, return_tensors="pt")
model = transformers.GPT2LMHeadModel.from_pretrained({folder!r})
print(int(model(**tokens).logits[0, -1].argmax()))
"""
MEMORY = """
from tui.importing.models import load_model
reading = load_model("gpt2").read(" word" * 100)
reading.probabilities(), reading.surprises(), reading.by_layer(), reading.attention_maps(0)
print(open("/proc/self/status").read().split("RssAnon:")[1].split()[0])
"""


def run():
    torch.set_num_threads(1)
    training()
    merging()
    if models.is_downloaded("gpt2"):
        real_model()
    else:
        print("  GPT-2 is left out. To include it, run: logitlab model get")


def training():
    people, recall = name_passages(names.load()), Recall()
    for title, design, source, steps, target in (
        ("names, width 16, 1 layer", Design(width=16, layers=1), people, 150, 1.5),
        ("names, width 32, 2 layers", Design(), people, 100, 1.5),
        ("recall", recall_design(), recall, 100, 1.5),
        ("width 64, context 32", Design(context=32, width=64, heads=4), people, 30, 1),
        ("width 128, context 32", Design(context=32, width=128, heads=4), people, 15, 1),
    ):
        check_gradients(design, source)
        times = zip(*(race(design, source, steps) for _ in range(5)), strict=True)
        speedup(f"{title}, against PyTorch", *map(min, times), target)


def torch_weights(model):
    return {name: torch.tensor(w.peek(), requires_grad=True) for name, w in model.weights.items()}


def torch_loss(w, design, batch):
    def linear(x, name):
        return functional.linear(x, w[name], w[f"{name}.bias"])

    def norm(x, name):
        return functional.layer_norm(x, [design.width], w[name], w[f"{name}.bias"])

    tokens, targets, scored = map(torch.from_numpy, (batch.tokens, batch.targets, batch.shares > 0))
    x = functional.embedding(tokens, w["tokens"]) + w["positions"]
    for i in range(design.layers):
        h = norm(x, f"{i}.attention_norm")
        q, k, v = (
            linear(h, f"{i}.{part}").unflatten(-1, (design.heads, -1)).transpose(1, 2)
            for part in ("query", "key", "value")
        )
        h = functional.scaled_dot_product_attention(q, k, v, is_causal=True)
        x = x + linear(h.transpose(1, 2).flatten(2), f"{i}.mix")
        if design.feed_forward:
            h = linear(norm(x, f"{i}.feed_norm"), f"{i}.expand")
            x = x + linear(functional.gelu(h, approximate="tanh"), f"{i}.shrink")
    scores = linear(norm(x, "final_norm"), "output")
    if batch.shares.all():
        return functional.cross_entropy(scores.flatten(0, 1), targets.flatten())
    return functional.cross_entropy(scores[scored], targets[scored])


def check_gradients(design, source):
    """After a little training, so that no gradient is 0 only because the output's weights are."""
    model = Transformer(design)
    deque(pretraining.pretrain(model, source, 5 * pretraining.PASSAGES * design.context))
    batch, theirs = (
        next(pretraining.passage_batches(source, design.context, 1)),
        torch_weights(model),
    )
    cross_entropy(model(batch.tokens)[batch.shares > 0], batch.targets[batch.shares > 0]).backward()
    torch_loss(theirs, design, batch).backward()
    for name, w in model.weights.items():
        assert np.allclose(w.grad, theirs[name].grad, 1e-3, 1e-6), f"{name}'s gradients differ."


def race(design, source, steps):
    """(Our seconds, PyTorch's), from the same weights on the same batches."""
    model, rate = Transformer(design), pretraining.peak_rate(design)
    weights = torch_weights(model)
    optimizer = torch.optim.Adam(weights.values(), rate, fused=True)
    started = process_time()
    batches = pretraining.passage_batches(source, design.context, 0)
    for step, batch in enumerate(islice(batches, steps)):
        optimizer.param_groups[0]["lr"] = rate * pretraining.schedule(step, steps)
        torch_loss(weights, design, batch).backward()
        optimizer.step()
        optimizer.zero_grad()
    theirs = torch_loss(weights, design, next(batches)).item()
    middle = process_time()
    tokens = steps * pretraining.PASSAGES * design.context
    *_, (_, ours) = pretraining.pretrain(model, source, tokens)
    assert abs(ours / theirs - 1) < 0.02, f"The final losses differ: {ours}, {theirs}"
    return process_time() - middle, middle - started


def merging():
    text = " ".join(name.decode() for name in np.tile(names.load().names, 2))[:1_000_000]
    started = process_time()
    learn_tokenizer(text, 500)
    figure("500 merges from 1 MB, of 97,310 different words", process_time() - started, "s", 3)


def launch(code, **values):
    """(Seconds, output) of a new Python."""
    started = perf_counter()
    command = [sys.executable, "-c", code.format(prompt=PROMPT, **values)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    return perf_counter() - started, done.stdout


def real_model():
    import transformers
    from huggingface_hub import snapshot_download

    transformers.logging.disable_progress_bar()
    release = models.release("gpt2")
    wanted = ["config.json", "merges.txt", "vocab.json", "model.safetensors"]
    folder = str(
        snapshot_download(release.repository, revision=release.revision, allow_patterns=wanted)
    )
    rounds = [(launch(OURS), launch(THEIRS, folder=folder)) for _ in range(3)]
    (ours, our_answer), (theirs, their_answer) = map(min, zip(*rounds, strict=True))
    assert our_answer == their_answer, f"The answers differ: {our_answer}, {their_answer}"
    speedup("launch to GPT-2's first answer", ours, theirs, 5)
    figure("private memory, after 100 tokens", int(launch(MEMORY)[1]) * 1024 / 1e6, "MB", 150)

    gpt2, peer = models.load_model("gpt2"), transformers.GPT2LMHeadModel.from_pretrained(folder)
    tokens = torch.tensor([gpt2.tokens(PROMPT)])
    with torch.no_grad():
        chances = peer(tokens).logits[0, -1].softmax(-1).numpy()
    gap = np.abs(chances - gpt2.read(PROMPT).probabilities()).max()
    figure("largest gap from transformers' chances", gap, "", 0.001)
    times = zip(*(generate(gpt2, peer, tokens) for _ in range(3)), strict=True)
    speedup("generating 50 tokens, against transformers", *map(min, times), 1.5)

    started = process_time()
    gpt2.read(PROMPT).probabilities(0.7, 0.9)
    figure("a new temperature and top-p", 1000 * (process_time() - started), "ms", 5)


def generate(gpt2, peer, tokens):
    started = process_time()
    ours = list(write(gpt2.model, tokens[0].numpy(), 50, temperature=0))
    middle = process_time()
    mask = torch.ones_like(tokens)
    theirs = peer.generate(tokens, attention_mask=mask, max_new_tokens=50, pad_token_id=50256)
    assert ours == theirs[0, -50:].tolist(), "The two wrote different texts."
    return middle - started, process_time() - middle
