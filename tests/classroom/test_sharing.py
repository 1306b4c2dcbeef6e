"""What a member publishes, and what the instructor makes of it. It needs no other accounts."""

import json

import pytest

from tests.learner.helpers import write_course
from tui import system
from tui.classroom import member as member_module
from tui.classroom.folder import DESK, MAILBOXES, ClassFolder, Person
from tui.classroom.member import ClassMember, class_progress
from tui.classroom.next_topics import commonest_mistakes, most_missed
from tui.classroom.reports import gradebook, read_reports
from tui.cli import main
from tui.course.catalog import Course
from tui.course.model import Exercise, Question
from tui.errors import Refusal
from tui.files import csv_text
from tui.lab.jobs import Failure, LedgerEntry, LedgerPage

COURSE = Course()
LESSON = COURSE["softmax"]
EXERCISE = LESSON.all(Exercise)[0]
NAMED = "Those are the exponentials. Now divide them by their total."


@pytest.fixture
def room(tmp_path):
    room = ClassFolder(tmp_path / "class", "ab12", "instructors", ["a", "b", "c"])
    for name in (DESK, *room.learners, *(f"{MAILBOXES}/{account}" for account in room.learners)):
        (room.path / name).mkdir(parents=True)
    room.save({"a": Person("a;=1+1", "＝2")})
    return room


@pytest.fixture
def join(room, tmp_path, monkeypatch):
    def log_in(account, home=""):
        monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / (home or account)))
        monkeypatch.setattr(system, "account_name", lambda: account)
        return ClassMember(room, class_progress(room, COURSE))

    return log_in


def exercise_of(member):
    return member.progress.lesson(LESSON).exercise(EXERCISE.id)


def test_all_work_is_published_and_nothing_else(room, join):
    member = join("a")
    record = exercise_of(member)
    record.add_attempt("passing code", None)
    record.draft, record.hints_taken = "a draft", 1
    member.progress.lesson(LESSON).block("b").draft = member.progress.theme = "private"
    member.attend()
    first, second, _ = read_reports(room)
    work = {key.split("/")[1]: value for key, value in first.work().items()}
    assert work.pop("passed-at") > 1e9
    assert work.pop("solution-at-pass") is False
    assert work == {"passed": "passing code", "draft": "a draft", "hints": 1, "hints-at-pass": 0}
    assert "private" not in json.dumps(first.status)
    assert second.work() == {}


def test_a_heartbeat_doesn_t_rewrite_the_work(room, join, monkeypatch):
    monkeypatch.setattr(member_module, "HEARTBEAT", -1)
    member = join("a")
    member.attend()
    (room.path / "a/work.json").unlink()
    (room.path / "a/status.json").unlink()
    member.attend()
    assert [path.name for path in (room.path / "a").iterdir()] == ["status.json"]
    with pytest.raises(Refusal, match="when they log in"):
        read_reports(room)[0].work()


def test_work_past_the_limit_is_reported_and_the_earlier_work_stays(room, join):
    member = join("a")
    exercise_of(member).add_attempt("short", None)
    member.attend()
    exercise_of(member).draft, exercise_of(member).hints_taken = "x" * 10_000_001, 1
    assert "over 10 MB" in member.attend()[0]
    report = read_reports(room)[0]
    assert "couldn't be sent" in report.problem and "short" in report.work().values()


def test_neither_an_idle_window_nor_a_new_home_takes_work_back(room, join):
    idle, busy = join("a"), join("a")
    exercise_of(busy).add_attempt("code", None)
    busy.leave()
    idle.leave()
    join("a", home="elsewhere").leave()
    report = read_reports(room)[0]
    assert report.count_done(COURSE, Exercise) == 1 and "code" in report.work().values()


def test_only_a_solution_seen_before_the_first_pass_is_marked(room, join):
    early, late = join("a"), join("b")
    exercise_of(late).add_attempt("code", None)
    for member in (early, late):
        for _ in range(len(EXERCISE.hints) + 1):
            exercise_of(member).take_hint(EXERCISE)
        exercise_of(member).add_attempt("other code", None)
        member.leave()
    marked = [report.passed_after_solution(COURSE) for report in read_reports(room)]
    assert marked == [[f"softmax/{EXERCISE.id}"], [], []]


