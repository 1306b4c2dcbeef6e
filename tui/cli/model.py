"""`model get`: download a pretrained model for the last lesson."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tui.text import clean


def add_arguments(parser: ArgumentParser) -> None:
    option = parser.add_argument
    option("action", choices=["get"])
    option(
        "name", nargs="?", default="gpt2", metavar="NAME", help="gpt2, distilgpt2 or gpt2-medium"
    )
    option("--from", type=Path, dest="source", metavar="FOLDER", help="use files that you have")
    option("--shared", action="store_true", help="for every user of this computer")


def run(args: Namespace) -> None:
    from rich.console import Console
    from rich.progress import Progress

    from tui.importing.model_download import get_model
    from tui.importing.models import download_size, megabytes

    title = f"{args.name}, {megabytes(download_size(args.name))}"
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task(title, total=1)
        file = get_model(
            args.name, lambda share: bar.update(task, completed=share), args.source, args.shared
        )
    print(clean(f"{args.name} is ready, in {file}"))
