"""What an author wrote that the learner wouldn't see as written.

None of it keeps a lesson from opening, so only `check` looks for it.
"""

import difflib
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from tui.course.controls import parse_python
from tui.course.formulas import with_unicode_formulas
from tui.course.model import Lesson, Question
from tui.course.syntax import CLAIM, COMMENT, DIRECTIVE, FENCES, MARKERS, fence_kind, first_line

Finding = tuple[int, str]
"""A line of the lesson's file, and what is wrong there."""

MARKDOWN = MarkdownIt("commonmark").enable("table")
FENCE_LINE = re.compile(r"^[\s>*+-]*(?:`{2,}|~{3,}|'{3})([^`]*)$")
ONE_PARAGRAPH = re.compile(r"<!--\s*(hint|try|goal)\b")
CODE_SPAN = re.compile(r"(`+).+?(?<!`)\1(?!`)", re.S)
FOLDING = re.compile(r"</?details\b[^>]*>|<summary\b.*?</summary>", re.S | re.I)
BROKEN_COMMENT = re.compile(r"<!|<\s*!?\s*(--|[–—])|--\s+>|[–—]>")
LATEX = re.compile(
    r"\$\$|\$(?=[^\s\d,.]|\d+[\\^_a-z])[^$]*[^\s$]\$(?!\d)|\\\(|\\\[.*\\\]|\\[a-z]{2,}\{"
)
LATEX_WORD = re.compile(
    r"(?<![\w:\\])\\(alpha|beta|sigma|theta|sum|cdot|times|log|ln|exp|approx)\b"
)
USE_UNICODE = (
    "This LaTeX can't be drawn. Put simple LaTeX in $…$ outside a heading, or use Unicode."
)


def misreadings(lesson: Lesson, text: str) -> Iterator[Finding]:
    found: dict[str, Any] = {}
    root, lines = SyntaxTreeNode(MARKDOWN.parse(text, found)), text.split("\n")
    for reference in found.get("references", {}).values():
        message = (
            "A footnote or a link's definition isn't shown. Write it in place: [text](address)."
        )
        yield reference["map"][0] + 1, message
    yield from _lost_fences(root, lines)
    yield from _replaced_fences(root)
    yield from _split_paragraphs(root)
    yield from _lost_options(root, lesson)
    first_step = lesson.steps[0].line if lesson.steps else 0
    for node in root.walk(include_self=False):
        if node.type == "html_block":
            yield from _html(node)
        elif node.type == "inline":
            yield from _inline(node)
        elif node.type == "table":
            yield from _lost_cells(node, lines)
        if node.type in ("html_block", "inline", "code_block"):
            yield from _comments(node, first_step)


def _resembling(word: str, names: tuple[str, ...]) -> str | None:
    word = word.lower()
    shuffled = [name for name in names if sorted(name) == sorted(word)]
    return next(iter(shuffled or difflib.get_close_matches(word, names, 1, 0.75)), None)


def _line(node: SyntaxTreeNode, offset: int) -> int:
    return first_line(node) + node.content.count("\n", 0, max(offset, 0))


def _lost_fences(root: SyntaxTreeNode, lines: list[str]) -> Iterator[Finding]:
    """Fences that are meant to run, but that the parser takes for something else."""
    accounted: set[int] = set()
    for node in root.walk(include_self=False):
        if node.type != "fence" or not node.map:
            continue
        start, end = node.map
        accounted.update(range(start + 1, end))
        if node.parent is root and fence_kind(node):
            accounted.add(start)
        elif end - start < 2 or node.markup not in lines[end - 1]:
            yield start + 1, f"This block is never closed with {node.markup}."
        elif node.info.strip().lower() in ("math", "latex", "tex"):
            yield start + 1, USE_UNICODE
        if not node.info.startswith(("markdown", "md")):
            for index in range(start + 1, end - 1):
                if lines[index].startswith(node.markup) and _meant_to_run(lines[index]):
                    yield index + 1, f"The block on line {start + 1} isn't closed before this one."
    for index, line in enumerate(lines):
        if index not in accounted and (kind := _meant_to_run(line)):
            yield (
                index + 1,
                f"This block won't run. Start it with ```python {kind}, unindented, "
                "after an empty line.",
            )


