"""`logitlab sweep --scheduler`, against a real Dask scheduler and workers on loopback."""

import json
import os
import shutil
import sys

import psutil
import pytest

from engine.sweep import Run
from tests.terminal import PATIENCE, ROOT, eventually
from tui import system
from tui.errors import Refusal
from tui.lab.cluster import cluster_pool
from tui.lab.launch import ONE_THREAD
from tui.lab.pool import train_in_pool
from tui.learner.runs import RunList

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.unix  # Under Wine, the scheduler never finishes starting.

SMALL = ("sweep", "--budgets", "1e7", "--json")
LONGER = ("sweep", "--budgets", "1e9", "--json")


class Cluster:
    def __init__(self, folder):
        self.folder, self.started = folder, []

    def start(self, program, *words, code=ROOT):
        command = [sys.executable, "-P", "-m", f"distributed.cli.dask_{program}", *words]
        command += ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        env = ONE_THREAD | {"PYTHONPATH": str(code), "DASK_TEMPORARY_DIRECTORY": str(self.folder)}
        self.started.append(system.start_in_background(command, os.environ | env))
        return self.started[-1]

    def start_scheduler(self, code=ROOT):
        note = self.folder / "scheduler.json"
        self.scheduler = self.start("scheduler", "--port=0", f"--scheduler-file={note}", code=code)
        eventually(lambda: note.exists() and note.read_bytes().strip().endswith(b"}"))
        self.address = json.loads(note.read_bytes())["address"]

    def start_workers(self, *codes):
        self.workers = [
            self.start(
                "worker", self.address, "--nthreads=1", "--no-nanny", f"--name=w{n}", code=code
            )
            for n, code in enumerate(codes)
        ]
        with self.client() as client:
            client.wait_for_workers(len(codes), PATIENCE)

    def client(self):
        return distributed.Client(self.address, set_as_default=False)

    def wait_until_all_train(self):
        def busy(dask_worker):
            return dask_worker.state.executing_count

        with self.client() as client:
            eventually(lambda: all(client.run(busy).values()))


@pytest.fixture
def cluster(tmp_path):
    yield (cluster := Cluster(tmp_path))
    for process in cluster.started:
        process.kill()
        process.wait()


@pytest.fixture
def copy(tmp_path):
    """Of our code, for another machine to have changed."""
    for package in ("engine", "tui"):
        shutil.copytree(ROOT / package, tmp_path / "copy" / package)
    return tmp_path / "copy"


def refusal(command):
    out, said = command.communicate(timeout=PATIENCE)
    assert (command.returncode, out, len(said.splitlines())) == (1, "", 1), said
    return said


def test_a_worker_killed_midway_loses_no_run_and_doubles_none(cluster, background, cli):
    cluster.start_scheduler()
    cluster.start_workers(ROOT, ROOT)
    command = background(*LONGER, "--scheduler", cluster.address)
    eventually(lambda: RunList().all())
    cluster.wait_until_all_train()
    cluster.workers[0].kill()
    assert len(RunList().all()) < 7
    out, said = command.communicate(timeout=2 * PATIENCE)
    assert (command.returncode, said) == (0, "")
    runs = json.loads(out)
    assert sorted((r.width, r.loss) for r in RunList().all()) == [
        (run["width"], run["loss"]) for run in runs
    ]
    assert len(runs) == 7 and runs == json.loads(cli(*LONGER, "--fresh").stdout)


def test_a_scheduler_that_stops_is_reported_and_finished_runs_are_kept(cluster, background):
    cluster.start_scheduler()
    cluster.start_workers(ROOT)
    command = background(*LONGER, "--scheduler", cluster.address)
    eventually(lambda: RunList().all())
    cluster.scheduler.kill()
    assert f"The scheduler at {cluster.address} has stopped" in refusal(command)
    assert RunList().all()[0].width == 16  # The longest.
    assert "No Dask scheduler answers" in refusal(
        background(*SMALL, "--scheduler", cluster.address)
    )


def test_a_frozen_scheduler_is_given_up(cluster, monkeypatch):
    cluster.start_scheduler()
    with pytest.raises(Refusal, match="has stopped"), cluster_pool(cluster.address) as pool:
        monkeypatch.setattr("tui.lab.cluster.ANSWER_SECONDS", 0.3)
        psutil.Process(cluster.scheduler.pid).suspend()
        list(train_in_pool([Run(1e7, 4)], pool))
    monkeypatch.setattr("tui.lab.cluster.CONNECT_SECONDS", 0.3)
    with pytest.raises(Refusal, match="No Dask scheduler answers"), cluster_pool(cluster.address):
        pass


def test_a_cluster_without_workers_is_given_up(cluster, monkeypatch):
    monkeypatch.setattr("tui.lab.cluster.WORKERLESS_SECONDS", 0.5)
    cluster.start_scheduler()
    with pytest.raises(Refusal, match="no workers"), cluster_pool(cluster.address) as pool:
        list(train_in_pool([Run(1e7, 4)], pool))


def test_a_worker_with_another_engine_is_named(cluster, background, copy):
    with open(copy / "engine/language.py", "a", encoding="utf-8") as file:
        file.write("BATCH *= 2\n")
    cluster.start_scheduler()
    cluster.start_workers(ROOT, copy)
    said = refusal(background(*SMALL, "--scheduler", cluster.address))
    assert "The worker at tcp://127.0.0.1" in said and "another version of the engine" in said
    assert not RunList().all()


def test_a_scheduler_without_logit_lab_is_named(cluster, background, copy):
    (copy / "tui/__init__.py").write_text("raise ModuleNotFoundError('tui')")
    cluster.start_scheduler(copy)
    cluster.start_workers(ROOT)
    assert "hasn't got this Logit Lab" in refusal(
        background(*SMALL, "--scheduler", cluster.address)
    )
