"""Telling when our own code has changed. Learners are invited to edit the engine."""

import os
from collections.abc import Iterator

ROOT = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))


def engine_stamp() -> list[tuple[str, int, int]]:
    """Changes whenever a file of the engine is saved. It is quick enough for every key."""
    try:
        return [(f.path, f.stat().st_mtime_ns, f.stat().st_size) for f in _files("engine")]
    except OSError:  # An editor is midway through saving.
        return []


def code_digest(*folders: str) -> str:
    """Stands for the code and data in these folders, wherever they are installed."""
    import hashlib

    digest = hashlib.sha256()
    for entry in (entry for folder in folders for entry in _files(folder)):
        with open(entry.path, "rb") as file:  # Git may have changed its line endings.
            digest.update(entry.name.encode() + file.read().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def _files(folder: str) -> Iterator["os.DirEntry[str]"]:
    with os.scandir(os.path.join(ROOT, folder)) as entries:
        visible = sorted((e for e in entries if e.name[0] != "."), key=lambda entry: entry.name)
    for entry in visible:
        if entry.name.endswith((".py", ".csv", ".xz")):
            yield entry
        elif entry.is_dir() and entry.name != "__pycache__":
            yield from _files(entry.path)
