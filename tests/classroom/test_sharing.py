"""What a member publishes, and what the instructor makes of it. It needs no other accounts."""

import json

import pytest

from tui import system
from tui.classroom import member as member_module
from tui.classroom.folder import DESK, MAILBOXES, ClassFolder, Person
from tui.classroom.member import ClassMember, class_progress
from tui.classroom.next_topics import commonest_mistakes, most_missed
from tui.classroom.reports import gradebook, read_reports
from tui.course.catalog import Course
from tui.course.model import Exercise, Question
from tui.errors import Refusal
from tui.files import csv_text
from tui.lab.jobs import Failure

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
        exercise_of(member).hints_taken = len(EXERCISE.hints) + 1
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
