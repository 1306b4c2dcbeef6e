"""Random keys, pastes and resizes, from every screen. Any error that is logged fails a test."""

import asyncio
import os
import random

import pytest
from textual import events
from textual.geometry import Size

from tests.learner.helpers import write_course
from tests.terminal import ROOT
from tui.app.course_app import LogitLab
from tui.charts.theme import Theme
from tui.course.catalog import Course
from tui.lab.jobs import Allowance, TrainedRun
from tui.lab.worker import Worker
from tui.learner.folders import cache_folder
from tui.learner.learner import Learner

# All but q, Ctrl+C and Ctrl+O, which leave the app, and / and ~, which could name any folder.
CHARACTERS = "abcdefgijklmnoprstuvwxyzELPR0123459.[]?>(:'é"
NAMED = [
    "up", "down", "left", "right", "home", "end", "pageup", "pagedown", "tab", "shift+tab",
    "delete", "backspace", "enter", "enter", "space", "space", "escape", "shift+left", "shift+up",
    "ctrl+left",
    *(f"ctrl+{letter}" for letter in "adegklnprtuvwxyzz"),
]  # fmt: skip
PASTES = ["", "ln(3)", "a\r\nb\n\tc", "\x1b[31m[b]\0", "界" * 90, "x = 1\n" * 40, "\n", "'''"]
SIZES = [(80, 24), (120, 36), (64, 20), (200, 50), (110, 20), (30, 8), (1, 1)]
MORE = """
## Numbers

<!-- primer name=first -->

<!-- question id=sum within=0.1 -->
One and one?

- [x] 2
  > Yes.

<!-- question id=sum-2 again=sum within=0.1 -->
Two and two?

- [x] 4
  > Yes.

~~~python live id=all keep
from tui.errors import Unclear


size = slider(5, 1, 9)
kind = choice("a", ["a", "b", "c"])
ask = toggle(False)
answer = text("")
table_file = file()
if ask and not answer:
    raise Unclear("Which?", "answer", {"x": "one", "y": "another"})
for i in range(size):
    show(plot(line([0, 1], [0, i])), bars("ab", [1, 2]), note(kind), i=i, progress=i / size)
~~~

<!-- question id=after -->
And then?

- [x] This
  > Yes.
- [ ] That
  > No.
"""
# The keys that lead to each screen from its step, and that screen's class.
STARTS = [
    ("more/sum", "", "LessonScreen"), ("coin/flips", "", "LessonScreen"),
    ("coin/running-share", "e", "ExerciseScreen"), ("more/all", "e", "BlockScreen"),
    ("more/all", "m", "CourseMap"), ("coin/ten", "1 m r", "Review"), ("more/all", "/", "Search"),
    ("more/all", "up enter", "FileChooser"), ("more/all", "i", "Pager"),
    ("more/all", "?", "KeyList"),
    ("more/all", "R", "RunsScreen"), ("more/all", "L", "LibraryScreen"),
    ("more/all", ">", "ScratchScreen"), ("more/all", "down down right WAIT enter", "Picker"),
]  # fmt: skip


def key(name):
    return events.Key(name, name if len(name) == 1 else " " if name == "space" else None)


async def play(app, start, screen, rng):
    async with app.run_test(size=rng.choice(SIZES[:2])) as pilot:
        for name in start.split():
            while name == "WAIT" and not app.learner.step.experiment.failure:
                await asyncio.sleep(0.01)
            app.post_message(key(name))
            await pilot.pause(0)
        assert type(app.screen).__name__ == screen
        for _ in range(130):
            roll = rng.random()
            if roll < 0.04:
                app.post_message(events.Resize(size := Size(*rng.choice(SIZES)), size))
            elif roll < 0.09:
                app.post_message(events.Paste(rng.choice(PASTES)))
            else:
                app.post_message(key(rng.choice(NAMED if roll < 0.6 else CHARACTERS)))
            if rng.random() < 0.15:  # The rest are typed ahead.
                await pilot.pause(0.002)
        await pilot.pause(0)


@pytest.mark.parametrize(("target", "start", "screen"), STARTS)
def test_no_keys_break_a_screen(target, start, screen, tmp_path, monkeypatch, request):
    (home := tmp_path / "a/b/c").mkdir(parents=True)
    monkeypatch.chdir(home)
    folder = write_course(tmp_path / "course", more=MORE)
    write_course(folder / "primers", first="## Only\n\n| a | b |\n| - | - |\n| 1 | 2 |\n")
    (folder / "00-coin.md").write_bytes((ROOT / "tui/course/example.md").read_bytes())
    learner = Learner(Course(folder), Worker(Allowance(cache_folder())), asked_to_run=True)
    for width in (4, 6):
        learner.runs.add(TrainedRun("names", "", "", width, 257, 256.0, 0, 3.2, [[128, 3.3]], "k"))
    rng = random.Random(request.node.name + os.environ.get("KEY_SEED", ""))
    theme = rng.choice([Theme(), Theme("light", 8), Theme(depth=0, ascii=True)])
    opening = learner.course.opening(target, [])
    opening = (*opening[:2], None) if target in ("more/sum", "coin/ten") else opening
    asyncio.run(play(LogitLab(learner, theme, opening), start, screen, rng))
