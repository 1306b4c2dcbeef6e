"""`class init`: the folders, and the sshd settings for an administrator to review."""

import grp
import os
import pwd
import secrets
import shlex
import stat
import sys
from pathlib import Path

from tui.classroom.folder import CLASS_FILE, DESK, ClassFolder, Person
from tui.errors import Refusal


def init(
    path: Path, learners: dict[str, str], group: str, lessons: Path | None, cores: int | None
) -> ClassFolder:
    """Make the class, or add to it. Nobody is removed, and no learner's file is touched."""
    try:
        gid = grp.getgrnam(group).gr_gid
    except KeyError:
        raise Refusal(f"There is no group {group!r}. Make it with: groupadd {group}") from None
    accounts = [pwd.getpwnam(account) for account in learners]
    for account in accounts:
        if account.pw_uid == 0 or gid in os.getgrouplist(account.pw_name, account.pw_gid):
            raise Refusal(
                f"{account.pw_name} is root or in the group {group}, so could read everyone's "
                "work. The group is for instructors alone, and the roster for learners."
            )
    if os.geteuid() != 0:
        raise Refusal("Giving each learner a folder needs root. Run this again with sudo.")

    path = path.resolve()
    if not f"{path}{lessons}".isprintable():  # A line break would add a line to the sshd block.
        raise Refusal("The class folder's path has a control character in it. Choose another.")
    _make_root(path)
    room = ClassFolder(path, secrets.token_hex(8), group)
    if (path / CLASS_FILE).exists():
        room = ClassFolder.open(path)
        if room.group != group:
            raise Refusal(f"This class's instructors are the group {room.group}, not {group}.")
    _make_owned(path / DESK, 0, gid, 0o2775)
    for account in accounts:
        _make_owned(path / account.pw_name, account.pw_uid, gid, 0o2750)
    people = room.people()
    people |= {a: Person(name) for a, name in learners.items() if name or a not in people}
    room.learners = list(people)
    room.lessons = str(lessons.resolve()) if lessons else room.lessons
    room.cores = cores or room.cores
    room.save(people)
    return room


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


def sshd_block(room: ClassFolder) -> str:
    command = [sys.executable, "-P", "-m", "tui", "--class", str(room.path)]
    if room.lessons:
        command += ["--lessons", room.lessons]
    return f"""\
# Logit Lab. Learners can run any code as their own account: this is no sandbox.
Match User {",".join(room.learners)}
    ForceCommand {shlex.join(command)}
    DisableForwarding yes
    PermitTunnel no
    PermitUserRC no
    PermitTTY yes
    ClientAliveInterval 15
    ClientAliveCountMax 4
"""
