"""The pretrained models: which there are, where they are kept, and opening one."""

import hashlib
import math
import os
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from platformdirs import PlatformDirs

from engine.arrays import Array
from engine.gpt2 import GPT2, gpt2_design
from engine.transformer import Design, Transformer
from tui.errors import Refusal

MERGES_BYTES = 456_318  # The size of merges.txt, which is the same for all.


class Release(NamedTuple):
    """A model as it was published. `digest` is the SHA-256 of its numbers, laid out our way."""

    repository: str
    revision: str
    design: Design
    weights_bytes: int
    digest: str


MODELS = {
    "gpt2": Release(
        "openai-community/gpt2",
        "607a30d783dfa663caf39e06633721c8d4cfcd7e",
        gpt2_design(width=768, layers=12),
        548_105_171,
        "2f10b13456f2dc26571b69a9f1df112dc79b8c7853b9249b5313c46966280431",
    ),
    "distilgpt2": Release(
        "distilbert/distilgpt2",
        "2290a62682d06624634c1f46a6ad5be0f47f38aa",
        gpt2_design(width=768, layers=6),
        352_824_413,
        "4acb293247b0168a8f97ade8823d2a75ae2a759a4cff2066e32ad64781826c28",
    ),
    "gpt2-medium": Release(
        "openai-community/gpt2-medium",
        "6dcaa7a952f72f9298047fd5137cd6e4f05f41da",
        gpt2_design(width=1024, layers=24),
        1_519_984_962,
        "9bf014b66802f0ce87feeecbf509e2fec964bec5935a84b077a11aa73542a14a",
    ),
}


class NotDownloaded(Refusal):
    """The model isn't on this computer. That is no fault in the block that asked for it."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.name = name

    def __str__(self) -> str:
        return (
            f"{self.name} isn't downloaded. To fetch its {megabytes(download_size(self.name))}, "
            f"run: logitlab model get {self.name}"
        )


def release(name: str) -> Release:
    if name not in MODELS:
        raise Refusal(f"There is no model {name!r}. Choose from: {', '.join(MODELS)}.")
    return MODELS[name]


def download_size(name: str) -> int:
    """In bytes."""
    return release(name).weights_bytes + MERGES_BYTES


def megabytes(size: int) -> str:
    return f"{round(size / 1e6):,} MB"


def model_folders() -> list[Path]:
    """The user's own folder, and then the host's. LOGITLAB_MODELS replaces them all."""
    if chosen := os.environ.get("LOGITLAB_MODELS"):
        return [Path(chosen).expanduser()]
    return [path / "models" for path in PlatformDirs("logitlab", False).iter_data_paths()]


def model_file(folder: Path, name: str) -> Path:
    return folder / f"{name}-{release(name).digest[:8]}.f32"


def find_model(name: str) -> Path | None:
    """The model's file, if this user can read one."""
    files = (model_file(folder, name) for folder in model_folders())
    return next((file for file in files if os.access(file, os.R_OK)), None)


def is_downloaded(name: str) -> bool:
    return find_model(name) is not None


def layout(design: Design) -> dict[str, tuple[int, ...]]:
    """What a model's file holds, end to end, all as float32: the weights, then the merges."""
    return design.shapes() | {"merges": (design.vocabulary - 257, 2)}


def file_size(design: Design) -> int:
    return 4 * sum(map(math.prod, layout(design).values()))


def is_intact(file: Path, name: str) -> bool:
    """Whether every byte is right. This reads the whole file."""
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest() == release(name).digest


def load_model(name: str = "gpt2") -> GPT2:
    """The model, ready to use. The last one stays open. Nothing is downloaded from here."""
    file = find_model(name)
    if file is None:
        raise NotDownloaded(name)
    design, status = release(name).design, file.stat()
    if status.st_size != file_size(design):
        raise Refusal(f"{file} is damaged. To replace it, run: logitlab model get {name}")
    return mapped(file, design, status.st_mtime_ns)


@lru_cache(1)  # All three together would pass the limit on a block's memory.
def mapped(file: Path, design: Design, version: int) -> GPT2:
    """The file is mapped read-only, so all the processes that use it share one copy in memory."""
    numbers, start = np.asarray(np.memmap(file, "<f4", mode="r")), 0
    arrays: dict[str, Array] = {}
    for name, shape in layout(design).items():
        stop = start + math.prod(shape)
        arrays[name], start = numbers[start:stop].reshape(shape), stop
    merges = arrays.pop("merges").astype(int).tolist()
    return GPT2(Transformer(design, weights=arrays), merges)
