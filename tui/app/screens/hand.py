"""Raising a hand in class."""

from tui.app.screens.view import View
from tui.app.shortcuts import Shortcut
from tui.classroom.member import ClassMember


def hand_key(keys: str, view: View, member: ClassMember) -> Shortcut:
    def switch() -> None:
        member.hand = not member.hand
        view.say("Your hand is raised." if member.hand else "Your hand is lowered.")

    hint = "lower hand" if member.hand else "raise hand"
    return Shortcut(keys, switch, "raise or lower your hand", hint)
