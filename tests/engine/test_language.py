import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import Tensor, cross_entropy
from engine.data import names
from engine.data.tokens import CONTEXT, Examples, decode
from engine.language import (
    BATCH,
    LanguageModel,
    embed,
    generate,
    held_out_loss,
    invent_names,
    learn,
    parameter_count,
)
from engine.ngram import NGram


def spelled(examples):
    return [decode([*c, t], names.ALPHABET) for c, t in zip(*examples, strict=True)]


def few(**births):
    return names.Names(np.array(list(births), "S"), np.array(list(births.values())))


def test_the_table_and_its_floor():
    source = names.load()
    assert (len(source.names), source.births.sum()) == (97_310, 348_120_517)
    assert source.floor == pytest.approx(1.06615, abs=5e-6)
    assert source.lengths.max() == names.LONGEST + 1


def test_tokens_are_drawn_in_proportion_to_births():
    drawn = spelled(few(al=3, eve=1).draw(52_000, np.random.default_rng(0)))
    windows, counts = np.unique(drawn, return_counts=True)
    expected = dict.fromkeys(["........a", ".......al", "......al."], 12_000)
    expected |= dict.fromkeys(["........e", ".......ev", "......eve", ".....eve."], 4000)
    assert dict(zip(windows, counts, strict=True)) == pytest.approx(expected, rel=0.06)
    assert len(set(drawn[:100])) == 7, "The draws come in no order."


def test_a_perfect_model_scores_the_floor():
    source = few(al=3, eve=1)
    assert source.floor == pytest.approx(-(0.75 * np.log(0.75) + 0.25 * np.log(0.25)) / 3.25)
    every_token = source.examples(np.repeat([0, 1], [9, 4]), np.array([0, 1, 2] * 4 + [3]))
    perfect = NGram(every_token, 8, smoothing=1e-12)
    assert held_out_loss(perfect, source) == pytest.approx(source.floor)


def test_the_held_out_loss_is_close_to_the_loss_on_every_birth():
    source, model = names.load(), LanguageModel(32)
    list(learn(model, source, 50_000))
    which, position = np.nonzero(np.arange(16) < source.lengths[:, None])
    exact = np.average(model.losses(source.examples(which, position)), weights=source.births[which])
    assert held_out_loss(model, source) == pytest.approx(exact, abs=0.006)


@pytest.mark.parametrize(
    ("typed", "read"), [("Zoë-Ann", "zoeann"), ("李.[/]7", ""), ("Weiß", "weiss"), ("", "")]
)
def test_typed_text_is_spelled_as_the_table_would(typed, read):
    assert names.letters(typed) == read
    assert decode(names.context_after(typed), names.ALPHABET) == read.rjust(CONTEXT, ".")


def test_births_after_a_prefix():
    source = few(al=3, ali=2, eve=1)
    for prefix, expected in [
        ("", {"a": 5, "e": 1}),
        ("AL", {".": 3, "i": 2}),
        ("ali", {".": 2}),
        ("a" * 40, {}),
    ]:
        births = zip(names.ALPHABET, source.births_after(prefix), strict=True)
        assert {token: count for token, count in births if count} == expected


@given(st.text(max_size=20))
def test_any_prefix_gets_probabilities(typed):
    source, model = few(al=3, eve=1), LanguageModel(4)
    list(learn(model, source, 2 * BATCH))
    for each in model, NGram(source.held_out, 8):
        p = each.probabilities(names.context_after(typed))
        assert p.shape == (27,) and p.min() > 0 and p.sum() == pytest.approx(1)


@given(st.integers(1, 30), st.integers(1, 5), st.integers(1, 9), st.integers(1, 9))
def test_embed_is_indexing_then_reshaping(vocabulary, size, examples, places):
    rng = np.random.default_rng(0)
    table = rng.normal(size=(vocabulary, size))
    contexts = rng.integers(vocabulary, size=(examples, places))
    g = rng.normal(size=(examples, places * size))
    ours, plain = Tensor(table), Tensor(table)
    outputs = embed(ours, contexts), plain[contexts].reshape(examples, -1)
    for output in outputs:
        output.backward(g)
    np.testing.assert_array_equal(outputs[0].data, outputs[1].data)
    np.testing.assert_allclose(ours.grad, plain.grad, atol=1e-12)


