"""`check` runs each job once, and skips a lesson only while nothing that it rests on changes."""

import asyncio
from types import SimpleNamespace

import pytest

from tests.learner.helpers import write_course
from tui.course import clean_results
from tui.course.catalog import Course
from tui.course.check_plan import batches
from tui.course.checker import check_course
from tui.course.clean_results import CleanResults
from tui.importing.models import model_file

WRITES = """
    ## Halve

    ~~~python exercise id=halve
    def halve(x):
        return x
    ~~~

    <!-- hint -->
    Divide.

    ~~~python solution
    def halve(x):
        return x / 2
    ~~~

    ~~~python checks
    check(5.0)
    ~~~
"""


def step(id, code):
    return f"\n    ## {id}\n\n    ~~~python live id={id}\n    {code}\n    ~~~\n"


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.setenv("LOGITLAB_MODELS", str(tmp_path))
    (tmp_path / "far.csv").write_text("1")
    folder = write_course(
        tmp_path / "course",
        writes=WRITES,
        imports=step("half", "from mine import halve; show(half=halve(3))"),
        reads=step("far", "show(text=open('../far.csv').read())"),
    )
    (folder / "units.py").write_text("FACTOR = 7\n")
    CleanResults(Course(folder), tmp_path / "kept").record(dict.fromkeys(ALL, NONE_MISSING))
    return folder


ALL, NONE_MISSING = {"writes", "imports", "reads"}, {}


def to_run(folder):
    return ALL - CleanResults(Course(folder), folder.parent / "kept").recall().keys()


@pytest.mark.parametrize(
    ("file", "old", "new", "affected"),
    [
        ("*writes.md", "Divide.", "Divide it.", {"writes"}),
        ("*writes.md", "x / 2", "x / 3", {"writes", "imports"}),
        ("*imports.md", "halve(3)", "halve(4)", {"imports"}),
        ("units.py", "7", "8", ALL),
        ("../far.csv", "1", "22", {"reads"}),
    ],
)
def test_an_edit_brings_back_only_the_lessons_that_rest_on_it(course, file, old, new, affected):
    assert to_run(course) == set()
    (path,) = course.glob(file)
    path.write_text(path.read_text().replace(old, new))
    assert to_run(course) == affected


@pytest.mark.parametrize("change", ["engine", "tui", "numpy", "model"])
def test_another_installation_brings_back_every_lesson(course, tmp_path, monkeypatch, change):
    if change == "model":
        model_file(tmp_path, "gpt2").touch()
    elif change == "numpy":
        packages = [*clean_results.metadata.distributions()]
        packages = [p for p in packages if p.name != "numpy"]
        packages.append(SimpleNamespace(name="numpy", version="99"))
        monkeypatch.setattr(clean_results.metadata, "distributions", lambda: packages)
    else:
        digest = clean_results.code_digest
        monkeypatch.setattr(
            clean_results, "code_digest", lambda *names: digest(*(n for n in names if n != change))
        )
    assert to_run(course) == ALL


def test_a_lesson_that_is_edited_while_it_is_checked_is_not_remembered(course, tmp_path):
    results = CleanResults(Course(course), tmp_path / "kept")
    (course / "units.py").write_text("FACTOR = 88\n")
    results.record(dict.fromkeys(ALL, NONE_MISSING))
    (course / "units.py").write_text("FACTOR = 7\n")
    assert to_run(course) == ALL


def test_only_a_clean_lesson_is_skipped_and_fresh_skips_none(cli, block, monkeypatch):
    _, folder, _ = block("import os\nshow(share=1 / int(os.environ['PARTS']))")
    monkeypatch.setenv("PARTS", "2")
    assert "Skipped" not in cli("check", folder).stdout
    monkeypatch.setenv("PARTS", "0")
    assert "Skipped 1 lesson, unchanged" in cli("check", folder).stdout
    assert "fails at its defaults" in cli("check", folder, "--fresh", status=1).stdout
    assert "fails at its defaults" in cli("check", folder, status=1).stdout


def test_a_skipped_lesson_still_names_the_model_that_it_lacked(cli, block, tmp_path, monkeypatch):
    monkeypatch.setenv("LOGITLAB_MODELS", str(tmp_path))
    _, folder, _ = block("from tui.importing.models import load_model\nload_model('gpt2')")
    first, second = (cli("check", folder).stdout.splitlines() for _ in range(2))
    assert "needs gpt2" in first[0] and "unchanged" in second[0] and second[1:] == first


def test_on_two_cores_neither_a_job_nor_kept_work_is_done_twice(tmp_path):
    def logging(word):
        return f"print({word!r}, file=open({str(tmp_path / 'log')!r}, 'a'), flush=True)"

    same = f"{logging('job')}; show(n=1)"
    shared = f"import time; keep(lambda: {logging('kept')} or time.sleep(0.3))"
    steps = [step("a", same), step("b", same)]
    steps += [step("c", f"{shared}; show(n=2)"), step("d", f"{shared}; show(n=3)")]
    course = Course(write_course(tmp_path / "course", one="".join(steps)))
    assert asyncio.run(check_course(course, lambda _: None, cores=2)) == []
    assert sorted((tmp_path / "log").read_text().split()) == ["job", "kept"]


def test_long_work_goes_first_and_blocks_that_share_work_take_turns(tmp_path):
    folder = write_course(
        tmp_path / "course",
        one=step("quick", "show(n=1)") + step("a", "keep(int)") + step("b", "train_runs([])"),
        two=WRITES + step("apart", "keep(str)") + step("c", "keep(int); train_runs([])"),
    )
    planned = [[task.part.id for task in batch] for batch in batches(list(Course(folder)))]
    assert planned == [["a", "b", "c"], ["apart"], ["halve"], ["quick"]]
