"""The keys that work anywhere in the course."""

from collections.abc import Iterator
from functools import partial

from tui.app.screens.runs import RunsScreen
from tui.app.screens.search import Search
from tui.app.screens.view import View
from tui.app.shortcuts import Shortcut
from tui.classroom.member import ClassMember
from tui.learner.learner import Learner


def course_keys(view: View, learner: Learner, member: ClassMember | None) -> Iterator[Shortcut]:
    context = view.context
    if member:
        join = partial(_join, view, learner, member)
        yield Shortcut("J", join, "join the instructor", "join", member.invitation)
        yield hand_key("h", view, member)
        yield Shortcut("H", partial(view.say, member.NOTICE), "what the instructor can see")
    yield Shortcut(
        "/", lambda: view.open(Search(context, learner)), "search, and the glossary", "search"
    )
    yield Shortcut(
        "R", lambda: view.open(RunsScreen(context, learner)), "your language models' runs", "runs"
    )


def hand_key(keys: str, view: View, member: ClassMember) -> Shortcut:
    def switch() -> None:
        member.hand = not member.hand
        view.say("Your hand is raised." if member.hand else "Your hand is lowered.")

    hint = "lower hand" if member.hand else "raise hand"
    return Shortcut(keys, switch, "raise or lower your hand", hint)


def _join(view: View, learner: Learner, member: ClassMember) -> None:
    if invitation := member.invitation:
        member.invitation = None
        lesson, index, settings = learner.course.opening(invitation.target, invitation.settings)
        learner.open(lesson, index or 0, settings or None)
        view.close_all()


def ask_consent(view: View, learner: Learner) -> None:
    agree = learner.agree_to_run
    view.offer(
        f"The lessons in {learner.course.source} are programs, and would run with your rights. "
        "Run them only if you trust where they came from.",
        Shortcut("y", partial(agree, authoring=False), hint="run them"),
        Shortcut("a", partial(agree, authoring=True), hint="and my edits, until I quit"),
        Shortcut("n", lambda: None, hint="only read"),
        Shortcut("q", view.app.exit, hint="quit"),
    )
