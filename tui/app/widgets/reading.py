"""A step's text as the learner works through it: prose, questions, goals and the exercise."""

from tui.app.widgets.prose import indented, prose_rows
from tui.app.widgets.sheet import Scroll
from tui.charts.cells import Row, wrap
from tui.charts.theme import Theme
from tui.course.model import Block, Exercise, Goal, Part, Question, Step
from tui.learner.progress import Record


class Reading:
    """What follows an open question is hidden, until the learner answers or skips it."""

    def __init__(self, record: Record, step: Step) -> None:
        self.record, self.step = record, step
        self.scroll = Scroll()
        self.skipped: set[str] = set()
        self.reopened: Question | None = None
        self.cursor = 0
        self.spotlight: Question | None = None  # To be scrolled into view at the next drawing.

    def _is_open(self, part: Part) -> bool:
        if not isinstance(part, Question) or part.id in self.skipped:
            return False
        return not self.record.get("answer", part.id, "")

    @property
    def parts(self) -> list[Part]:
        parts = self.step.parts
        return parts[: next((i + 1 for i, p in enumerate(parts) if self._is_open(p)), len(parts))]

    def shows(self, kind: type) -> bool:
        return any(isinstance(part, kind) for part in self.parts)

    @property
    def open_question(self) -> Question | None:
        return self.reopened or next(filter(self._is_open, self.step.all(Question)), None)

    @property
    def asking(self) -> Question | None:
        """The question that has the arrow keys. The controls keep them once they are showing."""
        return self.reopened or (None if self.shows(Block) else self.open_question)

    @property
    def unsettled(self) -> Question | None:
        """A question in sight that has yet to be answered rightly."""
        questions = [part for part in self.parts if isinstance(part, Question)]
        return next((q for q in questions if not self.record.get("right", q.id, False)), None)

    def skip_to_block(self) -> None:
        if self.step.block:
            before = self.step.parts[: self.step.parts.index(self.step.block)]
            self.skipped |= {part.id for part in before if isinstance(part, Question)}

    def close(self, question: Question, given: str | None) -> None:
        """Answer the question, or with None, skip it."""
        if given is not None:
            self.record.answer(question, given)
        self.skipped.add(question.id)
        self.reopened, self.cursor, self.spotlight = None, 0, question

    def rows(self, width: int, look: Theme) -> list[Row]:
        rows = wrap([(self.step.title, "accent bold")], width, look)
        for part in self.parts:
            drawn = self._part(part, width, look)
            start = len(rows) + 1
            rows += [[], *drawn] if drawn else []
            if part is self.spotlight:
                settled = part is not self.open_question
                if settled:
                    verdict = (i for i, row in enumerate(drawn) if row[1][0] in ("✓ ", "✗ "))
                    start += next(verdict, 0)
                self.scroll.reveal(start, len(rows) + 3 * settled - 1)
        self.spotlight = None
        return rows

    def _part(self, part: Part, width: int, look: Theme) -> list[Row]:
        match part:
            case str():
                return prose_rows(part, width, look)
            case Question():
                return self._question(part, width - 2, look)
            case Goal():
                done = self.record.get("goal", part.id, False)
                title = "✓ Goal reached" if done else "○ Goal"
                return _card(
                    title, "good" if done else "warn", prose_rows(part.text, width - 2, look)
                )
            case Exercise():
                done = bool(self.record.get("passed", part.id, ""))
                title = "✓ Exercise passed" if done else "○ Exercise"
                text = f"Press **e** to {'see your' if done else 'write'} `{part.function}`."
                return _card(title, "good" if done else "warn", prose_rows(text, width - 2, look))
        return []

    def _question(self, question: Question, width: int, look: Theme) -> list[Row]:
        def prose(text: str, mark: str = "", mark_style: str = "", ink: str = "") -> list[Row]:
            return indented(prose_rows(text, width - len(mark), look, ink), [(mark, mark_style)])

        rows, given = prose(question.prompt), self.record.get("answer", question.id, "")
        if question is self.open_question:
            active = question is self.asking
            rows.append([("", "")])
            if question.within is not None:
                rows += prose(
                    "Type a number." if active else "Press **a** to answer.", "▸ ", "accent"
                )
            for i, option in enumerate(question.options if question.within is None else []):
                ink = "accent bold" * (active and i == self.cursor)
                mark = f"{'▸' if ink else ' '} {i + 1} "
                rows += prose(_literal(option.text), mark, ink or "dim", ink)
            return _card("Predict", "accent", rows)
        if not given:
            return _card("Predict", "dim", rows + prose("Press **a** to answer.", ink="dim"))

        try:
            chosen = question.match(given)
        except ValueError:  # The lesson has changed since.
            chosen = None
        right = chosen.right if chosen else self.record.get("right", question.id, False)
        ink = "good" if right else "bad"
        rows += prose(_literal(given), "✓ " if right else "✗ ", ink, ink + " bold")
        if chosen:
            rows += prose(chosen.feedback, "  ")
        elif question.within is not None and given == self.record.get("first", question.id, ""):
            rows += prose("Not near enough. See what happens, then press **a** to try again.", "  ")
        elif question.within is not None:
            rows += prose(f"It is {question.right.text}. {question.right.feedback}", "  ")
        return _card("Predict", ink, rows)


def _literal(text: str) -> str:
    """An option is a phrase, even if it starts as a list or a quotation would."""
    return "&#" + str(ord(text[0])) + ";" + text[1:] if text[0] in "0123456789-+>#" else text


def _card(title: str, ink: str, rows: list[Row]) -> list[Row]:
    edge = [("▎ ", ink)]
    return indented([[(title, ink + " bold")], *(row or [("", "")] for row in rows)], edge, edge)
