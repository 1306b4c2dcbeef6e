"""The learner's library: every part, and which are theirs so far."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from textual.geometry import Region
from textual.widget import Widget

from tui.app.context import AppContext
from tui.app.drawing.code import code_rows
from tui.app.screens.menu import Menu
from tui.app.screens.view import Prompt
from tui.app.shortcuts import Shortcut
from tui.app.widgets.choice_list import MenuItem
from tui.app.widgets.rows import RowView
from tui.charts.cells import Row, indented, meter, shown, spread, wrap
from tui.course.library import LibraryPart
from tui.learner.learner import Learner
from tui.text import counted

LIST_WIDTH = 30


class LibraryScreen(Menu):
    def __init__(
        self, context: AppContext, learner: Learner, write: Callable[[LibraryPart], None]
    ) -> None:
        self.learner, self.library, self.write = learner, learner.library, write
        self.parts = self.library.parts()
        own = [index for index, part in enumerate(self.parts) if self.library.code_of(part)]
        super().__init__(context, max(own, default=0))
        self.detail = RowView()

    def widgets(self) -> Iterable[Widget]:
        return [self.choice_list, self.detail]

    def heading(self) -> tuple[str, Row]:
        codes = [code for part in self.parts if (code := self.library.code_of(part))]
        bar = meter(len(codes) / max(len(self.parts), 1), "good", self.colours)
        lines = counted(sum(map(_count_lines, codes)), "line")
        words = f" {len(codes)} of {len(self.parts)} parts, {lines}"
        return "Your library", [*bar, (words, "dim")]

    def list_region(self) -> Region:
        return self.body.split_vertical(LIST_WIDTH)[0]

    def own_keys(self) -> Iterator[Shortcut]:
        yield Shortcut("escape L", self.close, "go back", "back")
        yield from self.list_keys("write")
        yield Shortcut("w", self._ask_where, "export it as a project", "export", self.parts)

    def items(self, width: int) -> list[MenuItem]:
        items = [] if self.parts else [MenuItem([[("No exercises here.", "dim")]])]
        for part in self.parts:
            theirs = self.library.code_of(part)
            mark = ("● ", "good") if theirs else ("· ", "dim")
            name = (shown(part.name, self.colours), "bold" if theirs else "dim")
            lesson = (f" {self.learner.course.number(part.lesson)} ", "dim")
            items.append(
                MenuItem([spread([mark, name], [lesson], width)], partial(self.write, part))
            )
        return items

    def draw_body(self) -> None:
        if not self.parts:
            return
        region, theme = self.body.split_vertical(LIST_WIDTH)[1], self.colours
        part, width = self.parts[self.choice_list.cursor], min(region.width - 3, 90)
        code, course = self.library.code_of(part), self.learner.course
        whose = ("Yours. ", "good bold") if code else ("The course's, until you write it. ", "warn")
        about = f"From lesson {course.number(part.lesson)}, {part.lesson.title}."
        if users := [course.number(lesson) for lesson in self.library.users_of(part)]:
            about += (
                f" Run again in {'lesson' if len(users) == 1 else 'lessons'} {', '.join(users)}."
            )
        rows = wrap([whose, (about, "dim")], width, theme)
        rows += [*code_rows(f"from mine import {part.name}", width, theme), []]
        rows += code_rows(code or part.exercise.starter, width, theme)
        if len(rows) > region.height:
            rows[region.height - 1 :] = [[("… Enter opens all of it", "dim")]]
        self.detail.show(indented(rows, [("  ", "")]), region, theme)

    def _ask_where(self) -> None:
        self.ask(Prompt("A new folder", self._export, "export", replaceable=True), "my-library")

    def _export(self, name: str) -> None:
        def report(result: int | Exception) -> None:
            if isinstance(result, Exception):
                self.say(str(result), "bad")
            else:
                self.say(f"Wrote {folder}, with {counted(result, 'part')} of yours.", "good")
            self.context.redraw()

        if not name.strip():
            raise ValueError("Type a name for the folder.")
        try:
            folder = Path(os.path.expanduser(name.strip())).absolute()
        except FileNotFoundError:
            raise ValueError("The working folder has gone. Give a whole path.") from None
        self.library.export(folder, self.learner.worker.errand, report)


def _count_lines(code: str) -> int:
    return sum(bool(line.strip()) for line in code.splitlines())
