"""Finding the real source of the engine's functions that a block uses."""

import ast
import importlib
import inspect
import textwrap
from typing import Any

from engine import arrays, checks, protocols, tensor

OPERATORS = {
    ast.Add: tensor.add,
    ast.Sub: tensor.subtract,
    ast.Mult: tensor.multiply,
    ast.Div: tensor.divide,
    ast.Pow: tensor.power,
    ast.MatMult: tensor.matmul,
}
PLUMBING = {module.__name__ for module in (arrays, checks, protocols)}


def engine_sources(source: str) -> list[tuple[str, str]]:
    """(where, source) for each engine function that `source` imports, then for those they call.

    Input checks and other plumbing come last, after the mathematics.
    """
    nodes = list(ast.walk(ast.parse(source)))
    attributes = [node.attr for node in nodes if isinstance(node, ast.Attribute)]
    queue: list[Any] = []
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and (node.module or "").split(".")[0] == "engine":
            names = [alias.name for alias in node.names]
            module = __import__(node.module or "", fromlist=names)
            queue += [getattr(module, name, None) for name in names]
        elif isinstance(node, ast.Import):
            ours = [alias.name for alias in node.names if alias.name.split(".")[0] == "engine"]
            queue += map(importlib.import_module, ours)
    if any(item is tensor.Tensor for item in queue):
        used = [type(node.op) for node in nodes if isinstance(node, ast.BinOp)]
        queue += [function for kind, function in OPERATORS.items() if kind in used]

    found: dict[str, str] = {}
    last: set[str] = set()
    for item in queue:  # The queue grows as it is read.
        item = item.fget if isinstance(item, property) else item
        item = inspect.unwrap(item) if callable(item) else item
        if inspect.ismodule(item) and item.__name__.startswith("engine"):
            queue += [getattr(item, name, None) for name in attributes if name != "engine"]
        elif item is tensor.Tensor:  # Too long to show whole: only the methods in use.
            if "backward" in attributes:
                attributes.append("backward_steps")
            queue += [vars(item).get(name) for name in ("__init__", *attributes)]
        elif (inspect.isfunction(item) or inspect.isclass(item)) and _is_ours(item):
            where = f"{item.__module__.replace('.', '/')}.py: {item.__qualname__}"
            if where not in found:
                found[where] = text = textwrap.dedent(inspect.getsource(item))
                if item.__module__ in PLUMBING:
                    last.add(where)
                scope = vars(importlib.import_module(item.__module__))
                calls = [n.func for n in ast.walk(ast.parse(text)) if isinstance(n, ast.Call)]
                queue += [scope.get(call.id) for call in calls if isinstance(call, ast.Name)]
    return sorted(found.items(), key=lambda pair: pair[0] in last)


def _is_ours(item: Any) -> bool:
    return item.__module__.startswith("engine.") and "<" not in item.__qualname__
