"""Python source as highlighted rows."""

import keyword
import re
from functools import lru_cache

from rich.cells import cell_len, chop_cells

from tui.charts.cells import Row, shown
from tui.charts.look import Look

INKS = {"comment": "dim italic", "string": "good", "number": "warn", "keyword": "code"}
# Pygments takes longer to load than a whole step takes to draw, and four kinds of token are enough.
TOKENS = re.compile(
    r"(?P<comment>#.*)"
    r"""|(?P<string>(?s:\"\"\".*?\"\"\"|'''.*?''')|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')"""
    r"|(?P<number>\b\d[\d_]*\.?\d*(?:e[-+]?\d+)?)"
    rf"|(?P<keyword>\b(?:{'|'.join(keyword.kwlist)})\b)"
    r"|\w+|\s+|."
)


@lru_cache(16)
def code_rows(source: str, width: int, look: Look, numbered: bool = False) -> list[Row]:
    """A line that is too long goes on below, after a mark."""
    lines: list[Row] = [[]]
    for token in TOKENS.finditer(source.rstrip()):
        for i, text in enumerate(token[0].split("\n")):
            lines += [[]] if i else []
            lines[-1].append((shown(text, look), INKS.get(token.lastgroup or "", "")))
    rows: list[Row] = []
    for number, line in enumerate(lines, 1):
        gutter = f"{number:3}  " if numbered else ""
        rows.append([(gutter, "dim")])
        room = left = max(width - len(gutter), 10)
        for text, ink in line:
            for part in chop_cells(text, room - 4) if len(text) * 2 > room - 4 else [text]:
                if cell_len(part) > left:
                    rows.append([(" " * len(gutter) + "  … ", "faint")])
                    left = room - 4
                rows[-1].append((part, ink))
                left -= cell_len(part)
    return rows
