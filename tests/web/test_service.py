"""The service, as another program uses it."""

import contextlib
import json
import re
import socket
import subprocess
import time

import psutil
import pytest

import winnable
from tests.web.conftest import FRIEND, ROOT
from winnable.core.text import InputWarning
from winnable.web import limits
from winnable.web.commands import address_of

LOST_GAME = "DR2 W6 DR4 W2 W2 72 W2 DR1 W7 DR1 15 45 71-2"
ENDLESS = {"game": "checkers", "variant": "english", "depth": 60, "max_nodes": 10**15}
SPEAKING = ("seconds", "notes")


def steady(document):
    return {key: value for key, value in document.items() if key not in SPEAKING}


def refused(response, status, cause):
    return response.status_code == status and cause in response.json()["error"]


@pytest.mark.parametrize(
    ("route", "keywords"),
    [
        ("deal", {"seed": 42, "draw": 3, "moves": "draw"}),
        ("deal", {"game": "freecell", "seed": 1, "numbering": "microsoft", "rule": {"cells": 2}}),
        ("deal", {"game": "checkers", "pdn": "1. 11-15 22-18", "variant": "english"}),
        ("solve", {"seed": 42, "draw": 3, "worry_back": False}),
        ("solve", {"game": "checkers", "variant": "english", "fen": "W:WK27:B12", "depth": 4}),
        ("verify", {"seed": 42, "moves": [{"from": "t1", "to": "t2", "card": "7C"}]}),
        ("hint", {"seed": 3, "effort": 1000}),
        ("review", {"seed": 42, "draw": 3, "moves": LOST_GAME}),
    ],
)
@pytest.mark.filterwarnings("ignore", category=InputWarning)
def test_a_route_returns_what_python_does(client, route, keywords):
    answer = client.post(f"/api/{route}", json=keywords).json()
    own = getattr(winnable, route)(**keywords).to_json()
    assert steady(answer) == steady(json.loads(json.dumps(own)))


def test_a_result_s_rules_and_moves_can_be_sent_back(client):
    asked = {"seed": 42, "rules": "standard", "draw": 3}
    result, deal = (client.post(f"/api/{route}", json=asked).json() for route in ("solve", "deal"))
    again = {"deal": deal, "rules": result["rules"], "moves": result["moves"]}
    assert client.post("/api/verify", json=again).json()["won"] is True


def test_what_had_to_be_assumed_comes_back_as_notes(client):
    games = '[GameType "21"]\n1. 11-15 *\n\n[GameType "21"]\n1. 9-13 *'
    for _ in range(2):
        answer = client.post("/api/deal", json={"pdn": games}).json()
        assert "first of 2 games" in " ".join(answer["notes"])


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("", "one JSON object"),
        ("[1]", "one JSON object"),
        ('{"seed": 1} {"seed": 2}', "one JSON object"),
        ('{"seed": 1', "not valid JSON"),
        ('{"seed": 1, "seed": 2}', "twice"),
        ('{"deal": ' + "[" * 5000, "nested"),
        ('{"sed": 1}', "takes no 'sed'"),
        ('{"seed": [1]}', "one value"),
        ('{"seed": 1.5}', "1.5"),
        ('{"seed": 1, "draw": true}', "whole number"),
        ('{"seed": 1, "game": "\\ud800<b>"}', "no game is called"),
        ('{"seed": 1, "moves": 7}', "text or JSON"),
        ('{"seed": 1, "time_limit": 61}', "at most 60"),
        ('{"seed": 1, "time_limit": NaN}', "time limit"),
        ('{"seed": 1, "memory": "3G"}', "at most"),
        ('{"game": "checkers", "jobs": 64}', "at most 1"),
    ],
)
def test_bad_input_is_refused_with_its_cause(client, body, cause):
    response = client.post("/api/solve", content=body)
    assert refused(response, 400, cause), response.text
    assert response.headers["content-type"] == "application/json"


