"""A Dask cluster as a pool. It needs the optional extra `cluster`."""

import asyncio
import contextlib
import logging
import uuid
from collections.abc import Iterator
from concurrent.futures import CancelledError
from functools import partial
from queue import SimpleQueue
from time import monotonic
from typing import Any

from tui.errors import Refusal
from tui.lab.pool import Pool, RunUpdate, other_engine
from tui.lab.version import code_digest
from tui.system import how_to_install

CONNECT_SECONDS = 4
ANSWER_SECONDS = 10
WORKERLESS_SECONDS = 20
NOT_INSTALLED = "{} hasn't got this Logit Lab. Install it there."
# Plain text, since a worker without Logit Lab couldn't even unpickle a function of ours.
ASK_DIGEST = "__import__('tui.lab.version', fromlist=['']).code_digest('engine')"


@contextlib.contextmanager
def cluster_pool(address: str) -> Iterator[Pool]:
    try:
        import distributed
    except ImportError:
        raise Refusal(f"A cluster needs Dask. {how_to_install('distributed')}") from None
    dask: Any = distributed
    for logger in ("distributed", "distributed.client"):  # Our messages say it shortly.
        logging.getLogger(logger).setLevel(logging.CRITICAL)
    lost = f"The scheduler at {address} has stopped. The runs that had finished are kept."
    try:
        asyncio.run(asyncio.wait_for(_greet(dask, address), CONNECT_SECONDS))
        client = dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TimeoutError):
        raise Refusal(f"No Dask scheduler answers at {address}. Is it running?") from None
    try:
        inbox: SimpleQueue[RunUpdate] = SimpleQueue()
        topic = f"logitlab-{uuid.uuid4().hex}"
        client.subscribe_topic(topic, lambda event: inbox.put(RunUpdate(*event[1])))
        watch = ClusterWatch(client, lost)
        watch.look()
        try:  # It unpickles each task on its way to a worker.
            client.run_on_scheduler(eval, ASK_DIGEST, {})
        except ImportError:
            raise Refusal(NOT_INSTALLED.format(f"The scheduler at {address}")) from None
        # Dask keeps the order only of tasks that arrive further apart than fifo_timeout.
        submit = partial(client.get_executor(pure=False).submit, fifo_timeout="0ms")
        yield Pool(submit, partial(_report, topic), inbox, watch.look)
    except dask.KilledWorker:
        raise Refusal("A run killed every worker that tried it. Do they have the memory?") from None
    except (OSError, CancelledError):
        raise Refusal(lost) from None
    finally:
        with contextlib.suppress(Exception):
            client.close(timeout=1)


async def _greet(dask: Any, address: str) -> None:
    """A client would wait for ever at a port that is open but silent."""
    security = dask.Security().get_connection_args("client")
    async with dask.rpc(address, connection_args=security) as peer:
        if (await peer.identity())["type"] != "Scheduler":
            raise ConnectionError(address)


def _report(topic: str, update: RunUpdate) -> None:
    from distributed import get_worker

    get_worker().log_event(topic, tuple(update))


class ClusterWatch:
    """Notices a cluster that can't finish the sweep, or would finish it wrongly."""

    def __init__(self, client: Any, lost: str) -> None:
        self.client, self.lost = client, lost
        self.digest = code_digest("engine")
        self.vetted: set[str] = set()
        self.due, self.last_staffed = 0.0, monotonic()

    def look(self) -> None:
        if self.client.status != "running":
            raise Refusal(self.lost)
        if monotonic() < self.due:
            return
        self.due = monotonic() + 1
        try:
            workers = set(
                self.client.sync(self.client.scheduler.ncores, callback_timeout=ANSWER_SECONDS)
            )
        except TimeoutError:
            raise Refusal(self.lost) from None
        if workers:
            self.last_staffed = monotonic()
        elif monotonic() - self.last_staffed > WORKERLESS_SECONDS:
            raise Refusal("The cluster has no workers. The runs that had finished are kept.")
        if newcomers := list(workers - self.vetted):
            digests = self.client.run(eval, ASK_DIGEST, {}, workers=newcomers, on_error="return")
            for worker, digest in digests.items():
                self._vet(worker, digest)

    def _vet(self, worker: str, digest: object) -> None:
        if isinstance(digest, ImportError):
            raise Refusal(NOT_INSTALLED.format(f"The worker at {worker}"))
        if isinstance(digest, str) and digest != self.digest:
            raise Refusal(other_engine(f"The worker at {worker}"))
        if digest == self.digest:  # Otherwise it has just gone, or will be asked again.
            self.vetted.add(worker)
