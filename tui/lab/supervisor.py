"""The process that starts runners, watches their memory, and ends them.

It runs no lesson code itself, so it always notices when the app has gone, however that happened,
and takes the runners with it. Where it can fork, it loads NumPy and the engine once for them all.
"""

import contextlib
import faulthandler
import gc
import importlib
import multiprocessing
import os
import signal
from typing import Any

from tui import system
from tui.lab.channel import Channel, Doorway
from tui.lab.jobs import MOST_MEMORY, Failure, Job, Outcome

PRELOADED = ("numpy.random", "tui.lab.runner")


def supervise(address: str) -> None:
    """Obey ("start", n), ("end", n) and ("weigh", n), and send back n if that runner is too big."""
    door = Doorway(address, bytes.fromhex(os.environ.pop("LOGITLAB_SECRET")))
    context: Any = multiprocessing.get_context(system.START_METHOD)
    runners: dict[int, Any] = {}
    if system.START_METHOD == "fork":
        _preload()
    try:
        app = Channel(door, 0)
        while True:
            request, number = app.receive()
            if request == "start":
                runners[number] = context.Process(target=become_runner, args=(door, number))
                runners[number].start()
            elif request == "end":
                _end(runners.pop(number))
            elif system.largest_in_family(runners[number].pid) > MOST_MEMORY:
                app.send(number)
    finally:
        for runner in runners.values():
            _end(runner)
        os._exit(0)


def _preload() -> None:
    faulthandler.dump_traceback_later(60, exit=True)  # An edited engine may never finish loading.
    for module in PRELOADED:
        with contextlib.suppress(Exception):  # A runner will meet the error too, and report it.
            importlib.import_module(module)
    faulthandler.cancel_dump_traceback_later()
    gc.freeze()  # Otherwise a collection in a runner would copy every shared page.


def become_runner(door: Doorway, number: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    system.restrain_this_process(MOST_MEMORY)
    try:
        from tui.lab.runner import Runner
    except Exception as error:
        failure = Failure(f"The engine can't be loaded. {type(error).__name__}: {error}")
        app = Channel(door, number)
        while True:
            if isinstance(app.receive(), Job):
                app.send(Outcome(failure=failure))
    Runner(Channel(door, number)).serve()


def _end(runner: Any) -> None:
    if runner.pid:
        with contextlib.suppress(OSError):  # Whatever goes wrong, the others must still be ended.
            system.end_family(runner.pid)
        runner.kill()
        runner.join(1)
