"""The play page in Chromium, by real pointer and key events."""

import json

import pytest
from playwright.sync_api import expect

import winnable
from tests.web.browser import LANDSCAPE, PHONE, faces, is_inside, resize
from winnable.web import sittings

GAMES = [game["name"] for game in sittings.games({})["games"]]


def make(player, move, how):
    """Play one of the referee's card moves."""
    count, pile = player.at, move.target
    if "stock" in (move.source, move.target):
        player.tap(player.pile("Stock"))
    else:
        homes = {"foundation": "♣♦♥♠"["CDHS".index(move.card[1])], "cell": "Cell"}
        how(player.card(move.card), player.pile(homes.get(pile, pile.removeprefix("t").upper())))
    player.reach(count + 1)


def test_klondike_is_played_to_a_win(player, page):
    player.begin("klondike", seed=42, draw=3)
    for move in winnable.solve(seed=42, draw=3).moves:
        if page.is_visible("#finish"):
            break
        make(player, move, player.drag)
    page.click("#finish")
    expect(page.locator("#ended")).to_have_text("You won")
    assert winnable.verify(seed=42, draw=3, moves=player.sitting["moves"]).won


def test_hopscotch_is_played_by_touch_on_a_phone(player, page):
    resize(page, PHONE)
    player.begin("hopscotch", seed=42)
    player.tap = lambda *points: [page.touchscreen.tap(*point) for point in points]
    deal, rng = winnable.deal("hopscotch", seed=42), iter(range(99))
    for _ in range(14):
        legal = deal.legal_moves()
        move = legal[next(rng) % len(legal)]
        is_alone = sum(other.card == move.card for other in legal) == 1
        make(player, move, (lambda card, _: player.tap(card)) if is_alone else player.tap)
        deal = deal.play(move)
    assert player.sitting["moves"] == [move.to_json() for move in deal.played]


def test_freecell_moves_a_run_at_once_and_undoes_it_at_once(player, page):
    player.begin("freecell", seed=1, numbering="microsoft")
    player.drag(player.card("6S"), player.pile("Cell"))
    player.reach(1)
    player.drag(player.card("6D"), player.card("9C"))  # which does not fit
    player.tap(player.card("6S"), player.card("KD"))
    page.click("#undo")
    player.reach(0)
    assert len(player.sitting["moves"]) == 1

    deal = {"tableau": [["KS", "QH", "JS"], ["KC", "QD", "JC"], ["KH", "QS", "JH"], ["KD"]]}
    deal["tableau"] += [["QC", "JD"], [], [], []]
    deal["foundations"] = ["TC", "TD", "TH", "TS"]
    player.begin("freecell", "paste", pasted=json.dumps(deal))
    player.drag(player.card("QS"), player.card("KD"))
    player.reach(3)
    page.click("#undo")
    player.reach(0)
    page.click("#redo")
    player.reach(3)
    page.click("#finish")
    expect(page.locator("#ended")).to_have_text("You won")


def test_spider_tells_twin_cards_apart(player, page):
    player.begin("spider", seed=3, house="suits=1")
    deal = winnable.deal("spider", seed=3, rule={"suits": 1})
    for turn in range(10):
        legal = [move for move in deal.legal_moves() if (move.card is None) == (turn == 4)]
        move = max(legal or deal.legal_moves(), key=lambda move: move.to_json().get("count", 1))
        if move.card is None:
            player.tap(player.pile("Stock"))
        else:
            left, _ = player.pile(move.source[1:])
            boxes = page.locator("#sprites .edge").evaluate_all(
                "nodes => nodes.map(node => node.getBoundingClientRect().toJSON())"
            )
            tops = sorted(box["y"] for box in boxes if box["left"] < left < box["right"])
            grip = left, tops[-move.to_json().get("count", 1)] + 8
            player.drag(grip, player.pile(move.target[1:]))
        player.reach(turn + 1)
        deal = deal.play(move)
    assert player.sitting["moves"] == [move.to_json() for move in deal.played]
    assert any("count" in move for move in player.sitting["moves"])


def test_checkers_against_the_engine(player, page):
    player.begin("checkers", "random", variant="english", strength="medium", side="black")
    assert player.pile("1")[1] > player.pile("32")[1]  # one's own side is nearest
    player.tap(player.pile("11"), player.pile("15"))
    player.reach(2)
    deal = winnable.deal("checkers", variant="english", moves=player.sitting["moves"])
    first, *_, last = deal.legal_moves()[0].path
    player.drag(player.pile(str(first + 1)), player.pile(str(last + 1)))
    player.reach(4)
    page.click("#undo")
    player.reach(2)
    player.begin("checkers", "random", variant="english", strength="beginner", side="white")
    player.reach(1)


def test_two_captures_with_the_same_ends_are_offered_by_name(player, page):
    player.begin("checkers", "paste", variant="english", pasted="B:W6,7,14,15:B2")
    player.drag(player.pile("2"), player.pile("18"))
    page.click("#routes button:has-text('2x11x18')")
    player.reach(1)
    assert player.sitting["moves"] == ["2x11x18"]
    assert len(faces(page, ".taken")) == 2


