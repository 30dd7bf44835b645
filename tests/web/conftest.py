"""One server and one browser for all these tests."""

import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.browser import CHROMIUM, DESKTOP, PATIENCE, Player, launch, resize

ROOT = Path(__file__).parent.parent.parent
FRIEND = "http://localhost:5173"


class Server:
    """`winnable serve`, started in `folder`."""

    def __init__(self, folder):
        self.folder, self.port = folder, 0
        self.start()

    def start(self):
        code = f"import sys; sys.path[0] = {str(ROOT)!r}; import winnable.cli.main as m; m.main()"
        flags = f"--port {self.port} --searches 2 --allow-origin {FRIEND}/".split()
        self.process = subprocess.Popen(
            [sys.executable, "-c", code, "serve", *flags],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.address = self.process.stdout.readline().strip()
        self.port = int(self.address.rpartition(":")[2])

    def stop(self):
        self.process.terminate()
        self.process.communicate(timeout=PATIENCE)


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    started = Server(tmp_path_factory.mktemp("served"))
    yield started
    started.stop()


@pytest.fixture(scope="package")
def client(server):
    with httpx.Client(base_url=server.address, timeout=PATIENCE, trust_env=False) as opened:
        yield opened


@pytest.fixture(scope="package")
def browser():
    if CHROMIUM is None:
        pytest.skip("Chromium is not installed")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        yield (started := launch(playwright))
        started.close()


@pytest.fixture
def page(browser):
    """A fresh profile's page, which must raise no error and load nothing from elsewhere."""
    context = browser.new_context(reduced_motion="reduce", has_touch=True)
    context.set_default_timeout(PATIENCE * 1000)
    errors, asked = [], []
    context.on("weberror", lambda error: errors.append(error.error))
    context.on("request", lambda request: asked.append(request.url))
    resize(opened := context.new_page(), DESKTOP)
    yield opened
    context.close()
    assert errors == []
    assert [url for url in asked if not url.startswith(("http://127.0.0.1:", "file:"))] == []


@pytest.fixture
def player(page, server):
    return Player(page, server.address).arrive()
