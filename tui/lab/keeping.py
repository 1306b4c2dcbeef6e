"""`keep`: a long result is computed once, and again only if something that it rests on changes."""

import contextlib
import inspect
import pickle
import platform
import random
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from tui.lab.cache import Cache
from tui.lab.fingerprint import fingerprint
from tui.lab.inputs import Inputs, file_digest
from tui.lab.jobs import Reuse
from tui.lab.version import code_digest, engine_stamp

T = TypeVar("T")

# Both are read as this process loads the code, and so describe the code that it runs.
LOADED_STAMP = engine_stamp()
LOADED_CODE = code_digest("engine", "tui/charts", "tui/importing", "tui/lab")
PLATFORM = (sys.version, np.__version__, platform.machine())

NO_PICKLE = (TypeError, ValueError, AttributeError, RecursionError, pickle.PicklingError)


class Kept(NamedTuple):
    value: Any
    printed: str


class Keeper:
    """One job's use of the cache. With no folder, it keeps nothing."""

    def __init__(self, folder: Path | None, fresh: bool, setting: Sequence[str] = ()) -> None:
        """`setting` is what could alter any result: code that patches a module, or a folder."""
        self.cache = Cache(folder) if folder else None
        self.inputs = Inputs(str(folder)) if folder else None
        self.fresh, self.setting = fresh, list(setting)
        self.found = self.computed = 0
        self._stored: set[str] = set()

    @property
    def reuse(self) -> Reuse:
        if not self.found:
            return Reuse.NONE
        return Reuse.SOME if self.computed else Reuse.ALL

    def keep(self, function: Callable[..., T], /, *args: Any, **options: Any) -> T:
        """`function(*args, **options)`, from the last time that it was computed if possible."""
        if not callable(function) or inspect.isgeneratorfunction(function):
            raise ValueError(
                "keep takes a function that returns its result, and then its arguments: "
                "keep(train, width), not keep(train(width))."
            )
        if not self.cache:
            return function(*args, **options)

        def current_key() -> str:
            return self.key(function, *args, sorted(options), *map(options.get, sorted(options)))

        try:
            key = current_key()
        except NO_PICKLE as error:
            raise ValueError(
                f"keep can't tell when this function's inputs change: {error}"
            ) from None
        if kept := self.find(key):
            if key not in self._stored:  # Otherwise it isn't from an earlier run.
                self.found += 1
            print(kept.printed, end="")
            return kept.value

        start, dice = len(self.printed()), _shared_dice()
        value = function(*args, **options)
        self.computed += 1
        name = getattr(function, "__name__", "the function")
        if current_key() != key:
            print(f"Not kept: {name} changes what it is given, or a variable from outside it.")
        elif _shared_dice() != dice:
            print(f"Not kept: {name} draws shared random numbers. Use np.random.default_rng(seed).")
        elif not self.store(key, value, self.printed()[start:]):
            print(f"Not kept: {name} returns something that can't be saved.")
        return value

    def key(self, *values: Any) -> str:
        return fingerprint(LOADED_CODE, PLATFORM, self.setting, *values)

    def find(self, key: str) -> Kept | None:
        if not self.cache or not self.inputs or (self.fresh and key not in self._stored):
            return None
        if (data := self.cache.get(key)) is None:
            return None
        files, printed, value = pickle.loads(data)
        if any(file_digest(path) != digest for path, digest in files.items()):
            return None
        for path in files:  # Whatever is made from this result rests on them too.
            self.inputs.note(path)
        with contextlib.suppress(Exception):  # It may need a module that has gone.
            return Kept(pickle.loads(value), printed)
        return None

    def store(self, key: str, value: Any, printed: str = "") -> bool:
        """Returns False if the value is of a kind that can't be stored."""
        if not self.cache or not self.inputs:
            return True
        import cloudpickle  # Unlike pickle, it can save a function or class that a block defines.

        try:
            data = cloudpickle.dumps(value)
        except NO_PICKLE:
            return False
        files = self.inputs.digests()
        if files is not None and engine_stamp() == LOADED_STAMP:
            self.cache.put(key, pickle.dumps((files, printed, data)))
            self._stored.add(key)
        return True

    def printed(self) -> str:
        """All that the job has printed so far."""
        return getattr(sys.stdout, "getvalue", str)()


def _shared_dice() -> str:
    """The state of the generators behind np.random.rand and random.random."""
    return fingerprint(np.random.get_state(), random.getstate())
