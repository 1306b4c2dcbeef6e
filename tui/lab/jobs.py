"""What the app and the worker say to each other."""

from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path
from typing import Any

from tui.charts.figures import Frame

MOST_MEMORY = 2 * 1024**3
TOO_LARGE = "Stopped at 2 GB of memory. Is an array too large, or a list growing for ever?"


@dataclass(frozen=True)
class Allowance:
    """What a worker's jobs may use."""

    cache: Path | None = None
    """The folder for kept results. With none, nothing is kept."""
    cores: int = 1


@dataclass(frozen=True)
class TrainedRun:
    """A finished run of a language model, as the learner's list has it."""

    dataset: str
    path: str
    """The learner's file that it was trained on, or "" for bundled data."""
    encoding: str
    """That file's, if the learner named it."""
    width: int
    params: int
    tokens: float
    seed: int
    loss: float
    curve: list[list[float]]
    """Pairs of tokens seen, and the loss then."""
    model: str
    """The key under which its model was kept."""
    design: dict[str, int] = field(default_factory=dict)
    """A transformer's, as the fields of its `Design`. The one-layer network has none."""
    flop_per_token: float = 0
    """A transformer's, which isn't 6 for each parameter."""
    corpus: dict[str, int | None] = field(default_factory=dict)
    """If it was trained on a `Corpus`: that one's `merges` and `context`."""

    @property
    def flop(self) -> float:
        return (self.flop_per_token or 6 * self.params) * self.tokens


@dataclass(frozen=True)
class LedgerPage:
    """A lesson's ledger, as a job finds it."""

    lesson: str = ""
    seed: int = 0
    entries: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class LedgerEntry:
    lesson: str
    key: str
    value: Any


@dataclass(frozen=True)
class Attempt:
    """Check `own_code` against an exercise's solution. It never shares a process."""

    own_code: str
    function: str
    solution: str
    checks: str
    seed: int
    audit: bool = False
    """Also look for faults in the checks themselves."""
    name: str = ""
    """The exercise, as LESSON/EXERCISE."""
    stand_in: str = ""
    """What a block runs until the learner has passed, if not the solution."""
    expected: str = ""
    """If the solution is withheld, its recorded results. `solution` is then only the starter."""
    folder: str = ""
    """Where it runs, if its lesson has modules or data beside it."""
    library: tuple["Attempt", ...] = ()
    """The earlier exercises that it imports from `mine`, each with the code that passed it."""

    @property
    def sources(self) -> list[str]:
        return [self.own_code, self.solution, self.checks, self.stand_in]

    @property
    def seconds(self) -> float:
        return 30 if self.audit else 3


@dataclass(frozen=True)
class BlockJob:
    """Run a live block, whose controls have been replaced by their values."""

    source: str
    exercise: Attempt | None = None
    """The step's exercise, with the code that passed it, if any, for the block to call."""
    probes: tuple[str, ...] = ()
    """Expressions to evaluate once the block has finished."""
    own_code: str = ""
    """Whatever the learner wrote. Jobs share a process only if this is the same."""
    keep: bool = False
    """Keep the whole outcome."""
    fresh: bool = False
    """Use nothing that was kept before."""
    runs: tuple[TrainedRun, ...] = ()
    """What `my_runs()` gives."""
    ledger: LedgerPage = field(default_factory=LedgerPage)
    library: tuple[Attempt, ...] = ()
    folder: str = ""
    seconds: float = 10

    @property
    def sources(self) -> list[str]:
        return [self.source, *self.exercise.sources] if self.exercise else [self.source]


@dataclass(frozen=True)
class ScratchLine:
    """Run a line among a block's variables, and those of the lines before it."""

    block: BlockJob
    line: str
    width: int
    own_code: str = "whatever was typed at the prompt"
    seconds: float = 10


@dataclass(frozen=True)
class Lookup:
    """Find the source of the engine's functions that a block uses."""

    source: str
    own_code: str = ""
    seconds: float = 10


Job = BlockJob | Attempt | ScratchLine | Lookup


class Command(Enum):
    """For the job that was sent last."""

    PAUSE = "wait at the next show"
    STEP = "go on to the show after that"
    RESUME = "go on"
    CANCEL = "stop"


class Reuse(Enum):
    """How much of an outcome's long work had been kept from before."""

    NONE = ""
    SOME = "partly kept"
    ALL = "kept"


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
    missing_model: str = ""
    """The pretrained model that the block needs, if its only fault is that this isn't here."""
    named_mistake: bool = False
    """Whether the message is that of a `mistake(...)` in the exercise's checks."""

    def __str__(self) -> str:
        return "\n".join([self.message, *(f"{label}: {text}" for label, text in self.details)])


@dataclass
class Outcome:
    """How a job ended. Each job gets exactly one."""

    frame: Frame = field(default_factory=Frame)
    failure: Failure | None = None
    answers: list[Any] = field(default_factory=list)
    """A value or Failure for each probe, each check that passed, or each source that was found."""
    reuse: Reuse = Reuse.NONE
    used_own_code: bool = False
    """Whether the block's exercise function was the learner's."""
    own_parts: list[str] = field(default_factory=list)
    """What it imported from `mine` that the learner wrote."""
    lent_parts: list[str] = field(default_factory=list)
    """What it imported from there that is still the course's."""
    faulty_part: str = ""
    """An earlier exercise of theirs that went wrong here, as LESSON/EXERCISE."""


def too_long(seconds: float) -> str:
    return f"Stopped after {seconds:g} seconds without progress. Is there a loop that never ends?"
