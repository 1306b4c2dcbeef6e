"""The command line: what can be typed. Each command imports what it needs only when it runs."""

import argparse
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from tui import __version__, system
from tui.cli import model, own_data
from tui.errors import Refusal
from tui.text import clean, spell

RUNS_CODE = "This runs the course's code, without asking."
AUDIENCES = {
    "commands for learners": [
        "list",
        "test",
        "run",
        "export",
        "hand-in",
        "import",
        "model",
        "doctor",
    ],
    "for your own data and runs": ["classify", "text", "fit", "sweep", "runs"],
    "for authors": ["new", "check"],
    "for instructors": ["class", "grade"],
}


class CommandParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {clean(message)}\nSee: {self.prog} --help\n")


def count(typed: str) -> int:
    if int(typed) < 1:
        raise ValueError(typed)
    return int(typed)


def shared_options() -> CommandParser:
    parser = CommandParser(prog="logitlab", add_help=False)
    option = parser.add_argument
    option("--set", action="append", default=[], metavar="NAME=VALUE", help="set a control")
    option("--lessons", type=Path, metavar="FOLDER", help="use the course in FOLDER")
    option("--class", type=Path, metavar="FOLDER", dest="classroom", help="join a class")
    option("--jobs", type=count, metavar="N", help="cores to use (default: all; 1 in a class)")
    option("--ascii", action="store_true", help="draw with plain ASCII only")
    return parser


