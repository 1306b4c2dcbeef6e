"""The learner's own text, as a source of examples."""

import unicodedata
from pathlib import Path
from typing import Any

from engine.data.repeats import without_repeated_lines, without_repeated_passages
from engine.data.text import LEAST_CHARACTERS, OTHER, Text, manual_prose
from engine.scaling import OnProgress, quietly
from tui.errors import Unclear
from tui.importing.answers import Unusable
from tui.importing.files import WHICH, decode, encodings, read_bytes

MOST_BYTES = 60_000_000
MANUAL = "Python's manual"


def read_text(
    path: str, encoding: str = "", progress: OnProgress = quietly
) -> tuple[str, dict[str, Any]]:
    """The text in a file, or else Python's manual; and its `characters` and `notes`."""
    progress(0)
    if path:
        file, data = Path(path).name, read_bytes(path, MOST_BYTES)
        used, *rivals = options = encodings(file, data, encoding.strip(), prose=True)
        if rivals:
            raise Unclear(WHICH.format(file), "encoding", options)
        text, how = decode(file, data, used), f"read as {used}"
        del data
    else:
        file, text, how = MANUAL, manual_prose(), "until you choose a path"
    text = unicodedata.normalize("NFC", text)  # A letter and its accent become one character.
    if len(text) < LEAST_CHARACTERS:
        raise Unusable(
            f"{file} is too short to hold a part out: it needs at least {LEAST_CHARACTERS} "
            f"characters, and has {len(text)}. Choose a longer text."
        )
    characters = len(text)
    notes = [f"{file}: {characters:,} characters, {how}."]
    if broken := text.count("\ufffd"):
        notes.append(f"Characters that couldn't be read: {broken:,}.")
    text = without_repeated_lines(text)
    text = without_repeated_passages(text, progress)
    if len(text) < LEAST_CHARACTERS:
        raise Unusable(
            f"{file} repeats itself, so its held-out part would be a copy of its training part. "
            f"Without the repeats it needs at least {LEAST_CHARACTERS} characters, and has "
            f"{len(text)}. Choose a text with more in it."
        )
    if len(text) < characters:
        notes.append(f"Left out {characters - len(text):,} that repeat an earlier passage.")
    return text, {"characters": characters, "notes": notes}


def load_text(
    path: str, encoding: str = "", progress: OnProgress = quietly
) -> tuple[Text, dict[str, Any]]:
    """The same, as a source with a token for each character."""
    text, read = read_text(path, encoding, progress)
    source, notes = Text(text, Path(path).name if path else MANUAL), read["notes"]
    notes.append(f"A tenth is held out, and the vocabulary is {len(source.alphabet):,}.")
    if other := (source.held_out.targets == 0).mean():
        notes.append(f"{100 * other:.3g}% of those held out are rare or new, and count as {OTHER}.")
    return source, read