def test_every_game_draws_and_takes_a_move(player, page):
    resize(page, PHONE)
    for game in GAMES:
        sitting = {"setup": {"game": game, "seed": 3}, "moves": []}
        if game == "checkers":
            del sitting["setup"]["seed"]
        shown = sittings.show(sitting)
        places, offer = shown["scene"]["frames"][0]["places"], shown["offers"][0]
        player.resume(sitting)
        assert sorted(faces(page, "*")) == sorted(place.name for place in places), game
        assert is_inside(page, "#sprites .edge, nav button"), game
        _, x, y, _ = places[offer["lifted"][0]]
        left, top, width, height = offer["targets"][0]
        end = player.on_screen(left + width / 2, top + height / 2)
        player.drag(player.on_screen(x + 45, y + 15), end)
        player.reach(len(offer["moves"]))
        assert player.sitting["moves"] == offer["moves"], game


@pytest.mark.parametrize("size", [PHONE, LANDSCAPE, (320, 568)])
def test_what_matters_is_on_a_phone_s_screen(player, page, size):
    resize(page, size)
    assert is_inside(page, "#game, #begin")
    player.begin("klondike", seed=42, draw=3)
    page.click("#hint")
    page.wait_for_selector("#answer .line")
    assert is_inside(page, "#sprites .edge, nav button, #title, #status, #answer .said")
    player.begin("klondike", "follow")
    assert is_inside(page, "#sprites .edge, #question, #deck button, #typed")
    assert page.evaluate("document.documentElement.scrollWidth") == size[0]


def test_the_keyboard_plays_even_after_a_click_on_a_control(player, page):
    player.begin("klondike", seed=42, draw=3)
    page.click("#peek")
    for key in ("Space", "Space", "z", "y"):
        page.keyboard.press(key)
    player.reach(2)
    for _ in range(2):
        page.keyboard.press("ArrowRight")
    expect(page.locator("#spoken")).to_contain_text("7♣ from pile 1 to pile 5")
    page.keyboard.press("Enter")
    player.reach(3)
    assert player.sitting["moves"][2] == {"from": "t1", "to": "t5", "card": "7C"}
    assert page.is_checked("#peek")


def test_hidden_cards_are_sent_only_on_request(player, page):
    player.begin("klondike", seed=42)
    assert faces(page, ".down") == ["??"] * 45
    page.check("#peek")
    expect(page.locator("#tray .card-name")).to_have_count(24)
    assert "??" not in faces(page, "*")
    player.begin("klondike", seed=42)
    assert faces(page, ".down") == ["??"] * 45


def test_a_game_survives_reloading_going_back_and_a_restart(player, page, server):
    player.begin("klondike", seed=42, draw=3)
    player.tap(*[player.pile("Stock")] * 3)  # faster than the server answers
    player.reach(3)
    table = faces(page, "*")
    page.reload()
    player.reach(3)
    player.begin("hopscotch", seed=1)
    page.go_back()
    player.reach(3)
    assert faces(page, "*") == table

    server.stop()
    player.tap(player.pile("Stock"))
    expect(page.locator("#notice")).to_contain_text("does not answer")
    server.start()
    player.tap(player.pile("Stock"))
    player.reach(4)
    another = page.context.new_page()
    another.goto(server.address)
    another.wait_for_selector('#table[data-at="4"]')


def test_a_link_and_a_file_reproduce_a_game(player, page, cli, tmp_path):
    player.begin("klondike", seed=42, draw=3, rules="standard")
    player.drag(player.card("7C"), player.card("8H"))
    player.reach(1)
    table = faces(page, "*")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.click("#link")
    expect(page.locator("#notice")).to_contain_text("copied")
    link = page.evaluate("navigator.clipboard.readText()")
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    expected = winnable.deal(seed=42, draw=3, rules="standard", moves=["7C to pile 5"])
    assert cli("deal --json --deal", path).json == expected.to_json()
    assert "draw 3, unlimited passes" in cli("deal --deal", path).out

    player.begin("hopscotch", seed=1)
    page.goto(link)
    player.reach(1)
    assert faces(page, "*") == table
    page.goto(link[:-9])
    expect(page.locator("#notice")).to_contain_text("damaged")

    player.begin("hopscotch", seed=1)
    page.click("#new")
    page.select_option("#source", "paste")
    page.set_input_files("#file", path)
    expect(page.locator("#pasted")).to_have_value(path.read_text())
    page.click("#begin")
    player.reach(1)
    assert faces(page, "*") == table


def test_users_text_stays_text(player, page):
    markup = "<img src=x onerror=ran=1>"
    page.select_option("#source", "number")
    page.fill("#seed", markup)
    page.click("#begin")
    expect(page.locator("#refusal")).to_contain_text(markup)
    player.resume({"setup": {"game": "freecell", "seed": 1, "rule": {"title": markup}}})
    assert markup in page.text_content("header")
    assert page.locator("img").count() == 0
