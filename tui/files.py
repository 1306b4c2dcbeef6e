"""Writing files so that no crash can leave half of one, and tables that are safe to open."""

import contextlib
import csv
import io
import os
import re
import tempfile
from collections.abc import Iterable
from pathlib import Path

from tui import system
from tui.text import clean


def replace_file(path: Path, content: str | bytes, mode: int = 0o600, durable: bool = True) -> None:
    """A reader sees all of the old file or all of the new, whenever the writer dies.

    If `durable`, that holds through a power cut too.
    """
    data = content.encode(errors="replace") if isinstance(content, str) else content
    descriptor, temporary = tempfile.mkstemp(prefix=f".{path.name}.", dir=path.parent)
    try:
        with open(descriptor, "wb") as file:
            os.chmod(descriptor if os.chmod in os.supports_fd else temporary, mode)
            file.write(data)
            if durable:
                file.flush()
                os.fsync(descriptor)
        system.once_free(lambda: os.replace(temporary, path))
    except BaseException:
        with contextlib.suppress(OSError):
            os.unlink(temporary)
        raise


def csv_text(rows: Iterable[Iterable[object]], separator: str = ",") -> str:
    """CSV in which text stays text: a spreadsheet would run a cell that starts with = + - or @."""
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows([_inert(cell) for cell in row] for row in rows)
    return out.getvalue()


def _inert(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    # Some spreadsheets also start a new cell at a semicolon, whatever the file's separator is.
    return re.sub(r'(^|[;\n])(?=[\s"]*[-=+@＝＋－＠])', r"\1'", clean(cell))
