"""Raising a hand in class, with a question, and reading what the instructor writes."""

import time
from collections.abc import Iterator

from tui.app.context import AppContext
from tui.app.screens.pager import Pager
from tui.app.screens.view import Prompt, View
from tui.app.shortcuts import Purpose, Shortcut
from tui.charts.cells import Row, wrap
from tui.charts.theme import Theme
from tui.classroom.folder import LONGEST_MESSAGE
from tui.classroom.member import ClassMember


def hand_key(keys: str, view: View, member: ClassMember) -> Shortcut:
    """A message in the footer goes at the next key, so until it is read, this key shows it."""

    def read() -> None:
        view.open(HandScreen(view.context, member, raising=False))

    def switch() -> None:
        if member.hand:
            member.hand = False
            view.say("Your hand is lowered.")
        else:
            view.open(HandScreen(view.context, member, raising=True))

    if member.unread:
        help = "read your instructor's message"
        return Shortcut(keys, read, help, "message", pinned=True, purpose=Purpose.CLASS)
    hint = "lower hand" if member.hand else "raise hand"
    return Shortcut(keys, switch, "raise or lower your hand", hint, purpose=Purpose.CLASS)


class HandScreen(Pager):
    def __init__(self, context: AppContext, member: ClassMember, raising: bool) -> None:
        super().__init__(context, "You and your instructor", self._rows, live=True)
        self.member, self._raising = member, raising

    def own_keys(self) -> Iterator[Shortcut]:
        yield from super().own_keys()
        yield Shortcut("h ctrl+g", self._raise_hand, "raise your hand, and ask", "raise hand")

    def update(self) -> None:
        if self._raising:
            self._raising = False
            self._raise_hand()
        self.member.mark_read()
        super().update()

    def cancel_prompt(self) -> None:
        super().cancel_prompt()
        self.close()

    def _raise_hand(self) -> None:
        def send(question: str) -> None:
            if len(question) > LONGEST_MESSAGE:
                raise ValueError(f"A question has up to {LONGEST_MESSAGE:,} characters.")
            self.member.raise_hand(question.strip())
            self.close()

        if not self.member.hand:
            self.member.raise_hand("")
        self.ask(Prompt("Question, if any", send, "send"), self.member.question)

    def _rows(self, width: int, theme: Theme) -> list[Row]:
        width, rows = min(width, 86), []
        if self.member.hand:
            more = " Add a question if you like: only instructors see it." if self.prompt else ""
            rows += [*wrap([("Your hand is raised.", "warn bold"), (more, "")], width, theme), []]
        for letter in reversed(self.member.letters):
            whom = "To you alone" if letter.private else "To everyone"
            when = time.strftime("%a %d %b, %H:%M", time.localtime(letter.sent))
            rows.append([(whom, "accent bold"), (f"  {when}", "dim")])
            rows += [*wrap([(letter.text, "")], width, theme), []]
        return rows + wrap([(self.member.SHARED, "dim")], width, theme)
