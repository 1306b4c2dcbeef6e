import tracemalloc
from collections import deque
from dataclasses import replace

import numpy as np
import pytest

from engine import Tensor, cross_entropy, softmax
from engine.attention import attention, causal_softmax, join_heads, match, split_heads
from engine.data import names, recall
from engine.data.corpus import Corpus
from engine.data.passages import name_passages
from engine.data.text import manual_prose
from engine.gradcheck import gradient_error
from engine.language import LanguageModel, embed, held_out_loss, learn, parameter_count
from engine.layers import gelu, layer_norm, lookup
from engine.pretraining import masked_rows, passage_accuracy, passage_loss, pretrain
from engine.reading import Reading, write, write_names
from engine.transformer import Design, Transformer

SMALL = Design(vocabulary=5, context=6, width=4, layers=2, heads=2)
SWITCHES = [{}, {"heads": 0}, {"heads": 1}, {"tied": True}, {"layers": 0}]
SWITCHES += [{part: False} for part in ("positions", "residual", "norm", "feed_forward")]
TOKENS = [1, 4, 0, 4, 2, 3]


def normal(*shape):
    return np.random.default_rng(shape).normal(size=shape)


def random_model(design):
    rng = np.random.default_rng(0)
    weights = {name: rng.normal(0, 0.7, shape) for name, shape in design.shapes().items()}
    return Transformer(design, weights=weights)


def one_head(q, k, v):
    scores = q @ k.T / np.sqrt(q.shape[1])
    return softmax(np.where(np.tri(len(q)), scores, -np.inf)) @ v


@pytest.mark.parametrize(
    ("f", "shapes"),
    [
        (attention, [(4, 3)] * 3),
        (attention, [(2, 2, 2, 3), (2, 2, 4, 3), (2, 2, 4, 5)]),
        (match, [(3, 2), (4, 2)]),
        (causal_softmax, [(2, 3, 3)]),
        (lambda x: split_heads(x, 2), [(2, 3, 4)]),
        (join_heads, [(2, 2, 3, 4)]),
        (layer_norm, [(2, 3, 4), (4,), (4,)]),
        (layer_norm, [(4,), (4,), (4,)]),
        (gelu, [(3, 4)]),
        (gelu, [()]),
        (lambda table: lookup(table, [[0, 2], [2, 2]]), [(3, 4)]),
        (lambda table: embed(table, [[0, 150], [150, 150]]), [(151, 2)]),
        (lambda x: masked_rows(x, np.eye(2, dtype=bool)), [(2, 2, 3)]),
    ],
)
def test_each_operation_has_the_right_gradient(f, shapes):
    rng = np.random.default_rng(0)
    assert gradient_error(f, *(rng.normal(size=shape) for shape in shapes)) < 1e-6


@pytest.mark.parametrize("switch", SWITCHES)
def test_the_whole_model_has_the_right_gradient(switch):
    model = random_model(replace(SMALL, **{"layers": 1} | switch))

    def loss(*weights):
        model.weights = dict(zip(model.weights, weights, strict=True))
        return cross_entropy(model([TOKENS[:3], TOKENS[3:]]), [[0, 1, 2], [3, 4, 0]])

    assert gradient_error(loss, *(w.data for w in model.parameters)) < 1e-6


def test_the_operations_are_their_formulas():
    q, k, v = normal(3, 5, 4)
    assert np.allclose(attention(q, k, v).data, one_head(q, k, v))
    assert np.allclose(attention(q * 1e4, k, v).data, one_head(q * 1e4, k, v))
    z = (q - q.mean(1, keepdims=True)) / np.sqrt(q.var(1, keepdims=True) + 1e-5)
    assert np.allclose(layer_norm(q, k[0], v[0]).data, z * k[0] + v[0])
    assert np.allclose(gelu([-1, 0, 1, 9]).data, [-0.158808, 0, 0.841192, 9])


def test_the_embedding_s_gradient_needs_no_row_of_zeros_for_each_token():
    table, contexts = Tensor(np.zeros((20_000, 2))), np.zeros((32, 64), int)
    tracemalloc.start()
    embed(table, contexts).sum().backward()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3e6 and table.grad[0, 0] == contexts.size


