"""A course as web pages that need no other file, to read or print."""

from collections.abc import Iterator, Mapping
from html import escape
from urllib.parse import quote

from markdown_it import MarkdownIt

from tui.charts.figures import WithAxes
from tui.charts.layout import draw, heights
from tui.charts.numbers import value_rows
from tui.charts.svg import svg_of_rows
from tui.charts.theme import Theme
from tui.course.catalog import Course
from tui.course.model import Block, Exercise, Goal, Lesson, Question, Step
from tui.lab.jobs import Outcome
from tui.text import clean

MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
THEME, COLUMNS = Theme("light"), 80
STYLE = """
body { max-width: 45rem; margin: 2rem auto; padding: 0 1rem; color: #24262b; background: #fbfbfb;
       font: 1.05rem/1.55 system-ui, sans-serif; }
h1, h2, a { color: #0a5fc2; } h2 { margin-top: 2.5rem; break-after: avoid; }
code { color: #7438b8; font: 0.92em "DejaVu Sans Mono", Menlo, Consolas, monospace; }
pre { padding: 0.6rem 0.8rem; background: #f0f1f3; white-space: pre-wrap; }
pre code { color: inherit; }
table { border-collapse: collapse; }
th, td { padding: 0.2rem 0.8rem; border-bottom: 1px solid #ccc; }
aside { margin: 1rem 0; padding: 0.1rem 1rem; border-left: 4px solid #0a5fc2; background: #f3f6fa; }
aside.task { border-color: #995500; background: #faf6f0; } aside p, li p { margin: 0.4rem 0; }
.right > p:first-child { color: #17753a; font-weight: bold; } .quiet, nav { color: #62666f; }
figure { margin: 1rem 0; } aside, figure, pre { break-inside: avoid; }
nav { display: flex; justify-content: space-between; gap: 1rem; margin: 1.5rem 0; }
@media print { nav { display: none; } body { margin: 0 auto; font-size: 10.5pt; } }
"""


def file_name(lesson: Lesson) -> str:
    return f"{lesson.id}.html" if lesson.id != "index" else "index-lesson.html"


def index_page(course: Course) -> str:
    body = [f"<h1>{escape(course.name)}</h1>"]
    for lesson in course.with_primers():
        if lesson.part:
            body.append(f"<h2>{escape(lesson.part)}</h2>")
        body.append(f"<h3>{_link(course, lesson)}</h3>{_prose(lesson.summary)}")
    return _page(course.name, body)


def lesson_page(
    course: Course, lesson: Lesson, outcomes: Mapping[str, Outcome], answers: bool
) -> str:
    """`outcomes` has each step's experiment at its defaults, by the step's id."""
    lessons = course.with_primers()
    place = [other.id for other in lessons].index(lesson.id)
    neighbours = [*lessons[:place][-1:], None, *lessons[place + 1 :][:1]]
    links = [_link(course, n) if n else '<a href="index.html">Contents</a>' for n in neighbours]
    navigation = f"<nav>{''.join(links)}</nav>"
    body = [navigation, f"<h1>{escape(_title(course, lesson))}</h1>", _prose(lesson.summary)]
    for step in lesson.steps:
        body += _step(step, outcomes.get(step.id), answers)
    return _page(lesson.title, [*body, navigation])


def _step(step: Step, outcome: Outcome | None, answers: bool) -> Iterator[str]:
    yield f'<h2 id="{escape(step.id)}">{escape(step.title)}</h2>'
    for part in step.parts:
        match part:
            case str():
                yield _prose(part)
            case Question():
                yield _question(part, answers)
            case Goal():
                yield f'<aside class="task">{_prose(f"**Goal:** {part.text}")}</aside>'
            case Exercise():
                yield _exercise(part, answers)
            case Block() if outcome:
                yield _prose(step.instruction)
                yield from _experiment(part, outcome)


def _question(question: Question, answers: bool) -> str:
    options = []
    for option in question.options:
        text = f"<p>{MARKDOWN.renderInline(option.text)}</p>"
        if answers:
            feedback = f'<div class="quiet">{_prose(option.feedback)}</div>'
            options.append(f'<li class="{"right" if option.right else ""}">{text}{feedback}</li>')
        elif question.within is None:
            options.append(f"<li>{text}</li>")
    listed = f"<ol>{''.join(options)}</ol>" if options else "<p>Your answer: ________</p>"
    return f"<aside><p><b>Question</b></p>{_prose(question.prompt)}{listed}</aside>"


def _exercise(exercise: Exercise, answers: bool) -> str:
    parts = ["<p><b>Exercise</b></p>", _code(exercise.starter)]
    if answers:
        parts += [_prose(f"**Hint:** {hint}") for hint in exercise.hints]
        if exercise.solution:
            parts += ["<p><b>Solution</b></p>", _code(exercise.solution)]
    return f'<aside class="task">{"".join(parts)}</aside>'


def _experiment(block: Block, outcome: Outcome) -> Iterator[str]:
    frame = outcome.frame
    for figure in frame.figures:
        least, most = heights(figure, COLUMNS, THEME)
        height = max(least, 20) if isinstance(figure, WithAxes) else min(most, 60)
        rows = draw(figure, COLUMNS, height, THEME)
        label = escape(figure.title)
        picture = svg_of_rows(rows, COLUMNS, THEME)
        yield f'<figure role="img" aria-label="{label}">{picture}</figure>'
    controls = block.code.controls.values()
    settings = ", ".join(f"{c.label} {c.format(c.default)}" for c in controls if c.default != "")
    lines = ["".join(text for text, _ in row) for row in value_rows(frame, 200, THEME)]
    lines = [line.replace("   ", "; ") for line in lines]
    if settings:
        lines.append(f"Drawn at: {settings}.")
    if outcome.failure:
        lines.append(f"This experiment can't be shown here. {outcome.failure.message}")
    yield from (f'<p class="quiet">{escape(line)}</p>' for line in lines)
    if frame.printed:
        yield _code(frame.printed)


def _title(course: Course, lesson: Lesson) -> str:
    number = course.number(lesson)
    return f"{number}. {lesson.title}" if number else f"Primer: {lesson.title}"


def _link(course: Course, lesson: Lesson) -> str:
    return f'<a href="{quote(file_name(lesson))}">{escape(_title(course, lesson))}</a>'


def _prose(markdown: str) -> str:
    return str(MARKDOWN.render(markdown))


def _code(source: str) -> str:
    return f"<pre><code>{escape(source.rstrip())}</code></pre>"


def _page(title: str, body: list[str]) -> str:
    head = (
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    )
    head += f"<title>{escape(title)}</title><style>{STYLE}</style>"
    return clean(
        "\n".join(
            [
                "<!doctype html>",
                f'<html lang="en"><head>{head}</head><body>',
                *body,
                "</body></html>\n",
            ]
        )
    )
