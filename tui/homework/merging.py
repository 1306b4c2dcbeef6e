"""Bringing one machine's progress into another's. What can't be in both is kept in files."""

import json
import time
from pathlib import Path
from typing import Any

from tui.files import replace_file
from tui.learner.progress import kind_of
from tui.learner.store import Store

CODE = ("draft", "edit", "passed")
CAPSTONE = ("ledger", "seed", "score")
OF_THIS_MACHINE = ("outside", "tested")
TRAVELLING = ("position", "writing", "seed")


def portable(entries: dict[str, Any]) -> dict[str, Any]:
    """Consent to run a course, and where its files are, never pass between machines."""
    return {
        key: value
        for key, value in entries.items()
        if key in TRAVELLING or kind_of(key) not in ("", *OF_THIS_MACHINE)
    }


class ProgressMerge:
    def __init__(self, store: Store, theirs: dict[str, Any]) -> None:
        self.store, self.ours, self.theirs = store, store.entries(), portable(theirs)
        self.changed = 0
        self.kept: list[Path] = []
        """The files that hold whatever gave way."""
        self._gave_way: dict[str, Any] = {}

    def run(self) -> None:
        self._choose_one_capstone()
        for key, theirs in self.theirs.items():
            ours = self.ours.get(key)
            chosen = theirs if ours is None else self._choose(key, ours, theirs)
            if chosen != ours:
                self.store.set(key, chosen)
                self.changed += 1
        if self._gave_way:
            path = self.store.path.with_name(f"import-{time.time_ns()}.json")
            replace_file(path, json.dumps(self._gave_way, indent=1))
            self.kept.append(path)

    def _choose_one_capstone(self) -> None:
        """Ledgers with different seeds are different experiments, which can't be added up."""
        seed = self.theirs.pop("seed", None)
        if seed is None or seed == self.ours.get("seed"):
            return
        if not any(kind_of(key) == "ledger" for key in self.ours):
            self.store.set("seed", seed)
        elif keys := [key for key in self.theirs if kind_of(key) in CAPSTONE]:
            self._gave_way |= {"seed": seed} | {key: self.theirs.pop(key) for key in keys}

    def _choose(self, key: str, ours: Any, theirs: Any) -> Any:
        kind = kind_of(key)
        if ours == theirs or type(ours) is not type(theirs) or kind in ("", "at"):
            return ours
        if kind in ("hints-at-pass", "solution-at-pass") and isinstance(ours, int):
            return min(ours, theirs)
        if kind in ("hints", "fails", "passed-at") or isinstance(ours, bool):
            return max(ours, theirs) if isinstance(ours, int) else ours
        if kind == "mistakes" and isinstance(ours, list):
            return ours + [message for message in theirs if message not in ours]
        chosen, other = (theirs, ours) if self._prefers_theirs(key) else (ours, theirs)
        if kind not in CODE:
            self._gave_way[key] = other
        elif kind == "passed" or other not in self._beside(key, "passed"):
            self.kept.append(self.store.keep_aside(key, other))
        return chosen

    def _prefers_theirs(self, key: str) -> bool:
        """The earlier first answer, the later pass, and a draft that has moved on from a pass."""
        match kind_of(key):
            case "first" | "answered-at":
                ours, theirs = self._beside(key, "answered-at")
                return type(ours) is type(theirs) is int and theirs < ours
            case "passed":
                ours, theirs = self._beside(key, "passed-at")
                return type(theirs) is int and (type(ours) is not int or theirs > ours)
            case "draft":
                ours, theirs = self._beside(key, "passed")
                is_stale = self.theirs[key] == theirs and not self._prefers_theirs(
                    _as(key, "passed")
                )
                return self.ours[key] == ours and not is_stale
        return False

    def _beside(self, key: str, kind: str) -> tuple[Any, Any]:
        """Each side's entry of that kind, about the same thing."""
        return self.ours.get(_as(key, kind)), self.theirs.get(_as(key, kind))


def _as(key: str, kind: str) -> str:
    lesson, _, id = key.split("/", 2)
    return f"{lesson}/{kind}/{id}"
