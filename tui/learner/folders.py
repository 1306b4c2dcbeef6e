"""Where a learner's things are kept."""

import os
from pathlib import Path

from platformdirs import user_cache_path, user_state_path


def state_folder() -> Path:
    """For their work: progress, and the list of runs."""
    return _chosen("XDG_STATE_HOME") or user_state_path("logitlab", appauthor=False)


def cache_folder() -> Path:
    """For kept results, which are safe to delete."""
    return (_chosen("XDG_CACHE_HOME") or user_cache_path("logitlab", appauthor=False)) / "kept"


def _chosen(variable: str) -> Path | None:
    """These variables count on every system, and not only on those that define them."""
    folder = os.environ.get(variable, "")
    return Path(folder, "logitlab") if os.path.isabs(folder) else None
