"""Both pages in Firefox, which is driven over its own protocol, Marionette, on 127.0.0.1."""

import json
import shutil
import socket
import subprocess
import time

import pytest

import winnable
from tests.web.browser import PATIENCE

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
PREFERENCES = {
    "marionette.port": 0,  # any free one
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.trr.mode": 5,
    "services.settings.server": "data:,",
    "app.normandy.enabled": False,
    "dom.push.connection.enabled": False,
    "browser.newtabpage.enabled": False,
    "browser.startup.page": 0,
    "dom.ipc.processPrelaunch.enabled": False,
    "ui.prefersReducedMotion": 1,
}


class Firefox:
    def __init__(self, link):
        self.stream = link.makefile("rwb")
        self._receive()
        self.call("NewSession", timeouts={"implicit": PATIENCE * 1000})

    def _receive(self):
        length = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(length)))

    def call(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, answer = self._receive()
        assert error is None, error
        return answer.get("value")

    def find(self, selector):
        """Waits for it."""
        return self.call("FindElement", using="css selector", value=selector)

    def press(self, start, end=None):
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        there, away = (
            {"type": "pointerMove", "origin": self.find(selector), "x": 0, "y": 0}
            for selector in (start, end or start)
        )
        mouse = {"type": "pointer", "id": "mouse", "actions": [there, down, away, up]}
        self.call("PerformActions", actions=[mouse])


@pytest.fixture
def firefox(tmp_path):
    if FIREFOX is None:
        pytest.skip("Firefox is not installed")
    lines = (f'user_pref("{name}", {json.dumps(value)});' for name, value in PREFERENCES.items())
    (tmp_path / "user.js").write_text("\n".join(lines))
    command = [FIREFOX, "--headless", "--marionette", "--no-remote", "--profile", tmp_path]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        port = tmp_path / "MarionetteActivePort"
        for _ in range(10 * PATIENCE):
            if process.poll() is not None or (port.exists() and port.read_text()):
                break
            time.sleep(0.1)
        with socket.create_connection(("127.0.0.1", int(port.read_text())), PATIENCE) as link:
            yield Firefox(link)
    finally:
        process.kill()
        process.wait()


def test_a_game_is_played_and_replayed(firefox, server, tmp_path):
    firefox.call("Navigate", url=server.address)
    firefox.find("#dialog[open]")
    choose = "document.all.source.value = 'number'; document.all.seed.value = 42"
    firefox.call("ExecuteScript", script=choose, args=[])
    firefox.press("#begin")
    firefox.find("#dialog:not([open])")
    firefox.find("#sprites [data-name='7C'] ~ [data-name='KD'] ~ [data-name='4S']")
    firefox.press("[data-name='7C']", "[data-name='8H']")
    firefox.find("#table[data-at='1']")
    firefox.call("Refresh")
    firefox.find("#table[data-at='1']")

    (path := tmp_path / "replay.html").write_text(
        winnable.replay_page(winnable.solve(seed=42, draw=3)), "utf-8"
    )
    firefox.call("Navigate", url=path.as_uri())
    firefox.press("#last")
    firefox.find("li:last-child[aria-current]")
    (state,) = firefox.find("#state").values()
    assert firefox.call("GetElementText", id=state).startswith("52")
