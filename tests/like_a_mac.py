"""Copied as a sitecustomize.py, this gives a Python on Linux the traits of one on macOS."""

import resource
import socket

from tui import system


def refuse(*_):
    raise ValueError("not allowed")


def start_small(self, *args, start=socket.socket.__init__, **options):
    start(self, *args, **options)
    for buffer in (socket.SO_SNDBUF, socket.SO_RCVBUF):
        self.setsockopt(socket.SOL_SOCKET, buffer, 4096)  # Linux doubles it.


resource.setrlimit = refuse
socket.socket.__init__ = start_small
system.START_METHOD, system.LINUX = "spawn", False
