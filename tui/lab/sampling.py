"""What the model of a listed run writes."""

import contextlib
import re
from collections.abc import Callable
from typing import Any

from engine.data import names, towns
from engine.data.corpus import Corpus
from engine.language import LanguageModel, generate, invent_names, invent_text, learn
from engine.pretraining import pretrain
from engine.race import sample_length
from engine.reading import write, write_names
from engine.transformer import Design, Transformer
from tui.importing.texts import load_text, read_text
from tui.lab.jobs import TrainedRun
from tui.lab.training import AS_TRANSFORMER, AnyModel, loss_of


def source_of(run: TrainedRun) -> Any:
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


def train_again(run: TrainedRun, source: Any, show: Callable[..., None]) -> AnyModel:
    model: AnyModel
    reports = round(run.tokens / 1e4) + 1
    if run.design:
        design: dict[str, Any] = run.design
        model = Transformer(Design(**design), run.seed)
        steps = pretrain(model, source, run.tokens, run.seed, reports)
    else:
        if isinstance(source, Corpus):
            model = LanguageModel(run.width, source.vocabulary, run.seed, context=source.context)
        else:
            model = LanguageModel(run.width, len(source.alphabet), run.seed)
        steps = learn(model, source, run.tokens, run.seed, reports=reports)
    for seen, _ in steps:
        show(progress=seen / run.tokens)
    return model


def sample(run: TrainedRun, model: AnyModel, source: Any, seed: int) -> str:
    """A ValueError unless the model and the source are those that gave the run its loss."""
    if not _gave_its_loss(run, model, source):
        raise ValueError("This model can't be had any more: its text or its code has changed.")
    if isinstance(source, Corpus):
        start, length = source.held_out.contexts[:1], 2 * sample_length(source)
        if isinstance(model, Transformer):
            text = source.tokenizer.decode(write(model, start[0], length, seed=seed))
        else:
            text = source.tokenizer.decode(generate(model, start, length, seed=seed)[0])
    elif isinstance(model, Transformer):
        text = ", ".join(filter(None, write_names(model, 16, seed=seed)))
    elif isinstance(source, names.Names):
        text = ", ".join(filter(None, invent_names(model, 16, seed)))
    else:
        text = invent_text(model, source, 200, seed)
    return " ".join(text.split())


def _gave_its_loss(run: TrainedRun, model: AnyModel, source: Any) -> bool:
    known = (
        model.design.vocabulary if isinstance(model, Transformer) else len(model.embeddings.data)
    )
    needed = source.vocabulary if isinstance(source, Corpus) else len(source.alphabet)
    with contextlib.suppress(AttributeError):  # A transformer's source that we can't make again.
        return known == needed and abs(loss_of(model, source) - run.loss) <= 0.02
    return False
