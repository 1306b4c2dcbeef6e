"""`classify`, `text` and `fit`: each is one block of a lesson, with its controls set."""

import shlex
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from pathlib import Path

from tui import system
from tui.errors import Refusal

BLOCKS = {
    "classify": "playground/your-table",
    "text": "language-model/your-text",
    "fit": "compute-optimal/your-runs",
}
RACE = "transformer/your-text"  # `text` opens this instead, if one of its two flags is given.
# Every control that describes the file has a flag: its value's name, and its help.
READ_AS = {"read_as": ("NAME=HOW", "settle how the file or a column is read, as in sheet=2024")}
FLAGS = {
    "classify": {"label": ("COLUMN", "the column to predict"), **READ_AS},
    "text": {"encoding": ("NAME", "the file's encoding, such as windows-1250")},
    "fit": {
        "params": ("COLUMN", "the column of model sizes, or none"),
        "tokens": ("COLUMN", "the column of token counts, or none"),
        "loss": ("COLUMN", "the column of losses"),
        "where": ("COLUMN=VALUE", "use only these rows; VALUE may also be * or best"),
        **READ_AS,
    },
}
LISTS = ("read_as", "where")  # These flags add up when they are repeated.
MOST_OPTIONS = 15


def add_flags(classify: ArgumentParser, text: ArgumentParser, fit: ArgumentParser) -> None:
    for command, parser in {"classify": classify, "text": text, "fit": fit}.items():
        parser.add_argument("path", metavar="FILE")
        for name, (value, meaning) in FLAGS[command].items():
            parser.add_argument(flag(name), action="append", metavar=value, help=meaning)
    text.add_argument(
        "--model",
        choices=["transformer", "network", "both"],
        help="train this, and give its loss per byte; both get equal compute",
    )
    text.add_argument(
        "--merges", metavar="N", help="learn up to 1000 tokens by byte-pair encoding; 0 for none"
    )


def flag(control: str) -> str:
    return "--" + control.replace("_", "-")


def settings(args: Namespace) -> list[str]:
    """The block's settings. What isn't given is cleared, since it described some other file."""
    cleared, given = [], [f"path={args.path}"]
    for name in FLAGS[args.command]:
        cleared.append(f"{name}=")
        if values := getattr(args, name):
            given.append(f"{name}={'; '.join(values) if name in LISTS else values[-1]}")
    return [*cleared, *args.set, *given]


def race_settings(args: Namespace) -> list[str]:
    """What `text --model` and `--merges` ask for. Without either there is no race."""
    if args.command != "text" or (args.model is None and args.merges is None):
        return []
    return [f"model={args.model or 'both'}", f"merges={args.merges or 0}"]


def with_flags(question: str, setting: str, options: Mapping[str, str]) -> str:
    """The question, and a line for each answer as it would be typed."""
    lines = [f"  {flag(setting)} {shlex.quote(value)}  ({why})" for value, why in options.items()]
    if len(lines) > MOST_OPTIONS:
        lines[MOST_OPTIONS - 1 : -1] = [f"  ({len(lines) - MOST_OPTIONS:,} more)"]
    return "\n".join([f"{question} Run it again with one of:", *lines])


def run(args: Namespace) -> int:
    from tui.charts.printing import output_theme, print_frame
    from tui.cli.commands import run_block
    from tui.cli.output import print_json
    from tui.course.catalog import Course

    args.target, args.set = BLOCKS[args.command], settings(args)
    if race := race_settings(args):
        args.target, args.set = RACE, [*race, *args.set]
    args.lessons = None
    if not args.path or not Path(args.path).expanduser().exists():
        raise Refusal(f"There is no file {args.path!r}. Check its name and folder.")
    if not args.json and system.is_terminal(0) and system.is_terminal(1):
        from tui.cli.start import open_app

        return open_app(args)
    outcome = run_block(Course(), args.target, args.set, args)
    if failure := outcome.failure:
        if failure.setting:
            raise Refusal(with_flags(failure.message, failure.setting, failure.options))
        raise Refusal(failure.message)
    if args.json:
        print_json(outcome.frame.values)
    else:
        print_frame(outcome.frame, output_theme(args.ascii))
    return 0
