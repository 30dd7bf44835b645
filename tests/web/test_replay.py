"""The replay page."""

import dataclasses

import pytest
from playwright.sync_api import expect

import winnable
from tests.web.browser import LANDSCAPE, PHONE, faces, is_inside, resize
from winnable.games.checkers.scene import Board, checkers_scene
from winnable.rules import checkers, klondike
from winnable.rules.solitaire import positions

LOST_GAME = "DR2 W6 DR4 W2 W2 72 W2 DR1 W7 DR1 15 45 71-2\n"  # at move 15
BLUNDER = '[GameType "21"]\n1. 11-15 23-19 2. 15-18 22x15 3. 9-13 *'
LOST_SEED = 39  # under the standard rules, by a knot
COMMANDS = {
    "klondike": "solve --game klondike --seed 42 --draw 3",
    "hopscotch": "solve --game hopscotch --seed 42",
    "checkers": "solve --game checkers --depth 8",
}


@pytest.fixture
def replay(page, tmp_path):
    def open_page(subject):
        (path := tmp_path / "page.html").write_text(winnable.replay_page(subject), "utf-8")
        page.goto(path.as_uri())

    return open_page


def step(page):
    return int(page.input_value("#scrub"))


def test_frames_show_the_referee_s_piles():
    result = winnable.solve(seed=42, draw=3)
    scene = result.deal.game.scene(result.deal.start, result.moves, result.rules)
    line = positions(klondike.play, result.deal.start, result.moves, result.rules)
    for frame, position in zip(scene.frames, line, strict=True):
        assert sorted(place.name for place in frame.places) == sorted(position.cards())
        assert max(place.y for place in frame.places) + 126 < scene.size[1]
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
    states = [(place.name, place.state) for place in scene.frames[1].places]
    assert states == [("b", "king moved"), ("w", ""), ("w", "taken"), ("w", "king taken")]
    assert (scene.texts, len(scene.frames[1].trail)) == (["14x23x30"], 3)


@pytest.mark.parametrize("game", COMMANDS)
def test_a_page_works_offline_at_phone_width(page, cli, tmp_path, game):
    path = tmp_path / "page.html"
    found = cli(COMMANDS[game], "--json", "--html", path).json
    resize(page, (320, 640))
    page.goto(path.as_uri())
    page.keyboard.press("End")
    assert step(page) == len(found.get("moves") or found["pv"])
    assert len(faces(page, ".moved")) == 1
    assert page.text_content("#summary")
    assert page.evaluate("document.documentElement.scrollWidth") == 320


@pytest.mark.parametrize("size", [PHONE, LANDSCAPE])
def test_on_a_phone_the_move_and_cards_show_and_the_buttons_stay_put(page, replay, size):
    resize(page, size)
    replay(winnable.review(seed=42, draw=3, moves=LOST_GAME))
    page.click("#tabs button:last-child")
    faults = page.evaluate(
        """() => [...document.querySelector("ol:not([hidden])").children].filter((row, at) => {
            row.click();
            const [box, list] = [row, row.parentNode].map(node => node.getBoundingClientRect());
            window.first_top ??= next.getBoundingClientRect().top;
            return box.top < list.top - 1 || box.bottom > Math.min(list.bottom + 1, innerHeight)
                || next.getBoundingClientRect().top !== first_top;
        }).length"""
    )
    assert (faults, step(page) > 100) == (0, True)
    assert is_inside(page, "#sprites .edge, #controls > *, #move, #tabs")


def test_keyboard_and_mouse_step_scrub_and_play(page, replay):
    replay(result := winnable.solve(seed=42, draw=3))
    last = len(result.moves)
    for key, expected in [("ArrowLeft", 0), ("ArrowRight", 1), ("End", last), ("Home", 0)]:
        page.keyboard.press(key)
        assert step(page) == expected
    for target, expected in [("#last", last), ("#back", last - 1), ("li:nth-child(8)", 7)]:
        page.click(target)
        assert step(page) == expected
    page.click("#scrub")
    assert abs((middle := step(page)) - last / 2) <= 1
    page.keyboard.press("ArrowRight")  # the slider has the focus, and must not step twice
    assert step(page) == middle + 1

    page.click(f"li:nth-child({last - 1})")
    page.keyboard.press("Space")
    expect(page.locator("#state")).to_contain_text("52 of 52")
    assert (step(page), page.get_attribute("#play", "aria-pressed")) == (last, "false")


