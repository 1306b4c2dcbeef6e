"""Data flows one way, and the imports show it."""

import ast
import graphlib
import subprocess
import sys
from collections import Counter

from tests.terminal import ROOT

LAYERS = [
    "engine", "tui.errors", "tui.text", "tui.system", "tui.files", "tui.charts", "tui.importing",
    "tui.lab", "tui.course", "tui.learner", "tui.classroom", "tui.homework", "tui.app", "tui.cli",
    "tui.__main__",
]  # fmt: skip
TREES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        path.read_text(encoding="utf-8")
    )
    for package in ("engine", "tui")
    for path in (ROOT / package).rglob("*.py")
}


def imports(module):
    """Every name that it imports, inside functions and behind TYPE_CHECKING too."""
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def own_imports(module):
    found = {name if name in TREES else name.rpartition(".")[0] for name in imports(module)}
    return found & TREES.keys()


def within(module, *packages):
    return f"{module}.".startswith(tuple(f"{package}." for package in packages))


def importers(*names):
    return sorted(module for module in TREES if any(within(i, *names) for i in imports(module)))


def layer(module):
    return next(i for i, package in enumerate(LAYERS) if within(module, package))


def test_there_is_no_import_cycle():
    graphlib.TopologicalSorter({module: own_imports(module) for module in TREES}).prepare()


def test_each_layer_imports_only_those_below_it():
    pairs = [(m, i) for m in TREES.keys() - {"tui"} for i in own_imports(m) - {"tui"}]
    assert [(m, i) for m, i in pairs if layer(i) > layer(m)] == []


def test_the_engine_knows_nothing_of_the_screen():
    assert [m for m in importers("tui", "rich") if within(m, "engine")] == []


def test_only_the_app_imports_textual_and_its_screens_don_t_import_the_app():
    assert all(within(module, "tui.app") for module in importers("textual"))
    apps = ("tui.app.base", "tui.app.course_app", "tui.app.dashboard")
    assert all(module in apps or within(module, "tui.cli") for module in importers(*apps))


def test_textual_s_private_parts_are_used_in_one_module():
    """No other imports one, or reads or overrides a private name that the app didn't define."""
    from textual.app import App
    from textual.screen import Screen
    from textual.widgets import Input, OptionList, TextArea

    examples = (App(), Screen(), Input(), OptionList(), TextArea())
    private = {
        name for example in examples for name in dir(example) if name[:1] == "_" != name[1:2]
    }
    users = set()
    for module in filter(lambda module: within(module, "tui.app"), TREES):
        used = {n.attr for n in ast.walk(TREES[module]) if isinstance(n, ast.Attribute)}
        used.discard("_exit")  # That of os.
        used |= {n.name for n in ast.walk(TREES[module]) if isinstance(n, ast.FunctionDef)}
        users |= {(module, name) for name in used & private if "drawing" not in module}
        users |= {(module, i) for i in imports(module) if i.startswith("textual") and "._" in i}
    assert {module for module, _ in users} == {"tui.app.private_textual"}, users


def test_charts_see_only_figures():
    assert [m for m in importers("engine", "numpy") if within(m, "tui.charts")] == []


def test_plotext_stands_behind_its_guard():
    assert importers("plotext") == ["tui.charts.guard"]


def test_a_class_s_name_has_one_meaning():
    classes = (n.name for tree in TREES.values() for n in tree.body if isinstance(n, ast.ClassDef))
    assert [name for name, count in Counter(classes).items() if count > 1] == []


def test_the_app_starts_without_the_slow_imports():
    code = "import sys, tui.app.course_app, tui.classroom.member; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert not {"numpy", "plotext", "textual.widgets._text_area"} & set(loaded)
