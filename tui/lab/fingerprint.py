"""One short text for everything that could change a function's result.

Values count by their pickles. A function that a block defines counts by its code and by the
variables that it uses, but not by its name or place, so that two steps can share its result.
"""

import dis
import hashlib
import os
import pickle
import sys
from collections.abc import Iterator
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from tui.lab.inputs import Inputs


def fingerprint(*values: Any) -> str:
    """A TypeError or PicklingError if one of the values, such as an open file, has no pickle."""
    sink = DigestFile()
    Describer(sink, pickle.HIGHEST_PROTOCOL).dump([_noted(value) for value in values])
    return sink.digest.hexdigest()


class DigestFile:
    def __init__(self) -> None:
        self.digest = hashlib.sha256()

    def write(self, data: Any) -> None:
        self.digest.update(data.raw() if isinstance(data, pickle.PickleBuffer) else data)


class Describer(pickle.Pickler):
    """Its pickles are never loaded, so they need only differ when the values do."""

    def reducer_override(self, value: Any) -> Any:
        description = _describe(value)
        # As the state of an empty object, a description can refer back to what it describes.
        return NotImplemented if description is None else (object, (), description)


def _describe(value: Any) -> Any:
    match value:
        case ModuleType() if value.__name__ == "mine":  # All of it, since any part may be used.
            return [value.made_from]
        case ModuleType():
            return [value.__name__]
        case MethodType() if type(value.__self__).__module__.startswith("tui.lab."):
            return [value.__qualname__]  # show, keep and the like.
        case CodeType():
            constants = [_constant(constant) for constant in value.co_consts]
            arguments = value.co_varnames, value.co_argcount, value.co_kwonlyargcount
            return [value.co_code, value.co_exceptiontable, value.co_names, arguments, constants]
        case FunctionType() if hasattr(value, "made_from"):
            return [value.made_from]
        case FunctionType() if not _importable(value):
            names = sorted(
                set(_names(value.__code__, "LOAD_GLOBAL", "LOAD_NAME")) & value.__globals__.keys()
            )
            used = {name: _noted(value.__globals__[name]) for name in names}
            enclosed = [_noted(cell.cell_contents) for cell in value.__closure__ or ()]
            defaults = [_noted(default) for default in value.__defaults__ or ()]
            if "mine" in _names(value.__code__, "IMPORT_NAME"):
                used["mine"] = sys.modules.get("mine")
            return [value.__code__, defaults, value.__kwdefaults__, enclosed, used]
        case type() if not _importable(value):
            members = {k: v for k, v in vars(value).items() if not _is_bookkeeping(k, v)}
            return [value.__name__, value.__bases__, members]
        case staticmethod() | classmethod():
            return [value.__func__]
        case property():
            return [value.fget, value.fset]
    return None


def _constant(value: Any) -> Any:
    return sorted(map(repr, value)) if isinstance(value, frozenset) else _noted(value)


def _noted(value: Any) -> Any:
    """A text may name a file that native code will read, unseen. So that counts as an input."""
    if isinstance(value, (str, os.PathLike)) and Inputs.latest:
        Inputs.latest.note_name(os.fsdecode(value))
    return value


def _importable(value: Any) -> bool:
    found: Any = sys.modules.get(value.__module__)
    for name in value.__qualname__.split("."):
        found = getattr(found, name, None)
    return found is value


def _is_bookkeeping(name: str, member: Any) -> bool:
    is_code = isinstance(member, (FunctionType, staticmethod, classmethod))
    return name.startswith(("__", "_abc_")) and not is_code


def _names(code: CodeType, *operations: str) -> Iterator[str]:
    for instruction in dis.get_instructions(code):
        if instruction.opname in operations:
            yield instruction.argval
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant, *operations)
