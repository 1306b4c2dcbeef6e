"""Markdown as rows, laid out by Rich. Textual's Markdown widget would be slow to mount."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

from markdown_it.token import Token
from rich import markdown
from rich.color import Color, ColorType
from rich.console import Console, ConsoleOptions
from rich.segment import Segment
from rich.style import Style
from rich.theme import Theme as RichStyles

from tui.app.drawing.code import code_rows
from tui.charts.cells import Row, indented, wrap
from tui.charts.theme import Theme
from tui.text import clean, spell

STYLES = {
    "code": "code", "block_quote": "dim", "item.bullet": "accent", "item.number": "accent",
    "hr": "faint", "link": "accent", "link_url": "dim", "table.border": "faint",
    "table.header": "dim", "kbd": "bold", "s": "dim", "h1": "bold", "h2": "bold", "h3": "bold",
    "h4": "bold", "h5": "bold", "h6": "bold",
}  # fmt: skip


@cache
def rich_style(name: str) -> Style:
    """A style for Rich to pass along. Its colour is only a name, for the theme to fill in later."""
    colours = [word for word in name.split() if word not in ("bold", "italic")]
    return Style(
        color=Color(colours[-1], ColorType.DEFAULT) if colours else None,
        bold="bold" in name or None,
        italic="italic" in name or None,
    )


@cache
def style_name(style: Style | None) -> str:
    if style is None:
        return ""
    words = [style.color.name] if style.color else []
    return " ".join(words + [word for word in ("bold", "italic") if getattr(style, word)])


class CodeBlock(markdown.CodeBlock):
    """Python in the app's own colours, and anything else set apart as a formula."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Segment]:
        code, width = self.text.plain.rstrip(), options.max_width - 2
        if self.lexer_name.startswith("py"):
            rows = code_rows(code, width, Theme())
        else:
            rows = wrap([(code, "warn")], width, Theme())
        for row in indented(rows, [("  ", "")]):
            yield from (Segment(text, rich_style(name)) for text, name in row)
            yield Segment.line()


class TableElement(markdown.TableElement):
    """With no empty rows around it, and no word cut short."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Any]:
        table: Any
        for table in super().__rich_console__(console, options):
            table.show_edge = False
            for column in table.columns:
                column.overflow = "fold"
            yield table


class Prose(markdown.Markdown):
    elements = {  # noqa: RUF012
        **markdown.Markdown.elements,
        "fence": CodeBlock,
        "code_block": CodeBlock,
        "table_open": TableElement,
    }


CONSOLE = Console(
    theme=RichStyles({f"markdown.{part}": rich_style(name) for part, name in STYLES.items()}),
    width=80,
    height=24,
    legacy_windows=False,
)


@lru_cache(512)
def prose_rows(text: str, width: int, theme: Theme, style: str = "") -> list[Row]:
    prose = Prose(text, style=rich_style(style), hyperlinks=False)
    for token in _all_tokens(prose.parsed):
        token.content = spell(clean(token.content)) if theme.ascii else clean(token.content)
    options = CONSOLE.options.update_width(max(width, 12))
    options.encoding = "utf-8"
    rows = [_row(line) for line in CONSOLE.render_lines(prose, options, pad=False)]
    while rows and not rows[0]:  # Rich puts one above a list.
        del rows[0]
    return rows


def _all_tokens(tokens: list[Token]) -> Iterator[Token]:
    for token in tokens:
        yield token
        yield from _all_tokens(token.children or [])


def _row(line: list[Segment]) -> Row:
    row = [(clean(segment.text), style_name(segment.style)) for segment in line]
    while row and not row[-1][0].strip():
        row.pop()
    return [*row[:-1], (row[-1][0].rstrip(), row[-1][1])] if row else []


def literally(text: str) -> str:
    """An option is a phrase, even if it starts as a list or a quotation would."""
    return f"&#{ord(text[0])};{text[1:]}" if text[:1] in tuple("0123456789-+>#") else text