def _meant_to_run(line: str) -> str | None:
    fence = FENCE_LINE.match(line)
    if not fence:
        return None
    words = re.findall(r"[a-z]+", re.sub(r"python|\w+=\S*", " ", fence[1].lower()))
    kinds = [kind for word in words if (kind := _resembling(word, FENCES))]
    return next(iter(kinds), "live" if re.search(r"\bid\s*=", fence[1]) else None)


def _replaced_fences(root: SyntaxTreeNode) -> Iterator[Finding]:
    seen: set[str] = set()
    for node in root.children:
        if node.type == "heading" and node.tag == "h2":
            seen = set()
        elif kind := fence_kind(node):
            if kind in seen and kind in ("solution", "checks"):
                yield first_line(node), f"This replaces the step's earlier {kind} block. Join them."
            seen.add(kind)


def _split_paragraphs(root: SyntaxTreeNode) -> Iterator[Finding]:
    """A paragraph whose end becomes something else."""
    for node in root.children:
        before, after = node.previous_sibling, node.next_sibling
        if node.type != "paragraph" or not node.map or not after:
            continue
        text = node.children[0].content
        one_item = after.type in ("bullet_list", "blockquote") and len(after.children) == 1
        if one_item and first_line(after) == node.map[1] + 1 and text[-1] not in ".:?!":
            message = f"A line that starts with {after.markup} ends the paragraph. Rewrap it."
            yield first_line(after), message
        is_marked = before and before.type == "html_block" and ONE_PARAGRAPH.match(before.content)
        if is_marked and text.endswith(":") and after.type not in ("html_block", "heading"):
            message = "A marker takes one paragraph, so this is shown apart, with the step's prose."
            if not fence_kind(after):
                yield first_line(after), message


def _lost_options(root: SyntaxTreeNode, lesson: Lesson) -> Iterator[Finding]:
    """Each question's marker has one list, and its options show only paragraphs."""
    markers = {q.line for asked in lesson.all(Question) for q in (asked, *asked.variants)}
    asked = False
    for node in root.children:
        if first_line(node) in markers:
            asked = True
        elif asked and node.type == "bullet_list":
            asked = False
            for inner in node.walk():
                if inner.type in ("fence", "code_block", "table"):
                    yield first_line(inner), "An option and its feedback can hold only paragraphs."
        elif not lesson.problems:  # A question with a fault is not among the lesson's.
            texts = [inner for inner in node.walk() if inner.type == "inline"]
            boxes = [text for text in texts if re.match(r"\[[ xX]?\]\s", text.content)]
            if boxes:
                yield (
                    first_line(boxes[0]),
                    "These options need <!-- question id=... --> above them.",
                )


def _lost_cells(table: SyntaxTreeNode, lines: list[str]) -> Iterator[Finding]:
    for row in table.walk():
        if row.type == "tr":
            cells = re.split(r"(?<!\\)\|", lines[first_line(row) - 1].strip("> \t").strip("|"))
            if len(cells) > len(row.children):
                message = (
                    "This row has more cells than its table, so some are lost. Write | as \\|."
                )
                yield first_line(row), message


def _html(node: SyntaxTreeNode) -> Iterator[Finding]:
    rest = FOLDING.sub("", COMMENT.sub("", node.content)).strip()
    if "<!--" in rest:
        yield _line(node, node.content.rfind("<!--")), "This comment is never closed with -->."
    elif rest:
        start = rest.split("\n")[0][:30]
        yield (
            _line(node, node.content.find(start)),
            f"{start!r} won't be shown: it is HTML, or touches HTML or a comment. "
            "Write markdown, after an empty line.",
        )


