"""The learner's list of finished language-model runs."""

import contextlib
from collections.abc import Callable
from dataclasses import asdict, replace

from tui.charts.figures import Frame
from tui.lab.jobs import BlockJob, Outcome, TrainedRun
from tui.lab.worker import Slot
from tui.learner.folders import state_folder
from tui.learner.store import Store

COLUMNS = ["params", "tokens", "loss", "flop", "width", "seed", "dataset"]
SAMPLING = """
from tui.lab.sampling import sample, source_of, train_again

(run,) = my_runs()
source = source_of(run)
model = model_of(run) or keep(lambda: train_again(run, source_of(run), show))
show(written=sample(run, model, source, {seed}))
"""


class RunList:
    def __init__(self, class_id: str = "") -> None:
        name = f"runs-{class_id}.json" if class_id else "runs.json"
        self.store = Store(state_folder() / name, "list of runs")

    def add(self, run: TrainedRun) -> None:
        """The same run, trained again, is listed once."""
        key = f"{run.dataset}/{run.width}/{run.tokens:.0f}/{run.seed}/{run.loss:.6f}"
        self.store.set(key, asdict(run))

    def all(self) -> list[TrainedRun]:
        """Oldest first."""
        runs = []
        for entry in self.store.entries().values():
            with contextlib.suppress(TypeError, ValueError, KeyError):  # It was edited by hand.
                runs.append(_from_entry(entry))
        return runs

    def given_to(self, job: BlockJob) -> BlockJob:
        """The job, with the list only if it uses that: each new run outdates its result."""
        return replace(job, runs=tuple(self.all())) if "my_runs" in job.source else job

    def table(self) -> list[list[object]]:
        """A header, and a row for each run."""
        rows: list[list[object]] = [
            [r.params, round(r.tokens), r.loss, round(r.flop), r.width, r.seed, r.dataset]
            for r in self.all()
        ]
        return [list(COLUMNS), *rows]


def _from_entry(entry: dict[str, object]) -> TrainedRun:
    kinds: dict[str, type] = {"dataset": str, "path": str, "encoding": str, "width": int}
    kinds |= {"params": int, "tokens": float, "seed": int, "loss": float}
    kinds |= {"curve": list, "model": str}
    fields = {name: kind(entry[name]) for name, kind in kinds.items()}
    later: dict[str, type] = {"design": dict, "flop_per_token": float, "corpus": dict}
    fields |= {name: kind(entry[name]) for name, kind in later.items() if name in entry}
    fields["curve"] = [[float(tokens), float(loss)] for tokens, loss in fields["curve"]]
    return TrainedRun(**fields)


class Sampler:
    """Asks the worker what a run's model writes. If it has left the cache, it is trained again."""

    def __init__(self, slot: Slot, on_news: Callable[[], None]) -> None:
        self._slot, self._on_news = slot, on_news
        self._said: dict[str, str] = {}
        self._seed = 0

    def said_of(self, run: TrainedRun) -> str:
        return self._said.get(run.model, "")

    def sample(self, run: TrainedRun) -> None:
        def hear(news: Frame | Outcome) -> None:
            if isinstance(news, Outcome):
                said = news.failure.message if news.failure else news.frame.values["written"]
                self._said[run.model] = said
            elif news.progress is not None:
                self._said[run.model] = f"Its model is being trained again: {news.progress:.0%}"
            self._on_news()

        self._seed += 1
        self._slot.submit(BlockJob(SAMPLING.format(seed=self._seed), runs=(run,)), hear)

    def stop(self) -> None:
        self._slot.abandon()
