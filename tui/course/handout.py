"""A lesson's file as learners may have it: without solutions, answers or hidden checks."""

import re
from collections.abc import Mapping

from markdown_it.tree import SyntaxTreeNode

from tui.course.model import Exercise, Lesson, Question
from tui.course.syntax import BLOCKS, CLAIM, COMMENT, DIRECTIVE, fence_kind, first_line
from tui.lab.recording import public_checks

FENCE = "````"


def handout_text(lesson: Lesson, recordings: Mapping[str, str]) -> str:
    """`recordings` has, for each exercise's id, what its solution gives on its checks' inputs."""
    text = lesson.path.read_text(encoding="utf-8-sig")
    lines, kept = text.split("\n"), []
    questions = {q.line: q for asked in lesson.all(Question) for q in (asked, *asked.variants)}
    exercises = {exercise.line: exercise for exercise in lesson.all(Exercise)}
    question: Question | None = None
    exercise: Exercise | None = None
    for node in SyntaxTreeNode(BLOCKS.parse(text)).children:
        start, end = node.map or (0, 0)
        source = "\n".join(lines[start:end]).rstrip()
        question = questions.get(first_line(node), question)
        exercise = exercises.get(first_line(node), exercise)
        if node.type == "fence":
            kind = fence_kind(node)
            if kind == "checks" and exercise:
                kept.append(f"{FENCE}python checks\n{public_checks(exercise.checks)}\n{FENCE}")
                kept.append(f"{FENCE}python expected\n{recordings[exercise.id]}\n{FENCE}")
            elif kind not in ("solution", "hidden", "expected"):
                kept.append(source)
        elif question and node.type == "bullet_list":
            options = question.options if question.within is None else []
            if question.is_original:
                kept.append(
                    "\n".join(f"- [ ] {' '.join(option.text.split())}" for option in options)
                )
            question = None
        elif question and not question.is_original:
            continue  # A variant is only ever asked after a wrong answer.
        elif node.type == "html_block" and DIRECTIVE.fullmatch(source.strip()):
            kept.append(_marker(source.strip(), question))
        else:
            kept.append(COMMENT.sub("", CLAIM.sub(lambda claim: claim[0].split("<!--")[0], source)))
    return "\n\n".join(filter(None, kept)) + "\n"


def _marker(source: str, question: Question | None) -> str:
    if question and re.match(r"<!--\s*question", source):
        within = "" if question.within is None else " within=0"
        return f"<!-- question id={question.id}{within} withheld -->"
    return re.sub(r"""\sat=("[^"]*"|'[^']*'|\S+)""", " at=withheld", source)
