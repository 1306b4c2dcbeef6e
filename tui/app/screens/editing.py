"""Screens with an editor: what they share, and the one for a live block."""

import asyncio
import contextlib
import signal
import time
from collections.abc import Iterable, Iterator
from functools import partial

from textual import events
from textual.app import SuspendNotSupported
from textual.widget import Widget

from tui import system
from tui.app.context import AppContext
from tui.app.screens.view import View
from tui.app.shortcuts import Shortcut
from tui.app.widgets.editor import Editor
from tui.app.widgets.rows import place
from tui.charts.cells import Row
from tui.course.controls import Code
from tui.errors import Refusal
from tui.learner.drafts import Draft

NOT_FOUND = (126, 127, 9009)  # What shells exit with when they can't start a program.
AT_ONCE = 2  # Seconds. An editor that ends sooner has probably opened a window of its own.


class EditorScreen(View):
    def __init__(self, context: AppContext, draft: Draft) -> None:
        super().__init__(context)
        self.draft, self.editor = draft, Editor(draft.text)
        self._written = self.editor.text

    def on_mount(self) -> None:
        place(self.editor, self.body)
        self.set_focus(self.editor)
        self._follow_outside()

    def on_unmount(self) -> None:
        self.context.cancel(f"outside {id(self)}")

    def takes_letters(self) -> bool:
        return True

    def editing_keys(self) -> Iterator[Shortcut]:
        yield Shortcut("escape", self.close, hint="back")
        yield Shortcut("ctrl+o", self._open_outside, hint="$EDITOR")
        yield Shortcut("ctrl+l", self._offer_reset, hint="reset")
        yield Shortcut("ctrl+z", self.editor.undo, hint="undo")

    async def unclaimed(self, event: events.Key) -> None:
        await self.editor.press(event)

    def type_into(self, text: str) -> None:
        self.editor.type(text)

    def update(self) -> None:
        self.editor.use_theme(self.colours)
        if self.editor.text != self._written:
            self.write_draft()

    def write_draft(self) -> None:
        self._written = self.editor.text
        self.draft.write(self._written)

    def _offer_reset(self) -> None:
        reset = partial(self.editor.rewrite, self.draft.original)
        self.offer("Go back to the original code?", Shortcut("y", reset, hint="reset"))

    # The learner's own editor.

    def _follow_outside(self) -> None:
        """An editor with a window of its own can save the file at any time."""
        if self.draft.take_back():
            self.editor.rewrite(self.draft.text)
            self.say("Read what you saved in your editor. Ctrl+Z takes it back.")
            self.context.redraw()
        if self.draft.record.outside_digest:
            self.context.after(f"outside {id(self)}", 0.3, self._follow_outside)

    def _open_outside(self) -> None:
        self.context.unfinished.append(self._edit_outside())

    async def _edit_outside(self) -> None:
        name, started = system.editor_name(), time.monotonic()
        self.context.cancel(f"outside {id(self)}")
        self.write_draft()
        try:
            path = str(self.draft.hand_out())
            with self.app.batch_update(), self.app.suspend(), _ignoring_keyboard_signals():
                status = await self._wait_for_editor(path)
        except (OSError, SuspendNotSupported) as error:
            raise Refusal(f"{name} didn't start: {getattr(error, 'strerror', error)}.") from None
        unchanged = self.draft.text == self._written
        if not unchanged:
            self.editor.rewrite(self.draft.text)
        self.refresh(layout=True)
        self._follow_outside()
        if status in NOT_FOUND:
            self.say(f"{name} didn't start. Set EDITOR to your editor.", "bad")
        elif status < 0 or status in (130, 131):
            self.say(f"{name} was interrupted. Anything that it had saved is here.", "warn")
        elif status:
            self.say(f"{name} ended with status {status}. Anything that it saved is here.", "warn")
        elif unchanged and time.monotonic() - started < AT_ONCE:
            self.say(f"{name} has {path}. Whenever you save it there, it appears here.")

    async def _wait_for_editor(self, path: str) -> int:
        """Each of its saves is kept at once, in case the connection drops."""
        try:
            editor = system.start_editor(path)
        except OSError:  # Raising here would leave the app suspended.
            return NOT_FOUND[0]
        while True:
            status = editor.poll()
            self.draft.take_back()
            if status is not None:
                return status
            if self.context.leaving:
                editor.terminate()
            await asyncio.sleep(0.05)


@contextlib.contextmanager
def _ignoring_keyboard_signals() -> Iterator[None]:
    """While another program has the terminal, Ctrl+C and its like are meant for that."""
    numbers = [getattr(signal, n) for n in ("SIGINT", "SIGQUIT", "SIGBREAK") if hasattr(signal, n)]
    before = {number: signal.signal(number, lambda *_: None) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


class BlockScreen(EditorScreen):
    def widgets(self) -> Iterable[Widget]:
        return [self.editor]

    def heading(self) -> tuple[str, Row]:
        return f"Editing {self.draft.name}", [("saved as you type", "dim")]

    def own_keys(self) -> Iterator[Shortcut]:
        yield Shortcut("ctrl+r", self._run, hint="run")
        yield from self.editing_keys()

    def draw_body(self) -> None:
        place(self.editor, self.body)

    def _run(self) -> None:
        try:
            Code(self.editor.text)
        except SyntaxError as error:
            self.editor.move_cursor(((error.lineno or 1) - 1, max((error.offset or 1) - 1, 0)))
            self.say(f"Line {error.lineno}: {error.msg}.", "bad")
        else:
            self.close()
