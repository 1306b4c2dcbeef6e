"""The errors for a user's mistake, and for what only the user can settle."""

from collections.abc import Mapping


class Refusal(Exception):
    """A request that can't be met. Its message names the cause and the remedy."""


class Unclear(ValueError):
    """A file has several sensible readings. The block's control `setting` chooses between them.

    `options` maps each value for that control to what it would mean.
    """

    def __init__(self, question: str, setting: str, options: Mapping[str, str]) -> None:
        super().__init__(question)
        self.setting, self.options = setting, dict(options)
