"""Opening the learner's own files, and saying plainly what is wrong when one can't be read."""

import stat
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar, cast

from charset_normalizer import from_bytes

F = TypeVar("F", bound=Callable[..., Any])

# Settings for charset-normalizer. Prose has words enough to tell many encodings apart, though
# not two Latin code pages: with both, ñ and ã are often taken for ń and ă.
UNICODE_OR_WESTERN = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252"]
PROSE: dict[str, Any] = {
    "cp_isolation": [
        *(*UNICODE_OR_WESTERN, "utf_16_le", "utf_16_be"),
        *("cp1251", "koi8_r", "cp1253", "cp1255", "cp1256", "cp874"),
        *("cp932", "euc_jp", "gb18030", "big5", "cp949"),
    ]
}
# A table's € or − in every row looks like a wrong decoding, and good UTF-8 would be passed over.
# So it gets no sample to judge the look by, and the first encoding that fits every byte wins.
TABLE: dict[str, Any] = {"cp_isolation": UNICODE_OR_WESTERN, "steps": 1, "chunk_size": 0}


class DataError(ValueError):
    """Something is wrong with a file. The message names the cause and the remedy."""


def read_text(path: str | Path, most_bytes: int) -> str:
    """The text of a table or a list."""
    return decode(path, most_bytes, TABLE)[0]


def decode(path: str | Path, most_bytes: int, kind: dict[str, Any]) -> tuple[str, list[str]]:
    """A file's text, with every line ending as \\n, and a note if its encoding is a guess."""
    name = Path(path).name
    match = from_bytes(read_bytes(path, most_bytes), preemptive_behaviour=False, **kind).best()
    if match is None or "\0" in (text := str(match)):
        raise DataError(
            f"{name} is binary, or text in an unusual encoding. "
            "Save it as plain text or CSV, in UTF-8."
        )
    if not text or text.isspace():
        raise DataError(f"{name} is empty. Choose a file with something in it.")
    note = f"Read as {match.encoding}. If letters look wrong, save it as UTF-8."
    notes = [] if match.encoding.startswith(("ascii", "utf")) else [note]
    del match  # It holds the bytes, and would keep this text alive beside its copies.
    text = text.replace("\r\n", "\n")
    return text.replace("\r", "\n"), notes


def read_bytes(path: str | Path, most_bytes: int) -> bytes:
    """The contents of an ordinary file that holds at most `most_bytes`."""
    try:
        file = Path(path).expanduser()
        found = file.stat()
        if not stat.S_ISREG(found.st_mode):
            kind = "a folder" if stat.S_ISDIR(found.st_mode) else "a pipe or a device"
            raise DataError(f"{path} is {kind}. Choose an ordinary file.")
        if found.st_size > most_bytes:
            raise DataError(
                f"{file.name} holds {found.st_size / 1e6:,.4g} MB, and the limit is "
                f"{most_bytes / 1e6:,.4g} MB. Save a part of it as a new file."
            )
        return file.read_bytes()
    except (FileNotFoundError, RuntimeError):  # The second is an unknown ~user.
        raise DataError(f"There is no file {str(path)!r}. Check its name and folder.") from None
    except OSError as error:
        raise DataError(f"{path} can't be read: {error.strerror}.") from None


def remember_last(load: F) -> F:
    """Make `load(path, ...)` keep its last result until the file or the arguments change.

    The result is shared, so don't change it. A `progress=` callback doesn't count as an argument.
    """
    last: list[tuple[Any, Any]] = []

    @wraps(load)
    def remembered(path: str | Path, *args: Any, **options: Any) -> Any:
        try:
            file = Path(path).expanduser().resolve()
            found = file.stat()
        except (OSError, RuntimeError):
            return load(path, *args, **options)  # It will say what is wrong.
        key = (file, found.st_size, found.st_mtime_ns, args, {**options, "progress": None})
        if not last or last[0][0] != key:
            last.clear()  # Let go of the old result first, so that two never fill the memory.
            last.append((key, load(path, *args, **options)))
        return last[0][1]

    return cast(F, remembered)