def test_a_large_body_is_refused_however_it_is_sent(client):
    half = b" " * (limits.BODY_BYTES // 2)
    for content in (half + half + b"{}", iter([half, half, b"{}"])):
        assert refused(client.post("/api/deal", content=content), 413, "1 MB")


@pytest.mark.parametrize("path", ["/api/solve", "/docs", "/views/replay/page.py", "/web/static/"])
def test_other_addresses_are_refused_in_json(client, path):
    response = client.get(path)
    assert response.status_code in (404, 405)
    assert "no route" in response.json()["error"]


def test_foreign_hosts_and_origins_are_refused(client, server):
    def ask(**headers):
        return client.post("/api/deal", json={"seed": 1}, headers=headers)

    for host in ("site.example", "localhost.site.example", "site.example@localhost", "[::1", ""):
        assert refused(ask(host=host), 403, "this server is not")
    assert client.get("/", headers={"host": "site.example"}).status_code == 403
    for origin in ("http://site.example", "null", "http://localhost:1", FRIEND + "0"):
        assert refused(ask(origin=origin), 403, "--allow-origin")
    assert ask(host=f"localhost:{server.port}").is_success
    assert ask(origin=server.address).is_success
    assert ask(origin=FRIEND).headers["access-control-allow-origin"] == FRIEND
    asking = {"origin": FRIEND, "access-control-request-method": "POST"}
    asking["access-control-request-headers"] = "content-type"
    assert client.options("/api/solve", headers=asking).is_success


def test_it_listens_on_loopback_and_warns_of_any_other_address(server, cli):
    listening = psutil.Process(server.process.pid).net_connections()
    assert {link.laddr.ip for link in listening} == {"127.0.0.1"}
    with pytest.warns(InputWarning, match="anyone who can reach"):
        assert address_of("0.0.0.0", 80) == "http://127.0.0.1:80"  # nothing is bound
    assert cli(f"serve --port {server.port}").refused("cannot listen")
    assert cli("serve --allow-origin localhost:5173/app").refused("takes an origin")


def test_the_description_has_each_route_s_keywords(client):
    paths = client.get("/openapi.json").json()["paths"]
    routes = ("deal", "solve", "verify", "hint", "review", "status")
    assert set(paths) == {f"/api/{route}" for route in routes}
    schema = paths["/api/review"]["post"]["requestBody"]["content"]["application/json"]["schema"]
    assert {"seed", "draw", "pdn", "time_limit"} <= schema["properties"].keys()
    assert not {"out", "plot", "weights"} & schema["properties"].keys()


def test_the_manual_s_javascript_runs(page, server):
    manual = (ROOT / "docs" / "service.md").read_text(encoding="utf-8")
    script = re.search(r"```js\n(.*?)```", manual, re.S)[1]
    page.goto(f"{server.address}/api/status")
    with page.expect_console_message(lambda said: said.type == "log") as logged:
        page.evaluate(f"async () => {{{script.replace('http://127.0.0.1:8152', server.address)}}}")
    assert f"// {logged.value.text}" in script


def wait_for(client, **wanted):
    """Gives up before an endless search would be ended for its length."""
    patience = limits.REQUEST_SECONDS - 10
    while patience > 0:
        if wanted.items() <= (status := client.get("/api/status").json()).items():
            return
        time.sleep(0.05)
        patience -= 0.05 * (not status["compiling"])
    pytest.fail(f"{status} never became {wanted}")


@contextlib.contextmanager
def searching(server, count):
    body = json.dumps(ENDLESS)
    request = f"POST /api/solve HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
    with contextlib.ExitStack() as stack:
        for _ in range(count):
            link = stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            link.sendall((request + body).encode())
        yield


def test_long_searches_block_nothing_and_stop_when_their_clients_leave(client, server):
    def workers():
        return {child.pid for child in psutil.Process(server.process.pid).children()}

    client.post("/api/solve", json=ENDLESS | {"depth": 2}).raise_for_status()
    with searching(server, 1):
        wait_for(client, searching=1)
        assert client.post("/api/solve", json={"seed": 42}).json()["verdict"] == "unwinnable"
        before = workers()
        with searching(server, 1 + limits.WAITING):
            wait_for(client, searching=2, waiting=limits.WAITING)
            assert refused(client.post("/api/solve", json={"seed": 42}), 503, "busy")
            assert client.post("/api/deal", json={"seed": 42}).is_success
        wait_for(client, searching=1, waiting=0)
    wait_for(client, searching=0)
    assert client.post("/api/solve", json={"seed": 42, "draw": 3}).json()["verdict"] == "winnable"
    assert workers() & before > set()


def test_play_opens_its_address(spawn, tmp_path, monkeypatch):
    (opener := tmp_path / "opener").write_text('#!/bin/sh\necho "opened $1"\n')
    opener.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(opener))
    process = spawn("play --port 0", stderr=subprocess.DEVNULL)
    address = process.stdout.readline()
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+\n", address)
    assert process.stdout.readline() == f"opened {address}"
