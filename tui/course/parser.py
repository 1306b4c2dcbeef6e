"""Markdown to a Lesson. Nothing is run, and every mistake is collected with its line."""

import ast
import re
from pathlib import Path

from markdown_it.tree import SyntaxTreeNode

from tui.course.controls import Code
from tui.course.formulas import with_unicode_formulas
from tui.course.model import Block, Claim, Exercise, Goal, Lesson, Problem, Question, Step
from tui.course.questions import read_question
from tui.course.syntax import (
    BLOCKS,
    CLAIM,
    COMMENT,
    DIRECTIVE,
    FENCES,
    MARKERS,
    Mistake,
    fence_kind,
    first_line,
    python,
    read_attributes,
    split,
)

MOST_BYTES = 1_000_000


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
        elif kind := fence_kind(node):
            if not self.source(node).rstrip().endswith(node.markup[:3]):
                raise Mistake(f"This block is never closed with {node.markup}.")
            self.fence(kind, "".join(node.info.split(maxsplit=2)[2:]), node.content, line)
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
        found = read_attributes(kind, text)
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
        self.prose(items)  # For the numbers that the options quote.
        return read_question(found, line, "\n\n".join(prompt), items)

    def fence(self, kind: str, text: str, source: str, line: int) -> None:
        if kind not in FENCES:
            raise Mistake(
                f"Unknown block {kind!r}: use live, exercise, solution, checks or hidden."
            )
        found = self.attributes(kind, text, line)
        if kind == "live":
            return self.block(found, source, line)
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

    def block(self, found: dict[str, str], source: str, line: int) -> None:
        if self.step.block:
            raise Mistake("A step has one experiment. Start a new step with ##.")
        if found.get("keep"):
            raise Mistake("keep takes no value: write it alone, or leave it out.")
        after = next((b for b in self.lesson.all(Block) if b.id == found.get("after")), None)
        if "after" in found and not after:
            raise Mistake(f"There is no earlier block {found['after']!r} in this lesson.")
        try:
            self.step.parts.append(Block(found["id"], line, Code(source), after, "keep" in found))
        except SyntaxError as error:
            raise Mistake(f"{error.msg}.", error.lineno or 1) from None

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
