"""Training language models for a block or a sweep: each run once, on every core, and listed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.data.corpus import Corpus
from engine.language import LanguageModel, held_out_loss
from engine.pretraining import passage_loss
from engine.sweep import Run
from engine.transformer import Transformer
from tui.lab.fingerprint import fingerprint
from tui.lab.jobs import TrainedRun
from tui.lab.keeping import Keeper

if TYPE_CHECKING:
    from tui.lab.pool import Pool

CURVE_POINTS = 40

Curve = list[tuple[float, float]]
AnyModel = LanguageModel | Transformer
AS_TRANSFORMER = ", transformer"
"""It ends the name of a transformer's data, so that no law is fitted to both kinds of model."""


class Trainer:
    def __init__(
        self,
        keeper: Keeper,
        on_run: Callable[[TrainedRun], None],
        earlier: Sequence[TrainedRun] = (),
        cores: int = 1,
        open_pool: "Callable[[], AbstractContextManager[Pool]] | None" = None,
    ) -> None:
        """`open_pool` gives somewhere to train other than this machine's `cores`."""
        self.keeper, self.on_run, self.earlier = keeper, on_run, earlier
        self.cores, self.open_pool = cores, open_pool
        self.finished: list[TrainedRun] = []

    def my_runs(self) -> list[TrainedRun]:
        """The learner's finished runs, oldest first."""
        return list(self.earlier)

    def model_of(self, run: TrainedRun) -> AnyModel | None:
        """The model that a listed run made, unless it has left the cache."""
        kept = self.keeper.find(run.model)
        return kept.value if kept else None

    def train_runs(self, runs: Iterable[Run]) -> Iterator[float]:
        """Give each run its loss, curve and model. Yields the share of the work that is done."""
        runs = list(runs)
        total = sum(run.effort for run in runs)
        missing = [run for run in runs if not self._recall(run)]
        shares = dict.fromkeys(missing, 0.0)
        for run, share in self._train(missing):
            shares[run] = share
            if share == 1:
                self._finish(run)
            yield 1 - sum(run.effort * (1 - share) for run, share in shares.items()) / total
        if runs and not missing:
            yield 1.0

    def add_run(
        self,
        model: AnyModel,
        source: Any,
        curve: Iterable[tuple[float, float]],
        seed: int = 0,
        path: str = "",
        encoding: str = "",
    ) -> None:
        """List a model that a block trained itself. `curve` has (tokens seen, loss), to its end."""
        points = [(float(tokens), float(loss)) for tokens, loss in curve]
        dataset, corpus = getattr(source, "name", "a text"), {}
        if isinstance(source, Corpus):
            tokens = f"{source.merges} merges" if source.merges is not None else "characters"
            dataset = f"{Path(path).name if path else 'manual'}, {tokens}"
            corpus = {"merges": source.merges, "context": source.context}
        self.keeper.store(_model_key(model), model)
        data, loss = (dataset, path, encoding), loss_of(model, source)
        run = _described(model, points[-1][0], seed, loss, points, data)
        self._list(replace(run, corpus=corpus))

    def _train(self, runs: list[Run]) -> Iterator[tuple[Run, float]]:
        """Yields a run and its share done, whenever that moves. It is 1 just once, at the end."""
        if self.open_pool or (len(runs) > 1 and self.cores > 1):
            from tui.lab.pool import local_pool, train_in_pool

            if runs:
                yield runs[0], 0.0
                cores = min(self.cores, len(runs))
                with self.open_pool() if self.open_pool else local_pool(cores) as pool:
                    yield from train_in_pool(runs, pool)
        else:
            for run in runs:
                for share in run.train():
                    yield run, share

    def _key(self, run: Run) -> str:
        settings = float(run.budget), int(run.width), int(run.seed), run.town
        return self.keeper.key(type(run), *settings)

    def _recall(self, run: Run) -> bool:
        if kept := self.keeper.find(self._key(run)):
            self.keeper.found += 1
            run.take_result(kept.value)
            self._list_run(run)
        return kept is not None

    def _finish(self, run: Run) -> None:
        self.keeper.computed += 1
        self.keeper.store(self._key(run), run)
        self.keeper.store(_model_key(run.model), run.model)
        self._list_run(run)

    def _list_run(self, run: Run) -> None:
        curve = [(share * run.tokens, loss) for share, loss in zip(*run.curve, strict=True)]
        data = run.source.name, "", ""
        self._list(_described(run.model, run.tokens, run.seed, run.loss, curve, data))

    def _list(self, run: TrainedRun) -> None:
        self.finished.append(run)
        self.on_run(run)


def loss_of(model: AnyModel, source: Any) -> float:
    if isinstance(model, Transformer):
        return passage_loss(model, source)
    return held_out_loss(model, source)


def _described(
    model: AnyModel, tokens: float, seed: int, loss: float, curve: Curve, data: tuple[str, str, str]
) -> TrainedRun:
    params = sum(weights.data.size for weights in model.parameters)
    points = [[round(seen), round(then, 4)] for seen, then in _thinned(curve)]
    width = model.design.width if isinstance(model, Transformer) else model.width
    sizes = int(width), params, float(tokens)
    run = TrainedRun(*data, *sizes, int(seed), loss, points, _model_key(model))
    if not isinstance(model, Transformer):
        return run
    design = {name: int(value) for name, value in asdict(model.design).items()}
    cost = float(model.design.flop_per_token)
    return replace(run, dataset=run.dataset + AS_TRANSFORMER, design=design, flop_per_token=cost)


def _model_key(model: AnyModel) -> str:
    """A model goes by its weights, since a block may have trained it in any way."""
    return fingerprint(*(weights.data.tobytes() for weights in model.parameters))


def _thinned(curve: Curve) -> Curve:
    """A long curve as the means of a few stretches."""
    size = max(1, -(-len(curve) // CURVE_POINTS))
    stretches = [curve[start : start + size] for start in range(0, len(curve), size)]
    return [(part[-1][0], sum(loss for _, loss in part) / len(part)) for part in stretches]
