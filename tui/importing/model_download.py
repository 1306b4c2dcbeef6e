"""Getting a pretrained model, from Hugging Face or a folder, and laying it out to be mapped.

The arrays in the published files aren't aligned in memory, which makes products with them
many times slower. So they are copied once, into a file of our own.
"""

import errno
import hashlib
import json
import os
import shutil
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout

from engine.arrays import Array
from engine.gpt2 import numbered_merges, our_weights
from engine.scaling import OnProgress, quietly
from engine.transformer import Design
from tui.errors import Refusal
from tui.importing import models
from tui.importing.models import megabytes, release
from tui.system import how_to_install

WEIGHTS, MERGES = "model.safetensors", "merges.txt"
DOWNLOAD_SHARE = 0.9  # Of the progress bar. The rest is for the copy.
PATIENCE = 30  # Seconds of silence from the server.
# The modules of the optional extra, and what pip calls each.
EXTRA = {
    "httpx2": "httpx2",
    "huggingface_hub": "huggingface_hub>=2.9,<3",
    "safetensors": "safetensors>=0.4",
}


class WrongFiles(Exception):
    """The files don't hold the model's published numbers."""


def get_model(
    name: str = "gpt2",
    progress: OnProgress = quietly,
    source: Path | None = None,
    shared: bool = False,
) -> Path:
    """Download a model, or take it from the folder `source`, unless a sound copy is here already.

    `progress` gets the share that is done, from 0 to 1. `shared` puts it where all users find it.
    """
    folders = models.model_folders()
    folder = folders[1] if shared and len(folders) > 1 else folders[0]
    target = models.model_file(folder, name)
    present = target if shared else models.find_model(name)
    if present and present.exists() and models.is_intact(present, name):
        return present
    if not all(map(find_spec, EXTRA)):
        raise Refusal(how_to_install_extra())
    try:
        make_folder(folder, shared)
        with FileLock(folder / f".{name}.lock", timeout=0):
            install(name, target, source, progress)
    except Timeout:
        raise Refusal(f"{name} is being fetched in another window. Wait for that.") from None
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise Refusal(f"The disk is full. {make_room(folder)}") from None
        if error.errno in (errno.EACCES, errno.EROFS) and shared:
            raise Refusal(f"You can't write to {folder}. Run this as an administrator.") from None
        raise
    progress(1.0)
    return target


def how_to_install_extra() -> str:
    return f"Getting a model needs some more packages. {how_to_install(*EXTRA.values())}"


