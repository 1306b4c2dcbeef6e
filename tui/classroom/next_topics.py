"""What to teach next: where a class went wrong most. All of its words are the lessons' own."""

from collections import Counter
from dataclasses import dataclass

from tui.classroom.reports import Report, first_answers
from tui.course.catalog import Course
from tui.course.model import Exercise, Lesson, Question
from tui.course.syntax import strings_in

COMPUTED = "A mistake whose message is put together as the checks run."
SHORTEST_PART = 15  # Of such a message, that says anything by itself.


@dataclass(frozen=True)
class MissedQuestion:
    lesson: Lesson
    question: Question
    missed: int
    answered: int


@dataclass(frozen=True)
class CommonMistake:
    exercise: str
    """As LESSON/EXERCISE."""
    message: str
    learners: int
    not_passed: int
    """How many of those have yet to pass."""


def most_missed(course: Course, reports: list[Report]) -> list[MissedQuestion]:
    """By first answers. Of two that were missed as often, the less answered comes first."""
    found = []
    for lesson in course:
        for question in lesson.all(Question):
            counts = first_answers(reports, lesson, question)
            missed = counts.total() - counts[question.right.text]
            if missed and not question.withheld:
                found.append(MissedQuestion(lesson, question, missed, counts.total()))
    return sorted(found, key=lambda entry: (-entry.missed, entry.answered))


def commonest_mistakes(course: Course, reports: list[Report]) -> list[CommonMistake]:
    """Each learner counts once for each mistake, however often they made it."""
    made: Counter[tuple[str, str]] = Counter()
    not_passed: Counter[tuple[str, str]] = Counter()
    for lesson in course:
        for exercise in lesson.all(Exercise):
            for report in reports:
                record = report.lesson(lesson).exercise(exercise.id)
                messages = {_own_words(said, exercise) for said in record.mistakes[:100]}
                keys = [(f"{lesson.id}/{exercise.id}", message) for message in sorted(messages)]
                made.update(keys)
                if not record.passed_code:
                    not_passed.update(keys)
    found = [CommonMistake(*key, count, not_passed[key]) for key, count in made.items()]
    return sorted(found, key=lambda entry: (-entry.learners, -entry.not_passed))


def _own_words(reported: object, exercise: Exercise) -> str:
    """A learner can report any text, so only a string from the checks is ever shown."""
    text, strings = str(reported)[:2000], strings_in(exercise.checks)
    if text in strings:
        return text
    parts = [string for string in strings if len(string) >= SHORTEST_PART and string in text]
    return f"… {max(sorted(parts), key=len).strip()} …" if parts else COMPUTED
