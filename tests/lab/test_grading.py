"""Grading an attempt, auditing its checks, and handing code that passed to a block."""

import asyncio
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from engine import Tensor
from tests.lab.hasty import HastyAttempt
from tui.lab.faults import BLOCK, execute, explain
from tui.lab.grading import Grader
from tui.lab.jobs import Attempt, BlockJob
from tui.lab.own_function import COMPARED_CALLS, function_for_block, part_for_library
from tui.lab.results import render
from tui.lab.worker import Worker

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
SOLUTION = "import numpy as np\ndef f(z):\n    return np.exp(z) / np.exp(z).sum(-1, keepdims=True)"
CHECKS = """
mistake("You summed down the columns.", lambda z: np.exp(z) / np.exp(z).sum(0))
check(np.array([1.0, 2.0]), about="a pair")
check(rng.normal(size=(2, 3)), about="a table")
"""
NEXT_JOB = BlockJob("import numpy as np\nshow(x=np.exp(0))")


def run(*jobs):
    async def main():
        worker = Worker()
        try:
            return [await asyncio.wait_for(worker.finish(job), 120) for job in jobs]
        finally:
            worker.close()

    return asyncio.run(main())


def grade(*args):
    return Grader(attempt(*args)).grade()


def attempt(body, solution=SOLUTION, checks=CHECKS):
    code = "import numpy as np, os, sys\ndef f(z):\n    " + body.replace("\n", "\n    ")
    return Attempt(code, "f", solution, checks, seed=0)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("while True: print('again')", "printing"),
        ("return np.ones(10**11)", "memory"),
        ("exit()", "exit()"),
        ("sys.exit(0)", "exit()"),
        ("input()", "input()"),
        ("return f(z)", "calling itself"),
        ("os._exit(0)", "crashed"),
        ("import ctypes; ctypes.string_at(0)", "crashed"),
        ("return (", "never closed"),
        ("np.exp = None", "`return` missing"),
    ],
)
def test_an_accident_fails_that_check_and_no_other_run(body, message):
    failed, after = run(attempt(body), NEXT_JOB)
    assert message in failed.failure.message
    assert after.frame.values == {"x": 1}


@pytest.mark.parametrize(
    "body",
    [
        "while True: pass",
        "while True:\n    try: sum(range(99))\n    except BaseException: pass",
        "import time; time.sleep(999)",
        "return 9**9**9",
    ],
)
def test_code_that_never_ends_fails_that_check_and_no_other_run(body):
    failed, after = run(HastyAttempt(**vars(attempt(body))), NEXT_JOB)
    assert "without progress. Is there a loop" in failed.failure.message
    assert after.frame.values == {"x": 1}


@pytest.mark.parametrize(
    ("body", "right"),
    [
        ("return np.True_", "True"),
        ("return [1, 2]", "z"),
        ("return (np.float32(1), 2)", "z"),
        ("z[:] = 0; return [1, 2]", "z"),
        ("return {'a': [1, 2]}", "{'a': z}"),
    ],
)
def test_results_are_compared_by_value(body, right):
    assert grade(body, f"def f(z): return {right}", "check(np.array([1.0, 2.0]))").failure is None


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return np.exp(z) / np.exp(z).sum(0)", "down the columns"),
        ("return np.exp(z).sum()", "shape (), but should have shape (2,)"),
        ("return np.exp(z)", "times what it should be"),
        ("return z * np.nan", "NaN"),
        ("return [0.2689414214, 0.7310585786]", "shape (2,), but should have shape (2, 3)"),
        ("return 'yes'", "isn't what was expected"),
    ],
)
def test_a_failure_is_explained(body, message):
    outcome = grade(body)
    details = dict(outcome.failure.details)
    assert message in outcome.failure.message
    assert details["line 3"] == body and "shape" in details["z"] and "shape" in details["expected"]


@pytest.mark.parametrize(("body", "named"), [("return z + 2", True), ("return z * 2", False)])
def test_a_mistake_is_named_only_if_it_matches_on_more_than_the_failing_input(body, named):
    checks = "mistake('Added.', lambda z: z + 2)\ncheck(2.0)"
    message = grade(body, "def f(z): return z / 2", checks).failure.message
    assert (message == "Added.") == named


