"""Remembering which lessons passed `check`, for as long as nothing that they rest on changes."""

import contextlib
import hashlib
import json
import platform
import sys
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from tui.course.catalog import Course
from tui.course.companions import stamp_of
from tui.course.library import needed_by, parts_of
from tui.course.model import Lesson
from tui.course.syntax import strings_in
from tui.importing.models import MODELS, find_model
from tui.lab.cache import Cache
from tui.lab.jobs import Attempt
from tui.lab.version import code_digest

MissingModels = dict[str, list[str]]
"""For each block, the pretrained models that it couldn't be run with."""


class CleanResults:
    def __init__(self, course: Course, folder: Path) -> None:
        self.course, self.cache = course, Cache(folder)
        self.keys = _keys(course)

    def recall(self) -> dict[str, MissingModels]:
        """By id, the lessons that had no problems when they were last as they are now."""
        stored = {id: self.cache.get(key) for id, key in self.keys.items()}
        return {id: json.loads(data) for id, data in stored.items() if data}

    def record(self, clean: dict[str, MissingModels]) -> None:
        """Remember these, unless they were edited while being checked, and forget the others."""
        self.course.rescan()
        keys_now = _keys(self.course)
        for id, key in self.keys.items():
            if id in clean and keys_now.get(id) == key:
                self.cache.put(key, json.dumps(clean[id]).encode())
            elif self.cache.get(key):
                self.cache.put(key, b"")


def _keys(course: Course) -> dict[str, str]:
    installation, keys = _installation(), {}
    for lesson in course.with_primers():
        if not lesson.problems:
            with contextlib.suppress(OSError):  # What can't be read is never remembered.
                facts = repr([installation, _lesson_facts(course, lesson)])
                keys[lesson.id] = hashlib.sha256(facts.encode()).hexdigest()
    return keys


def _installation() -> list[object]:
    packages = sorted(f"{package.name} {package.version}" for package in metadata.distributions())
    models = [(file, stamp_of(file)) for file in map(find_model, MODELS) if file]
    return [code_digest("engine", "tui"), sys.version, platform.machine(), packages, models]


def _lesson_facts(course: Course, lesson: Lesson) -> list[object]:
    code = [*lesson.code, *(s.exercise.hidden_checks for s in lesson.steps if s.exercise)]
    imported: list[Attempt] = []
    for step in lesson.steps:
        imported += needed_by(code, parts_of(course, (lesson, step)), lambda _: "")
    code += dict.fromkeys(source for attempt in imported for source in attempt.sources)
    folder = lesson.surroundings.folder if lesson.surroundings else Path.cwd()
    files = [(file, stamp_of(file)) for file in _named_files(code, folder)]
    text = lesson.path.read_bytes()
    return [lesson.path.resolve(), text, lesson.digest, imported, files]


def _named_files(code: list[str], folder: Path) -> Iterator[Path]:
    """The files, and those directly in the folders, that a string in this code leads to."""
    for name in sorted({name for source in code for name in strings_in(source)}):
        if name.strip("./\\~ "):
            with contextlib.suppress(OSError, ValueError, RuntimeError):  # It is no path.
                path = folder / Path(name).expanduser()
                yield from filter(Path.is_file, sorted(path.iterdir()) if path.is_dir() else [path])
