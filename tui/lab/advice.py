"""Plain words for the errors that beginners meet in Python and NumPy."""

import ast
import difflib
import linecache
import re
from types import FrameType

import numpy as np

NOTATION = {
    "−": "Type an ordinary minus sign, -, in place of −.",
    "–": "Type an ordinary minus sign, -, in place of –.",
    "×·": "Python multiplies with *.",
    "÷": "Python divides with /.",
    "²³": "Python writes a power with **, as in x**2.",
    "√": "Python writes a square root as np.sqrt(x).",
    "Σ∑": "Python writes a total as x.sum().",
    "≤≥≠": "Python compares with <=, >= and !=.",
    "“”‘’": "Python needs straight quotation marks: \" or '.",
    "\u00a0": "This line holds a no-break space, as pasted text can. Retype its spaces.",
}
MULTIPLY = "Python needs a * to multiply: write 2 * h, not 2h or 2(h)."
ONE_NUMBER = (
    "This needs one number, but got a whole array. The functions in math take one number; "
    "NumPy's, such as np.exp, take arrays."
)

# The first pattern that is found in an error's own text gives the advice.
SYNTAX = {
    r"invalid (decimal|imaginary|hexadecimal|octal|binary) literal": MULTIPLY,
    r"expected ':'": "A line that starts with def, if, else, for or while ends with a colon.",
    r"expected an indented block": "The lines after a colon must be indented, by four spaces.",
    r"unexpected indent|unindent does not match|inconsistent use of tabs": (
        "This line's indent doesn't line up with those above. Use four spaces for each level."
    ),
    r"'(.)' was never closed": r"The \1 on this line is never closed.",
    r"unmatched '(.)'|closing parenthesis '(.)'": r"This \1\2 has no opening bracket to match it.",
    r"unterminated .*string": "A quotation mark is never closed.",
    r"Maybe you meant '==|perhaps you meant \"==": "One = gives a name a value. == compares.",
    r"'return' outside function": "This return is outside the function. Indent it.",
    r"'break' outside loop|'continue' not properly": "This is outside the loop. Indent it.",
    r"Missing parentheses in call to 'print'": "print needs brackets: print(x).",
    r"forgot a comma": "Something is missing between two values: a comma, or a sign such as *.",
}
RUNNING = {
    r"bitwise_xor|for \^": "In Python a power is written x ** y. The sign ^ means something else.",
    r"^'(int|float|numpy\.\w+\d|numpy\.ndarray)' object is not callable": (
        "Round brackets after a number or an array try to call it. To multiply, write a * (b). "
        "To pick an entry, write a[i]. And .T and .size take no brackets."
    ),
    r"^'tuple' object is not callable": "A tuple, such as x.shape, takes no round brackets.",
    r"^'list' object is not callable": "Pick from a list with square brackets: items[i].",
    r"'(builtin_function_or_method|method|function|numpy\.ufunc)'|FunctionDispatcher'": (
        "A function is used here without being called. It needs round brackets, as in x.sum()."
    ),
    r"arrays can be converted to Python scalars": ONE_NUMBER,
    r"truth value of an array": (
        "Comparing arrays gives a True or False for each entry, but this needs just one. "
        "Pick one entry, or use .any() or .all()."
    ),
    r"could not be broadcast together with shapes (\S+) (\S+)": (
        r"Shapes \1 and \2 can't be combined entry by entry. Reading from the right, each pair "
        "of sizes must be equal, or one of them 1. After a sum or a max, keepdims=True keeps a 1."
    ),
    r"could not broadcast input array from shape (\S+) into shape (\S+)": (
        r"An array of shape \1 doesn't fit into a place of shape \2."
    ),
    r"non-broadcastable output operand with shape (\S+) .* shape (\S+)": (
        r"A result of shape \2 can't be stored in an array of shape \1. Give it a new name."
    ),
    r"matmul: .*size (\d+) is different from (\d+)": (
        r"@ needs as many columns on its left as rows on its right, but has \2 and \1. "
        "Is a .T missing?"
    ),
    r"shapes (\S+) and (\S+) not aligned": (
        r"Shapes \1 and \2 don't fit: the left needs as many columns as the right has rows."
    ),
    r"axis (-?\d+) is out of bounds for array of dimension (\d+)": (
        r"This array has no axis \1. Axes count from 0, and it has \2 in all."
    ),
    r"index (-?\d+) is out of bounds for axis (\d+) with size (\d+)": (
        r"There is no position \1 along axis \2. Positions count from 0, and it has \3 in all."
    ),
    r"index out of range": "That position is past the end. Positions run from 0 to the length − 1.",
    r"too many indices.* (\d+)-dimensional, but (\d+)": (
        r"That gives \2 positions, one for each axis, but the array's axes number \1."
    ),
    r"invalid index to scalar|'(int|float|numpy\.\w+\d)' object is not subscriptable": (
        "This is one number, not an array, so square brackets can't pick from it."
    ),
    r"indices must be integers or slices, not tuple": (
        "A list takes one position at a time. For table[i, j], use np.array(table) first."
    ),
    r"only integers, slices|indices must be (of )?integer|cannot be interpreted as an integer": (
        "A position or a count must be a whole number. / always gives a float: use // or int(...)."
    ),
    r"only integer scalar arrays can be converted": (
        "This needs one whole number, but got an array. To count its entries, use len(...)."
    ),
    r"'(int|float|numpy\.\w+\d)' object is not iterable|iteration over a 0-d": (
        "This is one number, where several are needed. To repeat n times, use range(n)."
    ),
    r"cannot unpack non-iterable|values to unpack": (
        "The names on the left must be as many as the values that they are given."
    ),
    r"has no len\(\)|len\(\) of unsized": "len needs a list or an array, not one number.",
    r"can't multiply sequence|can only concatenate list|(operand|instances of).*'list'": (
        "A list doesn't do arithmetic. Make it an array with np.array(...), or to add an item to "
        "it, use .append(item)."
    ),
    r"can only concatenate str|(operand|instances of).*'str'": (
        "This mixes text with a number. A number has no quotation marks round it."
    ),
    r"Cannot cast ufunc .* to dtype\('u?int": (
        "This array holds whole numbers, so it can't take fractions in place. "
        "Write x = x / y, not x /= y, or start from an array of floats."
    ),
    r"Integers to negative integer powers": "For a negative power, use a float: x ** -1.0.",
    r"setting an array element with a sequence": (
        "One entry of an array holds one number, and all of its rows must be equally long."
    ),
    r"Cannot interpret '.*' as a data type|Field elements must be|array\(\) takes from": (
        "A shape or a list needs brackets of its own: np.zeros((2, 3)), np.array([1, 2])."
    ),
    r"cannot reshape array of size (\d+) into shape (\S+)": (
        r"\1 numbers can't fill the shape \2. reshape only rearranges them."
    ),
    r"^(max|min|sum)\(\) .*keyword argument": (
        r"Python's own \1 knows nothing of axes. Use the array's: x.\1(axis=...)."
    ),
    r"'tuple' object does not support item assignment": "A tuple can't be changed. Use a list.",
    r"division by zero|modulo by zero": "This divides by zero.",
    r"math domain error|expected a (positive|nonnegative) input": (
        "A logarithm needs a number above 0, and a square root needs 0 or more."
    ),
    r"math range error|Numerical result out of range|Result too large": (
        "This number is too large for a float. Look for a huge exp or power."
    ),
    r"(\w+)\(\) missing \d+ required positional arguments?: (.*)": r"\1 also needs \2.",
    r"(\w+)\(\) takes (\d+) positional arguments? but (\d+)": (
        r"\1 was given \3 arguments, but its def line names \2."
    ),
    r"local variable '(\w+)'": (
        r"\1 is used before it has a value. Give it one first, above any loop or if."
    ),
}