def test_a_tolerance_applies_to_whole_numbers_too():
    assert grade("return 101", "def f(z): return z", "check(100, tolerance=0.05)").failure is None


def test_a_check_sees_its_loops_variable_as_it_was():
    checks = "for k in (1, 2):\n    check(3, via=lambda f, z: f(z * k))"
    assert grade("return 6", "def f(z): return z", checks).failure


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (
            "class A:\n def __init__(self): W = 1\n def f(self): W\nA().f()",
            "Store it there as self.W",
        ),
        ("class A:\n def __init__(self): self.W = 1\n def f(self): W\nA().f()", "own W is self.W"),
        ("exp(z)", "write np.exp"),
        ("ln(z)", "write np.log"),
        ("np.ln(z)", "is np.log"),
        ("np.sofmax(z)", "NumPy has no sofmax"),
        ("total = 1; totl", "Did you mean total?"),
        ("z - max(z)", "Python's own max"),
        ("z / (2h)", "write 2 * h"),
        ("2(z)", "a * (b)"),
        ("1 − z", "ordinary minus"),
        ("z²", "x**2"),
        ("z ^ 2", "x ** y"),
        ("if z.size = 1: pass", "== compares"),
        ("for x in z\n    pass", "colon"),
        ("z / z.sum", "round brackets"),
        ("z.sum.max()", "sum is a function"),
        ("z - z.max(axis=1)", "Shapes (2,3) and (2,) can't"),
        ("z @ z", "but has 3 and 2"),
        ("z.sum(axis=2)", "no axis 2"),
        ("z[2]", "no position 2"),
        ("z[4 / 2]", "whole number"),
        ("z.exp()", "np.exp(x)"),
        ("z.append(1)", "belongs to lists"),
        ("[1, 2] / 3", "A list doesn't"),
        ("[1, 2].sum()", "Make it an array"),
        ("if z > 0: pass", ".any()"),
        ("for i in len(z): pass", "range(n)"),
        ("import math; math.log(z)", "take arrays"),
        ("np.zeros(2, 3)", "brackets of its own"),
        ("n = np.arange(3); n /= 2", "whole numbers"),
        ("a = []; a = a.append(1); a.append(2)", "leave out `a =`"),
        ("def f():\n    t += 1\nf()", "t is used before"),
        ("breakpoint()", "Use print"),
        ("raise ValueError('No division by zero, please.')", "please"),
    ],
)
def test_a_beginners_error_gets_plain_words(code, words):
    with pytest.raises(Exception) as caught:
        execute(f"import numpy as np; z = np.ones((2, 3))\n{code}", BLOCK, {})
    failure = explain(caught.value)
    assert words in failure.message and failure.line >= 2


@given(arrays(float, (3, 3), elements=st.floats(-999, 999).map(lambda x: round(x, 3))))
def test_a_small_table_has_one_row_to_a_line_and_fits(table):
    *rows, shape = render(table).split("\n")
    assert (len(rows), shape) == (3, "shape (3, 3)")
    assert max(map(len, rows)) <= 36


def weaknesses(solution, checks):
    solution = f"import numpy as np\n{solution}"
    outcome = Grader(Attempt(solution, "f", solution, checks, 0, audit=True)).grade()
    assert outcome.failure is None
    return " ".join(outcome.answers)


STEP = "check(np.ones(2), {}, via=lambda f, w, g: (f(w, g), w))"
HALVINGS = "def f(n):\n    k = 0\n    while n > 1:\n        n //= 2\n        k += 1\n    return k"


