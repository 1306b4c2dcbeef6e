"""Markdown as rows. Mounting Textual's own Markdown widget would make each step slow to open."""

from collections.abc import Iterator
from functools import lru_cache

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from tui.app.widgets.code import code_rows
from tui.charts.cells import Row, Span, width_of, wrap
from tui.charts.theme import Theme

MARKDOWN = MarkdownIt("commonmark").enable("table")
INLINE = {"strong": "bold", "em": "italic", "code_inline": "code", "link": "accent"}


@lru_cache(256)
def prose_rows(markdown: str, width: int, look: Theme, ink: str = "") -> list[Row]:
    return _blocks(SyntaxTreeNode(MARKDOWN.parse(markdown)).children, width, look, ink)


def indented(rows: list[Row], first: Row, rest: Row | None = None) -> list[Row]:
    rest = [(" " * width_of(first), "")] if rest is None else rest
    return [[*(rest if i else first), *row] for i, row in enumerate(rows)]


def _blocks(nodes: list[SyntaxTreeNode], width: int, look: Theme, ink: str) -> list[Row]:
    rows: list[Row] = []
    for node in nodes:
        block = _block(node, max(width, 8), look, ink)
        rows += [[], *block] if rows and block else block
    return rows


def _block(node: SyntaxTreeNode, width: int, look: Theme, ink: str) -> list[Row]:
    match node.type:
        case "paragraph":
            return wrap(_spans(node, ink), width, look)
        case "heading":
            return wrap(_spans(node, "bold"), width, look)
        case "blockquote":
            bar = [("│ ", "faint")]
            return indented(_blocks(node.children, width - 2, look, "dim"), bar, bar)
        case "bullet_list" | "ordered_list":
            rows = []
            for n, item in enumerate(node.children, int(node.attrs.get("start", 1))):
                mark = "• " if node.type == "bullet_list" else f"{n}. "
                inner = _blocks(item.children, width - len(mark), look, ink)
                rows += indented(inner, [(mark, "accent")])
            return rows
        case "fence" if node.info.startswith("py"):
            return indented(code_rows(node.content, width - 2, look), [("  ", "")])
        case "fence" | "code_block":
            spans = [(node.content.rstrip(), "warn")]
            return wrap(spans, width, look, [("  ", "")], [("  ", "")])
        case "table":
            return _table(node, width, look)
        case "hr":
            return [[("─" * width, "faint")]]
    return []


def _spans(node: SyntaxTreeNode, ink: str) -> Iterator[Span]:
    ink = f"{ink} {INLINE.get(node.type, '')}".strip()
    if node.type in ("text", "code_inline"):
        yield node.content, ink
    elif node.type in ("softbreak", "hardbreak"):
        yield " " if node.type == "softbreak" else "\n", ink
    for child in node.children:
        yield from _spans(child, ink)
    if node.type == "link" and str(node.attrs["href"]).startswith("http"):
        yield f" ({node.attrs['href']})", "dim"


def _table(node: SyntaxTreeNode, width: int, look: Theme) -> list[Row]:
    lines = [line.children for section in node.children for line in section.children]
    cells = [[list(_spans(c, "" if i else "dim")) for c in line] for i, line in enumerate(lines)]
    columns = zip(*cells, strict=True)
    sizes = [max(width_of(wrap(cell, 999, look)[0]) for cell in column) for column in columns]
    while sum(sizes) + 2 * (len(sizes) - 1) > width and max(sizes) > 4:
        sizes[sizes.index(max(sizes))] -= 1
    rows: list[Row] = []
    for i, line in enumerate(cells):
        wrapped = [wrap(cell, size, look) for cell, size in zip(line, sizes, strict=True)]
        for y in range(max(map(len, wrapped))):
            row: Row = []
            for cell, size, head in zip(wrapped, sizes, lines[0], strict=True):
                part = cell[y] if y < len(cell) else []
                spare = size - width_of(part)
                before = spare * (head.attrs.get("style") == "text-align:right")
                row += [(" " * before, ""), *part, (" " * (spare - before + 2), "")]
            rows.append(row[:-1])
        rows += [] if i else [[("  ".join("─" * size for size in sizes), "faint")]]
    return rows
