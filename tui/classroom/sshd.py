"""The one file of sshd settings for all of a host's classes. It only ever gains accounts."""

import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from tui.classroom.accounts import is_in
from tui.classroom.folder import ClassFolder
from tui.errors import Refusal
from tui.files import replace_file

INSTALLED = Path("/etc/ssh/sshd_config.d/logitlab.conf")
RESTRICTIONS = (
    "DisableForwarding yes",
    # In older releases of OpenSSH, that doesn't cover these two.
    "X11Forwarding no",
    "AllowAgentForwarding no",
    "PermitTunnel no",
    "PermitUserRC no",
    "PermitTTY yes",
    "ClientAliveInterval 15",
    "ClientAliveCountMax 4",
)


@dataclass
class SshdRules:
    accounts: list[str] = field(default_factory=list)
    groups: list[str] = field(default_factory=list)
    classes: list[str] = field(default_factory=list)

    @classmethod
    def installed(cls) -> "SshdRules":
        rules = cls()
        for number, line in enumerate(installed_text().splitlines(), 1):
            try:
                rules._take_in(shlex.split(line, comments=True))
            except ValueError:
                raise Refusal(
                    f"{INSTALLED}, line {number}: this setting would be lost. Move it to a file of "
                    "its own in that folder."
                ) from None
        return rules

    def _take_in(self, words: list[str]) -> None:
        match words:
            case ["Match", "User", names]:
                self.accounts += names.split(",")
            case ["Match", "Group", name]:
                self.groups.append(name)
            case ["ForceCommand", _, "-P", "-m", "tui", "class", "enter", *folders]:
                self.classes = _joined(self.classes, folders)
            case ["ForceCommand", _, "-P", "-m", "tui", "--class", folder, *_]:
                self.classes = _joined(self.classes, [folder])
            case [] | ["MaxStartups", _]:
                pass
            case _ if " ".join(words) not in RESTRICTIONS:
                raise ValueError(words)

    def add(self, room: ClassFolder) -> None:
        former = [account for account in room.removed if not is_in(account, room.group)]
        self.accounts = _joined(self.accounts, room.learners + former)
        self.classes = _joined(self.classes, [str(room.path)])

    def add_group(self, group: str) -> None:
        if any(sign in group for sign in "*?!,\"'\\") or not group.isprintable():
            raise Refusal(f"sshd would misread the group's name, {group!r}. Use another group.")
        self.groups = _joined(self.groups, [group])

    @property
    def command(self) -> str:
        return shlex.join([sys.executable, "-P", "-m", "tui", "class", "enter", *self.classes])

    def text(self) -> str:
        waiting = max(100, 2 * len(self.accounts))
        lines = [
            "# Written by logitlab class init. Learners can run any code as their own account.",
            "# A whole class can be typing passwords at once.",
            f"MaxStartups {waiting}:30:{2 * waiting}",
        ]
        matches = [f'Group "{group}"' for group in self.groups]
        if self.accounts:
            matches.insert(0, f"User {','.join(self.accounts)}")
        for criteria in matches:
            lines += [f"Match {criteria}", f"    ForceCommand {self.command}"]
            lines += [f"    {setting}" for setting in RESTRICTIONS]
        return "\n".join(lines) + "\n"

    def install(self, learners: Iterable[str]) -> None:
        """The old file comes back unless sshd says that it would restrict each of them."""
        sshd = shutil.which("sshd", path="/usr/sbin:/usr/local/sbin:/usr/bin:/sbin")
        if not (sshd and INSTALLED.parent.is_dir()):
            raise Refusal(f"--install needs OpenSSH's server, and its folder {INSTALLED.parent}.")
        before = installed_text()
        replace_file(INSTALLED, self.text(), 0o644)
        try:
            for account in learners:
                self._confirm(sshd, account)
        except BaseException:
            if before:
                replace_file(INSTALLED, before, 0o644)
            else:
                INSTALLED.unlink()
            raise

    def _confirm(self, sshd: str, account: str) -> None:
        asked = [sshd, "-T", "-C", f"user={account},host=localhost,addr=127.0.0.1"]
        said = subprocess.run(asked, capture_output=True, encoding="utf-8", errors="replace")
        if said.returncode:
            raise Refusal(f"sshd's settings are as they were, since it says: {said.stderr.strip()}")
        needed = {f"forcecommand {self.command}", *map(str.lower, RESTRICTIONS[:3])}
        if not needed <= set(said.stdout.splitlines()):
            raise Refusal(
                f"sshd's settings are as they were, since {INSTALLED} wouldn't restrict {account}. "
                "Does sshd_config lack its Include line, or does an earlier Match block apply?"
            )


def installed_text() -> str:
    try:
        return INSTALLED.read_text(encoding="utf-8")
    except FileNotFoundError:
        return ""


def _joined(first: list[str], second: list[str]) -> list[str]:
    return list(dict.fromkeys(first + second))
