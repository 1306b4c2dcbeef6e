"""Opening the app. The worker starts first, so that it loads NumPy while this loads Textual."""

import gc
import os
import sys
from argparse import Namespace
from typing import TYPE_CHECKING

from tui.errors import Refusal
from tui.lab.launch import Supervisor

if TYPE_CHECKING:
    from tui.charts.theme import Theme
    from tui.classroom.folder import ClassFolder
    from tui.course.catalog import Course


def take_terminal(ascii: bool, otherwise: str) -> "Theme":
    """Make sure of a terminal, and tell Textual, before it is imported, what that can do."""
    if not (os.isatty(0) and os.isatty(1)) or os.environ.get("TERM") == "dumb":
        over_ssh = " Over SSH, connect with ssh -t." if "SSH_CONNECTION" in os.environ else ""
        raise Refusal(f"The app needs a terminal.{over_ssh}\nWithout one, use: {otherwise}")
    from tui.charts.terminal import terminal_theme

    theme = terminal_theme(ascii)
    os.environ["TEXTUAL_COLOR_SYSTEM"] = {24: "truecolor", 8: "256"}.get(theme.depth, "standard")
    os.environ["TEXTUAL_DISABLE_KITTY_KEY"] = "1"
    os.environ["TEXTUAL_FPS"] = "500"  # Frames are paced by the worker and by the link instead.
    for stale in ("COLUMNS", "LINES", *["NO_COLOR"] * bool(theme.depth)):  # An empty one is unset.
        os.environ.pop(stale, None)
    gc.disable()  # Until the app is up: importing makes many objects, and no garbage.
    return theme


def open_dashboard(args: Namespace, room: "ClassFolder", course: "Course") -> int:
    theme = take_terminal(args.ascii, "logitlab class export FOLDER")
    from tui.app.dashboard import Dashboard

    app = Dashboard(room, course, theme)
    app.start()
    return app.return_code or 0


def open_app(args: Namespace) -> int:
    supervisor = Supervisor()
    try:
        return _open(args, supervisor)
    finally:
        supervisor.close()


def _open(args: Namespace, supervisor: Supervisor) -> int:
    from tui.course.catalog import Course
    from tui.learner.progress import Progress

    course = Course(args.lessons)
    if args.set and not args.target:
        raise Refusal("--set needs a block to set, as in: temperature/bars --set temperature=2")
    opening = course.opening(args.target, args.set) if args.target else None
    theme = take_terminal(args.ascii, "logitlab run LESSON/BLOCK, such as run temperature/bars")
    progress, member = Progress.of(course), None
    if args.classroom:
        from tui.classroom.member import ClassMember

        member = ClassMember(args.classroom, progress)

    from tui.app.course_app import LogitLab
    from tui.lab.worker import Worker

    app = LogitLab(course, progress, Worker(supervisor), theme, opening, member)
    try:
        app.start()
    finally:
        progress.store.save()
        if member:
            member.leave()
    if progress.store.unsaved and os.isatty(2):
        print(
            f"logitlab: Your latest work couldn't be saved to {progress.store.path}.",
            file=sys.stderr,
        )
    return app.return_code or 0
