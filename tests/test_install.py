import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.terminal import ROOT, Terminal


def pip(command, *words):
    offline = ["-q", "--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir"]
    subprocess.run([sys.executable, "-m", "pip", command, *offline, *words], check=True)


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_copy_runs_from_any_folder(way, tmp_path):
    source, site, home = tmp_path / "source", tmp_path / "site", tmp_path / "home"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "__pycache__", "tests"))
    if way == "wheel":
        pip("wheel", "-w", tmp_path, source)
        pip("install", "--target", site, *tmp_path.glob("*.whl"))
    elif not shutil.which("git"):
        pytest.skip("git isn't installed.")
    else:
        git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.org"]
        for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "All"]):
            subprocess.run([*git, *words], check=True)
        pip("install", "--target", site, f"git+{source.as_uri()}")
    source.rename(tmp_path / "gone")
    (home / "lessons").mkdir(parents=True)
    (home / "engine.py").write_text("raise SystemExit('shadowed')")

    script, env = shutil.which("logitlab", path=site / "bin"), {"PYTHONPATH": str(site)}
    (home / "01-where.md").write_text(
        "# Where\n## Here\n```python live id=am\nimport engine\nfrom engine.data import names\n"
        "names.load()\nshow(at=engine.__file__)\n```\n"
    )
    command = [script, "--lessons", ".", "run", "where/am", "--json"]
    found = subprocess.check_output(command, cwd=home, env=os.environ | env)
    assert json.loads(found)["values"]["at"].startswith(str(site))
    if sys.platform == "win32":
        return
    with Terminal([script, "temperature/bars"], env=env, cwd=home) as terminal:
        assert terminal.see("25.8%").press("q").ended() == 0
