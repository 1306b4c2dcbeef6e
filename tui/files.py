"""Writing files so that no crash can leave half of one, and tables that are safe to open."""

import contextlib
import csv
import io
import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

from tui.text import clean


def replace_file(path: Path, text: str, mode: int = 0o600) -> None:
    """A reader sees all of the old file or all of the new, whenever the writer dies."""
    descriptor, temporary = tempfile.mkstemp(prefix=f".{path.name}.", dir=path.parent)
    try:
        with open(descriptor, "w", encoding="utf-8", errors="replace", newline="") as file:
            os.fchmod(descriptor, mode)
            file.write(text)
            file.flush()
            os.fsync(descriptor)
        os.replace(temporary, path)
    except BaseException:
        with contextlib.suppress(OSError):
            os.unlink(temporary)
        raise


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """CSV in which text stays text: a spreadsheet would run a cell that starts with = + - or @."""
    out = io.StringIO()
    csv.writer(out).writerows([_inert(cell) for cell in row] for row in rows)
    return out.getvalue()


def _inert(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    text = clean(cell)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text
