"""A learner's side of the class: publishing their status, and hearing invitations."""

import contextlib
import time
from pathlib import Path
from typing import Any

from tui import system
from tui.classroom.folder import STATUS, ClassFolder, Invitation, write_json
from tui.errors import Refusal
from tui.learner.progress import Progress

HEARTBEAT = 10


class ClassMember:
    NOTICE = (
        "You are in a class. Your instructors can see which step you are on, your answers and "
        "results, and your latest exercise code. Other learners can't. Press h to raise your hand."
    )

    def __init__(self, path: Path, progress: Progress) -> None:
        self.room, self.progress = ClassFolder.open(path), progress
        account = system.account_name()
        if account not in self.room.learners:
            raise Refusal(f"{account} isn't on this class's roster. Ask the instructor to add you.")
        self.path = self.room.path / account / STATUS
        self.hand = False
        self.invitation: Invitation | None = None
        self._heard: Invitation | None = None
        self._position, self._since = "", time.time()
        self._published: tuple[dict[str, Any], float] = ({}, 0)
        self._failing = self._left = False

    def status(self) -> dict[str, Any]:
        """All that instructors see. NOTICE must stay true to it."""
        progress, exercise = self.progress, self.progress.latest_exercise
        if progress.position != self._position:
            self._position, self._since = progress.position, time.time()
        return {
            "connected": not self._left,
            "position": progress.position,
            "since": self._since,
            "hand": self.hand and not self._left,
            "writing": progress.writing,
            "code": (exercise.draft or "")[:20_000],
            "failure": exercise.last_failure[:4000],
            "fails": exercise.failures_in_a_row,
            "entries": progress.shared_entries(),
        }

    def attend(self) -> str:
        """Publish and listen. Returns anything that the learner should be told."""
        status, (last, when) = self.status(), self._published
        if status != last or time.monotonic() - when > HEARTBEAT:
            self._published = (status, time.monotonic())
            try:
                write_json(self.path, status, 0o640)
                self._failing = False
            except OSError as error:
                if not self._failing:
                    self._failing = True
                    return f"Your instructor can't see your progress: {error.strerror}."
        if (invitation := self.room.invitation()) and invitation != self._heard:
            self.invitation = self._heard = invitation
            return f"Your instructor invites you to {invitation.target}. Your work is kept."
        return ""

    def leave(self) -> None:
        self._left = True
        with contextlib.suppress(OSError):
            write_json(self.path, self.status(), 0o640)
