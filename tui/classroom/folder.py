"""The class folder: who is in the class, what instructors say, and a subfolder for each learner."""

import contextlib
import hashlib
import json
import os
import stat
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from tui.errors import Refusal
from tui.files import replace_file

VERSION = 2
MOST_BYTES, MOST_WORK_BYTES = 1_000_000, 10_000_000
CLASS_FILE, DESK, MAILBOXES = "class.json", ".instructors", ".messages"
STATUS, WORK, PEOPLE = "status.json", "work.json", "people.json"
INVITATION_LASTS = 30 * 60
MESSAGES_KEPT, LONGEST_MESSAGE = 50, 1000


@dataclass(frozen=True)
class Person:
    """What the roster says of a learner. Only instructors can read it."""

    name: str = ""
    student_id: str = ""
    email: str = ""


@dataclass(frozen=True)
class Invitation:
    target: str
    settings: list[str]
    sent: float


@dataclass(frozen=True, order=True)
class Letter:
    sent: float
    text: str
    private: bool


@dataclass
class ClassFolder:
    path: Path
    id: str
    """Names each learner's progress file, so that their work belongs to this class alone."""
    group: str
    learners: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    archived: bool = False
    lessons: str = ""
    cores: int = 1
    """How many cores each learner's sweeps may use."""
    carried_over: dict[str, str] = field(default_factory=dict)
    """Each learner from format 1, and the course whose progress file had their work then."""
    public_names: dict[str, str] = field(default_factory=dict)
    """Format 1 had the names in the class file. Saving moves them to the instructors' own."""

    @classmethod
    def open(cls, path: Path) -> "ClassFolder":
        try:
            stored, _ = read_json(path / CLASS_FILE)
            room = cls(path.resolve(), "", str(stored["group"]), [*map(str, stored["learners"])])
            room.lessons, room.cores = str(stored["lessons"]), max(int(stored.get("cores", 1)), 1)
            if stored["version"] == 1:
                room.id = hashlib.sha256(os.fsencode(room.path)).hexdigest()[:16]
                room.carried_over = dict.fromkeys(room.learners, room.lessons)
                room.public_names = {a: str(name) for a, name in stored["learners"].items()}
            else:
                room.id, room.archived = bytes.fromhex(stored["id"]).hex(), bool(stored["archived"])
                room.removed = [*map(str, stored["removed"])]
                room.carried_over = {a: str(old) for a, old in stored["carried_over"].items()}
            return room
        except FileNotFoundError:
            raise Refusal(
                f"{path} isn't a class folder. Make it with: logitlab class init"
            ) from None
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise Refusal(f"{path / CLASS_FILE} can't be used: {error}.") from None

    def save(self, people: dict[str, Person]) -> None:
        listed = {account: asdict(person) for account, person in people.items()}
        write_json(self.path / DESK / PEOPLE, {"people": listed}, 0o640)
        stored = asdict(self)
        del stored["path"], stored["public_names"]
        write_json(self.path / CLASS_FILE, stored, 0o644)

    @property
    def course_folder(self) -> Path | None:
        return Path(self.lessons) if self.lessons else None

    def people(self) -> dict[str, Person]:
        """Everyone who is or was in the class, by account."""
        people = {a: Person(self.public_names.get(a, "")) for a in self.learners + self.removed}
        path = self.path / DESK / PEOPLE
        try:
            for account, known in read_json(path)[0]["people"].items():
                people[account] = Person(**{key: str(text) for key, text in known.items()})
        except FileNotFoundError:
            pass
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise Refusal(f"{path} can't be used: {error}.") from None
        return people

    def why_closed_to(self, account: str) -> str:
        """Nothing, if they may take part."""
        if account in self.removed:
            return f"You are no longer in the class {self.path.name}."
        if account not in self.learners:
            return f"{account} isn't on this class's roster. Ask the instructor to add you."
        return f"The class {self.path.name} has ended." if self.archived else ""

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

    def send(self, text: str, account: str = "") -> None:
        """Write to one learner or, with no account, to all."""
        path = self._mailbox(account)
        if self.archived:
            raise Refusal("This class is archived, so nobody would read it.")
        if not text.strip() or len(text) > LONGEST_MESSAGE:
            raise Refusal(f"A message has 1 to {LONGEST_MESSAGE:,} characters.")
        if not path.parent.is_dir():
            raise Refusal(f"For private messages, first run: sudo logitlab class init {self.path}")
        letters = [[letter.sent, letter.text] for letter in self._letters(account)]
        letters.append([time.time(), text.strip()])
        write_json(path, {"messages": letters[-MESSAGES_KEPT:]}, 0o644)

    def letters_to(self, account: str) -> list[Letter]:
        """Their own, and those to everyone, oldest first."""
        return sorted(self._letters("") + self._letters(account))

    def _letters(self, account: str) -> list[Letter]:
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError, OverflowError):
            return [
                Letter(float(sent), str(text)[:LONGEST_MESSAGE], private=bool(account))
                for sent, text in read_json(self._mailbox(account))[0]["messages"][-MESSAGES_KEPT:]
                if 0 < sent < 1e10
            ]
        return []

    def _mailbox(self, account: str) -> Path:
        """It is a learner's own folder there, and not the file's mode, that keeps others out."""
        folder = self.path / MAILBOXES / account if account else self.path / DESK
        return folder / "messages.json"


def write_json(path: Path, stored: dict[str, Any], mode: int, most: int = MOST_BYTES) -> None:
    """What would be too large to be read back is an OSError, and the old file stays."""
    text = json.dumps({"version": VERSION, **stored}, indent=1)
    if len(text) > most:
        raise OSError(0, f"it is over {most // 1_000_000} MB")
    replace_file(path, text, mode)


def read_json(
    path: Path, owner: int | None = None, most: int = MOST_BYTES
) -> tuple[dict[str, Any], float]:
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
        if facts.st_size > most:
            raise ValueError("it is too large")
        data = os.read(descriptor, most)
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
