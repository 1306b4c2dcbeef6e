"""The host's accounts: which can be learners', and the commands that make missing ones."""

import os
import shlex
import sys
from collections.abc import Collection, Iterable
from pathlib import Path

from tui.errors import Refusal

if sys.platform != "win32":  # Windows has neither, and hosts no class.
    import grp
    import pwd

MARK = "Logit Lab learner"
NO_SHELLS = ("nologin", "false", "true", "sync")


def find(account: str) -> "pwd.struct_passwd | None":
    try:
        return pwd.getpwnam(account)
    except KeyError:
        return None


def group_id(group: str) -> int:
    try:
        return grp.getgrnam(group).gr_gid
    except KeyError:
        raise Refusal(f"There is no group {group!r}. Make it with: groupadd {group}") from None


def is_in(account: str, group: str) -> bool:
    entry = find(account)
    return entry is not None and group_id(group) in os.getgrouplist(account, entry.pw_gid)


def check_learners(accounts: Iterable[str], instructors: str) -> None:
    """Of those that exist."""
    group_id(instructors)
    for entry in filter(None, map(find, accounts)):
        name, shell = entry.pw_name, entry.pw_shell or "/bin/sh"
        if entry.pw_uid == 0 or is_in(name, instructors):
            raise Refusal(
                f"{name} is root or in the group {instructors}, so could read everyone's "
                "work. The group is for instructors alone, and the roster for learners."
            )
        if Path(shell).name in NO_SHELLS or not os.access(shell, os.X_OK):
            raise Refusal(
                f"{name} can't log in: sshd starts the app through their shell, which is {shell}. "
                f"If that is a learner's account, run: usermod -s /bin/sh {name}"
            )


def check_learner_group(group: str, instructors: str) -> None:
    """Its members will get the app in place of a shell."""
    if group_id(group) == group_id(instructors):
        raise Refusal(f"{group} is the instructors' group, so it can't be the learners' too.")
    for name in ["root", *grp.getgrnam(instructors).gr_mem]:
        if is_in(name, group):
            raise Refusal(f"{name} is in {group}, and would lose their shell. Use another group.")


def check_spellings(accounts: Iterable[str], learner_groups: Collection[str]) -> None:
    """sshd compares a name as it was typed, but a directory may accept it in any capitals."""
    for entry in filter(None, map(find, accounts)):
        name = entry.pw_name
        other = find(name.swapcase()) if name.swapcase() != name else None
        same = other is not None and other.pw_uid == entry.pw_uid
        if same and not any(is_in(name, group) for group in learner_groups):
            raise Refusal(
                f"{name} can also log in as {name.swapcase()}, and would then get a shell. "
                "Put the learners in a group of their own, and add: --learner-group GROUP"
            )


def creation_script(accounts: Iterable[str], init: list[str]) -> str:
    """No new account has a password until sshd restricts it. It is safe to run twice."""
    entries = {account: find(account) for account in accounts}
    missing = [account for account, entry in entries.items() if not entry]
    ours = [account for account, entry in entries.items() if not entry or entry.pw_gecos == MARK]
    return f"""\
#!/bin/sh
# Makes the missing accounts, enrols them, and adds their passwords to passwords.txt.
set -eu
umask 077
for name in {shlex.join(missing)}; do
    getent passwd "$name" >/dev/null || useradd -m -s /bin/sh -c '{MARK}' -K HOME_MODE=0700 "$name"
done
{shlex.join(init)}
systemctl reload ssh
touch passwords.txt
chmod 600 passwords.txt
for name in {shlex.join(ours)}; do
    if [ "$(getent shadow "$name" | cut -d: -f2)" = '!' ]; then  # It has never had a password.
        password=$(od -An -N6 -tx1 /dev/urandom | tr -d ' ')
        echo "$name:$password" >> passwords.txt
        echo "$name:$password" | chpasswd
    fi
done
"""
