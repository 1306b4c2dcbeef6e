"""Screens with an editor: what they share, and the one for a live block."""

import contextlib
import os
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from textual import events
from textual.app import ComposeResult, SuspendNotSupported

from tui.app.screens.view import Key, View
from tui.app.widgets.editor import MOST_CHARACTERS, Editor
from tui.charts.cells import Row
from tui.course.controls import Code
from tui.learner.bench import Bench
from tui.learner.progress import Record

if TYPE_CHECKING:
    from tui.app.course_app import LogitLab


class EditorScreen(View):
    """Edits one entry of the learner's progress, which is saved as they type."""

    app: "LogitLab"
    AUTO_FOCUS = "Editor"

    def __init__(self, record: Record, kind: str, id: str, original: str) -> None:
        super().__init__()
        self.record, self.entry, self.original = record, (kind, id), original
        record.progress.store.open_draft(record.key(kind, id))
        self.editor = Editor(record.get(kind, id, original))

    def on_mount(self) -> None:
        self.set_focus(self.editor)

    def keys(self) -> list[Key]:
        return self.choices or list(self.own_keys())  # Letters are for typing here.

    def lay_out(self, width: int, height: int) -> None:
        self.editor.dress(self.look)

    def editing_keys(self) -> Iterator[Key]:
        yield Key("escape", self.app.pop_screen, hint="Esc:back")
        yield Key("ctrl+o", self._open_elsewhere, hint="^O:$EDITOR")
        yield Key("ctrl+l", self._reset, hint="^L:reset")
        yield Key("ctrl+z", self.editor.undo, hint="^Z:undo")

    async def press(self, event: events.Key) -> None:
        with self._editing():
            await super().press(event)

    async def unclaimed(self, event: events.Key) -> None:
        await self.editor.press(event)

    def type_into(self, text: str) -> None:
        with self._editing():
            self.editor.type(text)

    @contextlib.contextmanager
    def _editing(self) -> Iterator[None]:
        before = self.editor.text
        try:
            yield
        except ValueError as error:
            self.say(str(error), "bad")
        if self.editor.text != before:
            self.keep(self.editor.text)

    def keep(self, text: str) -> None:
        self.record.set(*self.entry, None if text == self.original else text)

    def _reset(self) -> None:
        def reset() -> None:
            self.editor.rewrite(self.original)

        self.offer("Go back to the original code?", Key("y", reset, hint="y:reset"))

    def _open_elsewhere(self) -> None:
        installed = filter(shutil.which, ("nano", "vi"))
        command = os.environ.get("VISUAL") or os.environ.get("EDITOR") or next(installed, "vi")
        try:
            with tempfile.TemporaryDirectory(prefix="logitlab-") as folder:
                path = Path(folder, f"{self.entry[1]}.py")
                path.write_text(self.editor.text, encoding="utf-8")
                words = [*shlex.split(command), str(path)]
                if not shutil.which(words[0]):
                    raise OSError(0, "there is no such program")
                with self.app.suspend():
                    text = self._follow(subprocess.Popen(words), path)
        except (OSError, SuspendNotSupported) as error:
            reason = getattr(error, "strerror", error)
            return self.say(f"{command} didn't start: {reason}. Set EDITOR to your editor.", "bad")
        self.editor.rewrite(text)

    def _follow(self, editor: "subprocess.Popen[bytes]", path: Path) -> str:
        """Wait for the editor, and keep each of its saves, in case the connection drops."""
        text, done = self.editor.text, False
        while not done:
            if self.app.leaving:
                editor.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                done = editor.wait(0.3) is not None
            with (
                contextlib.suppress(OSError),
                open(path, encoding="utf-8-sig", errors="replace") as f,
            ):
                text = f.read(20 * MOST_CHARACTERS)
            self.keep(text)
            self.record.progress.store.save()
        return text


class BlockScreen(EditorScreen):
    def __init__(self, bench: Bench, on_edit: Callable[[], None]) -> None:
        super().__init__(bench.record, "edit", bench.block.id, bench.block.code.source)
        self.on_edit, self._opened_with = on_edit, self.editor.text

    def body(self) -> ComposeResult:
        yield self.editor

    def heading(self) -> tuple[str, Row]:
        return f"Editing {self.record.lesson.id}/{self.entry[1]}", [("saved as you type", "dim")]

    def own_keys(self) -> Iterator[Key]:
        yield Key("ctrl+r", self._run, hint="^R:run")
        yield Key("escape", self._close, hint="Esc:back")
        yield from (key for key in self.editing_keys() if key.keys != "escape")

    def _run(self) -> None:
        try:
            Code(self.editor.text)
        except SyntaxError as error:
            self.editor.move_cursor(((error.lineno or 1) - 1, (error.offset or 1) - 1))
            self.say(f"Line {error.lineno}: {error.msg}.", "bad")
        else:
            self._close()

    def _close(self) -> None:
        if self.editor.text != self._opened_with:
            self.on_edit()
        self.app.pop_screen()
