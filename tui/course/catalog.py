"""A course: the lessons in a folder, each read when first needed and again when it changes."""

import difflib
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from tui.course.companions import all_companions, digest_of, stamp_of
from tui.course.controls import Settings
from tui.course.course_file import COURSE_FILE, CoursePlan, read_plan
from tui.course.model import Lesson, Problem, Surroundings
from tui.course.parser import read_lesson
from tui.errors import Refusal

BUNDLED = Path(__file__).resolve().parents[2] / "lessons"
PRIMERS = "primers"  # A folder of unnumbered lessons, which steps can point to.

Opening = tuple[Lesson, int | None, Settings | None]
"""A lesson, its step if one was named, and if that has an experiment, the settings asked for."""


class Course:
    def __init__(self, source: Path | None = None) -> None:
        """`source` is a folder, its course.toml or a lesson's file. None is the bundled one."""
        self._named = source or BUNDLED  # As it was typed, for messages.
        if self._named.name == COURSE_FILE:
            self._named = self._named.parent
        self.source = self._named.resolve()
        self.bundled = self.source == BUNDLED
        self.plan: CoursePlan | None = None
        self._lessons: dict[str, Lesson] = {}
        self._stamps: dict[Path, object] = {}
        self.paths: dict[str, Path] = {}
        self.ids: list[str] = []
        """Those of the numbered lessons, in order."""
        self.points: dict[str, float] = {}
        """For each lesson that the course's file lists."""
        self.problems: list[Problem] = []
        if not self.source.exists():
            raise Refusal(f"There is no folder {source}. Start one with: logitlab new FOLDER")
        self._scan()
        if not self.ids:
            raise Refusal(f"{source} has no lessons: files such as 01-first.md.")

    @property
    def name(self) -> str:
        if self.plan:
            return self.plan.name
        return "From softmax to scaling laws" if self.bundled else self.source.name

    def rescan(self) -> bool:
        """Notice files that were saved, added or removed. Returns whether there were any."""
        try:
            changed = self._scan()
            for id, lesson in list(self._lessons.items()):
                if lesson.surroundings != self._surroundings(lesson):
                    del self._lessons[id]
                    changed = True
        except (OSError, Refusal):  # An editor is midway through saving.
            return False
        return changed

    def _scan(self) -> bool:
        folder, plan_file = self._named, self._named / COURSE_FILE
        files = _lesson_files(folder) if folder.is_dir() else [folder]
        stamps: dict[Path, object] = {path: stamp_of(path) for path in files if _is_lesson(path)}
        if plan_file.is_file():
            stamps[plan_file] = stamp_of(plan_file)
        if stamps == self._stamps or not stamps:
            return False
        paths: dict[str, Path] = {}
        problems = []
        for _, id, path in sorted(map(_name, stamps.keys() - {plan_file})):
            if paths.setdefault(id, path) != path:
                problems.append(
                    Problem(path, 1, f"Duplicate lesson id {id!r}: {paths[id].name} has it too.")
                )
        self.plan = read_plan(plan_file) if plan_file in stamps else None
        self.paths, self.points = (
            _as_planned(self.plan, paths, plan_file) if self.plan else (paths, {})
        )
        self.ids = [id for id in self.paths if not self._is_primer(id)]
        self._lessons = {
            id: lesson
            for id, lesson in self._lessons.items()
            if self.paths.get(id) == lesson.path
            and stamps.get(lesson.path) == self._stamps.get(lesson.path)
        }
        self._stamps, self.problems = stamps, problems
        return True

    @property
    def primers(self) -> list[Lesson]:
        return [self[id] for id in self.paths if id not in self.ids]

    def with_primers(self) -> list[Lesson]:
        return [*self, *self.primers]

    @cached_property
    def whole(self) -> "Course":
        """If this is one lesson's file, the course around it, whose exercises that may import."""
        if not self.source.is_file():
            return self
        folder = self.source.parent
        return Course(folder.parent if folder.name == PRIMERS else folder)

    @cached_property
    def original(self) -> "Course":
        """The bundled course, whose unlisted lessons a listed one may build on."""
        return self if self.bundled else Course()

    def any_lesson(self, id: str) -> Lesson:
        """One of this course's, or else a bundled one."""
        return self.whole[id] if id in self.whole.paths else self.original[id]

    def _is_primer(self, id: str) -> bool:
        return self.paths[id].parent in (self._named / PRIMERS, BUNDLED / PRIMERS) and (
            self.paths[id] != self._named
        )

    def number(self, lesson: Lesson) -> str:
        """Its place in the course, from 1, or nothing if it is a primer or has gone."""
        return str(self.ids.index(lesson.id) + 1) if lesson.id in self.ids else ""

    def __getitem__(self, id: str) -> Lesson:
        if id not in self._lessons:
            lesson = read_lesson(self.paths[id], id)
            lesson.is_primer = self._is_primer(id)
            lesson.bundled = lesson.path.resolve().is_relative_to(BUNDLED)
            lesson.surroundings = self._surroundings(lesson)
            self._lessons[id] = lesson
        return self._lessons[id]

    def _surroundings(self, lesson: Lesson) -> Surroundings | None:
        folder = self.source if self.source.is_dir() else self.source.parent
        if (
            lesson.bundled
            or not folder.is_dir()
            or not (files := all_companions(folder, lesson.code))
        ):
            return None
        return Surroundings(folder, digest_of(folder, files))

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


def _lesson_files(folder: Path) -> list[Path]:
    primers = folder / PRIMERS
    return [*folder.iterdir(), *(primers.iterdir() if primers.is_dir() else ())]


def _as_planned(
    plan: CoursePlan, own: dict[str, Path], plan_file: Path
) -> tuple[dict[str, Path], dict[str, float]]:
    """The lessons that the plan lists, in its order, and then the primers; and their points."""
    bundled = {
        id: path for _, id, path in sorted(map(_name, filter(_is_lesson, _lesson_files(BUNDLED))))
    }
    by_file = {path.name: id for id, path in own.items()} | {
        path.stem: id for id, path in own.items()
    }
    available, paths, points = bundled | own, {}, {}
    for name, worth in plan.lessons.items():
        if (id := by_file.get(name, name)) not in available:
            guess = _guess(name, [*available, *by_file])
            raise Refusal(
                f"{plan_file} lists {name!r}: no bundled lesson or file has that name.{guess}"
            )
        if id in paths:
            raise Refusal(f"{plan_file} lists the lesson {id} twice.")
        paths[id], points[id] = available[id], worth
    uses_bundled = any(path.parent == BUNDLED for path in paths.values())
    for id, path in (available if uses_bundled else own).items():
        if path.parent.name == PRIMERS:
            paths.setdefault(id, path)
    return paths, points


def _is_lesson(path: Path) -> bool:
    name = path.name.lower()
    return name.endswith(".md") and name != "readme.md" and not name.startswith((".", "#"))


def _name(path: Path) -> tuple[float, str, Path]:
    numbered = re.fullmatch(r"(\d+)[-_ ](.+)", path.stem)
    return (int(numbered[1]), numbered[2], path) if numbered else (float("inf"), path.stem, path)


def _guess(name: str, names: Sequence[str]) -> str:
    close = difflib.get_close_matches(name, names, 1)
    return f" Did you mean {close[0]}?" if close else ""
