"""The error for a user's mistake."""


class Refusal(Exception):
    """A request that can't be met. Its message names the cause and the remedy."""
