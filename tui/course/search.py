"""Finding a step by its words, and the glossary that the lessons' definitions make."""

import re
from dataclasses import dataclass

from tui.course.catalog import Course
from tui.course.model import Block, Exercise, Goal, Lesson, Question, Step

DEFINITION = re.compile(r"^[-*] \*\*(.+?)\*\*: *(.+?)(?=^[-*] |\Z)", re.M | re.S)


@dataclass
class Entry:
    title: str
    text: str
    lesson: Lesson
    step: int
    is_term: bool


def index(course: Course) -> list[Entry]:
    """The glossary's terms in alphabetical order, and then every step in the course's order."""
    terms, steps = [], []
    for lesson in course.with_primers():
        for number, step in enumerate(lesson.steps):
            steps.append(Entry(step.title, _words(step), lesson, number, False))
            for prose in step.all(str):
                for term, meaning in DEFINITION.findall(prose):
                    terms.append(Entry(term, _plain(meaning), lesson, number, True))
    return sorted(terms, key=lambda entry: entry.title.casefold()) + steps


def search(entries: list[Entry], query: str) -> list[Entry]:
    """The entries that hold every word, those with them in the title first. No words: the terms."""
    words = query.casefold().split()
    if not words:
        return [entry for entry in entries if entry.is_term] or entries

    def rank(entry: Entry) -> int | None:
        title = entry.title.casefold()
        if all(word in title for word in words):
            return 0 if title == " ".join(words) else 1
        rest = f"{title} {entry.lesson.title} {entry.lesson.id} {entry.text}".casefold()
        return 2 if not entry.is_term and all(word in rest for word in words) else None

    ranked = [(place, entry) for entry in entries if (place := rank(entry)) is not None]
    return [entry for _, entry in sorted(ranked, key=lambda pair: pair[0])]


def _words(step: Step) -> str:
    texts = step.all(str) + [question.prompt for question in step.all(Question)]
    texts += [goal.text for goal in step.all(Goal)] + [e.function for e in step.all(Exercise)]
    return _plain(" ".join(texts + [block.id for block in step.all(Block)]))


def _plain(markdown: str) -> str:
    return " ".join(re.sub(r"\*+(?=\S)|(?<=\S)\*+|`|- (?=\*\*)", "", markdown).split())
