"""An attempt with a short limit. A runner imports this module to unpickle one."""

from tui.lab.jobs import Attempt


class HastyAttempt(Attempt):
    seconds = 0.3
