"""Which course, progress and runs a command is about: a class's, or the learner's own."""

from argparse import Namespace
from functools import cached_property

from tui import system
from tui.classroom.folder import ClassFolder
from tui.classroom.member import NOT_SENT, ClassMember, class_progress
from tui.course.catalog import Course
from tui.errors import Refusal
from tui.lab.jobs import Allowance
from tui.lab.worker import Worker
from tui.learner.folders import cache_folder
from tui.learner.learner import Learner
from tui.learner.progress import Progress
from tui.learner.runs import RunList

NEEDS_LINUX = "A class needs a Linux host. From here, log in to one with ssh."


class Work:
    def __init__(self, args: Namespace) -> None:
        if args.classroom and system.WINDOWS:
            raise Refusal(NEEDS_LINUX)
        self._args = args
        self.room = ClassFolder.open(args.classroom) if args.classroom else None

    @cached_property
    def course(self) -> Course:
        return Course(self._args.lessons or (self.room.course_folder if self.room else None))

    @cached_property
    def progress(self) -> Progress:
        return class_progress(self.room, self.course) if self.room else Progress.of(self.course)

    @cached_property
    def runs(self) -> RunList:
        return RunList(self.room.id if self.room else "")

    @property
    def allowance(self) -> Allowance:
        """What its lesson code may use."""
        cores = min(self._args.jobs or system.usable_cores(), 61)  # Windows can't wait for more.
        return Allowance(cache_folder(), min(cores, self.room.cores) if self.room else cores)

    def publish(self) -> list[str]:
        """In a class, let its instructors see the progress. Returns any notices."""
        trouble = ClassMember(self.room, self.progress).publish_once() if self.room else ""
        return [NOT_SENT.format(trouble)] if trouble else []

    def learner(self, worker: Worker, asked_to_run: bool = True) -> Learner:
        return Learner(self.course, worker, asked_to_run, self.progress, self.runs)
