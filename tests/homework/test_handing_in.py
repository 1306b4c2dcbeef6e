"""`hand-in` on one machine, and `import` on another."""

import json
import random

from tests.homework.conftest import RIGHT, SCALED
from tui.homework.merging import ProgressMerge
from tui.learner.store import Store


def test_work_from_two_machines_is_all_kept(cli, course, monkeypatch, state, saved, tmp_path):
    def write(id, code):
        (tmp_path / "a.py").write_text(code)
        cli("test", f"sums/{id}", "a.py", "--lessons", course)

    with monkeypatch.context() as laptop:
        laptop.setenv("XDG_STATE_HOME", str(tmp_path / "laptop"))
        write("total", f"{RIGHT}# laptop\n")
        write("scaled", SCALED)
        cli("hand-in", "work.json", "--lessons", course, "--name", "A Learner", "--id", "501")
        assert "A Learner (501)" in cli("hand-in", "work.json", "--lessons", course).stdout
    entries = json.loads((tmp_path / "work.json").read_text())["entries"]
    assert entries["sums/passed-at/total"] > 0 and str(tmp_path) not in str(entries)
    write("total", f"{RIGHT}# desk\n")
    cli("import", "work.json", "--lessons", course)
    assert saved()["sums/passed/scaled"].strip() == SCALED
    everything = "".join(path.read_text() for path in state.iterdir())
    assert "# laptop" in everything and "# desk" in everything
    assert "0 changes" in cli("import", "work.json", "--lessons", course).stdout


def test_hand_in_overwrites_nothing_else_and_import_refuses_it(cli, tmp_path):
    (tmp_path / "essay.txt").write_text("Mine")
    assert "something else" in cli("hand-in", "essay.txt", status=1).stderr
    assert "hand-in" in cli("import", "essay.txt", status=1).stderr
    assert (tmp_path / "essay.txt").read_text() == "Mine"


def test_no_merge_loses_any_text_or_brings_consent(tmp_path):
    rng = random.Random(0)

    def side(name):
        texts = ["draft", "edit", "passed", "answer", "first", "ledger"]
        entries = {f"l/{k}/e": f"{name}-{k}" for k in texts} | {"seed": rng.randint(1, 2)}
        entries |= {f"l/{k}/e": rng.randint(1, 3) for k in ("passed-at", "answered-at", "hints")}
        if rng.random() < 0.3:
            entries["l/draft/e"] = entries["l/passed/e"]
        return {key: value for key, value in entries.items() if rng.random() < 0.8}

    for number in range(100):
        folder, ours, theirs = tmp_path / str(number), side("ours"), side("theirs")
        store = Store(folder / "progress.json")
        for key, value in ours.items():
            store.set(key, value)
        store.refresh()
        ProgressMerge(store, theirs | {"trusted/abc": True, "home/l": "x.json"}).run()
        store.save()
        everything = "".join(path.read_text() for path in folder.iterdir())
        assert all(str(v) in everything for v in [*ours.values(), *theirs.values()] if v == str(v))
        assert "trusted" not in everything and "home/" not in everything
        hints = [entries.get("l/hints/e", 0) for entries in (ours, theirs)]
        assert (store.get("l/hints/e") or 0) == max(hints)
