"""Getting models from a small hub on this computer, and the real distilgpt2 if it is here."""

import errno
import hashlib
import os
import shutil
import sys
import threading
import tomllib
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from huggingface_hub import constants
from safetensors.numpy import save_file

from engine import softmax
from tests.terminal import ROOT
from tui.errors import Refusal
from tui.importing import model_download, models
from tui.importing.model_download import get_model
from tui.importing.models import NotDownloaded, is_downloaded, load_model
from tui.lab.faults import BLOCK, execute, explain
from tui.system import command_line

TINY = replace(models.MODELS["gpt2"].design, vocabulary=259, context=8, width=4, layers=1, heads=2)
LAYERS = {"attn.c_attn": (4, 12), "attn.c_proj": (4, 4), "mlp.c_fc": (4, 16), "mlp.c_proj": (16, 4)}


@pytest.fixture
def published(tmp_path, monkeypatch):
    """The folder of a model called tiny, with files like GPT-2's."""
    folder, rng = tmp_path / "published", np.random.default_rng(0)
    folder.mkdir()
    shapes = {"wte.weight": (259, 4), "wpe.weight": (8, 4), "ln_f.weight": (4,), "ln_f.bias": (4,)}
    for name, shape in (LAYERS | {"ln_1": (4,), "ln_2": (4,)}).items():
        shapes |= {f"h.0.{name}.weight": shape, f"h.0.{name}.bias": shape[-1:]}
    weights = {name: rng.normal(size=shape).astype("f4") for name, shape in shapes.items()}
    save_file(weights, folder / "model.safetensors")
    (folder / "merges.txt").write_bytes("#version: 0.2\nĠ t\nh e\n".encode())
    arrays = model_download.published_arrays(folder, TINY)
    digest = hashlib.sha256(b"".join(array.astype("<f4").tobytes() for array in arrays))
    size = (folder / "model.safetensors").stat().st_size
    tiny = models.Release("lab/tiny", "a" * 40, TINY, size, digest.hexdigest())
    monkeypatch.setitem(models.MODELS, "tiny", tiny)
    monkeypatch.setattr(models, "MERGES_BYTES", (folder / "merges.txt").stat().st_size)
    monkeypatch.setenv("LOGITLAB_MODELS", str(tmp_path / "models"))
    return folder


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, name = self.server, self.path.removeprefix(f"/lab/tiny/resolve/{'a' * 40}/")
        start = int(self.headers["Range"][6:-1]) if hub.status == 206 else 0
        hub.asked.append((name, start))
        data = (hub.folder / name).read_bytes()[start:]
        self.send_response(hub.status)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data[: hub.cut_at])

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(published, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.folder, server.asked, server.status, server.cut_at = published, [], 206, None
        address = f"http://127.0.0.1:{server.server_port}"
        url = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_model_is_downloaded_once_and_mapped_read_only(hub):
    with pytest.raises(NotDownloaded, match="logitlab model get tiny"):
        load_model("tiny")
    shares = []
    file = get_model("tiny", shares.append)
    assert shares == sorted(shares) and (shares[0], shares[-1]) == (0, 1)
    assert get_model("tiny") == file and len(hub.asked) == 2
    assert [path for path in file.parent.iterdir() if path.suffix != ".lock"] == [file]
    gpt2 = load_model("tiny")
    assert gpt2.tokens(" the") == [256, 257]
    for weights in gpt2.model.parameters:
        assert weights.peek().flags.aligned and not weights.peek().flags.writeable


@pytest.mark.parametrize(("status", "start"), [(206, 1000), (200, 0)])
def test_an_interrupted_download_resumes_if_the_server_can(hub, status, start):
    hub.cut_at = 1000
    with pytest.raises(Refusal, match="Check the network"):
        get_model("tiny")
    assert not is_downloaded("tiny")
    hub.cut_at, hub.status = None, status
    get_model("tiny")
    assert hub.asked[2:] == [("model.safetensors", start)] and is_downloaded("tiny")


def test_no_network_and_a_refusing_server_are_named(hub):
    hub.status = 503
    with pytest.raises(Refusal, match="answered 503"):
        get_model("tiny")
    hub.shutdown()
    hub.server_close()
    with pytest.raises(Refusal, match=r"Can't reach 127\.0\.0\.1"):
        get_model("tiny")


@pytest.mark.parametrize("place", [3, -1])
def test_a_damaged_download_is_deleted(hub, published, place):
    file = published / "model.safetensors"
    sound = file.read_bytes()
    damaged = bytearray(sound)
    damaged[place] ^= 1
    file.write_bytes(damaged)
    with pytest.raises(Refusal, match="was damaged"):
        get_model("tiny")
    with pytest.raises(Refusal, match="are damaged, or aren't tiny"):
        get_model("tiny", source=published)
    assert not is_downloaded("tiny") and file.exists()
    file.write_bytes(sound)
    assert get_model("tiny").exists()


def test_a_full_disk_is_named_before_or_during_the_work(hub, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    usage = shutil.disk_usage(".")._replace(free=100)
    with monkeypatch.context() as patch, pytest.raises(Refusal, match="too full"):
        patch.setattr(shutil, "disk_usage", lambda _: usage)
        get_model("tiny")
    assert hub.asked == []
    with monkeypatch.context() as patch, pytest.raises(Refusal, match="The disk is full"):
        patch.setattr(os, "fsync", full)
        get_model("tiny")
    assert not is_downloaded("tiny")
    assert get_model("tiny").exists() and len(hub.asked) == 2


def test_a_damaged_copy_is_refused_and_then_replaced(published):
    file = get_model("tiny", source=published)
    file.write_bytes(file.read_bytes()[:-4])
    with pytest.raises(Refusal, match="is damaged"):
        load_model("tiny")
    assert models.is_intact(get_model("tiny", source=published), "tiny")


def test_a_folder_may_have_tokenizer_json_but_no_pickle(published):
    (published / "merges.txt").unlink()
    merges = '{"model": {"merges": [["Ġ", "t"], ["h", "e"]]}}'
    (published / "tokenizer.json").write_text(merges, encoding="utf-8")
    get_model("tiny", source=published).unlink()
    (published / "model.safetensors").rename(published / "pytorch_model.bin")
    with pytest.raises(Refusal, match=r"no model\.safetensors"):
        get_model("tiny", source=published)


@pytest.mark.skipif(os.name == "nt", reason="It uses Unix permissions.")
def test_a_shared_model_is_found_and_readable_by_all(published, tmp_path, monkeypatch):
    monkeypatch.setattr(models, "model_folders", lambda: [tmp_path / "own", tmp_path / "host/all"])
    before = os.umask(0o077)
    try:
        file = get_model("tiny", source=published, shared=True)
    finally:
        os.umask(before)
    assert models.find_model("tiny") == file and file.parent == tmp_path / "host/all"
    assert [path.stat().st_mode & 7 for path in (file, *file.parents[:2])] == [4, 5, 5]


@pytest.mark.parametrize(
    ("prompt", "message"),
    [("", "is empty"), ("x" * 9, "has 9"), ("a b" * 10**6, "far more")],
    ids=["empty", "long", "huge"],
)
def test_a_prompt_that_does_not_fit_gets_a_clear_answer(published, prompt, message):
    get_model("tiny", source=published)
    with pytest.raises(ValueError, match=message) as caught:
        execute("gpt2.read(prompt)", BLOCK, {"gpt2": load_model("tiny"), "prompt": prompt})
    assert str(explain(caught.value)) == str(caught.value)


def test_without_the_extra_the_message_installs_it_into_this_python(published, monkeypatch):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extra = project["optional-dependencies"]["model"]
    monkeypatch.setitem(sys.modules, "safetensors", None)
    with pytest.raises(Refusal) as caught:
        get_model("tiny")
    assert command_line([sys.executable, "-m", "pip", "install", *extra]) in str(caught.value)


@pytest.fixture
def distilgpt2():
    if not is_downloaded("distilgpt2") and os.environ.get("REQUIRE_MODEL") != "1":
        pytest.skip("It needs: logitlab model get distilgpt2")
    return load_model("distilgpt2")


def test_the_real_tokens_are_those_of_transformers(distilgpt2):
    for text, tokens in {
        "Café naïve Zoë, ½ price": [34, 1878, 2634, 41492, 31645, 26689, 11, 25208, 2756],
        "I 👍🏽 it 😀": [40, 50169, 235, 8582, 237, 121, 340, 30325, 222],
        "def f(x):\n\treturn x**2": [4299, 277, 7, 87, 2599, 198, 197, 7783, 2124, 1174, 17],
        "a    b \n\n  c   ": [64, 220, 220, 220, 275, 220, 628, 220, 269, 220, 220, 220],
        "one<|endoftext|>two": [505, 50256, 11545],
        "中文": [40792, 23877, 229],
    }.items():
        assert distilgpt2.tokens(text) == tokens
        assert distilgpt2.tokenizer.decode(tokens) == text


def plain_attention(q, k, v):
    return softmax(q @ k.T / 8 - 1e9 * (1 - np.tri(len(q)))) @ v


@pytest.mark.parametrize("attention", [None, plain_attention])
def test_the_real_chances_are_those_of_transformers(distilgpt2, attention):
    prompt = "It was raining, so we stayed in and read a"
    reading = distilgpt2.read(prompt, attention)
    p = reading.probabilities()
    assert p[[1256, 1492, 1178]] == pytest.approx([0.2983, 0.1236, 0.0795], abs=1e-4)
    assert reading.surprises().mean() == pytest.approx(4.5137, abs=1e-4)
    assert [*distilgpt2.write(prompt, 2, 0, attention=attention)] == [" lot", " lot of"]
    assert (distilgpt2.read(prompt) is reading) == (attention is None)


def test_the_command_names_what_is_wrong(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("LOGITLAB_MODELS", str(tmp_path / "models"))
    assert "Choose from: gpt2, " in cli("model", "get", "gpt9", status=1).stderr
    assert "no model.safetensors" in cli("model", "get", "--from", tmp_path, status=1).stderr
