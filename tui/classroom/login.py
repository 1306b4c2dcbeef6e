"""What sshd runs for a learner: a file transfer, or else one of their classes."""

import contextlib
import glob
import os
import re
import shlex
import shutil
import stat
from pathlib import Path

from tui import system
from tui.classroom.folder import ClassFolder
from tui.errors import Refusal

SFTP_FOLDERS = "/usr/lib/openssh:/usr/libexec/openssh:/usr/lib/ssh:/usr/libexec"
OLD_SCP = re.compile(r"scp((?: -[vrpd])* -[tf])(?: --)? (.+)")


def keep_files_private() -> None:
    """A copy can bring its own permissions with it, so the home folder itself is closed too."""
    os.umask(0o077)
    with contextlib.suppress(OSError):
        Path.home().chmod(stat.S_IMODE(Path.home().stat().st_mode) & ~0o077)


def transfer_command(asked: str) -> list[str]:
    """What to run, with no shell, if the client asked for sftp or scp. Otherwise nothing."""
    if Path(asked.partition(" ")[0]).name in ("sftp-server", "internal-sftp"):
        return [_program("sftp-server", SFTP_FOLDERS)]
    if not (found := OLD_SCP.fullmatch(asked)):  # Before OpenSSH 9, scp didn't use SFTP.
        return []
    flags = found[1].split()
    try:
        paths = [os.path.expanduser(path) for path in shlex.split(found[2])]
    except ValueError:
        raise Refusal("That file's name has a quotation mark that isn't closed.") from None
    if "-f" in flags:
        paths = [match for path in paths for match in sorted(glob.glob(path)) or [path]]
    return [_program("scp", os.defpath), *flags, "--", *paths]


def _program(name: str, folders: str) -> str:
    if program := shutil.which(name, path=folders):
        return program
    raise Refusal(f"This host has no {name}. Ask the instructor to install it.")


def open_classes(folders: list[Path]) -> list[ClassFolder]:
    """Those that this account can take part in. If there are none, a Refusal says why."""
    account, rooms = system.account_name(), []
    reason = f"{account} isn't on any class's roster. Ask the instructor to add you."
    for folder in filter(os.path.isdir, folders):
        try:
            room = ClassFolder.open(folder)
        except (Refusal, OSError) as error:  # One broken class mustn't stop the others.
            reason = str(error)
            continue
        if not (closed := room.why_closed_to(account)):
            rooms.append(room)
        elif account in room.learners + room.removed:
            reason = f"{closed} Your work is kept, and scp or sftp can still copy your files."
    if not rooms:
        raise Refusal(reason)
    return rooms
