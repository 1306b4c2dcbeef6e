"""Code that names a file by a relative path, and so works only from one folder."""

import ast
import os
from collections.abc import Iterator
from pathlib import Path

from tui.course.markup import Finding
from tui.course.model import Block, Exercise, Lesson

ONLY_SHOWN = {"print", "note", "show", "bars", "table", "line", "points", "level"}
TAKE_FOLDERS = {"Path", "join", "listdir", "scandir", "walk", "chdir", "glob"}


def local_files(lesson: Lesson) -> Iterator[Finding]:
    """A file beside the lesson is always found, since the code then runs in that folder."""
    sources = [(block.line, block.code.source, True) for block in lesson.all(Block)]
    for exercise in lesson.all(Exercise):
        sources += [
            (exercise.line, code, False)
            for code in (exercise.starter, exercise.solution, exercise.checks)
        ]
    for start, source, is_in_place in sources:
        for line, name in _paths(ast.parse(source), Path.cwd()):
            if not (lesson.surroundings and os.path.exists(lesson.surroundings.folder / name)):
                yield start + line if is_in_place else start, _message(name)


def _message(name: str) -> str:
    return (
        f"{name!r} is found only if the learner starts in the folder that you are in now. "
        "Put it beside the lesson, and name it from there."
    )


def _paths(parent: ast.AST, folder: Path) -> Iterator[tuple[int, str]]:
    """The strings that name something in `folder`. A bare word may only happen to."""
    called = ast.unparse(parent.func).split(".")[-1] if isinstance(parent, ast.Call) else ""
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, ast.keyword) and node.arg in ("title", "label", "about"):
            continue
        if not (isinstance(node, ast.Constant) and isinstance(node.value, str)):
            yield from _paths(node, folder)
            continue
        name = node.value
        if name.strip("./\\") and not os.path.isabs(name) and called not in ONLY_SHOWN:
            looks_like_path = "." in name or "/" in name or called in TAKE_FOLDERS | {"open"}
            if looks_like_path and os.path.exists(folder / name):
                yield node.lineno, name