def test_the_keys_work_after_a_click_on_any_control(page, replay):
    page.clock.install()
    replay(winnable.review(seed=42, draw=3, moves=LOST_GAME))
    page.clock.pause_at("2100-01-01")
    for control in ("#tabs button:last-child", "#peek", "#speed"):
        page.click(control)
        if control == "#speed":
            page.keyboard.press("Escape")  # closes its menu
        before = step(page)
        for key in ("ArrowRight", "Space", "Space"):
            page.keyboard.press(key)
        assert step(page) == before + 2
    assert (page.is_checked("#peek"), page.input_value("#speed")) == (True, "700")


def test_back_restores_the_table(page, replay):
    replay(winnable.review(seed=42, draw=3, moves=LOST_GAME))
    page.click("#tabs button:last-child")
    page.keyboard.press("End")
    last = step(page)
    page.goto("about:blank")
    page.go_back()
    assert (step(page), faces(page, ".down")) == (last, [])


def test_a_review_opens_at_the_losing_move_and_offers_the_win(page, replay):
    replay(winnable.review(seed=42, draw=3, moves=LOST_GAME))
    assert page.text_content("#move") == "15. 7♣ from pile 1 to pile 5, on 8♥ (the losing move)"
    assert "turning up 10♥" in page.text_content("ol li:nth-child(2)")
    page.click("#last")
    assert faces(page, ".moved") == ["KS", "QH"]
    page.click("#tabs button:last-child")
    assert step(page) == 15


def test_a_reason_s_cards_are_turned_up_and_marked(page, replay):
    replay(result := winnable.solve(seed=LOST_SEED, rules="standard", why=True))
    assert sorted(faces(page, ".marked")) == sorted(result.marked)
    assert page.locator(".down.marked .face").first.is_visible()
    assert page.locator("#summary .card-name").count() > 0


def test_a_checkers_review_concludes_and_draws_the_better_move(page, replay):
    replay(review := winnable.review(pdn=BLUNDER, depth=6))
    assert (page.text_content("#summary"), bool(review.key)) == (review.summary, True)
    assert review.key in page.text_content("#key")
    index, (better, *_) = min(review.better.items())
    page.click(f"li:nth-child({index + 2})")
    tip = page.get_attribute("#arrow polygon", "points").split()[0]
    assert tip == "{},{}".format(*Board(review.deal.rules).trail(better)[-1])
    page.click("#first")
    assert page.locator("#arrow polygon").count() == 0


def test_showing_hidden_cards_shows_the_whole_stock(page, replay):
    replay(deal := winnable.deal(seed=42))
    assert not page.is_visible("#tray")
    page.check("#peek")
    assert is_inside(page, "#tray .card-name")
    ranks = [
        name[:-1].replace("10", "T") for name in page.locator("#tray .card-name").all_inner_texts()
    ]
    assert ranks == [card[0] for card in deal.position.stock]


def test_users_text_stays_text(page, replay):
    name = '</title></script><img src=x onerror="window.ran=1"><!-- {{ 1 + 1 }}'
    replay(dataclasses.replace(winnable.deal(seed=1), name=name))
    assert page.text_content("h1") == f"Klondike, {name}"
    assert page.locator("img").count() == 0
    assert len(faces(page, ".down")) == 45


def test_unknown_cards_are_drawn_face_down(page, replay):
    deal = winnable.deal(seed=1).to_json()
    deal["stock"] = ["??"] * 24
    replay(winnable.deal(deal=deal))
    assert len(faces(page, ".down")) == 45
