"""The keys that work anywhere in the course."""

from collections.abc import Iterator
from functools import partial

from tui.app.screens.hand import hand_key
from tui.app.screens.library import LibraryScreen
from tui.app.screens.runs import RunsScreen
from tui.app.screens.search import Search
from tui.app.screens.view import View
from tui.app.shortcuts import Purpose, Shortcut
from tui.classroom.member import ClassMember
from tui.course.library import LibraryPart
from tui.course.model import Lesson, Step
from tui.errors import Refusal
from tui.learner.learner import Learner


def course_keys(
    view: View, learner: Learner, member: ClassMember | None, hinted: bool = False
) -> Iterator[Shortcut]:
    """`hinted` is for a footer that has little else to show. A class's keys are always hinted."""

    def write(part: LibraryPart) -> None:
        open_exercise(view, learner, member, part.lesson, part.step)

    if member:
        in_class = partial(Shortcut, purpose=Purpose.CLASS)
        join = partial(_join, view, learner, member)
        yield in_class("J", join, "join the instructor", "join", member.invitation)
        yield hand_key("h", view, member)
        yield in_class("H", partial(view.say, member.NOTICE), "what the instructor can see")
    yield Shortcut(
        "/",
        lambda: view.open(Search(view.context, learner)),
        "search, and the glossary",
        "search" if hinted else "",
        purpose=Purpose.MOVING,
    )
    yield Shortcut(
        "L",
        lambda: view.open(LibraryScreen(view.context, learner, write)),
        "your library",
        "library" if hinted else "",
        purpose=Purpose.OWN_WORK,
    )
    yield Shortcut(
        "R",
        lambda: view.open(RunsScreen(view.context, learner)),
        "your language models' runs",
        "runs" if hinted else "",
        purpose=Purpose.OWN_WORK,
    )


def open_exercise(
    view: View, learner: Learner, member: ClassMember | None, lesson: Lesson, step: Step
) -> None:
    from tui.app.screens.exercise import ExerciseScreen  # The editor is slow to import.

    if not learner.may_run(lesson):
        raise Refusal("That lesson's code is off. Open it, and agree to run it.")
    view.open(ExerciseScreen(view.context, learner, member, lesson, step))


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
