"""What a lesson is made of. Prose is kept as markdown, and `line` is a place in the file."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from tui.course.arithmetic import read_answer
from tui.course.controls import Code, Value
from tui.importing.numerals import read_number
from tui.lab.jobs import Attempt, BlockJob

T = TypeVar("T")


@dataclass
class Block:
    id: str
    line: int
    code: Code
    after: "Block | None" = None
    """An earlier block, whose settings this one starts from once the learner has changed them."""
    keep: bool = False
    """Whether its whole result is kept, so that the same settings never run twice."""


@dataclass
class Option:
    text: str
    right: bool
    feedback: str


@dataclass
class Question:
    id: str
    line: int
    prompt: str
    options: list[Option]
    within: float | None = None
    """If set, the learner types a number, and it counts as the nearest option within this."""
    variants: list["Question"] = field(default_factory=list)
    """The same idea with other numbers, to be asked in review."""
    is_original: bool = True
    withheld: bool = False
    """Whether this copy of the lesson doesn't say which answer is right."""

    @property
    def right(self) -> Option:
        """If the answer is withheld, an option that no answer amounts to."""
        return next((option for option in self.options if option.right), Option("", True, ""))

    def match(self, given: str) -> Option | None:
        """The option that an answer amounts to. A ValueError if a number was wanted."""
        if self.within is None:
            return next((option for option in self.options if option.text == given), None)

        value, bare = read_answer(given), read_answer(given.strip().rstrip("%"))

        def distance(option: Option) -> float:
            readings = [value, bare, bare / 100] if option.text.endswith("%") else [value, bare]
            return min(abs(reading - read_number(option.text)) for reading in readings)

        if not self.options:
            return None
        nearest = min(self.options, key=lambda option: (distance(option), not option.right))
        return nearest if distance(nearest) <= self.within * (1 + 1e-9) else None


@dataclass
class Goal:
    id: str
    line: int
    text: str
    when: str
    at: list[str]


@dataclass
class Exercise:
    id: str
    line: int
    function: str
    starter: str
    hints: list[str] = field(default_factory=list)
    solution: str = ""
    checks: str = ""
    hidden_checks: str = ""
    """Further checks, which only `grade` and `check` run."""
    expected: str = ""
    """In place of a solution: what that gave on the checks' inputs, as JSON."""
    name: str = ""
    """As LESSON/EXERCISE."""
    repair: bool = False
    """Whether its starter is broken code to mend. That runs until it is, and joins no library."""

    def attempt(self, code: str, seed: int, audit: bool = False) -> Attempt:
        stand_in = self.starter if self.repair else ""
        solution, checks = self.solution or self.starter, self.checks
        if audit and self.hidden_checks:
            checks += f"\n{self.hidden_checks}"
        return Attempt(
            code, self.function, solution, checks, seed, audit, self.name, stand_in, self.expected
        )


@dataclass
class Claim:
    """A number that the prose quotes from an experiment."""

    line: int
    quoted: str
    expression: str
    block: str | None
    at: list[str]
    rough: bool


Part = str | Block | Question | Goal | Exercise


@dataclass
class Step:
    title: str
    line: int
    parts: list[Part] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    id: str = ""
    instruction: str = ""
    """What to do with the controls. It is shown beside them, and not among the parts."""
    primers: list[str] = field(default_factory=list)
    """The ids of the primers that explain what it assumes."""

    def all(self, kind: type[T]) -> list[T]:
        return [part for part in self.parts if isinstance(part, kind)]

    @property
    def block(self) -> Block | None:
        return next(iter(self.all(Block)), None)

    @property
    def exercise(self) -> Exercise | None:
        return next(iter(self.all(Exercise)), None)

    def experiment(
        self,
        settings: Mapping[str, Value],
        probes: tuple[str, ...] = (),
        edited: Code | None = None,
        passed: str = "",
    ) -> BlockJob:
        """The job that runs this step's block, or the learner's edit of it.

        `passed` is the learner's answer to the step's exercise, which replaces the solution.
        """
        block, exercise = self.all(Block)[0], self.exercise
        code = edited or block.code
        attempt = exercise.attempt(passed, seed=0) if exercise else None
        own_code = (edited.source if edited else "") + passed
        return BlockJob(code.with_settings(settings), attempt, probes, own_code, block.keep)


@dataclass(frozen=True, order=True)
class Problem:
    path: Path
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}"


@dataclass(frozen=True)
class Surroundings:
    """An author's folder that holds modules or data as well as lessons."""

    folder: Path
    digest: str


@dataclass
class Lesson:
    id: str
    path: Path
    title: str = ""
    summary: str = ""
    part: str = ""
    steps: list[Step] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    is_primer: bool = False
    bundled: bool = False
    surroundings: Surroundings | None = None

    def all(self, kind: type[T]) -> list[T]:
        return [part for step in self.steps for part in step.all(kind)]

    def find(self, id: str) -> int | None:
        """The index of the step that is called `id`, or holds something that is."""
        for index, step in enumerate(self.steps):
            if id in (step.id, *(part.id for part in step.parts if not isinstance(part, str))):
                return index
        return None

    @property
    def code(self) -> list[str]:
        """All that opening this lesson could run."""
        code = [block.code.source for block in self.all(Block)]
        code += [goal.when for goal in self.all(Goal)]
        code += [text for e in self.all(Exercise) for text in (e.starter, e.solution, e.checks)]
        return code

    @property
    def digest(self) -> str:
        """Stands for that code, and for the files beside it."""
        code = [*self.code, self.surroundings.digest] if self.surroundings else self.code
        return hashlib.sha256(repr(code).encode()).hexdigest()
