"""The learner's library, as a project of its own."""

import re
import shutil
from pathlib import Path

from tui.course.catalog import BUNDLED, Course
from tui.course.library import LibraryPart
from tui.errors import Refusal
from tui.text import one_line

ENGINE = BUNDLED.parent / "engine"
NOT_COPIED = shutil.ignore_patterns("__pycache__", ".*")
NOT_YOURS = "# NOT YET YOURS: this is the course's solution. Write your own with: logitlab {name}\n"


def write_project(
    folder: Path, course: Course, parts: list[LibraryPart], own: dict[str, str]
) -> None:
    """`own` has the learner's code for the parts that are theirs. Nothing is ever overwritten."""
    if not parts:
        raise Refusal("This course has no exercises, so there is no code to export.")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise Refusal(
            f"{folder} has things in it already, and was left as it is. Name a new folder."
        )
    if (extras := course.whole.source / "project").is_dir():
        shutil.copytree(extras, folder, ignore=NOT_COPIED, dirs_exist_ok=True)
    if course.bundled:
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(ENGINE / "data" / "names.csv.xz", folder)
    (package := folder / "mine").mkdir(parents=True, exist_ok=True)

    imports, modules = ['"""My library, in the order that it was written."""\n'], set[str]()
    for part in parts:
        module = _module_name(part, modules)
        code = own.get(part.name) or NOT_YOURS.format(name=part.exercise.name) + (
            part.exercise.solution or part.exercise.starter
        )
        (package / f"{module}.py").write_text(code.rstrip() + "\n", encoding="utf-8")
        mark = "" if part.name in own else "  # Not yet mine."
        imports.append(f"from mine.{module} import {part.name}{mark}")
        if (
            re.search(r"^\s*(from|import) engine\b", code, re.M)
            and not (folder / "engine").exists()
        ):
            shutil.copytree(
                ENGINE, folder / "engine", ignore=NOT_COPIED
            )  # It too needs only NumPy.
    (package / "__init__.py").write_text("\n".join(imports) + "\n", encoding="utf-8")

    authors = {part.name: "me" if part.name in own else "not yet me" for part in parts}
    rows = [
        f"| `{part.name}` | {one_line(part.lesson.title)} | {authors[part.name]} |"
        for part in parts
    ]
    table = ["", "## The library", "", "| Part | From | Written by |", "| --- | --- | --- |", *rows]
    with open(folder / "README.md", "a", encoding="utf-8") as readme:
        readme.write("\n".join(table) + "\n")


def _module_name(part: LibraryPart, taken: set[str]) -> str:
    """Lower case, and unlike the others even on a disk that ignores case."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", part.name).lower()
    while name in taken:
        name += "_"
    taken.add(name)
    return name
