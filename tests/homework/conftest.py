import json
import os
import shutil

import pytest

from tests.learner.helpers import write_course

needs_sandbox = pytest.mark.skipif(
    not shutil.which("bwrap") and "REQUIRE_SANDBOX" not in os.environ, reason="needs bubblewrap"
)
RIGHT = "import numpy as np\n\ndef total(xs):\n    return np.sum(xs)\n"
LESSON = """
    ## Add

    The mean of $x_1$ and $x_2$ is $\\mu$.

    <!-- question id=sign -->
    Can a total be negative?

    - [ ] Never
      > WHY-NOT
    - [x] Sometimes
      > WHY-SO

    ~~~python exercise id=total
    def total(xs):
        return 0
    ~~~

    <!-- hint -->
    Start from nothing.

    ~~~python solution
    def total(xs):
        return float(sum(xs))  # SECRET-SOLUTION
    ~~~

    ~~~python checks
    mistake("That is the mean.", lambda xs: sum(xs) / len(xs))
    check(rng.uniform(1, 2, size=5), about="five numbers")
    ~~~

    ~~~python hidden
    check(rng.normal(size=77) - 3, about="SECRET-CHECK")
    ~~~

    ## Scale

    ~~~python exercise id=scaled
    from units import FACTOR

    def scaled(xs):
        return 0
    ~~~

    <!-- hint -->
    Multiply.

    ~~~python solution
    from mine import total
    from units import FACTOR

    def scaled(xs):
        return total(xs) * FACTOR
    ~~~

    ~~~python checks
    check(rng.normal(size=4))
    ~~~

    ~~~python live id=bars
    show(bars(["one", "two"], [scaled([1]), scaled([2])], title="Scaled"))
    ~~~
"""
SCALED = "from mine import total\nfrom units import FACTOR\nscaled = lambda xs: FACTOR * total(xs)"


@pytest.fixture
def course(tmp_path):
    """Ten points for two exercises. One has hidden checks, and one uses a module of its own."""
    folder = write_course(tmp_path / "stats", sums=LESSON)
    (folder / "course.toml").write_text('name = "Homework 1"\n[lessons]\nsums = 10\n')
    (folder / "units.py").write_text("FACTOR = 7\n")
    (folder / "marks.txt").write_text("SECRET-MARKS")
    return folder


@pytest.fixture
def handed_in(tmp_path):
    """Writes a file that claims a pass for each piece of code."""

    def write(name, student_id="", **code):
        path = tmp_path / "work" / f"{len(list(tmp_path.glob('work/*')))}.json"
        path.parent.mkdir(exist_ok=True)
        entries = {f"sums/passed/{id}": text for id, text in code.items()}
        stored = {"format": "logitlab hand-in", "version": 1, "entries": entries, "runs": {}}
        path.write_text(json.dumps(stored | {"name": name, "student_id": student_id}))
        return path

    return write


@pytest.fixture
def grade(cli, course):
    """Each learner's points."""

    def run(*words):
        results = json.loads(cli("grade", "work", "--lessons", course, "--json", *words).stdout)
        return {result["learner"]: result["points"] for result in results}

    return run
