"""Choosing a file to read, and saving one without overwriting anything unasked."""

import os
from collections.abc import Callable
from functools import partial

from tui.app.context import AppContext
from tui.app.screens.menu import Finder
from tui.app.screens.view import Prompt, View
from tui.app.shortcuts import Shortcut
from tui.app.widgets.choice_list import MenuItem
from tui.charts.cells import shown, wrap

MOST_LISTED = 300


class FileChooser(Finder):
    """A path that is typed, with the entries that could complete it."""

    TITLE_TEXT = "Choose a file"

    def __init__(self, context: AppContext, start: str, accept: Callable[[str], None]) -> None:
        super().__init__(context)
        self.accept = accept
        try:
            self.folder = os.path.dirname(start) or os.getcwd()
        except FileNotFoundError:
            self.folder = os.path.expanduser("~")
            self.say("The working folder has gone, so this is your home folder.", "warn")

    def items(self, width: int) -> list[MenuItem]:
        theme, typed = self.colours, os.path.expanduser(self.typed.strip().strip("'\""))
        folder, start = os.path.split(os.path.join(self.folder, typed))
        items = [MenuItem([[], *wrap([(os.path.normpath(folder), "dim")], width, theme)])]
        try:
            names = [n for n in ["..", *os.listdir(folder)] if _completes(n, start)]
        except OSError as error:
            return [*items, MenuItem([[(f"{error.strerror}.", "bad")]])]
        for name in sorted(names, key=lambda name: (name != start, name.lower()))[:MOST_LISTED]:
            path = os.path.normpath(os.path.join(folder, name))
            if os.path.isdir(path):
                row, action = [(shown(name, theme) + os.sep, "accent")], self._enter
            else:
                row, action = [(shown(name, theme), "")], self._take
            items.append(MenuItem([row], partial(action, path)))
        if not names:
            items.append(MenuItem([[("No file here starts like that.", "dim")]]))
        elif len(names) > MOST_LISTED:
            items.append(MenuItem([[(f"… and {len(names) - MOST_LISTED} more. Type on.", "dim")]]))
        return items

    def _enter(self, path: str) -> None:
        self.folder = path
        self.input.begin("")
        self.choice_list.cursor = 0

    def _take(self, path: str) -> None:
        self.accept(path)
        self.close()


def _completes(name: str, start: str) -> bool:
    hidden = name.startswith(".") and name != ".." and not start.startswith(".")
    return name.lower().startswith(start.lower()) and not hidden


def save_as(
    view: View, suggestion: str, text: str, then: Callable[[str], str] = lambda _: ""
) -> None:
    """Ask for a name, and write `text` there. `then` gives what to say afterwards of that path."""

    def write(name: str, mode: str) -> None:
        try:
            path = os.path.abspath(os.path.expanduser(name))
            with open(path, mode, encoding="utf-8", errors="replace", newline="") as file:
                file.write(text)
        except FileExistsError:
            replace = Shortcut("y", partial(write, name, "w"), hint="replace it")
            view.offer(f"{path} exists already.", replace, Shortcut("n", ask, hint="another name"))
        except FileNotFoundError:
            view.say(f"{name} wasn't saved: its folder isn't there. Try a whole path.", "bad")
        except OSError as error:
            view.say(f"{name} wasn't saved: {error.strerror}.", "bad")
        else:
            view.say(f"Saved {path}. {then(path)}", "good")

    def accept(name: str) -> None:
        if not name.strip():
            raise ValueError("Type a name for the file.")
        write(name.strip(), "x")

    def ask() -> None:
        view.ask(Prompt("Save as", accept, "save", replaceable=True), suggestion)

    ask()
