"""What a function gives on an exercise's checks, as JSON, to be compared somewhere else.

So code can be checked where the solution mustn't be: in a handout, and in the grader's sandbox.
"""

import ast
import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from engine.tensor import Tensor

MOST_NUMBERS = 200_000


def public_checks(source: str) -> str:
    """The checks without their comments, their named mistakes, or what only those used."""

    tree, naming = ast.parse(source), {"mistake"}
    for node in tree.body:  # A function that only names mistakes goes with them.
        if (
            isinstance(node, ast.FunctionDef)
            and "check" not in _names(node)
            and naming & _names(node)
        ):
            naming.add(node.name)

    class WithoutMistakes(ast.NodeTransformer):
        def visit_Expr(self, node: ast.Expr) -> ast.stmt:
            match node.value:
                case ast.Call(ast.Name(name)) if name in naming:
                    return ast.Pass()
            return node

        def visit_For(self, node: ast.For) -> ast.stmt:
            self.generic_visit(node)
            return ast.Pass() if all(type(inner) is ast.Pass for inner in node.body) else node

    body = [node for node in WithoutMistakes().visit(tree).body if type(node) is not ast.Pass]
    while True:
        used = _names(ast.Module(body, []))
        unused = [
            n for n in body if isinstance(n, ast.FunctionDef | ast.ClassDef) and n.name not in used
        ]
        if not unused:
            return ast.unparse(ast.Module(body, []))
        body = [node for node in body if node not in unused]


def _names(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def frozen(value: Any) -> Any:
    """`value` in a form that JSON can hold, and that `thawed` turns back."""
    value = value.data if isinstance(value, Tensor) else value
    if isinstance(value, (np.ndarray, np.generic)) and value.dtype.kind in "biuf":
        if value.size > MOST_NUMBERS:
            raise ValueError(f"A result has over {MOST_NUMBERS:,} numbers in it.")
        return {"array": value.ravel().tolist(), "shape": value.shape}
    if isinstance(value, (np.ndarray, np.generic)):
        return frozen(value.tolist())
    if isinstance(value, Mapping):
        return {"pairs": [[frozen(key), frozen(item)] for key, item in value.items()]}
    if isinstance(value, (tuple, set, frozenset)):
        return {"tuple" if isinstance(value, tuple) else "set": [frozen(item) for item in value]}
    if isinstance(value, (list, range)):
        return [frozen(item) for item in value]
    if value is None or isinstance(value, (bool, int, float, str)):
        return value
    raise ValueError(f"A result is a {type(value).__name__}, which can't be compared.")


def thawed(stored: Any) -> Any:
    """It builds only plain values, so it is safe on anyone's JSON. That may raise any error."""
    match stored:
        case {"array": numbers, "shape": shape}:
            array = np.array(numbers).reshape(shape)
            return array if array.ndim else array[()]
        case {"pairs": pairs}:
            return {thawed(key): thawed(item) for key, item in pairs}
        case {"tuple": items}:
            return tuple(map(thawed, items))
        case {"set": items}:
            return set(map(thawed, items))
        case list():
            return list(map(thawed, stored))
    return stored


def as_json(responses: list[tuple[Any, dict[int, Any]]]) -> str:
    """Each response is a value, and the gradients that flow back from it."""
    return json.dumps(frozen(responses))


def from_json(text: str) -> list[tuple[Any, dict[int, Any]]]:
    return [(value, dict(gradients)) for value, gradients in thawed(json.loads(text))]