def parsers() -> dict[str, CommandParser]:
    """A parser for each command, and under "" the one that opens the app."""
    shared, commands = shared_options(), {}

    def command(name: str, handler: str, summary: str, json: bool = False) -> CommandParser:
        parser = CommandParser(
            prog=f"logitlab {name}".strip(), description=summary, parents=[shared]
        )
        parser.set_defaults(handler=handler, command=name)
        if json:
            parser.add_argument("--json", action="store_true", help="print JSON, without the app")
        commands[name] = parser
        return parser

    command("list", "commands:list_lessons", "List the lessons and your progress.", json=True)
    run = command("run", "commands:run", f"Print one block's charts. {RUNS_CODE}", json=True)
    run.add_argument("target", metavar="LESSON/BLOCK")
    test = command("test", "commands:test", f"Check an exercise from a file. {RUNS_CODE}")
    test.add_argument("target", metavar="LESSON/EXERCISE")
    test.add_argument("file", type=Path, metavar="FILE")
    command("runs", "commands:list_runs", "Print your language models' runs, as CSV for fit.")
    export = command("export", "export:run", "Write your code, or a course, to a folder.")
    kinds = "your library as a project; pages to read or print; a copy without solutions"
    export.add_argument("what", choices=["code", "html", "course"], help=kinds)
    export.add_argument("folder", type=Path, metavar="FOLDER")
    export.add_argument("--answers", action="store_true", help="html: with answers and solutions")
    hand_in = command("hand-in", "homework:hand_in", "Write all your work as one file.")
    hand_in.add_argument("file", type=Path, metavar="FILE")
    hand_in.add_argument("--name", help="your name; it is remembered")
    hand_in.add_argument("--id", help="your student id, login or e-mail; it is remembered")
    merge = command("import", "homework:import_work", "Add such a file to your work here.")
    merge.add_argument("file", type=Path, metavar="FILE")
    sweep = command("sweep", "sweep:run", "Train a sweep, and add it to your runs.", json=True)
    sweep.add_argument("--budgets", metavar="FLOP,...", help="default: 3e9,1e10,3e10")
    sweep.add_argument("--seed", type=int, default=0, metavar="N")
    sweep.add_argument("--scheduler", metavar="ADDRESS", help="train on this Dask cluster")

    own_data.add_flags(
        classify=command("classify", "own_data:run", "Open the playground on a table.", True),
        text=command("text", "own_data:run", "Train a language model on a text.", True),
        fit=command("fit", "own_data:run", "Fit a scaling law to a table of runs.", True),
    )

    for name in ("run", "sweep", "classify", "text", "fit"):
        commands[name].add_argument("--fresh", action="store_true", help="use no kept result")

    model.add_arguments(command("model", "model:run", "Download GPT-2, for the last lesson."))

    new = command("new", "authoring:new", "Start a course of your own, with a working example.")
    new.add_argument("folder", type=Path, metavar="FOLDER")
    check = command("check", "authoring:check", f"Find a course's problems. {RUNS_CODE}")
    check.add_argument("folder", type=Path, nargs="?", metavar="FOLDER", help="or a lesson's file")
    check.add_argument("--fresh", action="store_true", help="also check unchanged lessons")

    room = command("class", "classroom:run", "Set up, watch, export or archive a class.")
    actions = ["init", "watch", "export", "remove", "archive", "reopen", "enter"]
    room.add_argument("action", choices=actions, help="enter is what sshd runs for a learner")
    room.add_argument("folder", type=Path, metavar="FOLDER")
    room.add_argument("more", nargs="*", default=[], metavar="ACCOUNT", help="remove: whom")
    init = room.add_argument_group("for init, which also takes --lessons and --jobs").add_argument
    init("--roster", type=Path, metavar="FILE", help="the learners to add")
    init("--read-as", default="", metavar="ANSWERS", help="settle a question about the roster")
    init("--group", help="the instructors' Unix group")
    init("--learner-group", metavar="GROUP", help="also restrict this Unix group's logins")
    init("--bundled", action="store_true", help="go back to the bundled course")
    init("--install", action="store_true", help="give sshd its settings, and don't print them")
    init("--accounts", action="store_true", help="print a script that also makes the accounts")
    grade = command("grade", "homework:grade", "Check handed-in work, in a sandbox.", json=True)
    option = grade.add_argument
    option("files", type=Path, nargs="+", metavar="FILE", help="or a folder of them, or a class")
    option("--gradebook", type=Path, metavar="CSV", help="a Canvas or Moodle export to fill in")
    option("--column", default="", metavar="NAME", help="which of its columns")
    option("--read-as", default="", metavar="ANSWERS", help="settle a question about it")
    option("--feedback", type=Path, default=Path("feedback"), metavar="FOLDER")
    command("doctor", "doctor:run", "Show what this terminal can draw, and what to change.")

    listing = [
        f"{who}:" + "".join(f"\n  {name:10}{_first_sentence(commands[name])}" for name in names)
        for who, names in AUDIENCES.items()
    ]
    app = command(
        "", "start:open_app", "Logit Lab: a terminal course from softmax to scaling laws."
    )
    app.add_argument(
        "target", nargs="?", metavar="LESSON[/BLOCK]", help="default: where you left off"
    )
    app.add_argument("--version", action="version", version=f"logitlab {__version__}")
    app.epilog = "\n\n".join([*listing, "Each command has its own --help."])
    app.formatter_class = argparse.RawDescriptionHelpFormatter
    return commands


def _first_sentence(parser: CommandParser) -> str:
    return (parser.description or "").partition(". ")[0].rstrip(".")


def main() -> int:
    system.print_any_character()
    words, commands = sys.argv[1:], parsers()
    first = next(iter(shared_options().parse_known_args(words)[1]), "")
    name = first if first in commands else ""
    if name:
        words.remove(name)
    args = commands[name].parse_args(words)
    module, function = args.handler.split(":")
    try:
        status = getattr(import_module(f"tui.cli.{module}"), function)(args)
        sys.stdout.flush()
        return status or 0
    except BrokenPipeError:  # As in `logitlab list | head -1`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (Refusal, OSError) as error:
        reason = str(error)
        if isinstance(error, OSError) and error.filename:
            reason = f"{error.filename}: {error.strerror}."
        print(f"logitlab: {spell(clean(reason)) if args.ascii else clean(reason)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
