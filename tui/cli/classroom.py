"""The command `class`. Each action imports only what it needs, since `enter` starts every login."""

import os
import sys
from argparse import Namespace
from pathlib import Path

from tui import system
from tui.classroom.folder import DESK, ClassFolder
from tui.cli.start import open_app, take_terminal
from tui.cli.work import NEEDS_LINUX
from tui.errors import Refusal
from tui.files import csv_text
from tui.text import one_line

INIT_FLAGS = ("roster", "read_as", "group", "learner_group", "bundled", "install", "accounts")


def run(args: Namespace) -> int:
    if system.WINDOWS:
        raise Refusal(NEEDS_LINUX)
    if args.action == "init":
        from tui.cli.class_init import init

        return init(args)
    if given := [name for name in INIT_FLAGS if getattr(args, name)]:
        raise Refusal(f"--{given[0].replace('_', '-')} is only for class init.")
    if args.action == "enter":
        return _enter(args)
    room = ClassFolder.open(args.folder)
    if args.action == "remove":
        return _remove(room, args.more)
    if args.more:
        raise Refusal(f"class {args.action} is for a whole class, and takes only its folder.")
    if args.action in ("archive", "reopen"):
        return _archive(room, args.action == "archive")
    return _look(room, args)


def _look(room: ClassFolder, args: Namespace) -> int:
    from tui.classroom.reports import WatchedClass, gradebook
    from tui.course.catalog import Course

    if not os.access(room.path / DESK, os.W_OK):
        raise Refusal(f"This is for instructors: the members of the group {room.group}.")
    course = Course(args.lessons or room.course_folder)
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


def _remove(room: ClassFolder, accounts: list[str]) -> int:
    from tui.classroom.setup import remove

    if not accounts:
        raise Refusal("Say whom to remove: logitlab class remove FOLDER ACCOUNT...")
    remove(room, accounts)
    print(f"Removed {', '.join(accounts)}. Their work is kept, and sshd still gives them no shell.")
    return 0


def _archive(room: ClassFolder, archived: bool) -> int:
    from tui.classroom.setup import set_archived

    set_archived(room, archived)
    if archived:
        print(f"{room.path} is archived. Its work can still be read, but no longer changed.")
    else:
        print(f"{room.path} is open again.")
    return 0


def _enter(args: Namespace) -> int:
    from tui.classroom.login import keep_files_private, open_classes, transfer_command

    keep_files_private()
    if command := transfer_command(os.environ.get("SSH_ORIGINAL_COMMAND", "")):
        os.execv(command[0], command)
    rooms = open_classes([args.folder, *map(Path, args.more)])
    args.classroom, args.target = _choose(rooms).path, None
    return open_app(args)


def _choose(rooms: list[ClassFolder]) -> ClassFolder:
    if len(rooms) == 1 or not system.is_terminal(0):  # The app will say that it needs one.
        return rooms[0]
    numbered = {str(number): room for number, room in enumerate(rooms, 1)}
    for number, room in numbered.items():
        print(f"{number}  {one_line(str(room.path))}")
    try:
        while (typed := input("Which class? Type its number: ").strip()) not in numbered:
            pass
    except EOFError:
        raise Refusal("No class was chosen.") from None
    return numbered[typed]
