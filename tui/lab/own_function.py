"""The function that a block gets for its step's exercise."""

from collections.abc import Callable
from typing import Any

from tui.lab.faults import OWN, define
from tui.lab.jobs import Attempt


def function_for_block(passed: Attempt) -> tuple[Callable[..., Any], bool]:
    """The function, and whether it is the learner's. Without code of theirs, it is the solution."""
    return define(passed.function, passed.own_code or passed.solution, OWN), bool(passed.own_code)
