"""The marks that make markdown a lesson: its markers, fences and checked numbers."""

import ast
import re
import shlex
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from tui.course.controls import parse_python

# Only the block structure is needed here. Inline markup is parsed when a step is shown.
BLOCKS = MarkdownIt("commonmark").enable("table").disable("inline")

MARKERS = ("part", "step", "question", "goal", "hint", "try", "primer")
FENCES = ("live", "exercise", "solution", "checks", "hidden", "expected")
# For each kind of marker and fence: the attributes that it needs, and those that it may have.
ATTRIBUTES: dict[str, tuple[set[str], set[str]]] = {
    "part": ({"name"}, set()),
    "step": ({"id"}, set()),
    "question": ({"id"}, {"within", "again", "withheld"}),
    "goal": ({"id", "when", "at"}, set()),
    "hint": (set(), set()),
    "try": (set(), set()),
    "primer": ({"name"}, set()),
    "live": ({"id"}, {"after", "keep"}),
    "exercise": ({"id"}, {"repair"}),
    "solution": (set(), set()),
    "checks": (set(), set()),
    "hidden": (set(), set()),
    "expected": (set(), set()),
}
DIRECTIVE = re.compile(
    r"<!--\s*(?:(part|step|question|goal|hint|try(?=\s*-->)|primer(?=\s+name=))\b|(\w+)(?=\s+id=))(.*?)-->",
    re.S,
)
CLAIM = re.compile(
    r"(?P<quoted>[-−+]?\d[\d,]*(?:\.\d+)?(?:e[-−+]?\d+)?%?)?[*_`]*"
    r"<!--\s*(?P<kind>[=~])(?P<expression>[^;]*?)(?:;(?P<at>.*?))?-->",
    re.S,
)
PYTHON_FENCE = re.compile(r"(?i)py(thon)?\s+\S")
COMMENT = re.compile(r"<!--.*?-->", re.S)


class Mistake(Exception):
    """An author's. `offset` is how many lines it lies below the start of what is being read."""

    def __init__(self, message: str, offset: int = 0) -> None:
        super().__init__(message)
        self.offset = offset


def read_attributes(kind: str, text: str) -> dict[str, str]:
    needed, optional = ATTRIBUTES[kind]
    found = {name: value for name, _, value in (word.partition("=") for word in split(text))}
    if unknown := found.keys() - needed - optional:
        raise Mistake(f"A {kind} has no attribute {min(unknown)!r}.")
    if missing := [name for name in sorted(needed) if not found.get(name)]:
        raise Mistake(f"This {kind} needs {missing[0]}=...")
    return found


def fence_kind(node: SyntaxTreeNode) -> str:
    """The word after ```python, or nothing if this isn't a fence that has one."""
    is_marked = node.type == "fence" and PYTHON_FENCE.match(node.info.strip())
    return node.info.split()[1].lower() if is_marked else ""


def first_line(node: SyntaxTreeNode) -> int:
    return node.map[0] + 1 if node.map else 1


def split(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError:
        raise Mistake("A quotation mark is never closed.") from None


def python(source: str, offset: int = 0) -> ast.Module:
    try:
        return parse_python(source)
    except SyntaxError as error:
        raise Mistake(
            f"Python can't read this: {error.msg}.", (error.lineno or 1) + offset
        ) from None


@cache
def strings_in(source: str) -> frozenset[str]:
    """The string literals of some Python, or none if it can't be read."""
    try:
        nodes = ast.walk(parse_python(source))
    except SyntaxError:
        return frozenset()
    constants = (node.value for node in nodes if isinstance(node, ast.Constant))
    return frozenset(value for value in constants if isinstance(value, str))
