"""The project that `export code` writes trains by itself."""

import re
import subprocess
import sys

ALONE = """
import runpy, sys
sys.modules["engine"] = sys.modules["tui"] = None  # Importing either is now an error.
runpy.run_path("train.py", run_name="__main__")
"""


def test_the_exported_project_trains_and_samples_without_the_course(cli, tmp_path):
    cli("export", "code", "out")
    command = [sys.executable, "-c", ALONE, "--steps", "2000"]
    printed = subprocess.check_output(command, cwd=tmp_path / "out", encoding="utf-8")
    *_, sampled, last = printed.splitlines()

    assert 1.066 < float(last.removeprefix("held-out loss: ")) < 1.45
    names = set(re.findall(r"[a-z]+", sampled.removeprefix("names:")))
    assert len(names) >= 15
    assert 4 < sum(map(len, names)) / len(names) < 8
