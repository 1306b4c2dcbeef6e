"""From a path to bytes, and from bytes to text."""

import gzip
import re
import zlib
from itertools import islice
from pathlib import Path

import chardet

from tui.importing.answers import Unusable

WHICH = "{} isn't in UTF-8. Which of these reads rightly?"
USUAL = ("Windows-1252", "Windows-1250", "Windows-1254")
OTHERS = ("Windows-1251", "cp932", "GB18030", "cp949", "Big5", "MacRoman")
SHARED = re.compile("[ -~€°µäöüßÄÖÜéÉáíóúâîôçë]*")  # All of USUAL write these alike.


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


def encodings(file: str, data: bytes, given: str, prose: bool = False) -> dict[str, str]:
    """The sensible encodings for these bytes, with a few words as each one reads them.

    Unicode shows itself, and so does the encoding of prose. A table has too few words to go by.
    """
    if given or (data.isascii() and b"\0" not in data[:100] and b"\x1b$" not in data):
        return {given or "utf-8": ""}
    guesses = chardet.detect_all(data, True, max_bytes=len(data) + 1, prefer_superset=True)
    if guesses[0]["encoding"] is None:
        raise Unusable(f"{file} is binary, and not text. Save it as plain text or CSV.")
    likely = [str(guess["encoding"]) for guess in guesses[:3]]
    shows_itself = likely[0].lower().startswith("utf") or data.isascii()  # As ISO 2022 does.
    if shows_itself or (prose and guesses[0]["confidence"] > 0.05):
        return {likely[0]: ""}
    found = islice(re.finditer(rb"[A-Za-z]{0,12}[\x80-\xff][^\0-?]*", data), 10_000)
    sample = b" ".join(dict.fromkeys(match[0] for match in found))
    if SHARED.fullmatch(sample.decode(USUAL[0], "replace")) and {*USUAL} & {*likely}:
        return {USUAL[0]: ""}
    names = {sample.decode(name, "replace"): name for name in [*likely, *USUAL[::-1], *OTHERS]}
    options = {name: text[:40] for text, name in names.items() if "\ufffd" not in text}
    return options | {"utf-8": sample.decode("utf-8", "replace")[:40]}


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
