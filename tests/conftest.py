import json
import signal
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from winnable.cli.main import run

ROOT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A folder's tests share kernels and servers, so one worker takes them all."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group(item.path.parent.name))


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    def refused(self, cause):
        """Whether this was bad input, with one line that names `cause`."""
        return self.status == 2 and not self.out and self.err.count("\n") == 1 and cause in self.err


@pytest.fixture
def cli(capsys):
    """Run a command in this process: cli("solve --seed 42 --deal", path)."""

    def call(words, *more):
        capsys.readouterr()
        status = run([*words.split(), *map(str, more)])
        return Ran(status, *capsys.readouterr())

    return call


@pytest.fixture
def spawn():
    """Start a command as its own process and process group, which the test's end stops."""
    started = []

    def start(words, *more, **options):
        command = [sys.executable, "-m", "winnable", *words.split(), *map(str, more)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        # A shell's background jobs ignore Ctrl-C, and their children would too.
        options.setdefault("preexec_fn", lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        process = subprocess.Popen(command, cwd=ROOT, start_new_session=True, **pipes | options)
        started.append(process)
        return process

    yield start
    for process in started:
        process.kill()
        process.communicate()
