"""Reading a question's list of options."""

import re

from markdown_it.tree import SyntaxTreeNode

from tui.course.formulas import with_unicode_formulas
from tui.course.model import Option, Question
from tui.course.syntax import COMMENT, Mistake, first_line
from tui.importing.numerals import read_number


def read_question(found: dict[str, str], line: int, prompt: str, items: SyntaxTreeNode) -> Question:
    """`found` has the attributes of its marker, which is on `line`."""
    if "withheld" in found:
        options = [Option(text.removeprefix("[ ] "), False, "") for text in _texts(items)]
        return Question(found["id"], line, prompt, options, withheld=True)
    options = [_option(item, first_line(item) - line) for item in items.children]
    if sum(option.right for option in options) != 1:
        raise Mistake("Tick exactly one option of this question with [x].")
    if len({option.text for option in options}) < len(options) or len(options) > 9:
        raise Mistake("A question has at most nine options, all different.")
    question = Question(found["id"], line, prompt, options)
    if "within" in found:
        try:
            question.within = abs(read_number(found["within"]))
            question.match("0")  # Reads every option.
        except ValueError as error:
            raise Mistake(f"With within=, it and each option are numbers. {error}") from None
    elif len(options) < 2:
        raise Mistake("A question needs two options or more, or within=... for a number.")
    return question


def _option(item: SyntaxTreeNode, offset: int) -> Option:
    texts = [with_unicode_formulas(COMMENT.sub("", text)) for text in _texts(item)]
    box = re.fullmatch(r"\[([ xX])\]\s+(.+)", texts[0], re.S) if texts else None
    if not box:
        raise Mistake("An option starts with [ ] or [x].", offset)
    kinds = [child.type for child in item.children]
    if "code_block" in kinds or ("blockquote" in kinds and kinds[-1] != "blockquote"):
        raise Mistake("Indented text after an option joins it. Put a sentence between.", offset)
    if len(texts) < 2:
        raise Mistake("This option needs feedback, on an indented line that starts >.", offset)
    return Option(box[2].strip(), box[1] != " ", "\n\n".join(texts[1:]))


def _texts(root: SyntaxTreeNode) -> list[str]:
    return [node.content for node in root.walk() if node.type == "inline"]
