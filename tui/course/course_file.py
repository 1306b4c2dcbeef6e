"""course.toml, which names a course and lists its lessons with their points."""

import math
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tui.errors import Refusal

COURSE_FILE = "course.toml"
EXAMPLE = 'as in: softmax = 10, or "01-coin.md" = 5'


@dataclass(frozen=True)
class CoursePlan:
    name: str
    lessons: dict[str, float]
    """Each lesson, by its id or its file's name, with its points."""


def read_plan(path: Path) -> CoursePlan:
    try:
        stored = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise Refusal(f"{path} isn't UTF-8 text. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise Refusal(f"{path} can't be read: {error}. A lesson is listed {EXAMPLE}.") from None
    if unknown := stored.keys() - {"name", "lessons"}:
        raise Refusal(f"{path} has {min(unknown)!r} at its top, where only name and [lessons] go.")
    name, lessons = stored.get("name") or path.resolve().parent.name, stored.get("lessons")
    if not isinstance(name, str) or not isinstance(lessons, dict) or not lessons:
        raise Refusal(f'{path} needs name = "...", and lessons under [lessons], {EXAMPLE}.')
    return CoursePlan(name, dict(_entry(path, *item) for item in lessons.items()))


def _entry(path: Path, name: str, points: Any) -> tuple[str, float]:
    if isinstance(points, dict) and points.keys() == {"md"}:  # A file's name, without its quotes.
        name, points = f"{name}.md", points["md"]
    if type(points) not in (int, float) or not 0 <= points < math.inf:
        raise Refusal(f"{path}: {name} needs a number of points, 0 or more, {EXAMPLE}.")
    return name, float(points)
