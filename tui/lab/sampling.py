"""What the model of a listed run writes."""

import re
from collections.abc import Callable
from typing import Any

from engine.data import names, towns
from engine.data.corpus import Corpus
from engine.data.text import Text
from engine.language import LanguageModel, generate, invent_names, invent_text, learn
from engine.pretraining import pretrain
from engine.race import sample_length
from engine.reading import write, write_names
from engine.transformer import Design, Transformer
from tui.importing.texts import load_text, read_text
from tui.lab.jobs import TrainedRun
from tui.lab.training import AS_TRANSFORMER, AnyModel, loss_of

GONE = "This model can't be had any more: its text or its code has changed."
SAME_LOSS = 0.02  # Nats.

ListedSource = names.Names | Text | Corpus


def source_of(run: TrainedRun) -> ListedSource:
    if run.corpus:
        settings: dict[str, Any] = run.corpus
        return Corpus(read_text(run.path, run.encoding)[0], **settings)
    if not run.path:  # A learner's file may have any name.
        dataset = run.dataset.removesuffix(AS_TRANSFORMER)
        if dataset == "names":
            return names.load()
        if town := re.fullmatch(r"town (\d+)", dataset):
            return towns.load(int(town[1]))
    return load_text(run.path, run.encoding)[0]


def train_again(run: TrainedRun, source: ListedSource, show: Callable[..., None]) -> AnyModel:
    model: AnyModel
    reports = round(run.tokens / 1e4) + 1
    if run.design:
        design: dict[str, Any] = run.design
        model = Transformer(Design(**design), run.seed)
        steps = pretrain(model, _for_a_transformer(source), run.tokens, run.seed, reports)
    else:
        context = source.held_out.contexts.shape[1]
        model = LanguageModel(run.width, _vocabulary(source), run.seed, context=context)
        steps = learn(model, source, run.tokens, run.seed, reports=reports)
    for seen, _ in steps:
        show(progress=seen / run.tokens)
    return model


def sample(run: TrainedRun, model: AnyModel, source: ListedSource, seed: int) -> str:
    """A ValueError unless the model and the source are those that gave the run its loss."""
    if isinstance(model, Transformer):
        source = _for_a_transformer(source)
        _confirm(run, model, source, model.design.vocabulary)
        text = _transformer_writes(model, source, seed)
    else:
        _confirm(run, model, source, len(model.embeddings.data))
        text = _network_writes(model, source, seed)
    return " ".join(text.split())


def _transformer_writes(model: Transformer, source: names.Names | Corpus, seed: int) -> str:
    if isinstance(source, names.Names):
        return ", ".join(filter(None, write_names(model, 16, seed=seed)))
    start, length = source.held_out.contexts[0], 2 * sample_length(source)
    return source.tokenizer.decode(write(model, start, length, seed=seed))


def _network_writes(model: LanguageModel, source: ListedSource, seed: int) -> str:
    if isinstance(source, names.Names):
        return ", ".join(filter(None, invent_names(model, 16, seed)))
    if isinstance(source, Text):
        return invent_text(model, source, 200, seed)
    start, length = source.held_out.contexts[:1], 2 * sample_length(source)
    return source.tokenizer.decode(generate(model, start, length, seed=seed)[0])


def _for_a_transformer(source: ListedSource) -> names.Names | Corpus:
    """A `Text` has no passages, so the run had a source of its own, which can't be made again."""
    if isinstance(source, Text):
        raise ValueError(GONE)
    return source


def _vocabulary(source: ListedSource) -> int:
    return source.vocabulary if isinstance(source, Corpus) else len(source.alphabet)


def _confirm(run: TrainedRun, model: AnyModel, source: ListedSource, known: int) -> None:
    """`known` is the number of tokens that the model knows."""
    if not (known == _vocabulary(source) and abs(loss_of(model, source) - run.loss) <= SAME_LOSS):
        raise ValueError(GONE)
