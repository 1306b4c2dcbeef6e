"""The class folder: its roster, the instructors' invitation, and a subfolder for each learner."""

import json
import os
import stat
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tui.errors import Refusal
from tui.files import replace_file

VERSION = 1
MOST_BYTES = 1_000_000
CLASS_FILE, DESK, STATUS = "class.json", ".instructors", "status.json"
INVITATION_LASTS = 30 * 60


@dataclass(frozen=True)
class Invitation:
    target: str
    settings: list[str]
    sent: float


@dataclass
class ClassFolder:
    path: Path
    group: str
    learners: dict[str, str]
    """Each account, and the person's name if the roster gave one."""
    lessons: str = ""
    cores: int = 1
    """How many cores each learner's sweeps may use."""

    @classmethod
    def open(cls, path: Path) -> "ClassFolder":
        try:
            stored, _ = read_json(path / CLASS_FILE)
            learners = {str(account): str(name) for account, name in stored["learners"].items()}
            cores = max(int(stored.get("cores", 1)), 1)
            return cls(
                path.resolve(), str(stored["group"]), learners, str(stored["lessons"]), cores
            )
        except FileNotFoundError:
            raise Refusal(
                f"{path} isn't a class folder. Make it with: logitlab class init"
            ) from None
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise Refusal(f"{path / CLASS_FILE} can't be used: {error}.") from None

    def save(self) -> None:
        stored = {"group": self.group, "lessons": self.lessons, "learners": self.learners}
        write_json(self.path / CLASS_FILE, {**stored, "cores": self.cores}, 0o644)

    def invite(self, target: str, settings: list[str]) -> None:
        """Only the instructors' group can write here, which is what makes it theirs."""
        stored = {"target": target, "settings": settings}
        write_json(self.path / DESK / "invitation.json", stored, 0o644)

    def invitation(self) -> Invitation | None:
        try:
            stored, sent = read_json(self.path / DESK / "invitation.json")
            invitation = Invitation(str(stored["target"]), [*map(str, stored["settings"])], sent)
        except (OSError, ValueError, KeyError, TypeError):
            return None
        return invitation if time.time() - sent < INVITATION_LASTS else None


def write_json(path: Path, stored: dict[str, Any], mode: int) -> None:
    replace_file(path, json.dumps({"version": VERSION, **stored}, indent=1), mode)


def read_json(path: Path, owner: int | None = None) -> tuple[dict[str, Any], float]:
    """A file that nobody vouches for, and when it was written. A ValueError says what is wrong."""
    if path.is_symlink():
        raise ValueError("it is a link")
    # The flags close the gap after that test, and keep a pipe from blocking.
    descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK | os.O_NOCTTY)
    try:
        facts = os.fstat(descriptor)
        if not stat.S_ISREG(facts.st_mode):
            raise ValueError("it isn't an ordinary file")
        if owner not in (None, facts.st_uid):
            raise ValueError("it belongs to another account")
        if facts.st_size > MOST_BYTES:
            raise ValueError("it is too large")
        data = os.read(descriptor, MOST_BYTES)
    finally:
        os.close(descriptor)
    try:
        stored = json.loads(data)
        newer = stored["version"] > VERSION
    except (ValueError, TypeError, KeyError, RecursionError):
        raise ValueError("it is damaged") from None
    if newer:
        raise ValueError("it is from a newer Logit Lab")
    return stored, facts.st_mtime
