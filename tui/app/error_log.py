"""A record of errors that nobody expected."""

import contextlib
import time
import traceback

from tui import __version__
from tui.learner.folders import state_folder

MOST_BYTES = 1_000_000


def log_error(error: BaseException) -> str:
    """Write the error down, and return what to tell the user."""
    path = state_folder() / "errors.log"
    message = (
        f"Something went wrong ({type(error).__name__}: {str(error)[:150]}). Your work is safe."
    )
    with contextlib.suppress(OSError):
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        if path.exists() and path.stat().st_size > MOST_BYTES:
            path.replace(path.with_suffix(".old.log"))
        with open(path, "a", encoding="utf-8", errors="replace") as log:
            print(time.strftime("%Y-%m-%d %H:%M:%S"), f"Logit Lab {__version__}", file=log)
            traceback.print_exception(error, file=log)
        message += f" The details are in {path}."
    return message
