"""Logit Lab against its peers, side by side. Run: python -m tests.bench [PART]...

It needs Linux, an otherwise idle machine, and: pip install -e '.[bench]'
"""

import argparse
import os
import platform
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from threadpoolctl import threadpool_info

from tests.terminal import ROOT
from tui.lab.launch import ONE_THREAD

PARTS = {
    "screen": "keys, live curves and start-up, against a stock Textual app",
    "endurance": "a held key on a slow link, memory over an hour's keys, and kill -9",
    "training": "the engine against PyTorch, JAX and a plain loop, and with live charts",
    "transformer": "attention and GPT-2 against PyTorch; needs the model",
    "blocks": "every block, exercise and command, at its defaults and its largest",
    "waits": "every wait over a second, through the course from an empty cache, and the commands",
    "grading": "grade on 6 and on 60 learners; needs bubblewrap",
    "cores": "a sweep on two cores against one, from an empty cache",
    "own_data": "classify, text and fit on large files",
    "classroom": "thirty learners through a real sshd; needs root, and the model",
    "forecast": "the scaling law's forecast error, on ten new seeds",
}


def blas():
    """NumPy's BLAS and its kernel. OPENBLAS_CORETYPE can hold it to one for an older processor."""
    import numpy

    (found,) = (pool for pool in threadpool_info() if pool["user_api"] == "blas")
    return f"NumPy {numpy.__version__}, {found['internal_api']}, {found.get('architecture')} kernel"


def main():
    parser = argparse.ArgumentParser(
        prog="python -m tests.bench",
        description=__doc__,
        epilog="\n".join(f"{name:13}{about}" for name, about in PARTS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help="default: all")
    parts = parser.parse_args().parts or PARTS
    if unknown := set(parts) - set(PARTS):
        parser.error(f"There is no part {min(unknown)!r}. Choose from: {', '.join(PARTS)}")

    os.environ |= ONE_THREAD | {"TERM": "xterm-256color", "LANG": "C.UTF-8"}
    os.environ["COLORTERM"] = "truecolor"
    for name in ("NO_COLOR", "LC_ALL", "COLUMNS", "LINES", "PYTHONDONTWRITEBYTECODE"):
        os.environ.pop(name, None)
    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(*processor[:1], f"{os.cpu_count()} cores, Python {platform.python_version()}", sep=", ")
    print(blas())
    sys.stdout.reconfigure(line_buffering=True)
    with tempfile.TemporaryDirectory() as state:
        for part in parts:
            os.environ |= dict.fromkeys(("XDG_STATE_HOME", "XDG_CACHE_HOME"), f"{state}/{part}")
            print(f"\n{part}: {PARTS[part]}")
            # A process each, so that no part runs beside what an earlier one loaded or left.
            start = f"from tests.bench.{part} import run; run()"
            subprocess.run([sys.executable, "-u", "-c", start], cwd=ROOT, check=True)


main()