@pytest.mark.parametrize(
    ("solution", "weak", "stronger"),
    [
        ("def f(x): return x**2", "check(2.0)", "check(-3.5)"),
        ("def f(x): return abs(x)", "check(rng.random(9))", "check(-1.0)"),
        ("def f(t): return t.sum(axis=0)", "check(np.eye(3))", "check(rng.random((2, 3)))"),
        ("def f(x):\n    x = x - x.mean()\n    return x", "check(np.array([-1.0, 1.0]))",
         "check(np.array([1.0, 2.0, 7.0]))"),
        ("def f(x): return x + 3", "check(100.0, tolerance=0.1)", "check(0.5)"),
        ("def f(x): return x > 0", "check(int(rng.integers(2)))", "for x in -.5, 0, .5: check(x)"),
        ("def f(x): return 2 * x", "check(3, via=lambda f, x: f(x) > 0)", "check(3.5)"),
        ("def f(x): return x > 0", "check(np.array([-0.5, 0.5]))", "check(0.0)"),
        ("def f(w, g): w -= 3 * g", STEP.format(0), STEP.format(0.7)),
        (HALVINGS, "check(1)", "for n in range(20): check(n)"),
    ],
)  # fmt: skip
def test_a_wrong_mutant_that_passes_is_reported_until_a_check_catches_it(solution, weak, stronger):
    assert "passes the checks" in weaknesses(solution, weak)
    assert weaknesses(solution, f"{weak}\n{stronger}") == ""


BOX = "class f:\n def __init__(self, x): self.x = x\n "
UNIT = "class Unit:\n def __init__(self, x): self.x = x\n"
# Each has a solution, and what a weak check and a strong one look at.
NARROW_VIEWS = {
    "a method's result": (BOX + "def get(self): return 2 * self.x", "f(x).get() > 0", "f(x).get()"),
    "an input that the via fixes": (
        BOX + "def get(self): return abs(self.x)", "f(3.0).get()", "f(-3.0).get()"),
    "a method that is never called": (
        BOX + "def get(self): return -self.x", "f(x).x", "f(x).get()"),
    "a property": (
        BOX + "@property\n def y(self): return 2 * self.x", "f(x).y > 0", "f(x).y"),
    "an attribute": (
        "class f:\n def __init__(self, x): self.x, self.y = x, 2 * x", "f(x).x", "f(x).y"),
    "an object in a list": (
        UNIT + "class f:\n def __init__(self, x): self.units = [Unit(x), Unit(-x)]",
        "f(x).units[0].x", "f(x).units[1].x"),
    "a returned object": (UNIT + "def f(x): return Unit(2 * x)", "f(x).x > 0", "f(x).x"),
    "a returned function": ("def f(x): return lambda y: x - y", "f(x)(0.0)", "f(x)(1.5)"),
    "an endless generator": (
        "def f(x):\n while True: yield 2 * x", "next(f(x)) > 0", "list(zip(f(x), [1, 2]))"),
    "a call by keyword": ("def f(x): return 2 * x", "f(x=x) > 0", "f(x=x)"),
    "a change beside a result": (
        "def f(w):\n w *= 3\n return len(w)", "f(np.ones(2))", "(f(w := np.full(2, x)), w)"),
    "a via that draws": (
        BOX + "def get(self): return 2 * self.x", "f(rng.random()).get() > 0", "f(x).get()"),
}  # fmt: skip


@pytest.mark.parametrize("view", NARROW_VIEWS)
def test_a_mutant_is_judged_by_all_that_it_does_and_not_by_what_a_via_sees(view):
    solution, *views = NARROW_VIEWS[view]
    weak, strong = (f"check(3.5, via=lambda f, x: {seen})\n" for seen in views)
    assert "passes the checks" in weaknesses(solution, weak)
    assert weaknesses(solution, weak + strong) == ""


def test_an_object_may_list_its_parts_in_any_order():
    solution = UNIT + "class f:\n def __init__(self, x): self.units = [Unit(x)] + [Unit(-x)]"
    assert (
        weaknesses(solution, "check(3.5, via=lambda f, x: sorted(u.x for u in f(x).units))") == ""
    )


def test_a_solution_that_draws_at_random_is_no_evidence_against_a_mutant():
    solution = "def f(x): return x + np.random.default_rng().random()"
    checks = "check(7.0, via=lambda f, x: all(x < f(x) < x + 1 for _ in range(3)))"
    assert weaknesses(solution, checks) == ""


