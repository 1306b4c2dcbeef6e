"""The modules and data that lie beside an author's lessons."""

import hashlib
import os
import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from tui.course.course_file import COURSE_FILE
from tui.errors import Refusal

MOST_FILES = 5000


def all_companions(folder: Path, code: Iterable[str]) -> list[Path]:
    """All that a lesson's code could reach by a short name: what consent has to cover."""
    loose = [path for path in _entries(folder) if path.is_file()]
    texts = [*code, *_python_in(loose), "__pycache__"]
    return sorted({*loose, *named_companions(folder, texts)})


def named_companions(folder: Path, code: Iterable[str]) -> list[Path]:
    """The files, and the files of the folders, that this code names, or that those modules do."""
    unnamed, found, text = _entries(folder), list[Path](), "\n".join(code)
    while named := [path for path in unnamed if _is_named(path, text)]:
        unnamed = [path for path in unnamed if path not in named]
        files = [file for path in named for file in _files_in(path)]
        found += files
        text = "\n".join(_python_in(files))
    return sorted(found)


def digest_of(folder: Path, files: Iterable[Path]) -> str:
    listing = [
        (file.relative_to(folder).as_posix(), _contents(file, stamp_of(file))) for file in files
    ]
    return hashlib.sha256(repr(listing).encode()).hexdigest()


def stamp_of(path: Path) -> tuple[int, int, int]:
    facts = path.stat()
    return facts.st_mtime_ns, facts.st_ctime_ns, facts.st_size


@lru_cache(2 * MOST_FILES)
def _contents(path: Path, stamp: tuple[int, int, int]) -> str:
    try:
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except PermissionError:  # The lesson can't read it either.
        return ""


def _entries(folder: Path) -> list[Path]:
    """Not lessons, the course's own file, or what an editor leaves lying about."""
    return [
        path
        for path in folder.iterdir()
        if not path.name.startswith((".", "#"))
        and not path.name.lower().endswith((".md", "~"))
        and path.name != COURSE_FILE
    ]


def _is_named(path: Path, text: str) -> bool:
    name = path.stem if path.suffix == ".py" else path.name
    return re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text) is not None


def _files_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path] if path.is_file() else []
    files: list[Path] = []
    for parent, _, names in os.walk(path):
        files += [Path(parent, name) for name in names if Path(parent, name).is_file()]
        if len(files) > MOST_FILES:
            raise Refusal(f"A lesson names {path}, which has over {MOST_FILES:,} files in it.")
    return files


def _python_in(files: Iterable[Path]) -> list[str]:
    return [_source(file, stamp_of(file)) for file in files if file.suffix == ".py"]


@lru_cache(256)
def _source(path: Path, stamp: tuple[int, int, int]) -> str:
    try:
        return path.read_text(encoding="utf-8", errors="replace")
    except PermissionError:
        return ""