@pytest.mark.parametrize(("width", "vocabulary"), [(1, 2), (16, 27), (90, 300)])
def test_the_parameter_count_is_the_models(width, vocabulary):
    sizes = [w.data.size for w in LanguageModel(width, vocabulary).parameters]
    assert parameter_count(width, vocabulary) == sum(sizes)


def test_every_step_stays_in_float32():
    model, (contexts, targets) = LanguageModel(8), names.load().draw(5, np.random.default_rng(0))
    loss = cross_entropy(model(contexts), targets)
    loss.backward()
    assert {a.dtype.name for t in loss.history() for a in (t.data, t.grad)} == {"float32"}


def test_training_starts_at_the_uniform_guess_and_beats_the_bigram():
    source, model = names.load(), LanguageModel(48)
    reports = list(learn(model, source, 50_000))
    assert reports[0] == (0, pytest.approx(np.log(27)))
    assert reports[-1][0] == 391 * BATCH
    assert held_out_loss(model, source) == pytest.approx(1.83, abs=0.1)


def test_the_seed_decides_the_run_however_often_it_reports():
    def last(seed, reports):
        return list(learn(LanguageModel(8), names.load(), 9000, seed, reports))[-1]

    assert last(1, 1) == last(1, 100) != last(2, 100)


def test_generation_slides_the_context_along():
    source = few(christopher=1)
    model = NGram(source.held_out, 8, smoothing=1e-12)
    assert invent_names(model, 2) == ["christopher"] * 2
    rest = generate(model, names.context_after("chris")[None], 7)
    assert decode(rest[0], names.ALPHABET) == "topher."


@pytest.mark.parametrize("context", [[0] * 9, [27] * 8, [-1] * 8, [0.5] * 8, 3])
def test_a_bad_context_is_explained(context):
    for model in LanguageModel(4), NGram(few(al=1).held_out, 2):
        with pytest.raises(ValueError, match=r"A context holds 8|whole numbers from 0 to 26"):
            model.probabilities(context)


@given(st.integers(0, CONTEXT), st.sampled_from([2, 27, 256, 3000]), st.integers(0, 99))
def test_an_ngram_agrees_with_counting_one_by_one(context, vocabulary, seed):
    windows = np.random.default_rng(seed).choice([0, 1, vocabulary - 1], (300, CONTEXT + 1))
    known, tests = windows[:250], windows[200:]
    model = NGram(Examples(known[:, :-1], known[:, -1]), context, vocabulary, smoothing=0.5)
    same = known[:, CONTEXT - context :] == tests[:, None, CONTEXT - context :]
    came, followed = same[..., :-1].all(-1).sum(-1), same.all(-1).sum(-1)
    p = (followed + 0.5) / (came + 0.5 * vocabulary)
    np.testing.assert_array_equal(model.seen(tests[:, :-1]), came)
    np.testing.assert_allclose(model.losses(Examples(tests[:, :-1], tests[:, -1])), -np.log(p))
    np.testing.assert_allclose(model.probabilities(tests[:5, :-1]).sum(-1), 1)


def test_a_context_never_seen_gets_the_uniform_guess():
    model = NGram(few(al=1).held_out, 3)
    np.testing.assert_allclose(model.probabilities(names.context_after("zzz")), 1 / 27)


@pytest.mark.parametrize("options", [{"context": 9}, {"context": 2, "smoothing": 0}])
def test_bad_ngram_settings_are_explained(options):
    with pytest.raises(ValueError, match=r"0 to 8 tokens|above 0"):
        NGram(few(al=1).held_out, **options)
