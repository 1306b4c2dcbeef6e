"""What a block reads besides its arguments: files, folders, and modules that aren't ours."""

import ast
import contextlib
import hashlib
import importlib
import os
import site
import sys
import sysconfig
import time
from functools import cache, lru_cache
from importlib.machinery import (
    EXTENSION_SUFFIXES,
    ExtensionFileLoader,
    FileFinder,
    SourceFileLoader,
)
from types import CodeType
from typing import Any

import numpy as np

from tui.lab.version import ROOT

Stamp = tuple[int, int, int, int] | None

OURS = tuple(os.path.join(ROOT, package, "") for package in ("engine", "tui"))
LIBRARIES = tuple(
    os.path.join(folder, "")
    for folder in {
        *map(sysconfig.get_path, ("stdlib", "platstdlib", "purelib", "platlib")),
        *site.getsitepackages(),
        site.getusersitepackages(),
        os.path.join(sys.base_prefix, "DLLs"),
        os.path.dirname(np.__path__[0]),  # Wherever pip was told to put our dependencies.
    }
)
PSEUDO_FILES = ("/dev/", "/proc/", "/sys/")
LARGEST_HASHED = 32_000_000
WATCHED = {"open", "os.listdir", "os.scandir"}


class Inputs:
    """The files that have been read since this was made. Only the latest one made takes notes."""

    latest: "Inputs | None" = None

    def __init__(self, ignored_folder: str) -> None:
        self.ignored = (*OURS, *LIBRARIES, *PSEUDO_FILES, os.path.join(ignored_folder, ""))
        self.read: dict[str, Stamp] = {}
        self.named: dict[str, Stamp] = {}
        self.written: set[str] = set()
        Inputs.latest = self
        _start_watching()

    def note(self, path: str) -> None:
        """A relative path stays so, since from another folder it means another file."""
        whole = os.path.join(os.path.abspath(path), "")
        if not whole.startswith(self.ignored) and "__pycache__" not in path:
            self.read.setdefault(path, _stamp(path))

    def note_name(self, text: str) -> None:
        possible = len(text) < 4096 and text.isprintable() and not text.startswith(PSEUDO_FILES)
        if possible and not os.path.isdir(path := os.path.expanduser(text)):
            self.named.setdefault(path, _stamp(path))

    def digests(self) -> dict[str, str] | None:
        """What each of them holds, or None if one has changed since it was read."""
        stamps = {path: _stamp(path) for path in _module_files()} | self.read
        for path, stamp in self.named.items():
            if not self.written or os.path.abspath(path) not in self.written:  # Such as a log.
                stamps.setdefault(path, stamp)
        found = {path: file_digest(path) for path in stamps}
        return found if all(_stamp(path) == stamps[path] for path in found) else None


@cache
def _start_watching() -> None:
    sys.addaudithook(_watch)
    sys.path_hooks.insert(0, _local_finder)


class _FreshLoader(SourceFileLoader):
    """Python's own bytecode misses an edit that keeps the file's size and its second."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


def _local_finder(folder: str) -> FileFinder:
    """Finds an author's own modules, which are then always read from their source."""
    if not os.path.isdir(folder) or os.path.join(folder, "").startswith((*OURS, *LIBRARIES)):
        raise ImportError  # Python's next hook takes it.
    return FileFinder(folder, (ExtensionFileLoader, EXTENSION_SUFFIXES), (_FreshLoader, [".py"]))


def _watch(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in WATCHED or not Inputs.latest or isinstance(arguments[0], int):
        return
    with contextlib.suppress(OSError, ValueError):  # The caller will meet it too.
        path = os.fsdecode(arguments[0] or ".")
        if event != "open":
            if "importlib" not in sys._getframe(1).f_code.co_filename:
                Inputs.latest.note(path)
        elif arguments[2] & os.O_WRONLY or arguments[2] & os.O_EXCL:
            Inputs.latest.written.add(os.path.abspath(path))
        else:
            Inputs.latest.note(path)


def file_digest(path: str) -> str:
    """Stands for a file's contents, a folder's names, or there being nothing at `path`."""
    stamp = _stamp(path)
    if stamp is None:
        return "missing"
    # An upgrade rewrites a package's first file even if it is the same, and a huge file is slow.
    if path.startswith(LIBRARIES) or stamp[0] > LARGEST_HASHED:
        return repr(stamp)
    settled = time.time_ns() - stamp[1] > 3e9  # Until then, a change may leave the stamp as it is.
    return _remembered_digest(path, stamp) if settled else _digest(path)


@lru_cache(256)
def _remembered_digest(path: str, stamp: Stamp) -> str:
    return _digest(path)


def _digest(path: str) -> str:
    try:
        if os.path.isdir(path):
            return hashlib.sha256(repr(sorted(os.listdir(path))).encode()).hexdigest()
        if not os.path.isfile(path):
            return os.urandom(8).hex()  # A pipe never holds the same twice.
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return "unreadable"


def _stamp(path: str) -> Stamp:
    try:
        facts = os.stat(path)
    except (OSError, ValueError):  # The second is text that no file name here could hold.
        return None
    return facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns, facts.st_ino


def _foreign_modules() -> dict[str, str]:
    """The file of each loaded module that is neither Python's nor ours."""
    found = {}
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] not in sys.stdlib_module_names and not name.startswith("__"):
            path = getattr(module, "__dict__", {}).get("__file__")
            if isinstance(path, str) and not path.startswith(OURS):
                found[name] = path
    return found


def _module_files() -> list[str]:
    """Every file of an author's own modules, and the first of each installed package."""
    modules = _foreign_modules().items()
    return [path for name, path in modules if "." not in name or not path.startswith(LIBRARIES)]


_modules_when_tidy = 0


def forget_local_modules() -> None:
    """Unload an author's own modules, so that the next job imports them as they are then."""
    global _modules_when_tidy
    if len(sys.modules) == _modules_when_tidy:
        return
    for name, path in _foreign_modules().items():
        if path.endswith(".py") and not path.startswith(LIBRARIES):
            del sys.modules[name]
    importlib.invalidate_caches()
    _modules_when_tidy = len(sys.modules)


@lru_cache(64)
def patches_a_module(source: str) -> bool:
    """Whether code assigns to a part of something imported, as in `language.BATCH = 64`."""
    nodes = list(ast.walk(ast.parse(source)))
    aliases = [node for node in nodes if isinstance(node, ast.alias)]
    imported = {(alias.asname or alias.name).partition(".")[0] for alias in aliases}
    for node in nodes:
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            owner: ast.expr = node
            while isinstance(owner, ast.Attribute):
                owner = owner.value
            if isinstance(owner, ast.Name) and owner.id in imported:
                return True
    return "setattr(" in source
