"""A transformer against the one-layer network, on one text and at equal compute."""

from collections.abc import Callable, Iterator

from engine.data.corpus import Corpus
from engine.language import LanguageModel, generate, held_out_loss, learn, parameter_count
from engine.pretraining import passage_loss, pretrain
from engine.reading import write
from engine.transformer import Design, Transformer

NETWORK_WIDTH = 128
MOST_PASSES = 5  # Any more, and a short text is learnt by heart.
LEAST_TOKENS = 256  # One batch, so that even the shortest text gets a step.

Report = tuple[float, float, str]
"""The FLOP spent so far, the held-out loss in nats a byte, and some text that the model writes."""
OnEnd = Callable[[Transformer | LanguageModel, list[tuple[int, float]]], object]
"""Hears of the trained model, and its curve: the tokens seen, and the loss in nats a token."""


def transformer_tokens(corpus: Corpus, wanted: int) -> int:
    """As many as are wanted, unless the text is too short for that."""
    return max(min(wanted, MOST_PASSES * len(corpus.training)), LEAST_TOKENS)


def budget_of(corpus: Corpus, tokens: int) -> int:
    """The FLOP that it takes to train the transformer on this many tokens."""
    return tokens * Design(corpus.vocabulary).flop_per_token


def train_transformer(
    corpus: Corpus, budget: float, on_end: OnEnd | None = None
) -> Iterator[Report]:
    model = Transformer(Design(corpus.vocabulary))
    cost, curve = model.design.flop_per_token, []
    for seen, _ in pretrain(model, corpus, budget / cost, reports=report_count(budget)):
        if seen:
            sample = write(model, corpus.held_out.contexts[0], sample_length(corpus))
            curve.append((seen, loss := passage_loss(model, corpus)))
            yield seen * cost, corpus.per_byte(loss), corpus.tokenizer.decode(sample)
    if on_end:
        on_end(model, curve)


def train_network(corpus: Corpus, budget: float, on_end: OnEnd | None = None) -> Iterator[Report]:
    model = LanguageModel(NETWORK_WIDTH, corpus.vocabulary, context=corpus.context)
    cost = 6 * parameter_count(NETWORK_WIDTH, corpus.vocabulary, corpus.context)
    curve = []
    for seen, _ in learn(model, corpus, budget / cost, reports=report_count(budget)):
        if seen:
            sample = generate(model, corpus.held_out.contexts[:1], sample_length(corpus))[0]
            curve.append((seen, loss := held_out_loss(model, corpus)))
            yield seen * cost, corpus.per_byte(loss), corpus.tokenizer.decode(sample)
    if on_end:
        on_end(model, curve)


def report_count(budget: float) -> int:
    """Enough for a curve, and for one every second or two on a long run."""
    return max(6, round(budget / 5e10))


def sample_length(corpus: Corpus) -> int:
    """Enough tokens for about a hundred bytes."""
    return max(1, round(100 / corpus.bytes_per_token))
