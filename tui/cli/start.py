"""Opening the app. The worker starts first, so that it loads NumPy while this loads Textual."""

import gc
import os
import sys
from argparse import Namespace
from typing import TYPE_CHECKING

from tui import system
from tui.errors import Refusal
from tui.lab.launch import Launch

if TYPE_CHECKING:
    from tui.charts.theme import Theme


def take_terminal(ascii: bool, otherwise: str) -> "Theme":
    """Make sure of a terminal, and tell Textual, before it is imported, what that can do."""
    if not (system.is_terminal(0) and system.is_terminal(1)) or os.environ.get("TERM") == "dumb":
        over_ssh = " Over SSH, connect with ssh -t." if "SSH_CONNECTION" in os.environ else ""
        raise Refusal(f"The app needs a terminal.{over_ssh}\nWithout one, use: {otherwise}")
    from tui.charts.terminal import terminal_theme

    theme = terminal_theme(ascii)
    os.environ["TEXTUAL_COLOR_SYSTEM"] = {24: "truecolor", 8: "256"}.get(theme.depth, "standard")
    os.environ["TEXTUAL_DISABLE_KITTY_KEY"] = "1"
    os.environ["TEXTUAL_FPS"] = "500"  # Frames are paced by the worker and by the link instead.
    os.environ.pop("COLUMNS", None)
    os.environ.pop("LINES", None)
    if theme.depth:  # Textual would obey even an empty one.
        os.environ.pop("NO_COLOR", None)
    return theme


def open_app(args: Namespace) -> int:
    launch = Launch()
    gc.disable()  # Until the app is up: importing makes many objects, and no garbage.
    try:
        return _open(args, launch)
    finally:
        launch.end()


def _open(args: Namespace, launch: Launch) -> int:
    from tui.classroom.member import ClassMember
    from tui.cli.work import Work
    from tui.lab.worker import Worker

    work = Work(args)
    course, room = work.course, work.room
    if args.set and not args.target:
        raise Refusal("--set needs a block to set, as in: temperature/bars --set temperature=2")
    opening = course.opening(args.target, args.set) if args.target else None
    theme = take_terminal(args.ascii, "logitlab run LESSON/BLOCK, such as run temperature/bars")
    learner = work.learner(Worker(work.allowance, launch), asked_to_run=False)
    member = ClassMember(room, learner.progress) if room else None

    from tui.app.course_app import LogitLab

    app = LogitLab(learner, theme, opening, member)
    try:
        app.start()
    finally:
        learner.save()
        if member:
            member.leave()
    for store in learner.stores:
        if store.unsaved and system.is_terminal(2):
            print(f"logitlab: Your latest work couldn't be saved to {store.path}.", file=sys.stderr)
    return app.return_code or 0
