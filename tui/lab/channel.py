"""Messages between the app and one of its processes, and that process's end of the connection.

Each message is its length and then a pickle. Another user could connect too, so nothing is
unpickled until each side has given its half of a secret.
"""

import hmac
import os
import pickle
import select
import struct
from typing import Any, NamedTuple

from tui import system

NUMBER = struct.Struct("!Q")
HALF = 16  # Bytes of the secret.
HELLO = struct.Struct(f"!{HALF}sQQ")  # Half of the secret, the link's number, the process's id.


class Doorway(NamedTuple):
    """Where the app listens, and how to be let in."""

    address: system.Address
    secret: bytes


def pack(message: object) -> bytes:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return NUMBER.pack(len(data)) + data


class Channel:
    """Its calls block. One thread may send while another receives."""

    def __init__(self, door: Doorway, number: int) -> None:
        self.socket = system.connect_locally(door.address)
        system.close_in_forks(self.socket)
        self.socket.sendall(HELLO.pack(door.secret[:HALF], number, os.getpid()))
        if not hmac.compare_digest(self._read(HALF), door.secret[HALF:]):
            raise ConnectionError("That isn't the app.")

    def send(self, message: object) -> None:
        self.socket.sendall(pack(message))

    def has_message(self, within: float | None) -> bool:
        return bool(select.select([self.socket], [], [], within)[0])

    def receive(self) -> Any:
        """The next message, or a ConnectionError once the app has gone."""
        (size,) = NUMBER.unpack(self._read(NUMBER.size))
        return pickle.loads(self._read(size))

    def _read(self, size: int) -> bytes:
        data = bytearray()
        while len(data) < size:
            if not (piece := self.socket.recv(size - len(data))):
                raise ConnectionError("The app has gone.")
            data += piece
        return bytes(data)