def syntax_advice(error: SyntaxError) -> str:
    if re.search("invalid (non-printable )?character", error.msg):
        for signs, advice in NOTATION.items():
            if any(f"U+{ord(sign):04X}" in error.msg for sign in signs):
                return advice
    if re.search(r"&&|\|\||!(?!=)", error.text or "") and error.msg.startswith("invalid syntax"):
        return "Python writes these as words: and, or, not."
    return _look_up(SYNTAX, error.msg) or f"Python can't read this: {error.msg}."


def advice(error: BaseException, frame: FrameType, line: int) -> str | None:
    """For an error that came from this line of someone's code, if it is a familiar one."""
    text, code = str(error), linecache.getline(frame.f_code.co_filename, line)
    if type(error) is NameError and error.name:
        return _unknown_name(error.name, frame, code)
    if "NoneType" in text:
        return _none(frame, code)
    if isinstance(error, AttributeError) and error.name and "has no attribute" in text:
        if callable(error.obj) and hasattr(error.obj, "__name__"):
            return f"{error.obj.__name__} is a function. Call it first, with round brackets."
        return _unknown_attribute(error.name, error.obj)
    if isinstance(error, KeyError):
        return f"There is no key {text} in this dictionary."
    builtin = re.search(r"(?<![.\w])(max|min)\(", code)
    if builtin and "truth value of an array" in text:
        name = builtin[1]
        return (
            f"Python's own {name} can't compare whole rows. Use x.{name}(axis=...) along an axis, "
            f"or np.{name}imum(x, y) entry by entry."
        )
    return _look_up(RUNNING, text)


