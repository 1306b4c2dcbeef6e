"""Running a lesson's code among the modules and data that lie beside it."""

import contextlib
import os
import sys
from collections.abc import Iterator


def enter(folder: str) -> None:
    """The folder comes last on the path, so that nothing in it shadows a module of ours."""
    sys.path.append(folder)
    sys.dont_write_bytecode = True  # That would be a change to the course, and need consent anew.
    os.chdir(folder)


@contextlib.contextmanager
def inside(folder: str) -> Iterator[None]:
    if not folder:
        yield
        return
    path, no_bytecode, before = sys.path[:], sys.dont_write_bytecode, os.sep
    with contextlib.suppress(OSError):
        before = os.getcwd()
    try:
        enter(folder)
        yield
    finally:
        sys.path[:], sys.dont_write_bytecode = path, no_bytecode
        with contextlib.suppress(OSError):
            os.chdir(before)
