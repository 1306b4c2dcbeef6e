"""`ledger`: what a lesson's blocks write down for good, such as a forecast."""

import json
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from tui.lab.jobs import LedgerEntry, LedgerPage
from tui.lab.makers import plain

MOST_ENTRIES, MOST_CHARACTERS = 2000, 10_000


class Ledger(Mapping[str, Any]):
    """It reads as a dict. An entry can be added, but never changed or removed."""

    def __init__(self, page: LedgerPage, send: Callable[[LedgerEntry], None]) -> None:
        self.seed = page.seed
        """A random number that belongs to this learner, and never changes."""
        self._lesson, self._entries, self._send = page.lesson, dict(page.entries), send

    def add(self, key: str, value: Any) -> Any:
        """Write `value` under `key`, unless something is there. Returns what is there now."""
        if (key := str(key)) not in self._entries:
            text = json.dumps(plain(value))
            if len(text) > MOST_CHARACTERS or len(self._entries) >= MOST_ENTRIES:
                raise ValueError("A ledger holds 2,000 entries, of up to 10,000 characters each.")
            self._entries[key] = json.loads(text)
            self._send(LedgerEntry(self._lesson, key, self._entries[key]))
        return self._entries[key]

    def __getitem__(self, key: str) -> Any:
        return self._entries[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __reduce__(self) -> Any:
        """A kept result's key needs only what it holds."""
        return tuple, ([self.seed, self._entries],)
