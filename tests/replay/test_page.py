"""The replay page, in a real browser where there is one."""

import dataclasses

import pytest

import winnable
from tests.replay.browser import CHROMIUM, Browser
from winnable.core.cards.scene import HEIGHT
from winnable.games.checkers.scene import checkers_scene
from winnable.rules import checkers, klondike
from winnable.rules.solitaire import positions

LOST_GAME = "DR2 W6 DR4 W2 W2 72 W2 DR1 W7 DR1 15 45 71-2\n"
COMMANDS = {
    "klondike": "solve --game klondike --seed 42 --draw 3",
    "hopscotch": "solve --game hopscotch --seed 42",
    "checkers": "solve --game checkers --depth 8",
}


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if CHROMIUM is None:
        pytest.skip("Chromium is not installed")
    started = Browser(tmp_path_factory.mktemp("profile"))
    yield started
    started.close()


@pytest.fixture
def page(browser, tmp_path):
    def open_page(subject):
        (path := tmp_path / "page.html").write_text(winnable.replay_page(subject), "utf-8")
        browser.open(path)
        return browser

    return open_page


def step(browser):
    return int(browser.texts("#scrub", "value")[0])


def test_frames_show_the_referee_s_piles():
    result = winnable.solve(seed=42, draw=3)
    scene = result.deal.game.scene(result.deal.start, result.moves, result.rules)
    line = positions(klondike.play, result.deal.start, result.moves, result.rules)
    for frame, position in zip(scene.frames, line, strict=True):
        assert sorted(place.name for place in frame.places) == sorted(position.cards())
        assert max(place.y for place in frame.places) + 126 < HEIGHT
        for slot, pile, down in zip(
            scene.slots[6:], position.tableau, position.face_down, strict=True
        ):
            shown = [place for place in frame.places if place.x == slot.x and place.y >= slot.y]
            assert tuple(place.name for place in shown) == pile
            assert sum("down" in place.state for place in shown) == down


def test_a_capture_marks_the_mover_and_the_pieces_taken():
    variant = checkers.named_variant("english")
    start = checkers.Position("." * 13 + "b...w.......W....w.", "black")
    [move] = checkers.legal_moves(start, variant)
    scene = checkers_scene(start, [move], variant)
    states = {place.name: place.state for place in scene.frames[1].places}
    assert states == {"b13": "king moved", "w17": "taken", "w25": "king taken", "w30": ""}
    assert (scene.texts, len(scene.frames[1].trail)) == (["14x23x30"], 3)


@pytest.mark.parametrize("game", COMMANDS)
def test_a_page_works_offline_at_phone_width(browser, cli, tmp_path, game):
    path = tmp_path / "page.html"
    found = cli(COMMANDS[game], "--json", "--html", path).json
    browser.open(path, width=320, height=640)
    browser.press("End")
    assert step(browser) == len(found.get("moves") or found["pv"])
    assert len(browser.texts("#sprites .moved")) == 1
    assert browser.texts("#summary")[0]
    assert browser.value("document.documentElement.scrollWidth") == 320
    requests = browser.heard("Network.requestWillBeSent")
    assert [sent["request"]["url"] for sent in requests] == [path.as_uri()]
    assert not browser.heard("Runtime.exceptionThrown") + browser.heard("Log.entryAdded")


def test_keyboard_and_mouse_step_scrub_and_play(page):
    result = winnable.solve(seed=42, draw=3)
    browser, last = page(result), len(result.moves)
    for key, expected in [("ArrowLeft", 0), ("ArrowRight", 1), ("End", last), ("Home", 0)]:
        browser.press(key)
        assert step(browser) == expected
    for target, expected in [("#last", last), ("#back", last - 1), ("li:nth-child(8)", 7)]:
        browser.click(target)
        assert step(browser) == expected
    browser.click("#scrub", across=0.5)
    assert abs((middle := step(browser)) - last / 2) <= 1
    browser.press("ArrowRight")  # the slider has the focus, and must not step twice
    assert step(browser) == middle + 1

    browser.click(f"li:nth-child({last - 1})")
    browser.press(" ")
    assert browser.texts("#play", "ariaPressed") == ["true"]
    browser.value(
        "new Promise(done => setInterval(() => play.ariaPressed === 'false' && done(), 20))"
    )
    assert step(browser) == last
    assert browser.texts("#state")[0].startswith("52 of 52")


def test_a_review_opens_at_the_losing_move_and_offers_the_win(page):
    browser = page(winnable.review(seed=42, draw=3, moves=LOST_GAME))
    assert browser.texts("#move") == ["15. 7C from pile 1 to pile 5, on 8H (the losing move)"]
    browser.click("#last")
    assert browser.texts(".moved", "dataset.name") == ["KS", "QH"]
    browser.click("#tabs button:last-child")
    assert step(browser) == 15
    browser.press("End")
    assert browser.texts("#state")[0].startswith("52 of 52")


def test_users_text_stays_text(page):
    name = '</title></script><img src=x onerror="window.ran=1"><!-- {{ 1 + 1 }}'
    browser = page(dataclasses.replace(winnable.deal(seed=1), name=name))
    assert browser.texts("h1") == [f"Klondike, {name}"]
    assert not browser.texts("img")
    assert len(browser.texts("#sprites .down")) == 45


def test_unknown_cards_are_drawn_face_down(page):
    deal = winnable.deal(seed=1).to_json()
    deal["stock"] = ["??"] * 24
    assert len(page(winnable.deal(deal=deal)).texts("#sprites .down")) == 45