def test_rankings_count_learners_and_show_only_the_lesson_s_words(room, join):
    rare, common = LESSON.all(Question)[:2]
    for account, said in {"a": f"my own words {NAMED}", "b": NAMED, "c": NAMED}.items():
        member = join(account)
        for question, right in ((rare, account != "a"), (common, False), (common, True)):
            option = next(option for option in question.options if option.right == right)
            member.progress.lesson(LESSON).question(question.id).add_answer(option.text, right)
        for failure in [Failure(said, named_mistake=True)] * 2 + [Failure("Something else.")]:
            exercise_of(member).add_attempt("code", failure)
        member.leave()
    reports = read_reports(room)
    missed = [(entry.question, entry.missed) for entry in most_missed(COURSE, reports)]
    assert missed == [(common, 3), (rare, 1)]
    first, second = commonest_mistakes(COURSE, reports)
    assert (first.message, first.learners, second.learners) == (NAMED, 2, 1)
    assert second.message == f"… {NAMED} …"


def test_a_reply_reaches_one_learner_and_waits_until_it_is_read(room, join):
    asker, other = join("a"), join("b")
    asker.raise_hand("Why?")
    asker.attend()
    assert read_reports(room)[0].question == "Why?"
    room.send("Because.", "a")
    assert "to you: Because." in asker.attend()[0] and not asker.hand
    assert other.attend() == [] and asker.attend() == []
    asker.leave()
    again = join("a")
    assert "Because." in again.attend()[0]
    again.mark_read()
    again.leave()
    assert join("a").attend() == []


def test_what_a_roster_says_stays_text_in_the_export(room):
    row = csv_text(gradebook(COURSE, read_reports(room))).splitlines()[1]
    assert "a;'=1+1" in row and "'＝2" in row


def test_a_withheld_answer_counts_as_neither_right_nor_wrong(room, join, tmp_path):
    handout = """
        ## Ask

        <!-- question id=sum within=0 withheld -->
        One and one?

        <!-- question id=pick withheld -->
        Which?

        - [ ] This
        - [ ] That
    """
    course, member = Course(write_course(tmp_path / "handout", one=handout)), join("a")
    for id, given in (("sum", "7"), ("pick", "This")):
        member.progress.lesson(course["one"]).question(id).add_answer(given, None)
    member.leave()
    reports = read_reports(room)
    row = dict(zip(*gradebook(course, reports)[:2], strict=True))
    assert (row["questions answered (of 2)"], row["right first time"]) == (2, 0)
    assert most_missed(course, reports) == []


def test_a_ledger_keeps_its_seed_in_a_new_home(join):
    member = join("a")
    seed = member.progress.ledger("capstone").seed
    member.progress.add_to_ledger(LedgerEntry("capstone", "1/bet", 1))
    member.leave()
    page = join("a", home="elsewhere").progress.ledger("capstone")
    assert page == LedgerPage("capstone", seed, {"1/bet": 1})


@pytest.fixture
def in_class(room, monkeypatch):
    """Runs a command in this process, where the account can be pretended."""

    def run(*words):
        monkeypatch.setattr("sys.argv", ["logitlab", *map(str, words), "--class", str(room.path)])
        assert main() == 0

    return run


def test_what_a_command_records_is_published_at_once(room, join, in_class, tmp_path):
    (code := tmp_path / "code.py").write_text(EXERCISE.solution)
    join("a")
    in_class("test", f"softmax/{EXERCISE.id}", code)
    in_class("hand-in", tmp_path / "work.json")
    asker = join("b")
    asker.raise_hand("Why?")
    asker.attend()
    in_class("import", tmp_path / "work.json")
    away, here, _ = read_reports(room)
    assert away.count_done(COURSE, Exercise) == 1 and not away.connected
    assert EXERCISE.solution in away.work().values() and EXERCISE.solution in here.work().values()
    assert here.question == "Why?"
