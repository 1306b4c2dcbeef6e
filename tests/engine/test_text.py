import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.data import text
from engine.data.tokens import Examples
from engine.language import LanguageModel, held_out_loss, invent_text, learn
from engine.ngram import InterpolatedNGram, NGram

GERMAN = "Über die Brücke läuft ein großer Bär, müde und süß.\nEr grüßt die Vögel am Fluß.\n" * 9


def distinct(count):
    return "".join(chr(0x20000 + i) for i in range(count))


@settings(max_examples=15)
@given(st.integers(text.LEAST_CHARACTERS, 30_000))
def test_no_character_is_both_trained_and_tested_on(length):
    source = text.Text("a" * length)
    source.stream = np.arange(len(source.stream))  # Each token now tells where it came from.
    trained = np.column_stack(source.draw(100_000, np.random.default_rng(0)))
    held = source.places(source.held_starts, np.arange(len(source.shares)))[:, None] - np.arange(9)
    assert (np.diff(trained) == 1).all()
    assert not np.isin(held, trained).any()
    assert len(np.unique(trained)) > 0.88 * length


def test_characters_never_seen_in_training_have_a_finite_loss():
    source = text.Text("ab" * 90 + distinct(20))
    assert source.alphabet == text.OTHER + "ab"
    assert not np.column_stack(source.held_out).any()
    network = LanguageModel(16, 3)
    list(learn(network, source, 20_000))
    for model in network, NGram(source.draw(1000, np.random.default_rng(0)), 2, 3):
        assert 1 < held_out_loss(model, source) < np.inf
        np.testing.assert_allclose(model.probabilities(source.held_out.contexts).sum(-1), 1)


def test_the_rarest_of_thousands_of_characters_share_a_token():
    source = text.Text(distinct(5000) + "的" * 5000)
    assert len(source.alphabet) == text.MOST_TOKENS
    assert source.alphabet[:2] == text.OTHER + "的"
    model = LanguageModel(16, text.MOST_TOKENS)
    list(learn(model, source, 2000))
    assert held_out_loss(model, source) < np.log(text.MOST_TOKENS) - 1
    assert len(invent_text(model, source, 10)) == 10


def test_a_short_text_is_told_the_least_length_that_works():
    with pytest.raises(ValueError, match="200 characters, not 199"):
        text.Text(GERMAN[:199])
    source = text.Text(GERMAN[:200])
    assert (source.size, len(source.shares)) == (108, 12)


def test_interpolation_gives_probabilities_and_beats_every_plain_n_gram():
    source, rng = text.manual(), np.random.default_rng(0)
    examples, vocabulary = source.distinct(20_000, rng), len(source.alphabet)
    mixed = InterpolatedNGram(examples, 4, vocabulary)
    for context in source.held_out.contexts[:20]:
        every = Examples(np.tile(context, (vocabulary, 1)), np.arange(vocabulary))
        assert np.exp(-mixed.losses(every)).sum() == pytest.approx(1)
    plain = min(held_out_loss(NGram(examples, c, vocabulary), source) for c in range(5))
    assert held_out_loss(mixed, source) < plain - 0.2


def test_a_network_learns_a_text_that_repeats():
    source = text.Text("the cat sat on the mat. " * 50)
    model = LanguageModel(32, len(source.alphabet))
    list(learn(model, source, 30_000))
    assert held_out_loss(model, source) < 0.02
    assert "cat sat on the mat" in invent_text(model, source, 60)


def test_the_manual_is_long_enough_to_learn_from():
    assert text.manual().characters > 150_000
