"""A classroom host for the tests and the load benchmark: a real sshd on a loopback port.

Its accounts exist only inside a private mount namespace, so the machine's own are never changed.
"""

import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
from itertools import count
from pathlib import Path

from tests.terminal import APP, Terminal, eventually

SSHD = shutil.which("sshd", path="/usr/sbin:/sbin")
DEBIAN_DEFAULTS = Path("/usr/share/openssh/sshd_config")
TEACHER, GROUP, FIRST_ID = "teacher", "instructors", 61000
LOGITLAB = [sys.executable, "-P", *APP[1:]]


def obstacle():
    """Why no host can be started here, or None."""
    if not (SSHD and shutil.which("ssh")):
        return "OpenSSH's server or client is missing"
    if not DEBIAN_DEFAULTS.exists():
        return "Debian's default sshd_config is missing"
    if os.geteuid() != 0:
        return "separate user ids need root"
    if subprocess.run("unshare -m true", shell=True, capture_output=True).returncode:
        return "mount namespaces aren't available"
    probe = ["setpriv", f"--reuid={FIRST_ID}", f"--regid={FIRST_ID}", "--clear-groups", "env", "-i"]
    if subprocess.run([*probe, *LOGITLAB, "--version"], capture_output=True).returncode:
        return "other users can't run this installation of Logit Lab"
    return None


