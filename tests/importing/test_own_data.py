"""`classify`, `text` and `fit`, as they are typed."""

import json
import math
import shlex

import pytest

from engine.data.text import manual_prose
from tests.importing.test_files import POLISH

TABLE = {
    "shape": ["ring", "box"] * 30,
    "corners": [0.5 + i % 2 * 4 + i / 100 for i in range(60)],
    "holes": [1, 1, 2] * 20,
}


def offered(done, wanted):
    """The words of the option that a question offers with `wanted` in it."""
    (line,) = [line for line in done.stderr.splitlines()[1:] if wanted in line.split("  (")[0]]
    return shlex.split(line.split("  (")[0])


def test_classify_asks_for_the_label_and_obeys_the_flag_or_the_setting(cli, write):
    path = write(TABLE)
    assert offered(cli("classify", path, "--json", status=1), "shape") == ["--label", "shape"]
    for words in (["--label", "shape"], ["--set", "label=shape"]):
        found = json.loads(cli("classify", path, *words, "--json").stdout)
        assert (found["label"], found["held_out_accuracy"]) == ("shape", 1)
    assert "60 rows in utf-8" in found["notes"][0]


def test_fit_asks_in_turn_and_each_answer_can_be_pasted(cli, write):
    runs = [
        f"{n},{d},{rate},{1.7 + rate + 400 / (n * 1e6) ** 0.34 + 410 / (d * 1e9) ** 0.28}"
        for n in (10, 40, 150, 600)
        for d in (1, 4, 20, 100)
        for rate in (0, 0.1)
    ]
    words = ["fit", write("\n".join(["params,tokens,lr,loss", *runs]))]
    for answer in ("params=millions", "tokens=billions", "lr=best"):
        words += offered(cli(*words, status=1), answer)
    found = json.loads(cli(*words, "--json").stdout)
    assert [found[name] for name in ("E", "A", "beta")] == pytest.approx([1.7, 400, 0.28], 1e-3)
    assert "Kept the best run of each size." in found["notes"]
    printed = cli(*words).stdout
    assert printed.index("What was read") < printed.index("The law")


def test_text_says_how_it_was_read(cli, write):
    found = json.loads(cli("text", write(POLISH, "cp1250"), "--json").stdout)
    assert found["characters"] == len(POLISH)
    assert "Windows-1250" in found["notes"][0]


def test_text_trains_either_model_on_either_tokens_and_compares_per_byte(cli, write):
    path = write(manual_prose()[:5000])

    def result(*flags):
        return json.loads(cli("text", path, *flags, "--json").stdout)

    both, alone = result("--merges", 20), result("--model", "transformer")
    assert both["vocabulary"] == 276 and alone["vocabulary"] < 100
    assert "network" not in alone and alone["characters"] == 5000
    for loss in (both["network"], both["transformer"], alone["transformer"]):
        assert 0 < loss < math.log(256)
    assert result("--model", "network", "--merges", 20)["network"] == both["network"]
    assert "from 0 to 1" in cli("text", path, "--merges", 5000, status=1).stderr
