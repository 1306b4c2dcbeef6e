"""The learner's list of runs."""

import csv
import io
import json
import shutil

from tests.learner.helpers import Sitting, write_course
from tui.course.catalog import Course
from tui.lab.jobs import Reuse
from tui.learner.folders import cache_folder
from tui.learner.runs import Sampler

SWEEP = """
## Sweep

~~~python live id=sweep
from engine.sweep import standard_sweep

stop_after = slider(99, 1, 99)
sweep = standard_sweep(0, (1e8, 3e8))
for share in train_runs(sweep.runs):
    if len(sweep.finished()) >= stop_after:
        break
show(losses=[run.loss for run in sweep.finished()])
~~~
"""


def test_runs_are_listed_once_printed_and_fitted(tmp_path, cli):
    with Sitting(write_course(tmp_path / "course", one=SWEEP)) as sitting:
        sitting.run("one/sweep", "stop_after=3")
        whole = sitting.run("one/sweep", "stop_after=99")
        assert whole.reuse is Reuse.SOME
        losses = sitting.finish(lambda experiment: experiment.run(fresh=True)).frame.values[
            "losses"
        ]
    printed = cli("runs").stdout
    assert [float(row["loss"]) for row in csv.DictReader(io.StringIO(printed))] == losses

    (tmp_path / "runs.csv").write_text(printed)
    from_file = json.loads(cli("fit", "runs.csv", "--json").stdout)
    own = json.loads(cli("run", "compute-optimal/your-runs", "--json").stdout)["values"]
    assert own["runs"] == from_file["runs"] == len(losses)
    assert abs(own["alpha"] - from_file["alpha"]) < 0.01


def test_a_run_s_model_can_be_sampled_even_after_the_cache_is_deleted(tmp_path):
    def sample():
        sampler, slot = (
            Sampler(sitting.learner.worker.errand, lambda: None),
            sitting.learner.worker.errand,
        )
        sitting.do(lambda: sampler.sample(run), lambda: not slot.job)
        return sampler.said_of(run)

    with Sitting(write_course(tmp_path / "course", one=SWEEP)) as sitting:
        sitting.run("one/sweep", "stop_after=1")
        (run,) = sitting.learner.runs.all()
        names = sample()
        shutil.rmtree(cache_folder())
        assert sample() == names and names.count(", ") > 5


def test_no_bundled_block_trains_a_language_model_without_listing_it():
    for lesson in Course():
        for block in filter(None, (step.block for step in lesson.steps)):
            names = block.code.names
            trains = {"learn", "LanguageModel"} <= names or ".train()" in block.code.source
            trains = trains or bool({"pretrain", "train_transformer"} & names)
            is_puzzle = "Recall" in names  # It has no language to write.
            assert not trains or is_puzzle or "add_run" in names, f"{lesson.id}/{block.id}"


def test_transformers_and_models_of_tokens_are_listed_and_sampled():
    def samples():
        errand = sitting.learner.worker.errand
        sampler = Sampler(errand, lambda: None)
        for run in runs:
            sitting.do(lambda run=run: sampler.sample(run), lambda: not errand.job)
        return [sampler.said_of(run) for run in runs]

    with Sitting() as sitting:
        sitting.run("transformer/train", "width=16", "layers=1")
        sitting.run("transformer/your-text", "tokens=10000", "merges=100")
        runs = sitting.learner.runs.all()
        tokens = "manual, 100 merges"
        assert [r.dataset for r in runs] == ["names, transformer", tokens, f"{tokens}, transformer"]
        assert abs(runs[1].flop / runs[2].flop - 1) < 0.05
        written = samples()
        assert all(len(text) > 40 and "any more" not in text for text in written), written
        shutil.rmtree(cache_folder())
        assert samples() == written
