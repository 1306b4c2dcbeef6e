"""The app's connections to the supervisor and its runners. Nothing here ever blocks."""

import asyncio
import hmac
import itertools
import pickle
import socket
from collections.abc import Callable
from functools import partial
from typing import Any

from tui import system
from tui.lab.channel import HALF, HELLO, NUMBER, pack
from tui.lab.jobs import TOO_LARGE, Allowance
from tui.lab.launch import Launch

CRASHED = "The process that ran this code crashed or was killed. Nothing else is affected."
HELLO_WITHIN = 5  # Seconds. Silent strangers could otherwise use up the app's file descriptors.


class Link:
    """A connection to one process. What is sent before that has connected is held for it."""

    def __init__(self, number: int) -> None:
        self.number, self.pid = number, 0
        self.on_messages: Callable[[list[Any]], None] = lambda _: None
        self.on_connect: Callable[[], None] = lambda: None
        self.on_loss: Callable[[str], None] = lambda _: None
        self.transport: asyncio.WriteTransport | None = None
        self.closed = False
        self._held = b""

    def send(self, message: object) -> None:
        if self.transport is None:
            self._held += pack(message)
        elif not self.transport.is_closing():
            self.transport.write(pack(message))

    def connect(self, transport: asyncio.WriteTransport, greeting: bytes) -> None:
        self.transport = transport
        transport.write(greeting + self._held)
        self._held = b""
        self.on_connect()

    def lose(self, reason: str) -> None:
        if not self.closed:
            self.close()
            self.on_loss(reason)

    def close(self) -> None:
        self.closed = True
        if self.transport:
            self.transport.abort()


class Receiver(asyncio.Protocol):
    """Learns which link a new connection is for, and then cuts its bytes into messages."""

    def __init__(self, connection: socket.socket, secret: bytes, links: dict[int, Link]) -> None:
        self.connection, self.secret, self.links = connection, secret, links
        self.link: Link | None = None
        self.data = bytearray()

    def connection_made(self, transport: Any) -> None:
        self.transport = transport
        self.eviction = asyncio.get_running_loop().call_later(HELLO_WITHIN, transport.abort)

    def data_received(self, data: bytes) -> None:
        self.data += data
        if self.link is None and len(self.data) >= HELLO.size:
            self._admit()
        if self.link and not self.link.closed and (messages := self._whole_messages()):
            self.link.on_messages(messages)

    def connection_lost(self, error: Exception | None) -> None:
        self.eviction.cancel()
        self.connection.close()  # Windows' loop would shut it down, and raise if it has been reset.
        if self.link:
            self.link.lose(CRASHED)

    def _admit(self) -> None:
        half, number, pid = HELLO.unpack_from(self.data)
        link, known = self.links.get(number), hmac.compare_digest(half, self.secret[:HALF])
        if known and link and not link.transport and not link.closed:
            del self.data[: HELLO.size]
            self.eviction.cancel()
            self.link, link.pid = link, pid
            link.connect(self.transport, self.secret[HALF:])
        else:
            self.transport.abort()

    def _whole_messages(self) -> list[Any]:
        messages = []
        while len(self.data) >= NUMBER.size:
            end = NUMBER.size + NUMBER.unpack_from(self.data)[0]
            if len(self.data) < end:
                break
            messages.append(pickle.loads(self.data[NUMBER.size : end]))
            del self.data[:end]
        return messages


class Supervisor:
    """The app's hold on the supervisor process, and on the runners that it has started."""

    def __init__(self, launch: Launch, allowance: Allowance) -> None:
        self.launch, self.allowance = launch, allowance
        self._link = Link(0)
        self._link.on_messages, self._link.on_loss = self._too_large, self._end_orphans
        self._links = {0: self._link}
        self._numbers = itertools.count(1)
        self._serving = asyncio.ensure_future(self._serve())
        self._serving.add_done_callback(lambda _: launch.listener.close())

    async def _serve(self) -> None:
        """Not `create_server`, which on Windows stops listening after one failed connection."""
        loop, listener = asyncio.get_running_loop(), self.launch.listener
        listener.setblocking(False)
        while True:
            try:
                connection, _ = await loop.sock_accept(listener)
                receiver = partial(Receiver, connection, self.launch.door.secret, self._links)
                await loop.connect_accepted_socket(receiver, connection)
            except OSError:
                await asyncio.sleep(0.1)

    @property
    def alive(self) -> bool:
        return not self._link.closed and self.launch.process.poll() is None

    @property
    def outdated(self) -> bool:
        return self.launch.outdated

    def start_runner(self) -> Link:
        runner = Link(next(self._numbers))
        self._links[runner.number] = runner
        self._link.send(("start", runner.number))
        runner.send(self.allowance)
        return runner

    def weigh(self, runner: Link) -> None:
        """If the runner holds too much memory, its link will be lost, for that reason."""
        self._link.send(("weigh", runner.number))

    def end(self, runner: Link) -> None:
        runner.close()
        if self._links.pop(runner.number, None):
            self._link.send(("end", runner.number))

    @property
    def unused(self) -> bool:
        return len(self._links) == 1

    def close(self) -> None:
        for link in self._links.values():
            link.close()
        self._serving.cancel()
        asyncio.get_running_loop().run_in_executor(None, self.launch.end)

    def _end_orphans(self, reason: str) -> None:
        """The supervisor was killed, so nothing else would watch its runners, or end them."""
        for runner in list(self._links.values()):
            if runner.pid and not runner.closed:
                asyncio.get_running_loop().run_in_executor(None, system.end_family, runner.pid)
            runner.lose(reason)

    def _too_large(self, numbers: list[int]) -> None:
        for number in numbers:
            if runner := self._links.get(number):
                runner.lose(TOO_LARGE)
