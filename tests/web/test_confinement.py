"""Nothing in a request is a file's name, or code to import."""

import asyncio
import json
import os
import time
import typing
from concurrent.futures import ThreadPoolExecutor

import pytest

import winnable
from winnable.api import keywords
from winnable.games.registry import all_games
from winnable.web import jobs, limits, workers
from winnable.web.confinement import confined

SECRET = "ZZsecretZZ"
FILES = {
    "deal.json": json.dumps(winnable.deal(seed=1).to_json()),
    "draw": "draw\n",  # a move, and also a file's name
    "secret.txt": SECRET,
    "rules.toml": f'like = "freecell"\ntitle = "{SECRET}"\n',
    "game.pdn": f'[Event "{SECRET}"]\n1. 11-15 *\n',
    "mine.py": "open('imported', 'w')\n",
}
KINDS = [kind for name, kind in vars(keywords).items() if typing.is_typeddict(kind)]
NAMES = sorted({"game", "html", *(name for kind in KINDS for name in kind.__annotations__)})


@pytest.fixture(scope="module")
def folder(server):
    """The server's working folder, full of files that Python callers could name."""
    for name, text in FILES.items():
        (server.folder / name).write_text(text)
    return server.folder


@pytest.mark.parametrize("game", ["klondike", "freecell", "checkers"])
def test_no_keyword_takes_a_path(client, folder, game):
    paths = [str(folder / "deal.json"), "rules.toml", "game.pdn", "mine:play", "new.png", "-"]
    for name in NAMES:
        for path in paths if name in jobs.options_of("review") else paths[-2:-1]:
            start = {} if name in ("deal", "pdn", "fen") else {"seed": 1}
            response = client.post("/api/review", json={"game": game, **start, name: path})
            assert response.status_code == 400, (name, path, response.text)
            assert SECRET not in response.text
            assert "opens no files" not in response.text  # no reader even tried
    assert {file.name for file in folder.iterdir()} == set(FILES)


def test_a_file_s_name_gets_the_same_answer_whether_or_not_it_exists(client, folder):
    def answers(path):
        deal = winnable.deal("freecell", seed=1).to_json()
        bodies = [
            *({"game": game, "deal": path} for game in ("klondike", "freecell", "checkers")),
            *({"game": game, "seed": 1, "moves": path} for game in ("klondike", "checkers")),
            *({"seed": 1, key: {"rules": path}} for key in ("rule", "rules")),
            *({"deal": deal | {key: path}} for key in ("rules", "moves", "deal", "game")),
            {"deal": deal | {"rules": {"rules": path}}},
            {"deal": [path]},
            {"pdn": path},
            {"seed": 1, "rules": path},
        ]
        return [client.post("/api/deal", json=body).text for body in bodies]

    for name in ("deal.json", "secret.txt", "rules.toml", "game.pdn"):
        present = answers(name)
        (folder / name).unlink()
        absent = answers(name)
        (folder / name).write_text(FILES[name])
        assert present == absent


def test_the_page_s_routes_are_held_to_the_same(client, folder):
    for body in ({"deal": "deal.json"}, {"seed": 1, "rules": "rules.toml"}):
        for route in ("begin", "show", "save"):
            assert client.post(f"/table/{route}", json={"setup": body}).status_code == 400
    for game, text in (("klondike", "deal.json"), ("checkers", "game.pdn")):
        begun = client.post("/table/begin", json={"setup": {"game": game}, "text": text})
        assert begun.status_code == 400


def test_an_option_that_a_game_calls_a_file_is_offered_only_as_a_document():
    options = (o for g in all_games() for o in (*g.position_options, *g.review_options))
    files = {option.name for option in options if "FILE" in option.metavar}
    assert files & jobs.options_of("review").keys() == {"deal", "moves", "pdn"} < files


def test_a_reader_that_tried_would_be_stopped(tmp_path):
    (path := tmp_path / "deal.json").write_text(FILES["deal.json"])
    with confined():
        with pytest.raises(winnable.InputError, match="opens no files"):
            winnable.deal(deal=path)
        with pytest.raises(PermissionError):
            (tmp_path / "new").write_text("")
    assert winnable.deal(deal=path).position == winnable.deal(seed=1).position


def test_a_worker_that_dies_or_will_not_stop_is_replaced(monkeypatch):
    monkeypatch.setattr(limits, "REQUEST_SECONDS", 600)
    monkeypatch.setattr(workers, "GRACE_SECONDS", 0)

    async def statuses():
        pool = workers.Pool(1)
        try:
            crashed = await pool.run(os._exit, 1)
            limits.REQUEST_SECONDS = 0
            return crashed.status, (await pool.run(time.sleep, 600)).status
        finally:
            pool.close()

    with ThreadPoolExecutor(1) as thread:  # the browser's driver has this thread's event loop
        assert thread.submit(asyncio.run, statuses()).result() == (500, 422)
