"""Text on its way to a person: safe to draw, and plain ASCII if need be."""

import math
import re
import unicodedata
from typing import Any

# Control codes, direction overrides and lone surrogates: none may reach a terminal.
UNSAFE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

# Stand-ins of the same width, so that a finished drawing keeps its shape.
GLYPHS = {
    "─━╌▔−–—‐": "-", "│┃▏▎▍▕╎": "|", "┌┐└┘├┤┬┴┼╭╮╯╰": "+", "█▇▉▊▋▌▐■": "#", "░·…": ".",
    "▒": ":", "▓": "%", "●•★": "*", "○◦": "o", "▲↑▴": "^", "▼▾↓": "v", "◆": "@", "▸›→▶": ">",
    "◂‹←◀": "<", "✓": "y", "✗×": "x", "‘’′": "'", "“”": '"', "÷": "/", "≈": "~", "\u00a0␣": " ",
    "⇡": "^", "⇣": "v", "⇠": "<", "⇢": ">", "◉▪": "*", "◌": "o", "≡": "~", "↵": "$",
}  # fmt: skip
SAME_WIDTH = {ord(glyph): plain for glyphs, plain in GLYPHS.items() for glyph in glyphs}

WORDS = {
    "→": "->", "←": "<-", "—": "--", "…": "...", "·": "*", "≤": "<=", "≥": ">=", "≠": "!=",
    "∞": "inf", "√": "sqrt", "Σ": "sum", "∑": "sum", "±": "+/-", "½": "1/2", "∂": "d", "∝": "~",
    "⅓": "1/3", "¼": "1/4", "°": " deg", "ß": "ss", "µ": "u", "∇": "grad ", "⊙": "*",
}  # fmt: skip
RAISED = re.compile("[⁰¹²³⁴-⁹⁺⁻ˣʸᵀⁿⁱᵃᵇᵏᵅᵝᶻ]+")


def clean(text: str) -> str:
    """`text` without anything that a terminal would obey. Line breaks stay."""
    return UNSAFE.sub("", text.expandtabs(4))


def one_line(text: str) -> str:
    return clean(text).replace("\n", " ")


def spell(text: str) -> str:
    """`text` in ASCII, with symbols spelled out: α² becomes alpha^2."""
    if text.isascii():
        return text
    text = unicodedata.normalize("NFC", RAISED.sub(lambda raised: "^" + raised[0], text))
    return "".join(map(_spell_character, text.replace("  ·  ", "  |  ")))


def _spell_character(character: str) -> str:
    if character in WORDS:
        return WORDS[character]
    base = unicodedata.normalize("NFKD", character.translate(SAME_WIDTH)).translate(SAME_WIDTH)
    if (name := unicodedata.name(base[0], "")).startswith("GREEK"):
        return name.split()[-1].lower().replace("lamda", "lambda")
    return base.encode("ascii", "ignore").decode() or "?"


def number(value: float, fmt: str = ".4g") -> str:
    """A number for reading: `fmt`, but with whole numbers in full, and NaN and ∞ by name."""
    if isinstance(value, float) and not math.isfinite(value):
        return "NaN" if math.isnan(value) else str(value)
    if fmt == ".4g" and 1000 <= abs(value) < 1e9:
        return f"{value:,.0f}"
    text = format(value, fmt)
    if not re.search("[1-9]", text):
        text = format(abs(value), fmt)  # Never -0.00.
    return re.sub(r"e\+?(-?)0*(?=\d)", r"e\1", text)


def in_words(name: str) -> str:
    """A variable's name for reading: held_out_loss becomes held-out loss."""
    return name.replace("held_out_", "held-out ").replace("_", " ")


def describe(value: Any, most: int = 12) -> str:
    """A shown value (a number, a string, or lists and dicts of them) on one line."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, (int, float)):
        return number(value)
    if isinstance(value, list):
        items = [
            # A comma for the thousands would read as the start of the next number.
            number(item).replace(",", "") if type(item) in (int, float) else describe(item)
            for item in value[:most]
        ]
        if len(value) > most:
            items.append("…")
        return "(" + ", ".join(items) + ")"
    if isinstance(value, dict):
        return ", ".join(f"{key}: {describe(item)}" for key, item in value.items())
    return "none" if value is None else one_line(str(value))


def counted(count: int, noun: str) -> str:
    """As in "1 check" or "3 checks"."""
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
