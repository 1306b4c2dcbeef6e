"""Stopping one call that runs too long, without stopping the job that made it."""

import ast
import contextlib
import math
from collections.abc import Callable, Iterator
from time import process_time
from typing import Any

from tui.lab.faults import define

MOST_BITS = 100_000

_deadline = math.inf


class Overtime(BaseException):
    """Code from `define_stoppable` ran past its `time_limit`."""


@contextlib.contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    global _deadline
    before, _deadline = _deadline, process_time() + seconds
    try:
        yield
    finally:
        _deadline = before


def define_stoppable(name: str, source: str, filename: str) -> Callable[..., Any]:
    """Like `define`, but every loop and every function looks at the clock."""
    tree = ast.parse(source, filename)
    ast.fix_missing_locations(_ClockWatcher().visit(tree))
    return define(name, source, filename, {"__in_time__": _in_time, "__power__": _power}, tree)


def _in_time() -> bool:
    if process_time() > _deadline:
        raise Overtime
    return True


def _power(base: Any, exponent: Any) -> Any:
    """A power of whole numbers is the one step of arithmetic that can take for ever."""
    whole = isinstance(base, int) and isinstance(exponent, int)
    if whole and abs(base) > 1 and base.bit_length() * exponent > MOST_BITS:
        raise Overtime
    return base**exponent


def _call(name: str, *args: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(name, ast.Load()), list(args), [])


class _ClockWatcher(ast.NodeTransformer):
    def visit(self, node: ast.AST) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.While() | ast.For() | ast.FunctionDef():
                node.body.insert(0, ast.Expr(_call("__in_time__")))
            case ast.comprehension():
                node.ifs.insert(0, _call("__in_time__"))
            case ast.BinOp(left, ast.Pow(), right):
                return ast.copy_location(_call("__power__", left, right), node)
        return node
