"""Reading and typing at 80x24, by real key presses."""

from itertools import takewhile

import pytest

from tests.learner.helpers import write_course

LESSON = """
## Curve

Before it.

- a first bullet
- a second

1. one
2. two

| Thing | Count |
| --- | --: |
| kites | 12 |

<!-- question id=guess within=0.01 -->
What is ln 9?

- [x] 2.20
  > Twice ln 3.

<!-- try -->
Raise `height`.

~~~python live id=curve
height = slider(1, 0, 9)
widths = text("16 32")
show(plot(line([0, 1], [0, height]), title="A ramp"), got=widths)
~~~

<!-- goal id=tall when="height == 2" at="height=2" -->
Make it two high.

Afterwards.

## Choose

<!-- question id=pick -->
Which?

- [x] This
  > Good.
- [ ] That
  > No.

~~~python live id=small
n = slider(1, 0, 9)
show(n=n)
~~~
"""


@pytest.fixture
def opened(app, tmp_path):
    def start(target):
        folder = write_course(tmp_path / "course", one=LESSON)
        return app("--lessons", folder, target, size=(80, 24)).see("your rights").press("y")

    return start


def row_of(t, text):
    return next(y for y, line in enumerate(t.settle().screen.display) if text in line)


def test_lists_and_tables_are_drawn(opened):
    t = opened("one").see("• a first bullet • a second", "1 one 2 two", "Thing Count", "kites 12")
    assert row_of(t, "a second") == row_of(t, "a first") + 1


def test_a_sum_is_typed_at_its_question(opened, saved):
    t = opened("one").see("Type a number", "Esc use the keys")
    place = row_of(t, "Type a number")
    t.press("ln(9)").see("ln(9)", "Esc cancel")
    assert row_of(t, "ln(9)") == place
    t.press("enter").see("What is ln 9?", "✓ ln(9) = 2.197", "Twice ln 3.")
    t.until(lambda: saved().get("one/right/guess"))


def test_a_number_question_can_be_left_or_skipped(opened):
    t = opened("one").see("Type a number").press("n", "enter").see("isn't a number", "press Esc")
    t.press("escape", "n").see("Which?").press("p").see("Type a number")
    t.press("tab").see("Press a to answer", "Space experiment")


def test_space_goes_from_text_to_experiment_to_explanation_and_b_comes_back(opened):
    t = opened("one").see("Type a number").press("tab").see("Space experiment")
    assert "Afterwards" not in t.words
    t.press("space").see("A ramp", "Raise height.", "Make it two high.", "b back", "o text")
    t.press("right").see("Goal reached").press("space").see("Afterwards.").lose("A ramp")
    t.press("b").see("A ramp").press("b").see("Before it.").lose("A ramp")
    t.press("space", "space", "space").see("Which?")


def test_the_list_of_keys_opens_on_those_that_work_here(opened):
    t = opened("one").see("Type a number").press("?")
    t.see("to start Enter type an answer Tab skip the question Esc use letters as keys again")
    assert "course map" not in t.words
    t.press("escape", "tab", "space").see("A ramp").press("?").see("Moving about")
    first = takewhile(str.strip, t.settle().screen.display[3:])
    assert [row.split()[0] for row in first] == ["Space", "b", "←", "↑", "n", "m", "q", "e"]
    t.press("space").see("Looking closer", "z zoom a chart")


def test_the_footer_says_where_space_leads(app, tmp_path):
    two_steps = "## First\n\nA.\n\n## Second\n\nB."
    folder = write_course(tmp_path / "course", one=two_steps, two="## Last\n\nC.")
    t = app("--lessons", folder, "one").see("your rights").press("y").see("Space next step")
    t.press("space").see("Space next lesson").press("space").see("Space to the map")
    t.press("space").see("That was the last step")


def test_a_kept_result_says_so_and_how_to_run_it_again(app, tmp_path):
    text = "## Slow\n\n~~~python live id=slow\nn = slider(1, 0, 9)\nshow(got=keep(abs, n))\n~~~"
    folder = write_course(tmp_path / "course", one=text)
    t = app("--lessons", folder, "one/slow", size=(80, 24)).see("your rights").press("y")
    t.see("got 1").press("right").see("got 2").press("left")
    t.see("kept from an earlier run", "g rerun").press("g").lose("kept")


def test_an_enter_after_a_digit_opens_no_prompt(opened):
    t = opened("one").see("Type a number").press("tab", "n", "1", "enter", "right")
    t.see("Good.", "▸ n 2").press("enter").see("Enter set", "Esc cancel")


def test_typing_adds_to_a_list_and_replaces_a_number(opened):
    t = opened("one/curve").see("A ramp").press("enter", "7", "enter").see("height 7")
    t.press("down", "enter", " 64", "enter").see("got 16 32 64")


def test_space_stops_at_a_question_that_stands_beside_its_experiment(app, tmp_path):
    text = LESSON.replace("Afterwards.", "<!-- question id=late -->\nWhy?\n\n- [x] So\n  > Yes.")
    folder = write_course(tmp_path / "course", one=text.replace("Yes.", "Yes.\n- [ ] No\n  > No."))
    t = app("--lessons", folder, "one/curve", size=(120, 50)).see("your rights").press("y")
    t.see("Why?", "Space question").press(" ").see("▸ 1 So").press("enter").see("✓ So")


def test_space_doesn_t_pass_unwarned_over_text_that_waits_for_a_run(app, tmp_path):
    endless = "for i in range(10**9):\n    show(i=i, progress=i / 1e9)"
    text = (
        f"## Long\n\n~~~python live id=long keep\n{endless}\n~~~\n\nThe end.\n\n## Next\n\nLater."
    )
    folder = write_course(tmp_path / "course", one=text)
    t = app("--lessons", folder, "one/long").see("your rights").press("y").see("has finished")
    t.press(" ").see("Space again", "Long").press(" ").see("Later.")