def _comments(node: SyntaxTreeNode, first_step: int) -> Iterator[Finding]:
    """Comments that are meant as a marker or as a number's check, and don't work as one."""
    alone = node.type == "html_block" and bool(node.parent and node.parent.is_root)
    in_heading = bool(node.parent and node.parent.type == "heading")
    spans = [range(*span.span()) for span in CODE_SPAN.finditer(node.content)]
    for comment in COMMENT.finditer(node.content):
        line, inside = _line(node, comment.start()), comment[0][4:-3].strip("- \n")
        after_number = re.search(r"\d%?[*_`]* ?$", node.content[: comment.start()])
        if in_heading:
            yield line, "A comment doesn't work in a heading. Put it on a line below."
        elif CLAIM.match(comment[0]):
            if line < first_step:
                yield line, "A number can be checked only inside a step."
        elif node.type == "inline" and any(comment.start() in span for span in spans):
            yield line, "A comment is removed even between backticks. Show it in a fenced block."
        elif DIRECTIVE.fullmatch(comment[0]):
            if not alone:
                yield line, "A marker needs an unindented line of its own, after an empty line."
        elif after_number and _is_expression(inside):
            yield (
                line,
                f"This number isn't checked. A check starts with =, as in <!-- = {inside} -->.",
            )
        elif marker := _meant_as_marker(inside):
            yield line, f"This is only a comment. Did you mean {marker}?"


def _is_expression(comment: str) -> bool:
    """Whether a comment reads as a number's check, and not as a note to its author."""
    expression = comment.split(";")[0].lstrip("≈≃:=~ ")
    try:
        parse_python(expression)
    except SyntaxError:
        return False
    return not expression.startswith(("TODO", "FIXME"))


def _meant_as_marker(comment: str) -> str | None:
    word = re.match(r"\W*([A-Za-z]+)(.*)", comment, re.S)
    if not word:
        return None
    name = _resembling(word[1], MARKERS + FENCES + ("keep",))
    is_sentence = len(word[2].split()) > 2 and not re.match(r"\s*(:|\w+\s*=)", word[2])
    if not name or is_sentence:
        return None
    if name == "keep":
        return "```python live id=... keep"
    if name in FENCES:
        return f"```python {name}"
    return f"<!-- {name} -->" if name in ("hint", "try") else f"<!-- {name} ... -->"


def _inline(node: SyntaxTreeNode) -> Iterator[Finding]:
    def line_of(text: str) -> int:
        return _line(node, node.content.find(text.split("\n")[0]))

    content = COMMENT.sub("", node.content)
    if not node.parent or node.parent.type != "heading":
        content = (
            re.sub(r"\\[][]", "", with_unicode_formulas(content)) if "$" in content else content
        )
    prose = CODE_SPAN.sub("`", content)
    if latex := LATEX.search(prose) or LATEX_WORD.search(prose):
        yield line_of(latex[0]), USE_UNICODE
    if heading := re.search(r"^##[^\W\d]", prose, re.M):
        yield line_of(heading[0]), "A step's heading needs a space after its ##."
    if broken := BROKEN_COMMENT.search(prose):
        yield line_of(broken[0]), "A comment starts with <!-- and ends with -->, exactly."
    tokens = MARKDOWN.parseInline(COMMENT.sub("", node.content))[0].children or []
    for token in tokens:
        if token.type == "image":
            yield line_of("!["), "An image can't be shown. Draw a figure in an experiment instead."
        elif token.type == "html_inline" and not token.content.startswith("</"):
            yield (
                line_of(token.content),
                f"{token.content} is HTML, which isn't shown. Use Unicode, as in x², or backticks.",
            )
    for sign, start in _accidental_emphasis(tokens):
        yield (
            line_of(start),
            f"The {sign} in {start!r} is read as emphasis, and won't be shown. "
            "Put the formula in backticks.",
        )


def _accidental_emphasis(tokens: list[Token]) -> Iterator[tuple[str, str]]:
    """Emphasis that starts in the middle of a word, as in w*x + b*1, or is a name like __init__."""
    tokens = [token for token in tokens if token.type != "text" or token.content]
    for (before, token), after in zip(pairwise([None, *tokens]), tokens[1:], strict=False):
        if token is None or token.type not in ("em_open", "strong_open"):
            continue
        left = before.content if before and before.type == "text" else ""
        # Chinese and Japanese have no spaces, so there emphasis does start inside a run of letters.
        joined = re.search(r"[^\s]*(?:[^\W\u2e80-\uffef]|[)\]])$", left)
        is_name = token.markup == "__" and re.fullmatch("[a-z]+", after.content)
        if joined or is_name:
            start = joined[0] if joined else ""
            yield token.markup, start + token.markup + after.content.split(" ")[0]
