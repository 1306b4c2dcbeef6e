"""The scratch prompt: lines of Python, run among the variables that a block left."""

import ast
import inspect
from typing import Any

import numpy as np

from tui.charts.figures import Frame
from tui.lab.block import Audience, scope_for
from tui.lab.faults import BLOCK, OWN, execute
from tui.lab.jobs import Allowance, Outcome, ScratchLine
from tui.lab.library import Library
from tui.lab.own_function import function_for_block


class Scratchpad:
    """It lasts as long as its runner."""

    def __init__(self, job: ScratchLine) -> None:
        self.library = Library(job.block.library)
        self.scope: dict[str, Any] = {}
        self.names: list[str] | None = None
        """The block's own variables, once it has run."""

    def run(self, job: ScratchLine, allowance: Allowance, audience: Audience) -> Outcome:
        """The answers name the block's variables, if this line had to run the block first."""
        given, _, _ = scope_for(job.block, allowance, audience)
        answers = []
        with self.library.installed():
            if self.names is None:
                answers = self.names = self._run_block(job, given, audience)
            self.scope["show"] = audience.show
            tree = ast.parse(job.line, OWN)
            if tree.body and isinstance(last := tree.body[-1], ast.Expr):
                tree.body[-1] = ast.copy_location(
                    ast.Assign([ast.Name("_", ast.Store())], last.value), last
                )
                self.scope["_"] = None
            execute(job.line, OWN, self.scope, ast.fix_missing_locations(tree))
            if (value := self.scope.pop("_", None)) is not None:
                with np.printoptions(precision=4, suppress=True, threshold=60, linewidth=job.width):
                    print(repr(value.item() if isinstance(value, np.generic) else value))
        frame = audience.last_frame()
        return Outcome(Frame() if frame.progress is not None else frame, answers=answers)

    def _run_block(self, job: ScratchLine, given: dict[str, Any], audience: Audience) -> list[str]:
        def only_progress(*_: Any, progress: Any = None, **__: Any) -> None:
            audience.show(progress=progress or 0)

        self.scope.update(given, np=np, show=only_progress)
        if exercise := job.block.exercise:
            self.scope[exercise.function], _ = function_for_block(exercise)
        try:
            execute(job.block.source, BLOCK, self.scope)
        except Exception as error:
            print(f"The experiment stopped early: {error}")
        own = {n: v for n, v in self.scope.items() if n not in given and not n.startswith("_")}
        return [
            name for name, value in own.items() if not (callable(value) or inspect.ismodule(value))
        ]
