"""A learner's side of the class: publishing their status and work, and hearing the instructors."""

import contextlib
import os
import time
from pathlib import Path
from typing import Any

from tui import system
from tui.charts.cells import shorten
from tui.classroom.folder import (
    MOST_WORK_BYTES,
    STATUS,
    WORK,
    ClassFolder,
    Invitation,
    Letter,
    read_json,
    write_json,
)
from tui.course.catalog import Course
from tui.errors import Refusal
from tui.learner.progress import Progress, course_file
from tui.learner.store import Store

HEARTBEAT, REMIND_AFTER = 10, 30
NOT_SENT = "Your instructor can't see your latest work: {}."
TO_READ = "Press h, or Ctrl+G in an exercise"


def class_progress(room: ClassFolder, course: Course) -> Progress:
    """This account's progress in the class, whichever course that is teaching now."""
    account = system.account_name()
    if reason := room.why_closed_to(account):
        raise Refusal(reason)
    progress = Progress.in_class(room.id, course)
    if not os.path.lexists(progress.store.path):
        for key, value in _work_so_far(room, account).items():
            progress.store.set(key, value)
        progress.store.save()
    return progress


def _work_so_far(room: ClassFolder, account: str) -> dict[str, Any]:
    """What they published, perhaps from another host; or else what they did under format 1."""
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
        return {**read_json(room.path / account / WORK, most=MOST_WORK_BYTES)[0]["entries"]}
    if account not in room.carried_over:
        return {}
    entries = Store(course_file(None)).entries()  # The class may have begun on the bundled course.
    if lessons := room.carried_over[account]:
        entries |= Store(course_file(Path(lessons))).entries()
    return entries


def is_connected(status: dict[str, Any], written: float) -> bool:
    """Whether an app that is still open wrote this status."""
    return status.get("connected") is True and abs(time.time() - written) < 3 * HEARTBEAT


class ClassMember:
    SHARED = (
        "Your instructors can see the steps you open, your answers, results and mistakes, all your "
        "exercise code, the hints and solutions you look at, and when you work. Other learners "
        "can't."
    )
    NOTICE = f"You are in a class. {SHARED} Press h to raise your hand."

    def __init__(self, room: ClassFolder, progress: Progress) -> None:
        self.room, self.progress, self.account = room, progress, system.account_name()
        self.hand, self.question = False, ""
        self.invitation: Invitation | None = None
        self.letters: list[Letter] = []
        self._heard: Invitation | None = None
        self._position, self._since = "", time.time()
        self._status: dict[str, Any] = {}
        self._work: dict[str, Any] | None = None
        self._last_beat = self._last_reminder = -float("inf")
        self._work_trouble = self._trouble = ""
        self._left = False

    @property
    def unread(self) -> list[Letter]:
        return [letter for letter in self.letters if letter.sent > self.progress.messages_read]

    def raise_hand(self, question: str) -> None:
        self.hand, self.question = True, question

    def mark_read(self) -> None:
        if self.letters:
            self.progress.messages_read = self.letters[-1].sent

    def status(self) -> dict[str, Any]:
        """With `Progress.shared_work`, all that instructors see. SHARED must stay true to both."""
        progress, exercise = self.progress, self.progress.latest_exercise
        if progress.position != self._position:
            self._position, self._since = progress.position, time.time()
        return {
            "connected": not self._left,
            "position": progress.position,
            "since": self._since,
            "hand": self.hand and not self._left,
            "question": self.question if self.hand else "",
            "writing": progress.writing,
            "code": (exercise.draft or "")[:20_000],
            "failure": exercise.last_failure[:4000],
            "fails": exercise.failures_in_a_row,
            "entries": progress.shared_results(),
            "work_trouble": self._work_trouble,
        }

    def attend(self) -> list[str]:
        """Listen and publish. Returns anything new that the learner should be told."""
        news = self._listen()
        before = self._trouble
        self._publish(beat=time.monotonic() - self._last_beat > HEARTBEAT)
        if self._trouble and self._trouble != before:
            with contextlib.suppress(Refusal, OSError):
                self.room = ClassFolder.open(self.room.path)
            closed = self.room.why_closed_to(self.account)
            news.append(closed or NOT_SENT.format(self._trouble))
        return news

    def leave(self) -> None:
        self._left = True
        self._publish(beat=True)

    def publish_once(self) -> str:
        """For a command. Returns why it couldn't be done, if so."""
        with contextlib.suppress(OSError, ValueError):
            if is_connected(*read_json(self.room.path / self.account / STATUS)):
                return self._publish_work()  # The open app sends the status, with its raised hand.
        self.leave()
        return self._trouble

    def _listen(self) -> list[str]:
        news = []
        known, self.letters = self.letters, self.room.letters_to(self.account)
        if new := [letter for letter in self.unread if letter not in known]:
            if any(letter.private for letter in new):
                self.hand = False
            whom = "you" if new[-1].private else "everyone"
            news.append(f"Your instructor writes to {whom}: {shorten(new[-1].text, 160)}")
            news.append(f"({TO_READ}, to keep it open.)")
            self._last_reminder = time.monotonic()
        elif self.unread and time.monotonic() - self._last_reminder > REMIND_AFTER:
            news.append(f"Your instructor has written. {TO_READ}, to read it.")
            self._last_reminder = time.monotonic()
        if (invitation := self.room.invitation()) and invitation != self._heard:
            self.invitation = self._heard = invitation
            news.append(
                f"Your instructor invites you to {invitation.target}. Your work is kept. "
                "In a lesson, press J to join."
            )
        return news

    def _publish(self, beat: bool) -> None:
        """A new result sends the work at once. Mere typing waits for the next heartbeat."""
        if beat:
            self._last_beat = time.monotonic()
            self.progress.store.refresh()  # Or an idle window would undo what another has sent.
        status = self.status()
        if beat or status["entries"] != self._status.get("entries"):
            status["work_trouble"] = self._work_trouble = self._publish_work()
        if beat or status != self._status:
            self._status = status
            try:
                write_json(self.room.path / self.account / STATUS, status, 0o640)
                self._trouble = self._work_trouble
            except OSError as error:
                self._trouble = str(error.strerror)

    def _publish_work(self) -> str:
        """Returns why it couldn't be done, if so."""
        work = self.progress.shared_work()
        if work != self._work:
            path = self.room.path / self.account / WORK
            try:
                write_json(path, {"entries": work}, 0o640, MOST_WORK_BYTES)
            except OSError as error:
                return str(error.strerror)
            self._work = work
        return ""
