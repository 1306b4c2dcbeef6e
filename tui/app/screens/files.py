"""Choosing a file to read, and saving one without overwriting anything unasked."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from shlex import quote

from tui.app.screens.menu import Finder, Item
from tui.app.screens.view import Key, View
from tui.app.widgets.prompt import Prompt
from tui.charts.cells import Row, shown


class FileChooser(Finder):
    """A path that is typed, with the entries that could complete it."""

    def __init__(self, start: str, accept: Callable[[str], None]) -> None:
        super().__init__()
        self.accept = accept
        self.folder = os.path.dirname(start) or os.getcwd()

    def heading(self) -> tuple[str, Row]:
        return self.title_with_typing("Choose a file")

    def items(self, width: int) -> list[Item]:
        typed = os.path.expanduser(self.typed.strip().strip("'\""))
        folder, start = os.path.split(os.path.join(self.folder, typed))
        items = [Item([[], [(shown(os.path.normpath(folder), self.look), "dim")]])]
        try:
            names = [n for n in ["..", *os.listdir(folder)] if n.lower().startswith(start.lower())]
        except OSError as error:
            return [*items, Item([[(f"{error.strerror}.", "bad")]])]
        names = [n for n in names if n == ".." or start.startswith(".") or not n.startswith(".")]
        for name in sorted(names, key=lambda name: (name != start, name.lower()))[:500]:
            path = os.path.normpath(os.path.join(folder, name))
            is_folder = os.path.isdir(path)
            row = [(shown(name, self.look) + "/" * is_folder, "accent" * is_folder)]
            items.append(Item([row], partial(self._enter if is_folder else self._take, path)))
        return items if names else [*items, Item([[("No file here starts like that.", "dim")]])]

    def _enter(self, folder: str) -> None:
        self.folder = folder
        self.retype("")

    def _take(self, path: str) -> None:
        self.app.pop_screen()
        self.accept(path)


def save_as(view: View, suggestion: str, text: str, then: str = "") -> None:
    """Ask for a name, and write `text` there. `then` is said afterwards, with {} for the path."""

    def write(path: Path, mode: str) -> None:
        try:
            with open(path, mode, encoding="utf-8", errors="replace", newline="") as file:
                file.write(text)
        except FileExistsError:
            replace = Key("y", partial(write, path, "w"), hint="y:replace it")
            view.offer(f"{path} exists already.", replace, Key("n", ask, hint="n:another name"))
        except OSError as error:
            view.say(f"{path} wasn't saved: {error.strerror}.", "bad")
        else:
            view.say(f"Saved {path}. {then.replace('{}', quote(str(path)))}", "good")

    def accept(name: str) -> None:
        if not name.strip():
            raise ValueError("Type a name for the file.")
        write(Path(os.path.expanduser(name.strip())).absolute(), "x")

    def ask() -> None:
        view.prompt = Prompt("Save as", accept, suggestion, "Enter saves, Esc cancels")

    ask()