@pytest.mark.parametrize("switch", SWITCHES)
def test_reading_and_writing_agree_with_the_training_pass(switch):
    model = random_model(replace(SMALL, **switch))
    scores = model(TOKENS).data
    assert np.allclose(model(TOKENS[:3]).data, scores[:3])  # Nothing sees what comes later.
    for own in None, one_head:
        reading = Reading(model, TOKENS, own)
        assert np.allclose(reading.scores(2), scores[2])
        assert np.allclose(reading.probabilities(0.5), softmax(scores[-1], 0.5))
        assert np.allclose(reading.by_layer(1)[-1], softmax(scores[1]))
        assert np.isclose(reading.surprises().mean(), cross_entropy(scores[:-1], TOKENS[1:]).item())
        written = [1, 4, *write(model, [1, 4], 20, temperature=0, attention=own)]
        assert len(written) == 22
        assert model(written[:6]).data.argmax(-1)[1:].tolist() == written[2:7]


def test_the_given_attention_is_the_one_that_runs():
    model = random_model(SMALL)
    wrong = Reading(model, TOKENS, lambda q, k, v: v)
    assert not np.allclose(wrong.scores(), Reading(model, TOKENS).scores())
    with pytest.raises(ValueError, match="v's shape"):
        Reading(model, TOKENS, lambda q, k, v: v[0])


def test_the_maps_are_the_weights_that_attention_used():
    seen = []
    reading = Reading(random_model(SMALL), TOKENS, lambda *qkv: seen.append(qkv) or one_head(*qkv))
    q, k, _ = seen[3]
    assert np.allclose(reading.attention_maps(1)[1], one_head(q, k, np.eye(6)))


def test_without_positions_one_layer_is_blind_to_order():
    for positions in True, False:
        model = random_model(replace(SMALL, layers=1, positions=positions))
        assert np.allclose(model([1, 2, 3]).data[-1], model([2, 1, 3]).data[-1]) != positions


@pytest.mark.parametrize(
    ("tokens", "message"),
    [([], "at least one"), ([0] * 7, "reads 6 tokens"), ([-1], "0 to 4"), ([[1]], "one list")],
)
def test_tokens_that_do_not_fit_are_refused(tokens, message):
    with pytest.raises(ValueError, match=message):
        Reading(Transformer(SMALL), tokens)


def test_two_layers_learn_to_recall_and_one_does_not():
    source, accuracy = recall.Recall(), {}
    for layers in 1, 2:
        model = Transformer(recall.recall_design(layers))
        deque(pretrain(model, source, recall.TOKENS / 2))
        accuracy[layers] = passage_accuracy(model, source)
    assert accuracy[1] < 0.6 and accuracy[2] > 0.9


def test_it_learns_names():
    source, model = names.load(), Transformer(Design(width=16, layers=1))
    assert np.isclose(passage_loss(model, source), np.log(27))
    deque(pretrain(model, source, 60_000))
    assert source.floor < passage_loss(model, source) < 2.3
    assert 3 < np.mean([len(name) for name in write_names(model, 30)]) < 9


@pytest.mark.parametrize("places", [24, 25])
@pytest.mark.parametrize("kind", ["names", "recall", "characters", "merges"])
def test_both_models_are_tested_on_the_same_tokens(kind, places):
    if kind == "names":
        source, test = names.load(), name_passages(names.load()).held_out_passages(places)
    else:
        merges = 40 if kind == "merges" else None
        source = recall.Recall() if kind == "recall" else Corpus(manual_prose()[:5000], merges)
        test = source.held_out_passages(places)
    scored = test.shares > 0
    assert np.array_equal(test.targets[scored], source.held_out.targets)
    assert np.array_equal(test.tokens[scored], source.held_out.contexts[:, -1])
    assert np.allclose(test.shares[scored], source.shares)


def test_loss_per_byte_charges_for_every_held_out_byte():
    text = "abcd" * 225 + "é" * 100  # The last tenth is held out.
    as_bytes, as_characters = Corpus(text, merges=0), Corpus(text)
    assert as_bytes.held_bytes == as_characters.held_bytes == 200
    assert np.isclose(as_bytes.per_byte(np.log(256)), np.log(256))
    assert np.isclose(as_characters.per_byte(0), np.log(256))
    assert Corpus(text, merges=50).tokenizer.encode("é") == [0xC3, 0xA9]


def test_the_network_takes_any_context_and_learned_tokens():
    source = Corpus(manual_prose()[:20_000], merges=50, context=12)
    model = LanguageModel(16, source.vocabulary, context=12)
    assert sum(w.size for w in model.parameters) == parameter_count(16, source.vocabulary, 12)
    deque(learn(model, source, 20_000))
    assert held_out_loss(model, source) < 0.8 * np.log(source.vocabulary)


def test_reading_and_writing_report_each_block_of_the_prompt():
    model, read, written = Transformer(Design(layers=4)), [], []
    Reading(model, [0, 1, 2], progress=read.append)
    list(write(model, [0, 1, 2], 3, progress=written.append))
    assert read == written == [0.25, 0.5, 0.75, 1]
