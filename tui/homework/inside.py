"""What runs in the sandbox. It is told the inputs, and never the right results.

For each line of JSON that it reads, a new process runs that code and writes a line of results.
"""

import json
import os
import resource
import sys
from typing import Any

import numpy.random  # noqa: F401  Loaded once, and not in each process.

from tui.lab.cases import Checks
from tui.lab.faults import OWN, define, explain
from tui.lab.jobs import Attempt
from tui.lab.library import Library
from tui.lab.recording import frozen
from tui.lab.surroundings import enter

NOBODY = 65534
MOST_MEMORY, CPU_SECONDS = 2**31, 8
NO_MORE_TASKS = 3


def serve() -> None:
    if os.getuid() == 0:  # Limits don't bind root.
        os.setgid(NOBODY)
        os.setgroups([])
        os.setuid(NOBODY)
    replies, nowhere = open(os.dup(1), "w"), os.open(os.devnull, os.O_WRONLY)  # noqa: SIM115
    os.dup2(nowhere, 1)
    os.dup2(nowhere, 2)
    print("ready", file=replies, flush=True)
    while os.fork():
        if os.wait()[1]:
            return
    if not (line := sys.stdin.readline()):
        os._exit(NO_MORE_TASKS)
    for limit, most in {
        resource.RLIMIT_CPU: CPU_SECONDS,
        resource.RLIMIT_AS: MOST_MEMORY,
        resource.RLIMIT_NPROC: 0,
        resource.RLIMIT_FSIZE: 0,
        resource.RLIMIT_CORE: 0,
    }.items():
        resource.setrlimit(limit, (most, most))
    sys.stdin = open(os.devnull)  # noqa: SIM115
    print(json.dumps(respond(json.loads(line))), file=replies, flush=True)
    os._exit(0)


def respond(task: dict[str, Any]) -> list[dict[str, Any]]:
    """A result for each case, up to the first error."""
    results: list[dict[str, Any]] = []
    try:
        if task["folder"]:
            enter(task["folder"])
        parts = [Attempt(code, name, "", "", 0) for name, code in task["library"].items()]
        with Library(parts, checked=False).installed():
            checks = Checks(Attempt("", task["function"], task["starter"], task["checks"], 0))
            function = define(task["function"], task["code"], OWN)
            for seed in task["seeds"]:
                for _, response in checks.responses(function, seed):
                    if response.raised:
                        raise response.value
                    results.append({"gave": frozen((response.value, response.gradients))})
    except BaseException as error:
        failure = explain(error)
        line = f" (line {failure.line})" if failure.line else ""
        results.append({"error": f"{failure.message}{line}"})
    return results
