"""Starting the stock app. It needs plotext 5, which can't be installed beside our plotext 6."""

import atexit
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from tests.terminal import ROOT

PACKAGES = ["plotext==5.3.2", "textual-plotext==1.0.1"]


@cache
def packages():
    folder = tempfile.mkdtemp(prefix="logitlab-stock-")
    atexit.register(shutil.rmtree, folder)
    Path(folder).chmod(0o755)
    install = [sys.executable, "-m", "pip", "install", "-qqq", "--no-deps", "--target", folder]
    subprocess.run([*install, *PACKAGES], check=True, umask=0o022)
    return folder


def command(mode):
    script = Path(__file__).with_name("stock_app.py")
    return ["env", f"PYTHONPATH={packages()}:{ROOT}", sys.executable, "-P", str(script), mode]
