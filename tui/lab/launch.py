"""Starting the supervisor. This imports little, so that it can run before the slow imports."""

import contextlib
import os
import socket
import subprocess
import sys

ROOT = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
THREADS = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
START = """
import sys
if sys.argv[1] not in sys.path: sys.path.insert(0, sys.argv[1])
from tui.lab.supervisor import supervise
supervise(int(sys.argv[2]))
"""


class Supervisor:
    """The app's hold on the supervisor process."""

    def __init__(self) -> None:
        self.socket, theirs = socket.socketpair()
        with theirs:
            self.process = subprocess.Popen(
                # -P keeps a random.py in the learner's folder from shadowing the real one.
                [sys.executable, "-P", "-c", START, ROOT, str(theirs.fileno())],
                env=os.environ | dict.fromkeys(THREADS, "1"),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                process_group=0,
            )

    def new_runner(self) -> int:
        """End the runner, if there is one. Returns the descriptor of a socket to a new one."""
        ours, theirs = socket.socketpair()
        with ours, theirs:
            socket.send_fds(self.socket, [b"."], [theirs.fileno()])
            return ours.detach()

    def close(self) -> None:
        self.socket.close()
        self.process.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(2)
