"""Training many runs at once, through any `concurrent.futures` executor."""

import contextlib
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from time import monotonic
from typing import Any, NamedTuple, Protocol

from engine.data import names
from engine.sweep import Run
from tui import system
from tui.errors import Refusal
from tui.lab.version import code_digest

REPORT_EVERY = 0.1  # Seconds.
ENGINE = code_digest("engine")


class RunUpdate(NamedTuple):
    number: int
    share: float
    curve: tuple[list[float], list[float]]


class Inbox(Protocol):
    def empty(self) -> bool: ...

    def get(self) -> RunUpdate: ...


class Pool(NamedTuple):
    submit: Callable[..., "Future[Run]"]
    """An executor's."""
    report: Callable[[RunUpdate], None]
    """What a task calls, wherever it runs, to put an update in the `inbox`."""
    inbox: Inbox
    look_after: Callable[[], None] = lambda: None
    """Called now and then while waiting. It raises if the wait has become hopeless."""


def other_engine(who: str) -> str:
    return f"{who} has another version of the engine. Install the same Logit Lab everywhere."


def train(number: int, run: Run, engine: str, report: Callable[[RunUpdate], None]) -> Run:
    """The task. Its result depends on the run's budget, width and seed, and on nothing else."""
    if engine != ENGINE:
        raise Refusal(other_engine("A worker"))
    due = monotonic() + REPORT_EVERY
    for share in run.train():
        if share < 1 and monotonic() > due:
            report(RunUpdate(number, share, run.curve))
            due = monotonic() + REPORT_EVERY
    return run


def train_in_pool(runs: list[Run], pool: Pool) -> Iterator[tuple[Run, float]]:
    """Yields a run and its share done. The longest go first, so that no core idles at the end."""
    runs = sorted(runs, key=lambda run: -run.effort)
    waiting = {pool.submit(train, n, run, ENGINE, pool.report): run for n, run in enumerate(runs)}
    while waiting:
        done, _ = wait(waiting, REPORT_EVERY, FIRST_COMPLETED)
        pool.look_after()
        while not pool.inbox.empty():
            update = pool.inbox.get()
            if (run := runs[update.number]) in waiting.values():
                run.take_curve(update.curve)
                yield run, update.share
        for future in done:
            run = waiting.pop(future)
            run.take_result(future.result())
            yield run, 1.0


@contextlib.contextmanager
def local_pool(cores: int) -> Iterator[Pool]:
    """Processes on this machine, which end with the `with`, whatever they are doing."""
    context: Any = multiprocessing.get_context(system.START_METHOD)
    if system.START_METHOD == "fork":
        names.load()  # Once, for all of them to share.
    os.environ["PYTHONSAFEPATH"] = "1"  # Or a new Python would import the learner's random.py.
    others, inbox = set(multiprocessing.active_children()), context.SimpleQueue()
    executor: Any = ProcessPoolExecutor(cores, context, _join_pool, (inbox,))

    def look_after() -> None:
        """Without fork, the executor may not be watching the process that it started last."""
        if not all(process.is_alive() for process in list(executor._processes.values())):
            raise BrokenProcessPool

    try:
        yield Pool(executor.submit, _report, inbox, look_after)
    except BrokenProcessPool:
        raise Refusal("A process of the sweep was killed. Its finished runs are kept.") from None
    finally:
        for process in set(multiprocessing.active_children()) - others:
            process.kill()
        # If one died in mid-result, the executor would wait for the rest, and Python couldn't exit.
        executor._result_queue._writer.close()
        manager = executor._executor_manager_thread
        executor.shutdown(wait=False)
        if manager:  # If Python exits while this is closing its pipes, it prints a traceback.
            manager.join(2)


_inbox: Any = None


def _join_pool(inbox: Any) -> None:
    global _inbox
    _inbox = inbox
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def _report(update: RunUpdate) -> None:
    _inbox.put(update)
