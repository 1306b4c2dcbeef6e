"""The module `mine`: the learner's passed exercises, with solutions in place of the rest."""

import contextlib
import linecache
import sys
import traceback
from collections.abc import Iterator, Sequence
from dataclasses import replace
from types import ModuleType
from typing import Any

from tui.lab.faults import define, explain
from tui.lab.grading import Grader
from tui.lab.jobs import Attempt, Failure, Outcome
from tui.lab.own_function import part_for_library

NAME = "mine"


def file_of(name: str) -> str:
    return f"<your {name}>"


class Library:
    """Each part is defined when it is first imported."""

    def __init__(self, parts: Sequence[Attempt], checked: bool = True) -> None:
        """Unless `checked`, the learner's code is taken as it is, with no guard."""
        self.parts, self.checked = {part.function: part for part in parts}, checked
        self.own: list[str] = []
        self.lent: list[str] = []
        self.faulty = ""
        """The exercise whose code the solution had to take over from, as LESSON/EXERCISE."""
        self.module = ModuleType(NAME)
        vars(self.module).update(__getattr__=self._define, __all__=list(self.parts))
        vars(self.module)["made_from"] = tuple(parts)  # For the keys of kept results.
        self._defining: set[str] = set()

    @contextlib.contextmanager
    def installed(self) -> Iterator["Library"]:
        before, sys.modules[NAME] = sys.modules.get(NAME), self.module
        try:
            yield self
        finally:
            if before:
                sys.modules[NAME] = before
            else:
                sys.modules.pop(NAME, None)

    def _define(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if name not in self.parts or name in self._defining:
            raise ValueError(f"Your library has no {name} at this point in the course. L lists it.")
        part = self.parts[name]
        earlier = tuple(self.parts.values())[: list(self.parts).index(name)]
        self._defining.add(name)
        try:
            if self.checked:
                value, theirs = part_for_library(
                    replace(part, library=earlier), file_of(name), lambda: self.note_fault(part)
                )
            else:
                value, theirs = define(name, part.own_code, file_of(name)), True
        finally:
            self._defining.remove(name)
        (self.own if theirs else self.lent).append(name)
        setattr(self.module, name, value)
        return value

    def note_fault(self, part: Attempt) -> None:
        self.faulty = self.faulty or part.name

    def sign(self, outcome: Outcome) -> Outcome:
        """Say in the outcome whose code it came from."""
        outcome.own_parts, outcome.lent_parts = list(self.own), list(self.lent)
        outcome.faulty_part = outcome.faulty_part or self.faulty
        return outcome

    def blame(self, error: BaseException, failure: Failure) -> None:
        """If the error arose inside a part that the learner wrote, name that part."""
        files = {file_of(name): name for name in self.own}
        for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
            if name := files.get(frame.f_code.co_filename):
                code = linecache.getline(frame.f_code.co_filename, line).strip()
                failure.message = f"In your {name}: {failure.message}"
                failure.details.insert(0, (f"its line {line}", code))
                self.faulty = self.parts[name].name
                return


def grade(attempt: Attempt, library: Library) -> Outcome:
    """If the attempt fails only because of an earlier part of theirs, the verdict says so."""
    outcome = _graded(attempt)
    for name in library.own if outcome.failure else []:
        parts = [replace(p, own_code="") if p.function == name else p for p in attempt.library]
        with Library(parts).installed(), contextlib.redirect_stdout(None):
            if _graded(attempt).failure:
                continue
        assert outcome.failure
        outcome.failure.message = (
            f"This code is right, but your earlier {name} fails on these inputs. "
            f"({outcome.failure.message})"
        )
        outcome.faulty_part = library.parts[name].name
        break
    return library.sign(outcome)


def _graded(attempt: Attempt) -> Outcome:
    try:
        return Grader(attempt).grade()
    except Exception as error:  # The checks and the solution use the library too.
        return Outcome(failure=explain(error))
