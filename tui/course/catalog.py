"""A course: the lessons in a folder, each read when first needed and again when it changes."""

import difflib
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from tui.course.controls import Settings
from tui.course.model import Lesson, Problem
from tui.course.parser import read_lesson
from tui.errors import Refusal

BUNDLED = Path(__file__).resolve().parents[2] / "lessons"
PRIMERS = "primers"  # A folder of unnumbered lessons, which steps can point to.

Opening = tuple[Lesson, int | None, Settings | None]
"""A lesson, its step if one was named, and if that has an experiment, the settings asked for."""


class Course:
    def __init__(self, source: Path | None = None) -> None:
        """`source` is a folder of lessons or one lesson's file; the bundled course by default."""
        self._named = source or BUNDLED  # As it was typed, for messages.
        self.source = self._named.resolve()
        self.bundled = self.source == BUNDLED
        self._lessons: dict[str, Lesson] = {}
        self._stamps: dict[Path, tuple[int, int]] = {}
        self.paths: dict[str, Path] = {}
        self.problems: list[Problem] = []
        if not self.source.exists():
            raise Refusal(f"There is no folder {source}. Start one with: logitlab new FOLDER")
        if not self.rescan():
            raise Refusal(f"{source} has no lessons: files such as 01-first.md.")

    def rescan(self) -> bool:
        """Notice files that were saved, added or removed. Returns whether there were any."""
        try:
            files = list(self._named.iterdir()) if self._named.is_dir() else [self._named]
            if (primers := self._named / PRIMERS).is_dir():
                files += primers.iterdir()
            stats = {path: path.stat() for path in files if _is_lesson(path)}
        except OSError:  # An editor is midway through saving.
            return False
        stamps = {path: (stat.st_mtime_ns, stat.st_size) for path, stat in stats.items()}
        if stamps == self._stamps or not stamps:
            return False
        self._lessons = {
            id: lesson
            for id, lesson in self._lessons.items()
            if stamps.get(lesson.path) == self._stamps[lesson.path]
        }
        self._stamps, self.paths, self.problems = stamps, {}, []
        for _, id, path in sorted(map(_name, stamps)):
            if self.paths.setdefault(id, path) != path:
                message = f"Duplicate lesson id {id!r}: {self.paths[id].name} has it too."
                self.problems.append(Problem(path, 1, message))
        return True

    @property
    def ids(self) -> list[str]:
        """Those of the numbered lessons, in order."""
        return [id for id in self.paths if not self._is_primer(id)]

    @property
    def primers(self) -> list[Lesson]:
        return [self[id] for id in self.paths if self._is_primer(id)]

    def with_primers(self) -> list[Lesson]:
        return [*self, *self.primers]

    @cached_property
    def whole(self) -> "Course":
        """If this is one lesson's file, the course around it, whose exercises that may import."""
        if not self.source.is_file():
            return self
        folder = self.source.parent
        return Course(folder.parent if folder.name == PRIMERS else folder)

    def _is_primer(self, id: str) -> bool:
        return self.paths[id].parent == self._named / PRIMERS

    def number(self, lesson: Lesson) -> str:
        """Its place in the course, from 1, or nothing if it is a primer or has gone."""
        return str(self.ids.index(lesson.id) + 1) if lesson.id in self.ids else ""

    def __getitem__(self, id: str) -> Lesson:
        if id not in self._lessons:
            self._lessons[id] = read_lesson(self.paths[id], id)
            self._lessons[id].is_primer = self._is_primer(id)
        return self._lessons[id]

    def __iter__(self) -> Iterator[Lesson]:
        return (self[id] for id in self.ids)

    def opening(self, target: str, assignments: Sequence[str]) -> Opening:
        """Where LESSON[/BLOCK] and its NAME=VALUE settings lead."""
        lesson, index = self.locate(target)
        blocks = {i: step.block for i, step in enumerate(lesson.steps) if step.block}
        if index is None and assignments:  # The first block that has such a control.
            name = assignments[0].partition("=")[0].strip()
            having = [i for i, block in blocks.items() if name in block.code.controls]
            index = next(iter(having or blocks), None)
        if index not in blocks and assignments:
            raise Refusal(f"{target} has no controls to set.")
        try:
            return lesson, index, blocks[index].code.read(assignments) if index in blocks else None
        except ValueError as error:
            raise Refusal(str(error)) from None

    def locate(self, target: str) -> tuple[Lesson, int | None]:
        """The lesson that LESSON[/BLOCK] names, by id or number, and the index of the step."""
        name, _, inner = target.strip("/").partition("/")
        numbered = {str(n): id for n, id in enumerate(self.ids, 1)}
        id = name if name in self.paths else numbered.get(name.lstrip("0"), name.lower())
        if id not in self.paths:
            guess = _guess(id, self.ids)
            raise Refusal(f"There is no lesson {name!r}.{guess} See them all with: logitlab list")
        lesson = self[id]
        if not inner:
            return lesson, None
        if (index := lesson.find(inner)) is not None:
            return lesson, index
        if lesson.problems:
            raise Refusal(str(lesson.problems[0]))
        steps = ", ".join(step.id for step in lesson.steps)
        raise Refusal(f"The lesson {id} has no block {inner!r}. It has: {steps}.")


def _is_lesson(path: Path) -> bool:
    name = path.name.lower()
    return name.endswith(".md") and name != "readme.md" and not name.startswith((".", "#"))


def _name(path: Path) -> tuple[float, str, Path]:
    numbered = re.fullmatch(r"(\d+)[-_ ](.+)", path.stem)
    return (int(numbered[1]), numbered[2], path) if numbered else (float("inf"), path.stem, path)


def _guess(name: str, names: Sequence[str]) -> str:
    close = difflib.get_close_matches(name, names, 1)
    return f" Did you mean {close[0]}?" if close else ""
