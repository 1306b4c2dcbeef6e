"""What the app and the worker say to each other."""

from dataclasses import dataclass, field
from typing import Any, ClassVar

from tui.charts.figures import Frame


@dataclass(frozen=True)
class BlockJob:
    """Run a live block, whose controls have been replaced by their values."""

    source: str
    exercise: "Attempt | None" = None
    """The step's exercise, with the code that passed it, if any, for the block to call."""
    probes: tuple[str, ...] = ()
    """Expressions to evaluate once the block has finished."""
    own_code: str = ""
    """Whatever the learner wrote. Jobs share a process only if this is the same."""

    seconds: ClassVar[float] = 10


@dataclass(frozen=True)
class Attempt:
    """Check `own_code` against an exercise's solution. It never shares a process."""

    own_code: str
    function: str
    solution: str
    checks: str
    seed: int
    audit: bool = False
    """Also confirm that the checks catch and name each of the listed mistakes."""

    seconds: ClassVar[float] = 3


@dataclass(frozen=True)
class Lookup:
    """Find the source of the engine's functions that a block uses."""

    source: str
    own_code: str = ""

    seconds: ClassVar[float] = 10


Job = BlockJob | Attempt | Lookup


@dataclass
class Failure:
    message: str
    line: int | None = None
    """Where it happened, in the block or in the learner's code."""
    details: list[tuple[str, str]] = field(default_factory=list)
    diverged: bool = False
    setting: str = ""
    """If the message is a question: the control that answers it."""
    options: dict[str, str] = field(default_factory=dict)
    """The answers to that question, and what each means."""

    def __str__(self) -> str:
        return "\n".join([self.message, *(f"{label}: {text}" for label, text in self.details)])


@dataclass
class Outcome:
    """How a job ended. Each job gets exactly one."""

    frame: Frame = field(default_factory=Frame)
    failure: Failure | None = None
    answers: list[Any] = field(default_factory=list)
    """A value or Failure for each probe, each check that passed, or each source that was found."""


def too_long(seconds: float) -> str:
    return f"Stopped after {seconds:g} seconds without progress. Is there a loop that never ends?"
