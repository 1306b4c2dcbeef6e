"""Markdown to a Lesson. Nothing is run, and every mistake is collected with its line."""

import ast
import re
import shlex
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from tui.course.controls import Code, parse_python
from tui.course.formulas import with_unicode_formulas
from tui.course.model import Block, Claim, Exercise, Goal, Lesson, Option, Problem, Question, Step
from tui.importing.numerals import read_number

MOST_BYTES = 1_000_000
# Only the block structure is needed here. Inline markup is parsed when a step is shown.
BLOCKS = MarkdownIt("commonmark").enable("table").disable("inline")

MARKERS = ("part", "step", "question", "goal", "hint", "try", "primer")
FENCES = ("live", "exercise", "solution", "checks", "hidden", "expected")
# For each kind of marker and fence: the attributes that it needs, and those that it may have.
ATTRIBUTES: dict[str, tuple[set[str], set[str]]] = {
    "part": ({"name"}, set()),
    "step": ({"id"}, set()),
    "question": ({"id"}, {"within", "again", "withheld"}),
    "goal": ({"id", "when", "at"}, set()),
    "hint": (set(), set()),
    "try": (set(), set()),
    "primer": ({"name"}, set()),
    "live": ({"id"}, {"after", "keep"}),
    "exercise": ({"id"}, {"repair"}),
    "solution": (set(), set()),
    "checks": (set(), set()),
    "hidden": (set(), set()),
    "expected": (set(), set()),
}
DIRECTIVE = re.compile(
    r"<!--\s*(?:(part|step|question|goal|hint|try(?=\s*-->)|primer(?=\s+name=))\b|(\w+)(?=\s+id=))(.*?)-->",
    re.S,
)
CLAIM = re.compile(
    r"(?P<quoted>[-−+]?\d[\d,]*(?:\.\d+)?(?:e[-−+]?\d+)?%?)?[*_`]*"
    r"<!--\s*(?P<kind>[=~])(?P<expression>[^;]*?)(?:;(?P<at>.*?))?-->",
    re.S,
)
PYTHON_FENCE = re.compile(r"(?i)py(thon)?\s+\S")
COMMENT = re.compile(r"<!--.*?-->", re.S)


class Mistake(Exception):
    def __init__(self, message: str, offset: int = 0) -> None:
        super().__init__(message)
        self.offset = offset


def read_lesson(path: Path, id: str) -> Lesson:
    lesson = Lesson(id, path, title=id)
    try:
        if not path.is_file() or path.stat().st_size > MOST_BYTES:
            raise OSError(0, "a lesson is an ordinary file of at most 1 MB")
        LessonParser(lesson, path.read_text(encoding="utf-8-sig")).parse()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        lesson.problems.append(Problem(path, line, "This isn't UTF-8 text. Save it as UTF-8."))
    except OSError as error:
        lesson.problems.append(Problem(path, 1, f"This can't be read: {error.strerror}."))
    return lesson


