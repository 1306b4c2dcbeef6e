"""Running a live block: the names that it sees, its probes, and keeping its whole outcome."""

from collections.abc import Callable
from dataclasses import replace
from time import monotonic
from typing import Any, Protocol

import numpy as np

from tui.charts.figures import Frame
from tui.lab import makers
from tui.lab.faults import BLOCK, execute
from tui.lab.inputs import patches_a_module
from tui.lab.jobs import Allowance, BlockJob, Failure, Outcome, Reuse, TrainedRun
from tui.lab.keeping import Keeper
from tui.lab.ledger import Ledger
from tui.lab.library import Library
from tui.lab.own_function import function_for_block
from tui.lab.training import Trainer

WORTH_KEEPING = 0.05  # Seconds. Anything quicker is as soon run again.


class Audience(Protocol):
    """Where a block's frames and finished runs go."""

    def show(self, *figures: Any, progress: Any = None, **values: Any) -> None: ...

    def last_frame(self) -> Frame: ...

    def send(self, message: object) -> None: ...


def block_names(
    show: Callable[..., None], keeper: Keeper, trainer: Trainer, ledger: Ledger
) -> dict[str, Any]:
    """All that a block can use without importing it."""
    return {
        **makers.MAKERS,
        "show": show,
        "keep": keeper.keep,
        "train_runs": trainer.train_runs,
        "add_run": trainer.add_run,
        "my_runs": trainer.my_runs,
        "model_of": trainer.model_of,
        "ledger": ledger,
    }


def scope_for(
    job: BlockJob, allowance: Allowance, audience: Audience
) -> tuple[dict[str, Any], Keeper, Trainer]:
    exercises = [job.exercise, *job.library] if job.exercise else job.library
    sources = [job.source, *(exercise.own_code for exercise in exercises)]
    patches = [source for source in sources if patches_a_module(source)]
    keeper = Keeper(allowance.cache, job.fresh, [*patches, job.folder] if job.folder else patches)
    # A patch wouldn't reach a process that starts afresh.
    trainer = Trainer(keeper, audience.send, job.runs, 1 if patches else allowance.cores)
    ledger = Ledger(job.ledger, audience.send)
    return block_names(audience.show, keeper, trainer, ledger), keeper, trainer


def run_block(
    job: BlockJob, allowance: Allowance, audience: Audience, library: Library, scope: dict[str, Any]
) -> Outcome:
    """The block's variables go in `scope`, where they can help to explain an error."""
    names, keeper, trainer = scope_for(job, allowance, audience)
    scope |= names
    if not job.keep:
        return library.sign(_run(job, scope, keeper, audience))
    key = keeper.key(
        compile(job.source, BLOCK, "exec"), job.exercise, job.runs, job.ledger, job.library
    )
    if outcome := _recall(key, job, keeper, audience):
        return outcome
    started = monotonic()
    outcome = library.sign(_run(job, scope, keeper, audience))
    if job.fresh or monotonic() - started > WORTH_KEEPING:
        keeper.store(key, (outcome, job.probes, trainer.finished), keeper.printed())
    return outcome


def _run(job: BlockJob, scope: dict[str, Any], keeper: Keeper, audience: Audience) -> Outcome:
    theirs = False
    if job.exercise:
        scope[job.exercise.function], theirs = function_for_block(job.exercise)
    execute(job.source, BLOCK, scope)
    frame = audience.last_frame()
    answers = [_probe(expression, scope, frame.values) for expression in job.probes]
    return Outcome(frame, None, answers, keeper.reuse, theirs)


def _recall(key: str, job: BlockJob, keeper: Keeper, audience: Audience) -> Outcome | None:
    """The kept outcome, if there is one that answers all of the job's probes."""
    kept = keeper.find(key)
    if kept is None:
        return None
    outcome: Outcome
    runs: list[TrainedRun]
    outcome, probes, runs = kept.value
    answers = dict(zip(probes, outcome.answers, strict=True))
    if not answers.keys() >= set(job.probes):
        return None
    print(kept.printed, end="")
    for run in runs:
        audience.send(run)
    return replace(outcome, answers=[answers[probe] for probe in job.probes], reuse=Reuse.ALL)


def _probe(expression: str, scope: dict[str, Any], shown: dict[str, Any]) -> Any:
    # After show(entropy=entropy(p)), the name means the number.
    variables = {k: v for k, v in scope.items() if not (k in shown and callable(v))}
    try:
        return makers.plain(eval(expression, {"np": np, **shown, **variables}))
    except Exception as error:
        return Failure(f"{type(error).__name__}: {error}")
