"""A real scheduler and workers, all on 127.0.0.1 and with no dashboards."""

import importlib.util
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import winnable

HERE = Path(__file__).parent
LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
STUDY = "study --draw 7 --passes 1 --max-nodes 2k --seeds 900..2500"

needs_dask = pytest.mark.skipif(not importlib.util.find_spec("distributed"), reason="needs Dask")


def environment(package=HERE.parent.parent):
    return os.environ | {"PYTHONPATH": os.pathsep.join([str(HERE / "loopback"), str(package)])}


class Cluster:
    def __init__(self, folder, until):
        self.folder, self.until, self.processes = folder, until, []

    def start(self, ready, *words, env):
        """Run a Dask command in a folder of its own, until its log says that it is ready."""
        home = self.folder / f"node{len(self.processes)}"
        home.mkdir()
        command = [sys.executable, "-m", "dask", *words, *LOCAL]
        env |= {"DASK_TEMPORARY_DIRECTORY": str(home)}
        with (home / "log").open("w") as log:
            process = subprocess.Popen(command, cwd=home, env=env, stdout=log, stderr=log)
        self.processes.append(process)
        self.until(lambda: ready in (home / "log").read_text(), process)
        return process

    def start_scheduler(self, env=None):
        file = self.folder / "scheduler.json"
        words = ("scheduler", "--port", "0", "--scheduler-file", file)
        process = self.start("Scheduler at", *words, env=env or environment())
        self.until(lambda: file.exists() and file.read_text().endswith("}"), process)
        self.address = json.loads(file.read_text())["address"]
        return process

    def start_worker(self, env=None):
        words = ("worker", self.address, "--nthreads", "1", "--no-nanny")
        return self.start("Registered to", *words, env=env or environment())


@pytest.fixture
def cluster(tmp_path, until):
    started = Cluster(tmp_path, until)
    yield started
    for process in started.processes:
        process.kill()
        assert process.wait() != 99, "a socket was about to leave the loopback address"


@needs_dask
def test_rows_equal_a_local_run_though_a_worker_is_killed(cluster, spawn, until, cli, tmp_path):
    cli(f"{STUDY} --jobs 1 --csv", tmp_path / "local.csv")
    scheduler = cluster.start_scheduler()
    doomed = cluster.start_worker()
    remote = f"--scheduler {cluster.address} --out"
    csv = ("--csv", tmp_path / "remote.csv")
    run = spawn(f"{STUDY} {remote}", tmp_path / "out", *csv, env=environment())
    until(lambda: any(tmp_path.glob("out/*.parquet")), run)
    doomed.kill()  # it is the only one, so it dies holding batches
    assert run.poll() is None
    cluster.start_worker()
    _, err = run.communicate(timeout=120)
    assert run.returncode == 0, err
    assert (tmp_path / "remote.csv").read_text() == (tmp_path / "local.csv").read_text()

    # Losing the scheduler ends a run with one line, and keeps its work.
    run = spawn(f"{STUDY}0000 {remote}", tmp_path / "out", env=environment())
    until(lambda: len(list(tmp_path.glob("out/*.parquet"))) > 3, run)
    scheduler.kill()
    _, err = run.communicate(timeout=120)
    assert run.returncode == 2
    assert cluster.address in err
    assert "Traceback" not in err


def refusal(run):
    out, err = run.communicate(timeout=120)
    assert (run.returncode, out) == (2, "")
    assert "Traceback" not in err
    (line,) = (line for line in err.splitlines() if not line.startswith(("Note:", "Compiling")))
    return line


@needs_dask
def test_a_worker_of_another_build_is_refused(cluster, spawn, tmp_path):
    copy = tmp_path / "other" / "winnable"
    shutil.copytree(Path(winnable.__file__).parent, copy, ignore=shutil.ignore_patterns("*.pyc"))
    weights = copy / "solvers" / "hopscotch"
    shutil.copy(weights / "player.npz", weights / "solver.npz")
    cluster.start_scheduler()
    cluster.start_worker(environment(copy.parent))
    run = spawn(f"{STUDY} --scheduler {cluster.address}", env=environment())
    assert "another build" in refusal(run)


@needs_dask
def test_a_scheduler_without_the_package_is_refused(cluster, spawn, tmp_path):
    (tmp_path / "winnable.py").write_text("raise ModuleNotFoundError('no winnable')")
    cluster.start_scheduler(environment(tmp_path))
    run = spawn(f"{STUDY} --scheduler {cluster.address}", env=environment())
    assert f"the scheduler at {cluster.address} cannot import" in refusal(run)


@needs_dask
def test_a_batch_that_kills_its_workers_ends_the_run(cluster, spawn, tmp_path):
    (tmp_path / "fatal.py").write_text("import os\ndef play(view, moves, rng): os._exit(1)")
    cluster.start_scheduler(environment() | {"DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "0"})
    cluster.start_worker()
    player = ("--player", f"{tmp_path / 'fatal.py'}:play")
    run = spawn(f"study --deals 5 --scheduler {cluster.address}", *player, env=environment())
    assert "killed every worker" in refusal(run)


@needs_dask
def test_a_worker_of_another_version_is_refused(cluster, spawn, tmp_path):
    (tmp_path / "old" / "winnable").mkdir(parents=True)
    (tmp_path / "old" / "winnable" / "__init__.py").write_text('__version__ = "0.0.1"')
    cluster.start_scheduler()
    cluster.start_worker(environment(tmp_path / "old"))
    run = spawn(f"{STUDY} --scheduler {cluster.address}", env=environment())
    assert "has winnable 0.0.1" in refusal(run)


def test_only_the_flag_needs_dask(cli, monkeypatch):
    for name in ("dask", "distributed"):
        monkeypatch.setitem(sys.modules, name, None)
    assert cli("study --draw 7 --passes 1 --deals 2").status == 0
    assert cli("study --scheduler none://").refused("cluster")
