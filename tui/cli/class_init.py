"""`class init`: make or change a class, and print or install sshd's settings for it."""

import contextlib
import sys
from argparse import Namespace

from tui.classroom import accounts, setup
from tui.classroom.folder import ClassFolder, Person
from tui.classroom.roster import read_roster
from tui.classroom.sshd import INSTALLED, SshdRules, installed_text
from tui.cli.own_data import with_flags
from tui.course.catalog import Course
from tui.errors import Refusal, Unclear
from tui.importing.answers import some
from tui.text import counted


def init(args: Namespace) -> int:
    try:
        _init(args)
    except BaseException:
        # The shell has already emptied the file that this goes to, and that may be installed next.
        if not (args.install or args.accounts or sys.stdout.isatty()):
            print(_settings_so_far(args), end="")
        raise
    return 0


def _settings_so_far(args: Namespace) -> str:
    with contextlib.suppress(OSError):
        if text := installed_text():
            return text
    with contextlib.suppress(Refusal, OSError):
        rules = SshdRules()
        rules.add(ClassFolder.open(args.folder))
        return rules.text()
    return ""


def _init(args: Namespace) -> None:
    if args.more:
        raise Refusal("class init takes its accounts from a file: --roster FILE")
    room = setup.class_at(args.folder, args.group)
    roster = _roster(args)
    if not (roster or room.learners or room.removed):
        raise Refusal("A new class needs --roster FILE.")
    _choose_course(room, args)
    room.cores = args.jobs or room.cores

    accounts.check_learners(roster, room.group)
    rules = SshdRules.installed()
    if args.learner_group:
        accounts.check_learner_group(args.learner_group, room.group)
        rules.add_group(args.learner_group)
    accounts.check_spellings([*room.learners, *roster], rules.groups)
    if args.accounts:
        return print(accounts.creation_script(roster, _same_with_install(args)), end="")

    added = [account for account in roster if account not in room.learners]
    setup.enrol(room, roster)
    rules.add(room)
    if args.install:
        rules.install(room.learners)
        next_step = f"{INSTALLED} is written. It counts from: systemctl reload ssh"
    elif rules.text() == installed_text():
        if not sys.stdout.isatty():
            print(rules.text(), end="")
        next_step = "sshd's settings need no change."
    else:
        print(rules.text(), end="")
        next_step = "sshd hasn't been changed. To give it these settings, add --install."
    news = f" Added: {some(added, 10)}." if added else ""
    size, course = counted(len(room.learners), "learner"), room.lessons or "the bundled course"
    print(f"{room.path} has {size}, and teaches {course}.{news}\n{next_step}", file=sys.stderr)


def _roster(args: Namespace) -> dict[str, Person]:
    try:
        return read_roster(args.roster, args.read_as, args.accounts) if args.roster else {}
    except Unclear as question:
        raise Refusal(with_flags(str(question), question.setting, question.options)) from None


def _choose_course(room: ClassFolder, args: Namespace) -> None:
    if args.lessons and args.bundled:
        raise Refusal("Give either --lessons or --bundled.")
    if args.lessons or args.bundled:
        course = Course(args.lessons)
        room.lessons = "" if course.bundled else str(course.source)


def _same_with_install(args: Namespace) -> list[str]:
    """This command, as it would be run from any folder once the accounts exist."""
    words = [sys.executable, "-P", "-m", "tui", "class", "init", str(args.folder.resolve())]
    values = {
        "roster": args.roster and args.roster.resolve(),
        "lessons": args.lessons and args.lessons.resolve(),
        "read-as": args.read_as,
        "group": args.group,
        "learner-group": args.learner_group,
        "jobs": args.jobs,
    }
    words += [f"--{name}={value}" for name, value in values.items() if value]
    if args.bundled:
        words.append("--bundled")
    return [*words, "--install"]
