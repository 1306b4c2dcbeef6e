"""What the model of a listed run writes."""

import re
from collections.abc import Callable

from engine.data import names, towns
from engine.data.tokens import Source
from engine.language import LanguageModel, held_out_loss, invent_names, invent_text, learn
from tui.importing.texts import load_text
from tui.lab.jobs import TrainedRun


def source_of(run: TrainedRun) -> Source:
    if not run.path:  # A learner's file may have any name.
        if run.dataset == "names":
            return names.load()
        if town := re.fullmatch(r"town (\d+)", run.dataset):
            return towns.load(int(town[1]))
    return load_text(run.path, run.encoding)[0]


def train_again(run: TrainedRun, source: Source, show: Callable[..., None]) -> LanguageModel:
    model = LanguageModel(run.width, len(source.alphabet), run.seed)
    for seen, _ in learn(model, source, run.tokens, run.seed, reports=round(run.tokens / 1e4) + 1):
        show(progress=seen / run.tokens)
    return model


def sample(run: TrainedRun, model: LanguageModel, source: Source, seed: int) -> str:
    """A ValueError unless the model and the source are those that gave the run its loss."""
    same_letters = len(model.embeddings.data) == len(source.alphabet)
    if not same_letters or abs(held_out_loss(model, source) - run.loss) > 0.02:
        raise ValueError("This model can't be had any more: its text or its code has changed.")
    if isinstance(source, names.Names):
        return ", ".join(filter(None, invent_names(model, 16, seed)))
    return " ".join(invent_text(model, source, 200, seed).split())
