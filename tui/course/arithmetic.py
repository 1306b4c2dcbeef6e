"""An answer typed as a sum, such as ln(27) or 2*1.0986. Nothing in it is ever run as code."""

import ast
import math
import operator
import re
from collections.abc import Callable
from typing import Any

from tui.importing.numerals import read_number

LONGEST = 200
CONSTANTS = {"e": math.e, "pi": math.pi}
FUNCTIONS: dict[str, Callable[[float], float]] = {
    "ln": math.log,
    "log": math.log,  # As in NumPy.
    "log2": math.log2,
    "log10": math.log10,
    "exp": math.exp,
    "sqrt": math.sqrt,
    "abs": abs,
}
OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
SIGNS = {"^": "**", "×": "*", "·": "*", "÷": "/", "−": "-", "√": "sqrt ", "π": "pi", "²": "**2"}


def read_answer(typed: str) -> float:
    """A number, or the value of a sum. A ValueError says what can be typed."""
    try:
        return read_number(typed)
    except ValueError:
        pass
    try:
        value = _value(ast.parse(_as_python(typed), mode="eval").body)
    except (ValueError, SyntaxError, KeyError, ArithmeticError):
        value = math.nan
    if len(typed) > LONGEST or not math.isfinite(value):
        raise ValueError(f"{typed!r} isn't a number, or a sum such as 2*ln(3).")
    return value


def _as_python(typed: str) -> str:
    text = typed[:LONGEST].strip().lower().translate(str.maketrans(SIGNS))
    text = re.sub(r"\b(np|numpy|math)\.", "", text)
    text = re.sub(r"(?<=[\d)])\s*x\s*(?=[\d(])", "*", text)
    return re.sub(r"\b(ln\s*|(?:log|exp|sqrt)\s+)([\d.]+)", r"\1(\2)", text)  # ln 27


def _value(node: ast.expr) -> float:
    match node:
        case ast.Constant(int() | float() as number):
            return float(number)
        case ast.Name(name):
            return CONSTANTS[name]
        case ast.UnaryOp(sign, operand):
            return OPERATORS[type(sign)](_value(operand))
        case ast.BinOp(left, sign, right):
            return OPERATORS[type(sign)](_value(left), _value(right))
        case ast.Call(ast.Name(name), [argument], []):
            return FUNCTIONS[name](_value(argument))
    raise ValueError