def _look_up(table: dict[str, str], text: str) -> str | None:
    for pattern, template in table.items():
        if found := re.search(pattern, text):
            return found.expand(template)
    return None


def _unknown_name(name: str, frame: FrameType, code: str) -> str:
    known = [*frame.f_locals, *frame.f_globals]
    numpy_name = {"ln": "log", "Σ": "sum", "π": "pi", "atan2": "arctan2"}.get(name, name)
    if name in ("np", "numpy"):
        return "Put `import numpy as np` at the top, and call NumPy np."
    if name in ("math", "random"):
        return f"Put `import {name}` at the top."
    if name in ("true", "false", "none"):
        return f"Python writes {name.title()} with a capital letter."
    is_called = re.search(rf"\b{name}\s*\(", code)
    if name in ("e", "pi", "π", "inf") or (is_called and hasattr(np, numpy_name)):
        return f"Python doesn't know {name} by itself. NumPy has it: write np.{numpy_name}."
    if (owner := frame.f_locals.get("self")) is not None:
        if hasattr(owner, name):
            return f"Inside a method, the object's own {name} is self.{name}."
        setting_up = getattr(vars(type(owner)).get("__init__"), "__code__", None)
        if setting_up and setting_up is not frame.f_code and name in setting_up.co_varnames:
            return (
                f"{name} was a variable of __init__, and ended with it. "
                f"Store it there as self.{name}, and use self.{name} here."
            )
    return f"Nothing is called {name} here.{_guess(name, known) or ' Give it a value first.'}"


def _unknown_attribute(name: str, owner: object) -> str:
    if owner is np:
        guess = " The natural logarithm is np.log." if name == "ln" else _guess(name, dir(np))
        return f"NumPy has no {name}.{guess}"
    if isinstance(owner, (list, tuple)) and hasattr(np.ndarray, name):
        return f"A {type(owner).__name__} has no .{name}. Make it an array first: np.array(...)."
    if isinstance(owner, (np.ndarray, np.generic, int, float)):
        kind = "An array" if isinstance(owner, np.ndarray) else "A number"
        if name in ("append", "index"):
            return f"{kind} has no .{name}: that belongs to lists."
        if name in ("len", "length"):
            return "Write a length as len(x)."
        if name in ("backward", "grad", "relu"):
            return f"{kind} has no .{name}: that belongs to tensors."
        if callable(getattr(np, name, None)):
            return f"{kind} has no .{name}. Write np.{name}(x)."
        return f"{kind} has no .{name}.{_guess(name, dir(owner))}"
    kind = getattr(owner, "__name__", f"This {type(owner).__name__}")
    return f"{kind} has no .{name}.{_guess(name, dir(owner))}"


def _guess(name: str, names: list[str]) -> str:
    public = {other.lower(): other for other in names if not other.startswith("_")}
    close = difflib.get_close_matches(name.lower(), public, 1, 0.7)
    return f" Did you mean {public[close[0]]}?" if close else ""


def _none(frame: FrameType, code: str) -> str:
    """Which value on this line is None, and where it came from."""
    variables = {**frame.f_globals, **frame.f_locals}
    tree = ast.parse("\n".join(linecache.getlines(frame.f_code.co_filename)))
    for name in re.findall(r"(?<![.\w])[^\W\d]\w*", code):
        if name in variables and variables[name] is None:
            for node in ast.walk(tree):
                match node:
                    case ast.Assign([ast.Name(target)], ast.Call(function)) if target == name:
                        return _none_from(name, ast.unparse(function))
            return f"{name} is None here, so there is nothing to work with."
    for name in re.findall(r"(\w+)\.grad\b", code):
        if getattr(variables.get(name), "grad", 0) is None:
            return (
                f"{name}.grad is None here. backward() fills it in, if the loss was made from "
                f"the tensor {name}. Use it after that, and before it is cleared."
            )
    return "A value here is None. That is what a function gives back if it returns nothing."


def _none_from(name: str, function: str) -> str:
    message = f"{name} is None, because {function}() returns nothing."
    if function.endswith(".backward"):
        return f"{message} It leaves each tensor's gradient in that tensor's .grad."
    if function.endswith((".append", ".extend", ".sort", ".reverse", ".shuffle")):
        return f"{message} It works in place, so leave out `{name} =`."
    return message
