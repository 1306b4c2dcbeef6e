"""`classify`, `text` and `fit`: each is one block of a lesson, with its controls set."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tui.errors import Refusal

OWN_DATA = {
    "classify": ("playground/your-table", ("path", "label")),
    "text": ("language-model/your-text", ("path",)),
    "fit": ("compute-optimal/your-runs", ("path", "params", "tokens", "loss", "where")),
}


def add_flags(classify: ArgumentParser, text: ArgumentParser, fit: ArgumentParser) -> None:
    classify.add_argument("--label", metavar="COLUMN", help="the column to predict")
    for name, meaning in (
        ("params", "model sizes"),
        ("tokens", "token counts"),
        ("loss", "losses"),
    ):
        fit.add_argument(f"--{name}", metavar="COLUMN", help=f"the column of {meaning}")
    fit.add_argument("--where", metavar="COLUMN=VALUE", help="use only these rows")
    for parser in (classify, text, fit):
        parser.add_argument("path", metavar="FILE")


def run(args: Namespace) -> int:
    from tui.charts.printing import output_theme, print_frame
    from tui.cli.commands import print_json, run_block
    from tui.course.catalog import Course

    args.target, controls = OWN_DATA[args.command]
    args.set += [f"{name}={getattr(args, name) or ''}" for name in controls]
    args.lessons = None
    if not args.path or not Path(args.path).expanduser().exists():
        raise Refusal(f"There is no file {args.path!r}. Check its name and folder.")
    if not args.json and sys.stdin.isatty() and sys.stdout.isatty():
        from tui.cli.start import open_app

        return open_app(args)
    outcome = run_block(Course(), args.target, args.set)
    if outcome.failure:
        raise Refusal(outcome.failure.message)
    if args.json:
        print_json(outcome.frame.values)
    else:
        print_frame(outcome.frame, output_theme(args.ascii))
    return 0