class Host:
    """Its /etc is an overlay, so useradd, PAM and sshd all work as they do on Debian."""

    def __init__(self, learners):
        self.root = root = Path(tempfile.mkdtemp(prefix="logitlab-host-"))
        self.folder, self.sshd = root / "class", None
        self.settings = root / "ssh/sshd_config.d/logitlab.conf"
        root.chmod(0o755)
        for key in ("host_key", "key"):
            subprocess.run(["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", root / key], check=True)
        self._write_etc(dict(zip([TEACHER, *learners], count(FIRST_ID + 1))))
        mounts = (
            f"mount -t overlay -o lowerdir=/etc,upperdir={root}/etc,workdir={root}/work none /etc"
            f" && mount --bind {root}/ssh /etc/ssh && mount -t tmpfs none /var/log"
            " && mount -t tmpfs -o mode=755 none /run && mkdir /run/sshd && echo ready && exec cat"
        )
        self.namespace = subprocess.Popen(
            ["unshare", "-m", "sh", "-c", mounts], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        assert self.namespace.stdout.readline() == b"ready\n"

    def _write_etc(self, ids):
        root = self.root
        passwd, group = Path("/etc/passwd").read_text(), Path("/etc/group").read_text()
        shadow = ""
        for name, id in ids.items():
            passwd += f"{name}:x:{id}:{id}::{root}/home/{name}:/bin/sh\n"
            shadow += f"{name}:*:20000::::::\n"
            group += f"{name}:x:{id}:\n"
            (keys := root / "home" / name / ".ssh").mkdir(parents=True)
            shutil.copy(root / "key.pub", keys / "authorized_keys")
            for path in (keys.parent, keys, keys / "authorized_keys"):
                os.chown(path, id, id)
        logins = re.sub(r"(?m)^(UID|GID)_(MIN|MAX)\b.*", "", Path("/etc/login.defs").read_text())
        for kind in ("UID", "GID"):
            logins += f"{kind}_MIN {FIRST_ID}\n{kind}_MAX {FIRST_ID + 999}\n"
        files = {
            "etc/passwd": passwd,
            "etc/shadow": shadow,
            "etc/group": group + f"{GROUP}:x:{FIRST_ID}:{TEACHER}\n",
            "etc/gshadow": "",
            "etc/login.defs": logins,
            "etc/default/useradd": f"HOME={root}/home\n",
            "ssh/sshd_config": DEBIAN_DEFAULTS.read_text(),
            # There is no systemd here. This stands in for `systemctl reload ssh`.
            "bin/systemctl": "#!/bin/sh\nkill -HUP $(cat /run/sshd.pid)\n",
            "bin/logitlab": f'#!/bin/sh\nexec {shlex.join(LOGITLAB)} "$@"\n',
            "bin/askpass": '#!/bin/sh\nsleep "$TYPING"; echo "$PASSWORD"\n',
        }
        for name, text in files.items():
            (path := root / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
            secret = name.endswith("shadow")
            path.chmod(0o600 if secret else 0o755)
        (root / "work").mkdir()
        (root / "ssh/sshd_config.d").mkdir()
        shutil.copy(root / "host_key", root / "ssh/ssh_host_ed25519_key")

    def as_user(self, user, *command):
        enter = ["nsenter", "-m", "-t", str(self.namespace.pid), f"--wd={self.root}"]
        become = ["setpriv", f"--reuid={user}", f"--regid={user}", "--init-groups", "--reset-env"]
        path = ["env", f"PATH={self.root}/bin:/usr/sbin:/usr/bin:/sbin:/bin", "LANG=C.UTF-8"]
        return [*enter, *become, *path, *map(str, command)]

    def run(self, user, *command):
        return subprocess.run(self.as_user(user, *command), capture_output=True, text=True)

    def shell(self, script):
        """Commands as the docs have them, run by root. They must succeed."""
        done = self.run("root", "sh", "-ec", script)
        assert done.returncode == 0, done.stderr
        return done

    def init(self, roster, *more, folder=None):
        (path := self.root / "roster.csv").write_text(roster)
        words = ["class", "init", folder or self.folder, "--roster", path, "--group", GROUP]
        return self.run("root", *LOGITLAB, *words, *more)

    def serve(self):
        """Only where it listens differs from Debian's defaults."""
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        root = self.root
        known = f"[127.0.0.1]:{self.port} {(root / 'host_key.pub').read_text()}"
        (root / "known_hosts").write_text(known)
        (root / "sshd.log").write_text("")
        where = ["-o", f"ListenAddress=127.0.0.1:{self.port}"]
        self.sshd = subprocess.Popen(
            self.as_user("root", SSHD, "-D", "-E", root / "sshd.log", *where)
        )
        self.wait_for_sshd(1)

    def wait_for_sshd(self, starts):
        eventually(
            lambda: self.log.count("Server listening") >= starts or self.sshd.poll() is not None
        )
        assert self.sshd.poll() is None, self.log

    def reload(self):
        starts = self.log.count("Server listening")
        self.shell("systemctl reload ssh")
        self.wait_for_sshd(starts + 1)

    @property
    def log(self):
        return (self.root / "sshd.log").read_text()

    def client_options(self, batch=True):
        options = [
            f"UserKnownHostsFile={self.root}/known_hosts",
            f"Port={self.port}",
            "SendEnv=LANG",
        ]
        options += ["IdentityAgent=none", f"IdentityFile={self.root}/key"]
        options.append("BatchMode=yes" if batch else "PreferredAuthentications=password")
        return ["-F", "none", *(f"-o{option}" for option in options)]

    def ssh(self, user, *words):
        return ["ssh", *self.client_options(), f"{user}@127.0.0.1", *words]

    def ssh_with_password(self, user, password, *words, typing=0):
        """`typing` is how many seconds the password takes."""
        asking = [f"SSH_ASKPASS={self.root}/bin/askpass", "SSH_ASKPASS_REQUIRE=force"]
        ssh = ["ssh", *self.client_options(batch=False), f"{user}@127.0.0.1", *words]
        return ["env", *asking, f"PASSWORD={password}", f"TYPING={typing}", *ssh]

    def log_in(self, user, *words, **options):
        return Terminal(self.ssh(user, "-t", *words), **options)

    def processes(self, user):
        found = self.run("root", "pgrep", "-r", "RSD", "-u", user)
        return [*map(int, found.stdout.split())]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in filter(None, (self.sshd, self.namespace)):
            process.terminate()
            process.communicate()
        shutil.rmtree(self.root, ignore_errors=True)
