"""Starting the supervisor. This imports little, so that it can run before the slow imports."""

import os
import sys

from tui import system
from tui.lab.channel import HALF, Doorway
from tui.lab.version import ROOT, engine_stamp

ONE_THREAD = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
START = """
import sys
if sys.argv[1] not in sys.path: sys.path.insert(0, sys.argv[1])
from tui.lab.supervisor import supervise
supervise(sys.argv[2])
"""


class Launch:
    """A supervisor on its way up, and the socket that it and its runners will connect to."""

    def __init__(self) -> None:
        self.stamp = engine_stamp()
        self.listener, address = system.listen_locally()
        self.door = Doorway(address, os.urandom(2 * HALF))
        self.process = system.start_in_background(
            # -P keeps a random.py in the learner's folder from shadowing the real one.
            [sys.executable, "-P", "-c", START, ROOT, str(address)],
            os.environ | ONE_THREAD | {"LOGITLAB_SECRET": self.door.secret.hex()},
        )

    @property
    def outdated(self) -> bool:
        """Whether the engine has been edited since it was loaded."""
        return self.stamp != engine_stamp()

    def end(self) -> None:
        if self.process.poll() is None:
            system.end_family(self.process.pid)
            self.process.wait()
