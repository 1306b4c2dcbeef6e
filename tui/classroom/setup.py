"""Making a class folder, and changing who is in it. No learner's file is ever touched."""

import os
import secrets
import stat
import subprocess
import sys
from dataclasses import astuple
from pathlib import Path

from tui.classroom.accounts import find, group_id
from tui.classroom.folder import CLASS_FILE, DESK, MAILBOXES, ClassFolder, Person
from tui.errors import Refusal

READ_COURSE = """
import sys
from pathlib import Path
from tui.course.catalog import Course
for path in Course(Path(sys.argv[1]) if sys.argv[1] else None).paths.values():
    path.read_bytes()
"""


def class_at(path: Path, group: str | None) -> ClassFolder:
    """The class that is there, or a new one that isn't saved yet."""
    if not os.path.lexists(path / CLASS_FILE):
        if not group:
            raise Refusal(
                f"{path} isn't a class folder. A new class needs --roster FILE and --group GROUP "
                "(the instructors' group)."
            )
        return ClassFolder(path.resolve(), secrets.token_hex(8), group)
    room = ClassFolder.open(path)
    if group not in (None, room.group):
        raise Refusal(f"This class's instructors are the group {room.group}, not {group}.")
    if room.archived:
        raise Refusal(
            f"{path} is archived. Give a new class a new folder, or carry on with this one: "
            f"logitlab class reopen {path}"
        )
    return room


def enrol(room: ClassFolder, roster: dict[str, Person]) -> None:
    """Save the class, with these learners added. What the roster leaves blank stays as it was."""
    _need_root()
    if not f"{room.path}{room.lessons}".isprintable():  # A line break would add to sshd's file.
        raise Refusal("The class folder's path has a control character in it. Choose another.")
    room.learners = list(dict.fromkeys([*room.learners, *roster]))
    room.removed = [account for account in room.removed if account not in roster]
    _try_as_a_learner(room)
    _make_root(room.path)
    people = room.people()
    for account, person in roster.items():
        fields = zip(astuple(person), astuple(people[account]), strict=True)
        people[account] = Person(*(new or old for new, old in fields))
    _save(room, people)


def remove(room: ClassFolder, accounts: list[str]) -> None:
    _need_root()
    for account in accounts:
        if account not in room.learners + room.removed:
            raise Refusal(f"{account} isn't in this class, so nobody has been removed.")
    room.learners = [account for account in room.learners if account not in accounts]
    room.removed = list(dict.fromkeys(room.removed + accounts))
    _save(room, room.people())


def set_archived(room: ClassFolder, archived: bool) -> None:
    _need_root()
    room.archived = archived
    _save(room, room.people())


def _need_root() -> None:
    if os.geteuid() != 0:
        raise Refusal("Giving out learners' folders needs root. Run this again with sudo.")


def _try_as_a_learner(room: ClassFolder) -> None:
    if not (entry := next(filter(None, map(find, reversed(room.learners))), None)):
        return
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-c", READ_COURSE, room.lessons],
            user=entry.pw_uid,
            group=entry.pw_gid,
            extra_groups=os.getgrouplist(entry.pw_name, entry.pw_gid),
            env={},
            cwd="/",
            capture_output=True,
        )
    except PermissionError:
        raise Refusal(f"{entry.pw_name} can't run {sys.executable}. Install under /opt.") from None
    if done.returncode:
        what = room.lessons or "this installation of Logit Lab"
        raise Refusal(
            f"{entry.pw_name} can't read {what}. Put it under /srv or /opt, and run chmod -R a+rX."
        )


def _save(room: ClassFolder, people: dict[str, Person]) -> None:
    """A closed folder goes back to root, so what is in it can still be read but not changed."""
    gid = group_id(room.group)
    _make_owned(room.path / DESK, 0, gid, 0o2775)
    _make_owned(room.path / MAILBOXES, 0, gid, 0o755)
    for account in room.learners + room.removed:
        folder = room.path / account
        if room.why_closed_to(account):
            if os.path.lexists(folder):
                os.chown(folder, 0, gid, follow_symlinks=False)
        elif entry := find(account):
            _make_owned(folder, entry.pw_uid, gid, 0o2750)
            _make_owned(room.path / MAILBOXES / account, entry.pw_uid, gid, 0o2570)
    room.save(people)


def _make_root(path: Path) -> None:
    for folder in [*reversed(path.parents), path]:
        if not folder.exists():
            folder.mkdir()
            folder.chmod(0o755)
    if path.stat().st_uid != 0 or path.stat().st_mode & (stat.S_IWGRP | stat.S_IWOTH):
        raise Refusal(f"{path} must belong to root, and be writable by root alone. Use a new one.")
    if not (path / CLASS_FILE).exists() and not (path / DESK).exists() and any(path.iterdir()):
        raise Refusal(f"{path} has other things in it. Use a new or an empty folder.")
    path.chmod(0o755)
    if closed := [folder for folder in path.parents if not folder.stat().st_mode & stat.S_IXOTH]:
        raise Refusal(f"Learners can't enter {closed[0]}. Put the class under /srv, for example.")


def _make_owned(path: Path, uid: int, gid: int, mode: int) -> None:
    if not os.path.lexists(path):
        path.mkdir(0o700)
    if path.is_symlink() or not path.is_dir() or path.stat().st_uid not in (0, uid):
        raise Refusal(f"{path} is in the way: it isn't a folder of that account. Move it aside.")
    os.chown(path, uid, gid)
    path.chmod(mode)
