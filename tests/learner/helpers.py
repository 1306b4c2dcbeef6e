"""A learner at work, with the real worker and no terminal."""

import asyncio
import textwrap

from tests.terminal import PATIENCE
from tui.course.catalog import Course
from tui.lab.jobs import Allowance
from tui.lab.worker import Worker
from tui.learner.folders import cache_folder
from tui.learner.learner import Learner


def write_course(folder, **lessons):
    """Each keyword is a lesson's id. Its text is dedented, and has ~~~ for its fences."""
    folder.mkdir(exist_ok=True)
    for number, (id, text) in enumerate(lessons.items(), 1):
        text = f"# {id.title()}\n\n{textwrap.dedent(text)}"
        (folder / f"{number:02}-{id}.md").write_text(text, encoding="utf-8")
    return folder


class Sitting:
    """One start of the app. Everything is saved when it ends."""

    def __init__(self, folder=None, cores=1):
        self.loop = asyncio.new_event_loop()
        worker = Worker(Allowance(cache_folder(), cores))
        self.learner = Learner(Course(folder), worker, asked_to_run=True)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.do(self.learner.worker.close)
        self.learner.save()
        self.loop.run_until_complete(self.loop.shutdown_default_executor())
        self.loop.close()

    def do(self, action, until=lambda: True):
        async def act():
            result = action()
            while not until():
                await asyncio.sleep(0.002)
            return result

        return self.loop.run_until_complete(asyncio.wait_for(act(), 5 * PATIENCE))

    def open(self, target, *assignments):
        opening = self.learner.course.opening(target, assignments)
        return self.do(lambda: self.learner.arrive(opening))

    def finish(self, action):
        """Do something to the open experiment, and wait for its run to end."""
        experiment = self.learner.step.experiment
        self.do(lambda: action(experiment), lambda: not experiment.running)
        return experiment

    def run(self, target, *assignments):
        self.open(target, *assignments)
        return self.finish(lambda experiment: experiment.run())

    def attempt(self, name, code):
        draft = self.learner.exercise_draft(*self.learner.find_exercise(name))
        draft.write(textwrap.dedent(code))
        self.do(lambda: draft.check(lambda _: None), lambda: not draft.checking)
        return draft.outcome
