"""A course's progress, some of whose lessons keep theirs in another course's file."""

from pathlib import Path
from typing import Any

from tui.learner.store import Store


class LinkedStore(Store):
    """A key that starts with a linked lesson's id is read and written in that lesson's home."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._homes: dict[str, Store] = {}

    def link(self, lesson_id: str, home: Path) -> None:
        store = next((store for store in self._others if store.path == home), None) or Store(home)
        store.on_change = lambda: self.on_change()
        self._homes[lesson_id] = store

    @property
    def _others(self) -> list[Store]:
        return list(dict.fromkeys(self._homes.values()))

    def _home(self, key: str) -> Store | None:
        lesson_id, *rest = key.split("/")
        return self._homes.get(lesson_id) if len(rest) >= 2 else None

    def get(self, key: str) -> Any:
        return home.get(key) if (home := self._home(key)) else super().get(key)

    def set(self, key: str, value: Any) -> None:
        if home := self._home(key):
            home.set(key, value)
        else:
            super().set(key, value)

    def entries(self) -> dict[str, Any]:
        found = super().entries()
        for store in self._others:
            found |= {key: v for key, v in store.entries().items() if self._home(key) is store}
        return found

    def open_draft(self, key: str) -> None:
        if home := self._home(key):
            home.open_draft(key)
        else:
            super().open_draft(key)

    def take_notices(self) -> list[str]:
        return super().take_notices() + [n for store in self._others for n in store.take_notices()]

    @property
    def unsaved(self) -> bool:
        return super().unsaved or any(store.unsaved for store in self._others)

    def save(self) -> None:
        super().save()
        for store in self._others:
            store.save()
