import tracemalloc
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import markov
from engine.markov import (
    SIZES,
    Experiment,
    bigram,
    chain,
    chain_loss,
    count_pairs,
    entropy_rate,
    expected_loss,
    long_run_shares,
    random_source,
    running_counts,
)

seeds, vocabularies = st.integers(0, 2**32), st.integers(2, 12)
peakednesses = st.floats(0, 0.9)
COIN = np.array([[0.9, 0.1], [0.3, 0.7]])  # In the long run, token 0 has a share of 3/4.


def test_the_default_sweep_gives_the_known_losses_and_floors():
    experiment = Experiment()
    known = [3.812309, 3.673828, 3.420745, 3.158427, 2.990956, 2.938081, 2.916034]
    losses = list(experiment.sweep())
    assert losses == pytest.approx(known, abs=5e-7)
    assert experiment.floor == pytest.approx(2.904051, abs=5e-7)
    assert entropy_rate(experiment.source) == pytest.approx(2.9198, abs=5e-5)
    assert losses[-1] < entropy_rate(experiment.source)


def test_with_little_smoothing_more_data_can_raise_the_loss():
    first, second = Experiment().sweep(SIZES[:2], smoothing=0.01)
    assert second > first


def test_the_excess_at_a_million_tokens_is_half_a_nat_per_free_number_per_token():
    experiment = Experiment()
    model = bigram(experiment.counts(10**6))
    excess = expected_loss(model, experiment.source) - entropy_rate(experiment.source)
    assert excess == pytest.approx(50 * 49 / 2e6, rel=0.1)


@given(seeds, vocabularies, peakednesses, st.integers(2, 200))
def test_a_chain_is_the_same_stream_as_one_choice_a_token(seed, vocabulary, peakedness, length):
    source = random_source(vocabulary, peakedness, np.random.default_rng(seed))
    ours, theirs = np.random.default_rng(seed), np.random.default_rng(seed)
    tokens = [theirs.integers(vocabulary)]
    while len(tokens) < length:
        tokens.append(theirs.choice(vocabulary, p=source[tokens[-1]]))
    assert chain(source, length, ours).tolist() == tokens
    assert ours.random() == theirs.random()


@pytest.mark.parametrize("length", [2, 3, 16, 17, 100])
def test_counting_in_pieces_loses_no_pair(length, monkeypatch):
    whole = chain(COIN, length, np.random.default_rng(0))
    monkeypatch.setattr(markov, "LONGEST_PIECE", 7)
    reports = list(running_counts(COIN, length, np.random.default_rng(0)))
    assert reports[-1][0] == length
    for size, counts in reports:
        assert (counts == count_pairs(whole[:size], 2)).all()


def test_streaming_ten_times_the_tokens_takes_no_more_memory(monkeypatch):
    monkeypatch.setattr(markov, "LONGEST_PIECE", 1000)

    def peak(length):
        tracemalloc.start()
        for _ in running_counts(COIN, length, np.random.default_rng(0)):
            pass
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(100_000) < 1.5 * peak(10_000)


@given(st.lists(st.integers(0, 19), min_size=2), st.sampled_from([np.uint8, np.int64]))
def test_counts_agree_with_a_plain_loop(tokens, dtype):
    counts = np.zeros((20, 20))
    for before, after in pairwise(tokens):
        counts[before, after] += 1
    assert (count_pairs(np.array(tokens, dtype), 20) == counts).all()


def test_smoothing_is_added_to_every_count():
    assert bigram([[3, 0], [1, 1]], 0.5).tolist() == [[0.875, 0.125], [0.5, 0.5]]


@pytest.mark.parametrize("smoothing", [0, 1e-9, 0.5, 100])
def test_an_unseen_context_gets_a_uniform_guess_and_a_finite_loss(smoothing):
    model = bigram(count_pairs([0, 1, 0, 1], 3), smoothing)
    assert model.sum(axis=1) == pytest.approx([1, 1, 1])
    assert chain_loss(model, [2, 0]) == pytest.approx(np.log(3))


def test_an_unseen_pair_costs_infinity_only_without_smoothing():
    counts = count_pairs([0, 1, 0, 1], 2)
    assert chain_loss(bigram(counts, 0), [0, 0]) == np.inf
    assert expected_loss(bigram(counts, 0), COIN) == np.inf
    assert chain_loss(bigram(counts, 0.5), [0, 0]) == pytest.approx(np.log(6))


def test_the_entropy_rate_weights_each_row_by_its_long_run_share():
    rows = -(COIN * np.log(COIN)).sum(axis=1)
    assert long_run_shares(COIN) == pytest.approx([0.75, 0.25])
    assert entropy_rate(COIN) == pytest.approx(rows @ [0.75, 0.25])
    assert entropy_rate([[0, 1], [1, 0]]) == 0


def test_the_loss_on_a_long_chain_approaches_the_expected_loss():
    model, tokens = [[0.6, 0.4], [0.2, 0.8]], chain(COIN, 200_000, np.random.default_rng(0))
    assert chain_loss(model, tokens) == pytest.approx(expected_loss(model, COIN), abs=0.005)


@given(seeds, vocabularies, peakednesses)
def test_no_model_beats_the_entropy_rate(seed, vocabulary, peakedness):
    rng = np.random.default_rng(seed)
    source = random_source(vocabulary, peakedness, rng)
    model = bigram(count_pairs(chain(source, 500, rng), vocabulary))
    assert 0 <= entropy_rate(source) <= min(expected_loss(model, source), np.log(vocabulary))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Experiment(vocabulary=1), "at least 2 tokens"),
        (lambda: Experiment(peakedness=1), "below 1"),
        (lambda: chain(COIN, 1, np.random.default_rng(0)), "at least 2 tokens"),
        (lambda: bigram(COIN, -1), "0 or more"),
        (lambda: bigram([[1, -1], [0, 0]]), "can't be negative"),
        (lambda: count_pairs([0], 2), "at least 2 tokens"),
        (lambda: count_pairs([0, 2], 2), "from 0 to 1"),
        (lambda: count_pairs([0, -1], 2), "from 0 to 1"),
        (lambda: count_pairs([0.0, 1.0], 2), "whole numbers"),
        (lambda: chain_loss([[3, 1], [1, 1]], [0, 1]), "sum of 1"),
        (lambda: chain_loss([0.5, 0.5], [0, 1]), "a row and a column"),
        (lambda: expected_loss(np.eye(3), COIN), "3 tokens, but the source has 2"),
    ],
)
def test_mistakes_get_a_plain_message(call, message):
    with pytest.raises(ValueError, match=message):
        call()
