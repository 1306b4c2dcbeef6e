"""A classroom host for the tests and the load benchmark: a real sshd on a loopback port.

Its accounts exist only inside a private mount namespace, so the machine's own are never changed.
"""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.terminal import APP, Terminal, eventually

SSHD = shutil.which("sshd", path="/usr/sbin:/sbin")
TEACHER, GROUP, FIRST_ID = "teacher", "instructors", 61000
LOGITLAB = [sys.executable, "-P", *APP[1:]]


def obstacle():
    """Why no host can be started here, or None."""
    if not (SSHD and shutil.which("ssh")):
        return "OpenSSH's server or client is missing"
    if os.geteuid() != 0:
        return "separate user ids need root"
    if subprocess.run("unshare -m true", shell=True, capture_output=True).returncode:
        return "mount namespaces aren't available"
    probe = ["setpriv", f"--reuid={FIRST_ID}", f"--regid={FIRST_ID}", "--clear-groups", "env", "-i"]
    if subprocess.run([*probe, *LOGITLAB, "--version"], capture_output=True).returncode:
        return "other users can't run this installation of Logit Lab"
    return None


class Host:
    def __init__(self, learners):
        self.root = root = Path(tempfile.mkdtemp(prefix="logitlab-host-"))
        self.folder, self.sshd = root / "class", None
        self.ids = {name: FIRST_ID + i for i, name in enumerate([TEACHER, *learners], 1)}
        root.chmod(0o755)
        passwd, group = Path("/etc/passwd").read_text(), Path("/etc/group").read_text()
        for name, id in self.ids.items():
            passwd += f"{name}:*:{id}:{id}::{root}/home/{name}:/bin/sh\n"
            group += f"{name}:x:{id}:\n"
            (root / "home" / name).mkdir(0o755, parents=True)
            os.chown(root / "home" / name, id, id)
        (root / "passwd").write_text(passwd)
        (root / "group").write_text(group + f"{GROUP}:x:{FIRST_ID}:{TEACHER}\n")
        for key in ("host_key", "key"):
            subprocess.run(["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", root / key], check=True)
        mounts = (
            "mount --bind passwd /etc/passwd && mount --bind group /etc/group && "
            "mount -t tmpfs -o mode=755 none /run && mkdir /run/sshd && echo ready && exec cat"
        )
        self.namespace = subprocess.Popen(
            ["unshare", "-m", "sh", "-c", mounts],
            cwd=root,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        assert self.namespace.stdout.readline() == b"ready\n"

    def as_user(self, user, *command):
        enter = ["nsenter", "-m", "-t", str(self.namespace.pid)]
        become = ["setpriv", f"--reuid={user}", f"--regid={user}", "--init-groups"]
        return [*enter, *become, *map(str, command)]

    def run(self, user, *command):
        return subprocess.run(self.as_user(user, *command), capture_output=True, text=True)

    def init(self, roster):
        (path := self.root / "roster.csv").write_text(roster)
        words = ["class", "init", self.folder, "--roster", path, "--group", GROUP]
        return self.run("root", *LOGITLAB, *words)

    def serve(self, match_block):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        root, log = self.root, self.root / "sshd.log"
        (root / "sshd_config").write_text(
            f"ListenAddress 127.0.0.1:{self.port}\nHostKey {root}/host_key\nPidFile none\n"
            f"AuthorizedKeysFile {root}/key.pub\nStrictModes no\nUsePAM no\nMaxStartups 100\n"
            f"PasswordAuthentication no\nAllowUsers {' '.join(self.ids)}\nAcceptEnv LANG\n"
            f"{match_block}"
        )
        known = f"[127.0.0.1]:{self.port} {(root / 'host_key.pub').read_text()}"
        (root / "known_hosts").write_text(known)
        log.write_text("")
        command = [SSHD, "-D", "-E", log, "-f", root / "sshd_config"]
        self.sshd = subprocess.Popen(self.as_user("root", *command))
        eventually(lambda: "listening" in log.read_text() or self.sshd.poll() is not None)
        assert self.sshd.poll() is None, log.read_text()

    def ssh(self, user, *words):
        options = [f"UserKnownHostsFile={self.root}/known_hosts", "BatchMode=yes", "SendEnv=LANG"]
        flags = ["-F", "none", "-i", self.root / "key", "-p", str(self.port)]
        return ["ssh", *flags, *(f"-o{option}" for option in options), f"{user}@127.0.0.1", *words]

    def log_in(self, user, *words, **options):
        return Terminal(self.ssh(user, "-t", *words), **options)

    def processes(self, user):
        found = subprocess.run(
            ["pgrep", "-r", "RSD", "-u", str(self.ids[user])], capture_output=True
        )
        return [*map(int, found.stdout.split())]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in filter(None, (self.sshd, self.namespace)):
            process.terminate()
            process.communicate()
        shutil.rmtree(self.root, ignore_errors=True)
