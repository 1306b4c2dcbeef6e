"""A warm process, with NumPy and the engine loaded, that forks a runner whenever the app asks.

It runs no lesson code itself, so it always notices when the app has gone, however that happened,
and takes the runner with it.
"""

import contextlib
import gc
import os
import resource
import signal
import socket
from multiprocessing.connection import Connection

import numpy.random  # noqa: F401  NumPy loads this on first use, which would be in every runner.

from tui.lab.runner import Runner

MOST_MEMORY = 2 * 1024**3


def supervise(descriptor: int) -> None:
    """Each socket that the app sends replaces the runner with a new one that serves it."""
    app, runner = socket.socket(fileno=descriptor), 0

    def leave(*_: object) -> None:
        _end(runner)
        os._exit(0)

    signal.signal(signal.SIGTERM, leave)
    gc.freeze()  # Otherwise a collection in the runner would copy every shared page.
    try:
        while sockets := socket.recv_fds(app, 1, 1)[1]:
            _end(runner)
            if not (runner := os.fork()):
                app.close()
                _become_runner(sockets[0])
            with contextlib.suppress(OSError):
                os.setpgid(runner, runner)
            os.close(sockets[0])
    finally:
        leave()


def _become_runner(descriptor: int) -> None:
    try:
        os.setpgid(0, 0)  # A group of its own, so that whatever it starts ends with it.
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        os.nice(10)
        for limit, most in ((resource.RLIMIT_AS, MOST_MEMORY), (resource.RLIMIT_CORE, 0)):
            with contextlib.suppress(ValueError, OSError):  # A lower limit is in force already.
                resource.setrlimit(limit, (most, most))
        os.set_inheritable(descriptor, False)
        Runner(Connection(descriptor)).serve()
    finally:
        os._exit(1)


def _end(runner: int) -> None:
    if runner:
        with contextlib.suppress(OSError):
            os.killpg(runner, signal.SIGKILL)
            os.waitpid(runner, 0)