def make_folder(folder: Path, shared: bool) -> None:
    """A shared folder must be open to everyone, however strict the administrator's umask is."""
    missing = [path for path in (folder, *folder.parents) if not path.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    if shared:
        for path in missing:
            path.chmod(0o755)


def make_room(folder: Path) -> str:
    return f"Make room in {folder}, or set LOGITLAB_MODELS to another folder, and try again."


def install(name: str, target: Path, source: Path | None, progress: OnProgress) -> None:
    parts, copy = target.with_suffix(".download"), target.with_suffix(".partial")
    copy.unlink(missing_ok=True)
    needed = models.file_size(release(name).design)
    if source is None:
        needed += models.download_size(name) - sum(f.stat().st_size for f in parts.glob("*"))
    if (free := shutil.disk_usage(target.parent).free) < needed:
        raise Refusal(
            f"The disk is too full: {name} needs {megabytes(needed)} while it is set up, and "
            f"{megabytes(free)} are free. {make_room(target.parent)}"
        )
    start = 0.0
    if source is None:
        download(name, parts, lambda share: progress(DOWNLOAD_SHARE * share))
        start = DOWNLOAD_SHARE
    try:
        convert(name, source or parts, copy, lambda share: progress(start + (1 - start) * share))
        copy.chmod(0o644)
        os.replace(copy, target)
    except WrongFiles:
        if source:
            raise Refusal(
                f"The files in {source} are damaged, or aren't {name}. If they are another "
                f"model, name it: {', '.join(models.MODELS)}."
            ) from None
        shutil.rmtree(parts)
        raise Refusal(f"The download of {name} was damaged, and is deleted. Try again.") from None
    finally:
        copy.unlink(missing_ok=True)
    shutil.rmtree(parts, ignore_errors=True)


def download(name: str, folder: Path, progress: OnProgress) -> None:
    """Fetch the two files at the pinned revision, carrying on from whatever is in the folder."""
    import httpx2
    from huggingface_hub import hf_hub_url
    from huggingface_hub.errors import OfflineModeIsEnabled

    model, total = release(name), models.download_size(name)
    folder.mkdir(exist_ok=True)
    advice = "Try again, and it will carry on from there; or use: logitlab model get --from FOLDER"

    def fetched() -> int:
        return sum(file.stat().st_size for file in folder.iterdir())

    for file, size in {MERGES: models.MERGES_BYTES, WEIGHTS: model.weights_bytes}.items():
        url = hf_hub_url(model.repository, file, revision=model.revision)
        try:
            fetch(url, folder / file, size, lambda: progress(min(fetched() / total, 1)))
        except httpx2.HTTPStatusError as error:
            cause = f"The server answered {error.response.status_code} for {file}."
        except (httpx2.HTTPError, OfflineModeIsEnabled):
            cause = f"Can't reach {httpx2.URL(url).host}. Check the network."
        else:
            continue
        raise Refusal(f"{cause} {megabytes(fetched())} of {megabytes(total)} are here. {advice}")


def fetch(url: str, file: Path, size: int, report: Callable[[], object]) -> None:
    """Add what the file lacks. hf_hub_download would start again after every interruption."""
    from huggingface_hub import get_session

    with file.open("ab") as out:
        if out.tell() >= size:
            return
        report()
        headers = {"Range": f"bytes={out.tell()}-", "Accept-Encoding": "identity"}
        with get_session().stream("GET", url, headers=headers, timeout=PATIENCE) as response:
            response.raise_for_status()
            if response.status_code != 206:  # The server is sending it all.
                out.seek(0)
                out.truncate()
            for chunk in response.iter_bytes():
                out.write(chunk)
                report()
                if out.tell() > size:
                    return  # This is some other file, as its digest will show.


def convert(name: str, folder: Path, target: Path, progress: OnProgress) -> None:
    """Write the model's numbers end to end, and check them against the pinned digest."""
    model, digest = release(name), hashlib.sha256()
    with target.open("wb") as out:
        for array in published_arrays(folder, model.design):
            numbers = np.ascontiguousarray(array, "<f4").data
            out.write(numbers)
            digest.update(numbers)
            progress(min(out.tell() / models.file_size(model.design), 1))
        out.flush()
        os.fsync(out.fileno())
    if digest.hexdigest() != model.digest:
        raise WrongFiles


def published_arrays(folder: Path, design: Design) -> Iterator[Array]:
    """The arrays of `models.layout`, one at a time."""
    from safetensors import SafetensorError, safe_open

    if not (folder / WEIGHTS).is_file():
        raise Refusal(
            f"There is no {WEIGHTS} in {folder}. Other kinds of weights, such as "
            "pytorch_model.bin, can hold code, so they aren't read."
        )
    try:
        merges = np.array(numbered_merges(spelled_merges(folder)))
        with safe_open(folder / WEIGHTS, "numpy") as file:
            names = {name.removeprefix("transformer."): name for name in file.keys()}  # noqa: SIM118
            for name in design.shapes():
                yield our_weights(name, lambda theirs: file.get_tensor(names[theirs]))
    except (SafetensorError, KeyError, TypeError, ValueError):
        raise WrongFiles from None
    yield merges


def spelled_merges(folder: Path) -> list[list[str]]:
    """From merges.txt as published, or from the tokenizer.json that transformers saves."""
    if (folder / MERGES).is_file():
        merges = (folder / MERGES).read_text(encoding="utf-8").splitlines()[1:]
    elif (folder / "tokenizer.json").is_file():
        merges = json.loads((folder / "tokenizer.json").read_bytes())["model"]["merges"]
    else:
        raise Refusal(f"There is no {MERGES} in {folder}. Copy it there from the model's page.")
    return [merge.split() if isinstance(merge, str) else merge for merge in merges]
