"""Data flows one way, and the imports show it."""

import ast
import subprocess
import sys

import pytest

from tests.terminal import ROOT


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def importers(folder, *banned):
    files = sorted((ROOT / folder).rglob("*.py"))
    assert files
    return [
        str(path.relative_to(ROOT))
        for path in files
        if any(name.startswith(banned) for name in imports(path))
    ]


def test_the_engine_knows_nothing_of_the_screen():
    assert importers("engine", "tui", "textual", "rich", "plotext") == []


@pytest.mark.parametrize("part", ["course", "lab", "charts", "classroom"])
def test_the_core_is_headless(part):
    assert importers(f"tui/{part}", "textual", "tui.app") == []


def test_charts_see_only_figures():
    assert importers("tui/charts", "engine", "numpy", "tui.course", "tui.lab") == []


def test_plotext_stands_behind_its_guard():
    assert importers("tui", "plotext") == ["tui/charts/guard.py"]


def test_the_app_starts_without_the_slow_imports():
    code = "import sys, tui.app.course_app, tui.classroom.member; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert not {"numpy", "plotext", "textual.widgets._text_area"} & set(loaded)
