"""Small slips in a solution: a sign, an operator, an axis, a constant, a name or a line."""

import ast
import copy
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
}
LOOKALIKES = [
    {"min", "max"},
    {"minimum", "maximum"},
    {"argmin", "argmax"},
    {"sum", "mean"},
    {"mean", "median"},
    {"std", "var"},
    {"any", "all"},
    {"zeros", "ones"},
    {"sin", "cos"},
    {"log", "log2"},
    {"floor", "ceil"},
]


@dataclass(frozen=True)
class Mutant:
    source: str
    line: int
    change: str
    tripwire: str
    """The solution with an error in the same place. It fails each check that runs that place."""


def mutants(source: str) -> Iterator[Mutant]:
    """Each differs from `source` in one place."""
    tree = ast.parse(source)
    seen = {ast.unparse(tree)}
    for node, put in list(_places(tree)):
        if not (slips := list(_slips(node))):
            continue
        error = ast.Name("__tripwire__", ast.Load())
        put(ast.Expr(error) if isinstance(node, ast.stmt) else error)
        tripwire = ast.unparse(tree)
        for slip in slips:
            put(slip)
            if (changed := ast.unparse(tree)) not in seen:
                seen.add(changed)
                yield Mutant(changed, node.lineno, _describe(node, slip), tripwire)
        put(node)


def _describe(node: ast.AST, slip: ast.AST) -> str:
    before, after = (ast.unparse(each).split("\n")[0] for each in (node, slip))
    return f"without `{before}`" if after == "pass" else f"with `{after}` for `{before}`"


def _places(parent: ast.AST) -> Iterator[tuple[Any, Any]]:
    """Each statement and expression, with a function that puts another in its place."""
    for name, value in ast.iter_fields(parent):
        if name in ("annotation", "returns"):
            continue
        holder: Any = value if isinstance(value, list) else vars(parent)
        for key in range(len(value)) if isinstance(value, list) else [name]:
            node = holder[key]
            if not isinstance(node, ast.AST) or _only_guards(node):
                continue
            if isinstance(node, (ast.stmt, ast.expr)):
                yield node, lambda new, holder=holder, key=key: holder.__setitem__(key, new)
            yield from _places(node)


def _only_guards(node: ast.AST) -> bool:
    """Refusing an input says what the function is for. It is no part of the result."""
    if isinstance(node, ast.If):
        return isinstance(node.body[0], ast.Raise) and not node.orelse
    return isinstance(node, (ast.Assert, ast.Raise))


def _but(node: ast.AST, **fields: Any) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _lookalikes(name: str) -> list[str]:
    return sorted(other for group in LOOKALIKES if name in group for other in group - {name})


def _slips(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, (ast.BinOp, ast.AugAssign, ast.BoolOp)):
        yield from (_but(node, op=other()) for other in OPERATORS.get(type(node.op), []))
    match node:
        case ast.Expr(ast.Constant()):
            pass  # A docstring does nothing.
        case ast.Assign() | ast.Expr() | ast.If() | ast.For() | ast.Break() | ast.Continue():
            yield ast.Pass()
        case ast.AugAssign(target, _, value):
            yield ast.Pass()
            yield ast.copy_location(ast.Assign([target], value), node)
        case ast.While(test, body):
            yield ast.Pass()
            yield ast.If(test, body, [])
        case ast.BinOp(left, _, right):
            yield from (left, right, _but(node, left=right, right=left))
        case ast.UnaryOp(_, operand):
            yield operand
        case ast.IfExp(_, body, orelse):
            yield from (body, orelse)
        case ast.Compare(_, [op]):
            yield from (_but(node, ops=[other()]) for other in OPERATORS.get(type(op), []))
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value) | float(value)):
            yield from map(_number, _other_numbers(value))
        case ast.Attribute(value, "T"):
            yield value
        case ast.Attribute(_, name):
            yield from (_but(node, attr=other) for other in _lookalikes(name))
        case ast.Call():
            yield from _slips_in_call(node)


def _other_numbers(value: float) -> list[float]:
    if isinstance(value, float) and 0 < abs(value) < 1:
        return [value * 2, value / 2, 0.0]
    return [value + 1, value - 1]


def _number(value: float) -> ast.expr:
    """Python reads −1 as a sign and a 1, and `unparse` brackets it rightly only in that form."""
    return ast.UnaryOp(ast.USub(), ast.Constant(-value)) if value < 0 else ast.Constant(value)


def _slips_in_call(call: ast.Call) -> Iterator[ast.AST]:
    for keyword in call.keywords:
        yield _but(call, keywords=[other for other in call.keywords if other is not keyword])
    if call.args:
        yield call.args[0]
    elif isinstance(call.func, ast.Attribute):
        yield call.func.value
    if len(call.args) > 1:
        yield _but(call, args=[call.args[1], call.args[0], *call.args[2:]])
    if isinstance(call.func, ast.Name):
        for other in _lookalikes(call.func.id):
            yield _but(call, func=ast.Name(other, ast.Load()))
