"""`class init`, `class watch` and `class export`."""

import os
import sys
from argparse import Namespace
from pathlib import Path

from tui.classroom.folder import DESK, ClassFolder
from tui.classroom.reports import gradebook, read_reports
from tui.course.catalog import Course
from tui.errors import Refusal
from tui.files import csv_text


def run(args: Namespace) -> int:
    if args.action == "init":
        return _init(args)
    room = ClassFolder.open(args.folder)
    if not os.access(room.path / DESK, os.W_OK):
        raise Refusal(f"This is for instructors: the members of the group {room.group}.")
    course = Course(args.lessons or (Path(room.lessons) if room.lessons else None))
    if args.action == "watch":
        from tui.cli.start import open_dashboard

        return open_dashboard(args, room, course)
    # The byte-order mark is how a spreadsheet knows that the names are UTF-8.
    sys.stdout.buffer.write(csv_text(gradebook(course, read_reports(room))).encode("utf-8-sig"))
    return 0


def _init(args: Namespace) -> int:
    from tui.classroom.roster import read_roster
    from tui.classroom.setup import init, sshd_block

    if not (args.roster and args.group):
        raise Refusal("class init needs --roster FILE and --group GROUP (the instructors' group).")
    if args.lessons:
        Course(args.lessons)  # Refuses a folder without lessons.
    room = init(args.folder, read_roster(args.roster), args.group, args.lessons)
    print(sshd_block(room), end="")
    print(
        f"{room.path} is ready, with {len(room.learners)} on its roster. sshd hasn't been changed: "
        "review the Match block, add it to sshd's configuration, and reload sshd.",
        file=sys.stderr,
    )
    return 0
