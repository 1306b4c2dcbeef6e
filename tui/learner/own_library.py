"""The library as one learner has it: which parts are theirs."""

from collections.abc import Callable
from pathlib import Path

from tui.charts.figures import Frame
from tui.course.catalog import Course
from tui.course.library import AnyJob, LibraryPart, needed_by, parts_of, with_library
from tui.course.model import Lesson, Step
from tui.errors import Refusal
from tui.lab.jobs import Attempt, BlockJob, Outcome
from tui.lab.worker import Slot
from tui.learner.export import write_project
from tui.learner.progress import Progress


class OwnLibrary:
    def __init__(
        self, course: Course, progress: Progress, may_run: Callable[[Lesson], bool]
    ) -> None:
        self.course, self.progress, self.may_run = course, progress, may_run

    def parts(self) -> list[LibraryPart]:
        return parts_of(self.course)

    def code_of(self, part: LibraryPart) -> str:
        return self.progress.lesson(part.lesson).exercise(part.exercise.id).passed_code

    def given_to(self, job: AnyJob, lesson: Lesson, step: Step) -> AnyJob:
        job = with_library(job, self.course, lesson, step, self.code_of)
        self._make_sure_of_consent(job.library)
        return job

    def all_before(self, lesson: Lesson, step: Step) -> tuple[Attempt, ...]:
        """Every part that a step could import, and that may be run."""
        parts = [p for p in parts_of(self.course, (lesson, step)) if self.may_run(p.lesson)]
        return tuple(part.attempt(self.code_of(part)) for part in parts)

    def users_of(self, part: LibraryPart) -> list[Lesson]:
        """The lessons whose experiments or exercises run this part."""
        parts, users = self.parts(), []
        for lesson in self.course:
            sources = [step.block.code.source for step in lesson.steps if step.block]
            sources += [s.exercise.solution for s in lesson.steps if s.exercise]
            if any(p.function == part.name for p in needed_by(sources, parts, lambda _: "")):
                users.append(lesson)
        return users

    def export(self, folder: Path, slot: Slot, on_done: Callable[[int | Exception], None]) -> None:
        """Write the project, once the worker has said which parts pass today's checks.

        `on_done` gets the number of those, or else what went wrong.
        """
        parts = self.parts()
        library = tuple(part.attempt(self.code_of(part)) for part in parts)
        self._make_sure_of_consent(library)

        def hear(news: Frame | Outcome) -> None:
            if isinstance(news, Frame):
                return
            own = {part.name: self.code_of(part) for part in parts if part.name in news.own_parts}
            try:
                if news.failure:
                    raise Refusal(f"The library can't be loaded. {news.failure.message}")
                write_project(folder, self.course, parts, own)
            except (Refusal, OSError) as error:
                return on_done(error)
            on_done(len(own))

        slot.submit(BlockJob("from mine import *", library=library, seconds=60), hear)

    def _make_sure_of_consent(self, library: tuple[Attempt, ...]) -> None:
        for id in {part.name.partition("/")[0] for part in library}:
            if not self.may_run(self.course.any_lesson(id)):
                raise Refusal(
                    f"This uses code from the lesson {id}. Open that, and agree to run it."
                )
