"""From a path to bytes, and from bytes to text."""

import gzip
import re
import zlib
from pathlib import Path

import chardet

from tui.importing.answers import Unusable


def read_bytes(path: str | Path, most: int) -> bytes:
    """The contents of an ordinary file, unpacked if it is gzipped, up to `most` bytes."""
    try:
        file = Path(path).expanduser()
        if file.exists() and not file.is_file():
            kind = "a folder" if file.is_dir() else "a pipe or a device"
            raise Unusable(f"{path} is {kind}. Choose an ordinary file.")
        with file.open("rb") as stream:
            packed = stream.peek(2).startswith(b"\x1f\x8b")
            data = (gzip.GzipFile(fileobj=stream) if packed else stream).read(most + 1)
    except (FileNotFoundError, RuntimeError):  # The second is an unknown ~user.
        raise Unusable(f"There is no file {str(path)!r}. Check its name and folder.") from None
    except (OSError, EOFError, zlib.error) as error:
        raise Unusable(f"{path} can't be read: {getattr(error, 'strerror', 0) or error}.") from None
    if len(data) > most:
        raise Unusable(
            f"{file.name} is too large: the limit is {most / 1e6:g} MB. Save a part as a new file."
        )
    return data


def encodings(file: str, data: bytes) -> list[str]:
    """The encodings that could have made these bytes, likeliest first."""
    found = chardet.detect_all(
        data, ignore_threshold=True, max_bytes=len(data) + 1, prefer_superset=True
    )
    if found[0]["encoding"] is None:
        raise Unusable(f"{file} is binary, and not text. Save it as plain text or CSV.")
    return [str(guess["encoding"]) for guess in found]


def decode(file: str, data: bytes, encoding: str) -> str:
    """The text, with \\n for every line ending, and without colour codes, NULs or marks."""
    try:
        text = data.decode(encoding, errors="replace")
    except (LookupError, UnicodeError):
        raise Unusable(f"{encoding!r} isn't an encoding. Try utf-8 or windows-1252.") from None
    text = re.sub(r"\x1b\[[\d;]*m|[\0\x1a\ufeff]", "", text).removesuffix("\ufffd")
    if not text or text.isspace():
        raise Unusable(f"{file} is empty. Choose a file with something in it.")
    return text.replace("\r\n", "\n").replace("\r", "\n")
