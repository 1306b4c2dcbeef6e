"""Python source as highlighted rows."""

import keyword
import re
from functools import lru_cache

from tui.charts.cells import Row, shown, width_of, wrap
from tui.charts.theme import Theme

STYLES = {"comment": "dim italic", "string": "good", "number": "warn", "keyword": "code"}
# Pygments takes longer to load than a whole step takes to draw, and four kinds of token are enough.
TOKENS = re.compile(
    r"(?P<comment>#.*)"
    r"""|(?P<string>(?s:\"\"\".*?\"\"\"|'''.*?''')|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')"""
    r"|(?P<number>\b\d[\d_]*\.?\d*(?:e[-+]?\d+)?)"
    rf"|(?P<keyword>\b(?:{'|'.join(keyword.kwlist)})\b)"
    r"|\w+|\s+|."
)


def token_lines(source: str) -> list[Row]:
    lines: list[Row] = [[]]
    for token in TOKENS.finditer(source):
        style = STYLES.get(token.lastgroup or "", "")
        first, *others = token[0].split("\n")
        lines[-1].append((first, style))
        lines += [[(text, style)] for text in others]
    return lines


@lru_cache(16)
def code_rows(source: str, width: int, theme: Theme, numbered: bool = False) -> list[Row]:
    """A line that is too long goes on below, after a mark."""
    rows: list[Row] = []
    for number, tokens in enumerate(token_lines(source.rstrip()), 1):
        line = [(shown(text, theme), style) for text, style in tokens]
        gutter = [(f"{number:3}  " if numbered else "", "dim")]
        if width_of(gutter + line) <= width:
            rows.append(gutter + line)
            continue
        text = "".join(text for text, _ in line)
        indent = width_of(gutter) + min(len(text) - len(text.lstrip()), width // 3)
        rows += wrap(line, width, theme, gutter, [(" " * indent + "  … ", "faint")])
    return rows
