"""A file of named entries, saved atomically and merged with other open copies' saves."""

import contextlib
import json
import os
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from tui import system
from tui.files import replace_file

VERSION = 1


class Newer(Exception):
    """The file belongs to a later release."""


class Store:
    """`save` may run in another thread than `get` and `set`. An entry set to None is removed."""

    def __init__(self, path: Path, name: str = "progress") -> None:
        """`name` says what it holds, in notices."""
        self.path, self.name = path, name
        self.on_change: Callable[[], None] = lambda: None
        self._saved: dict[str, Any] = {}
        self._changes: dict[str, Any] = {}
        self._drafts: dict[str, Any] = {}  # Each draft as this copy last read or wrote it.
        self._notices: list[str] = []
        self._trouble = ""
        self._changing, self._saving = threading.Lock(), threading.Lock()
        if os.path.lexists(path):
            with self._reporting():
                self._saved = self._read()

    def get(self, key: str) -> Any:
        with self._changing:
            return self._changes.get(key, self._saved.get(key))

    def entries(self) -> dict[str, Any]:
        with self._changing:
            return _without_removed(self._saved | self._changes)

    def set(self, key: str, value: Any) -> None:
        if value != self.get(key):
            with self._changing:
                self._changes[key] = value
            self.on_change()

    def open_draft(self, key: str) -> None:
        """Note that `key` is about to be edited, starting from its latest saved text."""
        self.refresh()
        self._drafts[key] = self._saved.get(key)

    def keep_aside(self, key: str, code: object) -> Path:
        """Save code that is about to be replaced as a file of its own."""
        kept = self.path.with_name(f"{key.replace('/', '-')}-{time.time_ns()}.py")
        replace_file(kept, str(code))
        return kept

    def take_notices(self) -> list[str]:
        notices, self._notices = self._notices, []
        return notices

    @property
    def unsaved(self) -> bool:
        return bool(self._changes)

    def save(self) -> None:
        if self._changes:
            self.refresh()

    def refresh(self) -> None:
        """Take in the file's entries, and write this copy's changes, which stay if that fails."""
        with self._saving, self._reporting(), self._locked():
            with self._changing:
                changes = dict(self._changes)
            # If the file has gone, or was damaged, what this copy remembers is the best there is.
            entries = self._read() or dict(self._saved)
            drafts = {key: changes[key] for key in changes.keys() & self._drafts.keys()}
            for key, code in drafts.items():
                if entries.get(key) not in (None, self._drafts[key], code):
                    kept = self.keep_aside(key, entries[key])
                    self._notices.append(
                        f"Another window changed this code too. Its version is in {kept}."
                    )
            entries = _without_removed(entries | changes)
            if changes:
                text = json.dumps({"version": VERSION, "entries": entries}, indent=1)
                replace_file(self.path, text)
            with self._changing:
                self._saved = entries
                self._drafts |= drafts
                for key, value in changes.items():
                    if self._changes[key] is value:  # It wasn't changed again meanwhile.
                        del self._changes[key]
            self._trouble = ""

    def _read(self) -> dict[str, Any]:
        try:
            stored = json.loads(system.once_free(self.path.read_bytes))
            if stored["version"] > VERSION:
                raise Newer
            return {**stored["entries"]}
        except FileNotFoundError:
            return {}
        except (ValueError, TypeError, KeyError, RecursionError):
            kept = self.path.with_name(f"{self.path.stem}.damaged-{time.time_ns()}.json")
            self.path.rename(kept)
            self._notices.append(f"Your {self.name} file was damaged. It is kept as {kept}.")
            return {}

    @contextlib.contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock, Timeout  # Slow to import, and not needed to start.

        self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with contextlib.ExitStack() as held:
            try:
                held.enter_context(FileLock(self.path.with_suffix(".lock"), timeout=2))
            except Timeout:
                raise OSError(0, "another window is holding the file") from None
            except (OSError, NotImplementedError):
                pass  # Some network disks have no locks. The file is still replaced whole.
            else:
                for unfinished in self.path.parent.glob(f".{self.path.name}.*"):  # A killed copy's.
                    with contextlib.suppress(OSError):
                        unfinished.unlink()
            yield

    @contextlib.contextmanager
    def _reporting(self) -> Iterator[None]:
        """Turn a failure into a notice, given once until it changes."""
        try:
            yield
            return
        except Newer:
            trouble = f"{self.path} is from a newer Logit Lab, and is left as it is. Upgrade."
        except OSError as error:
            trouble = f"{self.path.parent}: {error.strerror}."
        if trouble != self._trouble:
            self._trouble = trouble
            self._notices.append(f"Your {self.name} isn't being saved. {trouble}")


def _without_removed(entries: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in entries.items() if value is not None}
