"""`class init`, `class watch` and `class export`."""

import os
import sys
from argparse import Namespace
from pathlib import Path

from tui import system
from tui.classroom.folder import DESK, ClassFolder
from tui.cli.allowance import NEEDS_LINUX
from tui.cli.start import take_terminal
from tui.course.catalog import Course
from tui.errors import Refusal
from tui.files import csv_text


def run(args: Namespace) -> int:
    if system.WINDOWS:
        raise Refusal(NEEDS_LINUX)
    if args.action == "init":
        return _init(args)
    from tui.classroom.reports import WatchedClass, gradebook

    room = ClassFolder.open(args.folder)
    if not os.access(room.path / DESK, os.W_OK):
        raise Refusal(f"This is for instructors: the members of the group {room.group}.")
    course = Course(args.lessons or (Path(room.lessons) if room.lessons else None))
    watched = WatchedClass(room, course)
    if args.action == "export":
        # The byte-order mark is how a spreadsheet knows that the names are UTF-8.
        sys.stdout.buffer.write(csv_text(gradebook(course, watched.reports)).encode("utf-8-sig"))
        return 0
    theme = take_terminal(args.ascii, "logitlab class export FOLDER")
    from tui.app.dashboard import Dashboard

    app = Dashboard(watched, theme)
    app.start()
    return app.return_code or 0


def _init(args: Namespace) -> int:
    from tui.classroom.roster import read_roster
    from tui.classroom.setup import init, sshd_block

    if not (args.roster and args.group):
        raise Refusal("class init needs --roster FILE and --group GROUP (the instructors' group).")
    if args.lessons:
        Course(args.lessons)  # Refuses a folder without lessons.
    room = init(args.folder, read_roster(args.roster), args.group, args.lessons, args.jobs)
    print(sshd_block(room), end="")
    print(
        f"{room.path} is ready, with {len(room.learners)} on its roster. sshd hasn't been changed: "
        "review the Match block, add it to sshd's configuration, and reload sshd.",
        file=sys.stderr,
    )
    return 0
