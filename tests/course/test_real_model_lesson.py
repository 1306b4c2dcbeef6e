"""Lesson 19's race, and lesson 20, which downloads only when asked and works without a model."""

import pytest

from tests.learner.helpers import Sitting
from tui.importing.models import is_downloaded
from tui.lab.faults import BLOCK, execute, explain
from tui.lab.jobs import Reuse

OWN_ATTENTION = """
import numpy as np

def attention(q, k, v):
    scores = q @ k.T / q.shape[1] ** 0.5 - 1e9 * (1 - np.tri(len(q)))
    exps = np.exp(scores - scores.max(axis=1, keepdims=True))
    return exps / exps.sum(axis=1, keepdims=True) @ v
"""


@pytest.fixture
def models(tmp_path, monkeypatch):
    """An empty folder for models, and no network."""
    monkeypatch.setenv("LOGITLAB_MODELS", str(tmp_path / "models"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    return tmp_path / "models"


def test_without_a_model_each_step_says_how_to_get_it_and_the_exercise_works(models):
    with Sitting() as sitting:
        first, *others = [step for step in sitting.learner.course["real-model"].steps if step.block]
        assert sitting.run(f"real-model/{first.id}").failure is None
        for step in others:
            message = sitting.run(f"real-model/{step.id}").failure.message
            assert "549 MB" in message and "logitlab model get gpt2" in message
        (exercise,) = [step.exercise for step in others if step.exercise]
        assert sitting.attempt(f"real-model/{exercise.id}", exercise.solution).failure is None
    assert not models.exists()


def test_a_misuse_of_the_engine_still_quotes_the_blocks_line():
    with pytest.raises(ValueError) as caught:
        execute("from engine import softmax\nsoftmax([1, 2], -1)", BLOCK, {})
    assert explain(caught.value).details == [("line 2", "softmax([1, 2], -1)")]


def test_the_race_says_what_was_read_first_and_trains_no_model_twice(tmp_path):
    (tmp_path / "short.txt").write_text(" ".join(str(n**2) for n in range(400)))
    race = "transformer/your-text", f"path={tmp_path / 'short.txt'}", "merges=0"
    with Sitting() as sitting:
        about, losses, _ = sitting.run(*race).frame.figures
        assert about.title == "What was read"
        assert [series.label for series in losses.series] == ["network", "transformer"]
        for model in "transformer", "network":
            assert sitting.run(*race, f"model={model}").reuse is Reuse.ALL


def test_a_request_to_download_counts_once(models):
    pytest.importorskip("huggingface_hub")
    with Sitting() as sitting:
        assert str(sitting.run("real-model/get", "request=yes").failure) == (
            "To download a model, type one of: gpt2, distilgpt2, gpt2-medium."
        )
        assert "Can't reach" in sitting.run("real-model/get", "request=gpt2").failure.message
    with Sitting() as sitting:
        assert "type: gpt2 2" in sitting.run("real-model/get", "request=gpt2").failure.message
        assert "Can't reach" in sitting.run("real-model/get", "request=gpt2 2").failure.message


@pytest.mark.skipif(not is_downloaded("distilgpt2"), reason="distilgpt2 isn't downloaded")
def test_the_learners_attention_gives_the_models_own_answer():
    with Sitting() as sitting:
        assert sitting.attempt("attention/write-attention", OWN_ATTENTION).failure is None
        run = sitting.run("real-model/your-attention", "model=distilgpt2")
        assert "attention" in run.own_parts and not run.outcome.faulty_part
        assert run.frame.values["called"] == 6 * 12 and run.frame.values["difference"] < 1e-4