@pytest.mark.parametrize(
    ("solution", "checks"),
    [
        ("def f(x): return np.exp(x - x.max()) / np.exp(x - x.max()).sum()",
         "check(np.array([0.0, 1, 3]))\ncheck(np.array([0.0, 9000]))"),
        ("def f(n): return n * 10**12", "check(10**12 + 7)"),
        ("def f(x):\n    assert (x > 0).all()\n    return abs(x)", "check(rng.random(3))"),
    ],
)  # fmt: skip
def test_a_mutant_that_changes_nothing_or_never_ends_is_not_reported(solution, checks):
    assert weaknesses(solution, checks) == ""


def for_block(body, solution="def f(z): return z * 2", checks="check(np.array([1.0, 2.0]))"):
    return function_for_block(attempt(body, solution, checks))


@pytest.mark.parametrize(
    "body",
    ["z *= 2; return z", "return list(z * 2)", "from engine import Tensor\nreturn Tensor(z * 2)"],
)
def test_a_block_keeps_its_arguments_and_gets_the_solutions_type(body):
    (function, is_theirs), z = for_block(body), np.array([3.0, 4.0])
    result = function(z)
    assert is_theirs and type(result) is np.ndarray
    assert (result.tolist(), z.tolist()) == ([6, 8], [3, 4])


@pytest.mark.parametrize("body", ["return z", "return (", "exit()", "while True: pass"])
def test_old_code_that_fails_todays_checks_gives_way_to_the_solution(body, monkeypatch):
    monkeypatch.setattr(Attempt, "seconds", 0.1)
    function, is_theirs = for_block(body)
    assert (function(5), is_theirs) == (10, False)


@pytest.mark.parametrize("body", ["return z[:2] * 2", "a, b = z; return 2 * a, 2 * b"])
def test_code_that_goes_wrong_only_in_the_block_is_overruled_aloud(body, capsys):
    function, _ = for_block(body)
    assert [function(np.ones(3)).tolist() for _ in range(2)] == [[2, 2, 2]] * 2
    assert capsys.readouterr().out.count("solution took over") == 1


def test_a_function_that_is_meant_to_work_in_place_does_so_once():
    checks = "check(np.ones(2), via=lambda f, z: (f(z), z))"
    (function, _), z = for_block("z += 1", "def f(z): z += 1", checks), np.zeros(2)
    function(z)
    assert z.tolist() == [1, 1]


@pytest.mark.parametrize("make", [list, np.array, lambda items: {"items": items}])
def test_a_part_of_the_library_never_spoils_its_callers_arguments(make):
    spoils = "items = z['items'] if type(z) is dict else z\nitems[0] = 0\nreturn len(z)"
    passed = attempt(spoils, "def f(z): return len(z)", "check([1, 2])")
    (function, is_theirs), z = part_for_library(passed, "<your f>", pytest.fail), make([3, 4])
    for _ in range(COMPARED_CALLS + 1):
        function(z)
    assert is_theirs and repr(z) == repr(make([3, 4]))


def test_gradients_reach_the_blocks_tensors():
    checks = "from engine import Tensor\ncheck(Tensor([1.0]))"
    (function, _), w = for_block("return z + z", checks=checks), Tensor([3.0])
    function(w).backward()
    assert w.grad.tolist() == [2]


def test_a_right_answer_of_the_learners_own_is_the_one_that_is_drawn():
    checks = "check([1, 2, 3], via=lambda f, z: f(z) in z)"
    function, _ = for_block("return z[-1]", "def f(z): return z[0]", checks)
    assert function([7, 8]) == 8


def test_the_verdict_is_remembered(tmp_path):
    log = tmp_path / "log"
    checks = f"with open({str(log)!r}, 'a') as log: log.write('x')\ncheck(1.0)"
    passed = attempt("return z * 2", "def f(z): return z * 2", checks)
    function_for_block(passed)
    once = log.read_text()
    assert function_for_block(replace(passed))[1] and log.read_text() == once


def test_an_object_of_the_learners_making_reaches_the_block():
    solution = "class Box: size = 1\ndef f(z): return Box() if z else 0"
    body = "class Crate: size = 1\nreturn Crate() if z else 0"
    function, is_theirs = for_block(body, solution, "check(0)")
    assert is_theirs and type(function(1)).__name__ == "Crate"