class LessonParser:
    def __init__(self, lesson: Lesson, text: str) -> None:
        self.lesson, self.lines = lesson, text.split("\n")
        self.nodes = SyntaxTreeNode(BLOCKS.parse(text)).children[::-1]
        self.step = self.preface = Step("", 1)
        self.ids: dict[str, int] = {}
        self.titled = False

    def parse(self) -> None:
        while self.nodes:
            node = self.nodes.pop()
            try:
                self.take(node)
            except Mistake as mistake:
                self.report(first_line(node) + mistake.offset, str(mistake))
        self.lesson.summary = "\n\n".join(self.preface.all(str))
        if not self.titled:
            self.report(1, "A lesson starts with its title: # Title")
        if not self.lesson.steps:
            self.report(1, "A lesson needs at least one step: ## Title")
        for step in self.lesson.steps:
            self.finish(step)

    def report(self, line: int, message: str) -> None:
        self.lesson.problems.append(Problem(self.lesson.path, line, message))

    def take(self, node: SyntaxTreeNode) -> None:
        line = first_line(node)
        if node.type == "heading" and node.tag == "h1":
            if self.titled:
                raise Mistake("A lesson has one # title. Start a step with ##.")
            self.lesson.title, self.titled = node.children[0].content, True
        elif node.type == "heading" and node.tag == "h2":
            self.step = Step(node.children[0].content, line)
            self.lesson.steps.append(self.step)
        elif node.type == "html_block":
            if directive := DIRECTIVE.fullmatch(node.content.strip()):
                self.directive((directive[1] or directive[2]), directive[3], line)
            elif DIRECTIVE.search(node.content) or CLAIM.search(node.content):
                raise Mistake("A marker needs a line of its own, and a number's check its number.")
        elif node.type == "fence" and PYTHON_FENCE.match(node.info.strip()):
            _, kind, *rest = node.info.split(maxsplit=2)
            if not self.source(node).rstrip().endswith(node.markup[:3]):
                raise Mistake(f"This block is never closed with {node.markup}.")
            self.fence(kind.lower(), "".join(rest), node.content, line)
        else:
            self.step.parts.append(self.prose(node))

    def source(self, node: SyntaxTreeNode) -> str:
        start, end = node.map or (0, 0)
        return "\n".join(self.lines[start:end]).rstrip()

    def prose(self, node: SyntaxTreeNode) -> str:
        """A node's markdown, with its claims noted and its comments gone."""
        text = self.source(node)
        if node.type == "fence":
            return text
        for found in CLAIM.finditer(text):
            line = first_line(node) + text.count("\n", 0, found.start())
            if not found["quoted"]:
                self.report(line, "Put this check straight after the number that it checks.")
                continue
            at = split(found["at"] or "")
            block = at.pop(0) if at and "=" not in at[0] else None
            expression, rough = found["expression"].strip(), found["kind"] == "~"
            self.step.claims.append(Claim(line, found["quoted"], expression, block, at, rough))
        text = COMMENT.sub("", text)
        return text if node.type == "code_block" else with_unicode_formulas(text)

    def attributes(self, kind: str, text: str, line: int) -> dict[str, str]:
        needed, optional = ATTRIBUTES[kind]
        found = {name: value for name, _, value in (word.partition("=") for word in split(text))}
        if unknown := found.keys() - needed - optional:
            raise Mistake(f"A {kind} has no attribute {min(unknown)!r}.")
        if missing := [name for name in sorted(needed) if not found.get(name)]:
            raise Mistake(f"This {kind} needs {missing[0]}=...")
        if kind != "part" and self.step is self.preface:
            raise Mistake(f"This {kind} must be inside a step: put a ## heading above it.")
        if "id" in found:
            self.claim_id(found["id"], line)
        return found

    def claim_id(self, id: str, line: int) -> None:
        if not re.fullmatch(r"[\w-]+", id):
            self.report(line, f"An id is made of letters, digits, - and _, unlike {id!r}.")
        elif self.ids.setdefault(id, line) != line:
            self.report(line, f"Duplicate id {id!r}: line {self.ids[id]} has it too.")

    def directive(self, kind: str, text: str, line: int) -> None:
        if kind not in MARKERS:
            raise Mistake(
                f"Unknown marker {kind!r}: use part, step, question, try, goal, hint or primer."
            )
        found = self.attributes(kind, text, line)
        if kind == "part":
            self.lesson.part = found["name"]
        elif kind == "step":
            self.step.id = found["id"]
        elif kind == "hint":
            self.exercise(kind).hints.append(self.paragraph(kind))
        elif kind == "try":
            if self.step.instruction:
                raise Mistake("A step has one try marker.")
            self.step.instruction = self.paragraph(kind)
        elif kind == "goal":
            python(found["when"], -1)
            text = self.paragraph(kind)
            self.step.parts.append(Goal(found["id"], line, text, found["when"], split(found["at"])))
        elif kind == "primer":
            self.step.primers.append(found["name"])
        elif "again" in found:
            variant = self.question(found, line)
            originals = [q for q in self.step.all(Question) if q.id == found["again"]]
            if not originals:
                raise Mistake(f"There is no earlier question {found['again']!r} in this step.")
            variant.is_original = False
            originals[0].variants.append(variant)
        else:
            self.step.parts.append(self.question(found, line))

    def paragraph(self, kind: str) -> str:
        if not self.nodes or self.nodes[-1].type != "paragraph":
            raise Mistake(f"A {kind} needs a paragraph of text after its marker.")
        return self.prose(self.nodes.pop())

    def question(self, found: dict[str, str], line: int) -> Question:
        prompt = [self.paragraph("question")]
        if "withheld" in found and "within" in found:  # Its options would be the answers.
            return Question(found["id"], line, prompt[0], [], 0, withheld=True)
        while self.nodes and self.nodes[-1].type in ("paragraph", "code_block", "table"):
            prompt.append(self.prose(self.nodes.pop()))
        if not self.nodes or self.nodes[-1].type != "bullet_list":
            raise Mistake("A question needs a list of options: - [ ] wrong, - [x] right.")
        items = self.nodes.pop()
        self.prose(items)
        if "withheld" in found:
            texts = [
                node.content.removeprefix("[ ] ") for node in items.walk() if node.type == "inline"
            ]
            options = [Option(text, False, "") for text in texts]
            return Question(found["id"], line, "\n\n".join(prompt), options, withheld=True)
        options = [self.option(item, first_line(item) - line) for item in items.children]
        if sum(option.right for option in options) != 1:
            raise Mistake("Tick exactly one option of this question with [x].")
        if len({option.text for option in options}) < len(options) or len(options) > 9:
            raise Mistake("A question has at most nine options, all different.")
        question = Question(found["id"], line, "\n\n".join(prompt), options)
        if "within" in found:
            try:
                question.within = abs(read_number(found["within"]))
                question.match("0")  # Reads every option.
            except ValueError as error:
                raise Mistake(f"With within=, it and each option are numbers. {error}") from None
        elif len(options) < 2:
            raise Mistake("A question needs two options or more, or within=... for a number.")
        return question

    def option(self, item: SyntaxTreeNode, offset: int) -> Option:
        texts = [COMMENT.sub("", node.content) for node in item.walk() if node.type == "inline"]
        texts = list(map(with_unicode_formulas, texts))
        box = re.fullmatch(r"\[([ xX])\]\s+(.+)", texts[0], re.S) if texts else None
        if not box:
            raise Mistake("An option starts with [ ] or [x].", offset)
        kinds = [child.type for child in item.children]
        if "code_block" in kinds or ("blockquote" in kinds and kinds[-1] != "blockquote"):
            raise Mistake("Indented text after an option joins it. Put a sentence between.", offset)
        if len(texts) < 2:
            raise Mistake("This option needs feedback, on an indented line that starts >.", offset)
        return Option(box[2].strip(), box[1] != " ", "\n\n".join(texts[1:]))

    def fence(self, kind: str, text: str, source: str, line: int) -> None:
        if kind not in FENCES:
            raise Mistake(
                f"Unknown block {kind!r}: use live, exercise, solution, checks or hidden."
            )
        found = self.attributes(kind, text, line)
        if kind == "live":
            if self.step.block:
                raise Mistake("A step has one experiment. Start a new step with ##.")
            if found.get("keep"):
                raise Mistake("keep takes no value: write it alone, or leave it out.")
            after = next((b for b in self.lesson.all(Block) if b.id == found.get("after")), None)
            if "after" in found and not after:
                raise Mistake(f"There is no earlier block {found['after']!r} in this lesson.")
            try:
                block = Block(found["id"], line, Code(source), after, "keep" in found)
                self.step.parts.append(block)
            except SyntaxError as error:
                raise Mistake(f"{error.msg}.", error.lineno or 1) from None
            return
        if kind == "expected":
            self.exercise(kind).expected = source
            return
        definitions = ast.FunctionDef | ast.ClassDef
        functions = [node.name for node in python(source).body if isinstance(node, definitions)]
        if kind == "solution":
            self.exercise(kind).solution = source
        elif kind == "checks":
            self.exercise(kind).checks = source
        elif kind == "hidden":
            self.exercise(kind).hidden_checks = source
        elif self.step.exercise:
            raise Mistake("A step has one exercise. Start a new step with ##.")
        elif not functions:
            raise Mistake("An exercise's starter defines the function that the learner writes.")
        else:
            exercise = Exercise(found["id"], line, functions[-1], source, repair="repair" in found)
            exercise.name = f"{self.lesson.id}/{exercise.id}"
            self.step.parts.append(exercise)

    def exercise(self, kind: str) -> Exercise:
        if self.step.exercise is None:
            raise Mistake(f"This {kind} must come after an exercise in the same step.")
        return self.step.exercise

    def finish(self, step: Step) -> None:
        if (exercise := step.exercise) and not (
            exercise.checks and (exercise.solution or exercise.expected)
        ):
            self.report(exercise.line, "An exercise needs a solution block and a checks block.")
        if not step.block:
            for goal in step.all(Goal):
                self.report(goal.line, "A goal needs an experiment in its step.")
            if step.instruction:
                self.report(step.line, "A try marker needs an experiment in its step.")
        owner = step.block or step.exercise or next(iter(step.all(Question)), None)
        if owner and not step.id:
            step.id = owner.id
        if not step.id:
            step.id = re.sub(r"\W+", "-", step.title.lower()).strip("-") or "step"
            self.claim_id(step.id, step.line)


def first_line(node: SyntaxTreeNode) -> int:
    return node.map[0] + 1 if node.map else 1


def split(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError:
        raise Mistake("A quotation mark is never closed.") from None


def python(source: str, offset: int = 0) -> ast.Module:
    try:
        return parse_python(source)
    except SyntaxError as error:
        raise Mistake(
            f"Python can't read this: {error.msg}.", (error.lineno or 1) + offset
        ) from None
