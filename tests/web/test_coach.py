"""The coach, and following a game that is played elsewhere."""

import json

from playwright.sync_api import expect

import winnable
from tests.web.browser import faces
from tests.web.test_replay import BLUNDER, LOST_GAME, LOST_SEED


def topic(page, name):
    return page.locator(f"[data-topic={name}]")


def lost_game(player):
    deal = winnable.deal(seed=42, draw=3, moves=LOST_GAME)
    moves = [move.to_json() for move in deal.played]
    player.resume({"setup": {"game": "klondike", "seed": 42, "draw": 3}, "moves": moves})


def test_from_a_lost_game_back_to_the_win(player, page):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    lost_game(player)
    assert not any(url.endswith("/ask") for url in asked)
    topic(page, "winnable").click()
    expect(page.locator("#watch")).to_contain_text("no longer")
    topic(page, "back").click()
    player.reach(14)
    expect(page.locator("#answer")).to_contain_text("Move 15 lost the game: 7♣")
    expect(page.locator("#watch")).to_contain_text("can still be won")
    assert page.locator("#arrow polygon").count() == 1
    topic(page, "winnable").click()
    topic(page, "win").click()
    expect(page.locator("#ended")).to_have_text("You won")
    topic(page, "review").click()
    expect(page.locator("#answer .said")).not_to_be_empty()
    assert page.locator("#moves .note").count() > 0


def test_a_reason_s_cards_are_marked_and_no_other_is_revealed(player, page):
    result = winnable.solve(seed=LOST_SEED, rules="standard", why=True)
    player.begin("klondike", seed=LOST_SEED, rules="standard")
    topic(page, "why").click()
    page.wait_for_selector("#answer[data-verdict=unwinnable]")
    assert sorted(faces(page, ".marked")) == sorted(result.marked) != []
    assert set(faces(page, ".down")) - {"??"} <= set(result.marked)
    player.tap(player.pile("Stock"))
    player.reach(1)
    assert set(faces(page, ".down")) == {"??"}


def test_a_winnable_deal_of_a_chosen_grade(player):
    player.begin("klondike", "graded", rules="standard", draw=3, grade=2)
    setup = player.sitting["setup"]
    assert winnable.solve(seed=setup["seed"], rules=setup["rules"], grade=True).grade == 2


def test_a_hint_is_python_s_and_can_be_played(player, page):
    player.begin("klondike", seed=3)
    page.click("#hint")
    page.locator("#answer .line").first.click()
    best = winnable.hint(seed=3).choices[0].moves
    player.reach(len(best))
    assert player.sitting["moves"] == [move.to_json() for move in best]


def test_a_late_answer_is_dropped_and_the_table_never_waits(player, page, client):
    held = []
    player.begin("klondike", seed=42, draw=3)
    page.route("**/table/ask", lambda route: held.append(route))
    # A fetch that cannot be called off, as when the answer is already on its way.
    page.evaluate("(real => { fetch = (url, how) => real(url, { ...how, signal: null }) })(fetch)")
    with page.expect_request("**/table/ask"):
        page.click("#hint")
    player.tap(player.pile("Stock"))
    player.reach(1)
    with page.expect_request_finished(lambda request: request.url.endswith("/ask")):
        held[0].continue_()
    page.check("#peek")
    page.wait_for_selector(".peek")
    assert (page.text_content("#answer"), page.locator("#arrow *").count()) == ("", 0)


def test_a_pasted_checkers_game_is_analysed(player, page):
    player.begin("checkers", "paste", pasted=BLUNDER)
    assert player.at == 5
    topic(page, "review").click()
    page.locator("#moves li:has(.note)").first.click()
    expect(page.locator("#arrow polygon")).to_have_count(1)
    page.locator("#moves li").first.click()
    player.reach(0)
    topic(page, "evaluation").click()
    expect(page.locator("#watch .line")).to_have_count(3)


def type_cards(page, text, entered):
    page.fill("#typed", text)
    page.press("#typed", "Enter")
    expect(page.locator("#entries button")).to_have_count(entered)


def test_following_a_game_with_unseen_cards(player, page, cli, tmp_path):
    player.begin("klondike", "follow", rules="standard", draw=3)
    assert page.locator("#deck button").count() == 52
    page.click("#deck [data-card='7C']")
    expect(page.locator("#deck button")).to_have_count(51)
    type_cards(page, "kd 7c", 1)
    expect(page.locator("#notice")).to_contain_text("7♣ is not among the cards still unseen")
    type_cards(page, "kd, 4♠ 6d 8h 7h 10s", 7)
    assert not page.is_visible("#picker")
    assert page.locator("[data-topic=winnable]").count() == 0

    player.drag(player.card("7C"), player.card("8H"))  # turns up nothing
    player.reach(1)
    assert not page.is_visible("#picker")
    player.drag(player.card("6D"), player.card("7C"))
    expect(page.locator("#question")).to_have_text("Which card is on pile 4?")
    type_cards(page, "AS", 8)
    player.tap(player.pile("Stock"))
    expect(page.locator("#question")).to_contain_text("(3 to go)")
    type_cards(page, "4H 3H TH", 11)
    page.click("#undo")
    player.reach(2)
    player.tap(player.pile("Stock"))  # the same three cards
    player.reach(3)
    assert not page.is_visible("#picker")

    page.click("#entries [data-card='7C']")
    page.click("#deck [data-card='7S']")
    expect(page.locator("#moves")).to_contain_text("6♦ from pile 4 to pile 5, on 7♠")
    assert (player.at, "7C" in faces(page, "*")) == (3, False)

    page.click("#hint")
    expect(page.locator("#answer .line").first).to_be_visible()
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(path := tmp_path / "game.json")
    reached = cli("deal --json --deal", path).json
    assert (reached["tableau"][4][-2:], reached["waste"]) == (["7S", "6D"], ["4H", "3H", "TH"])

    page.click("#entries [data-card='6D']")
    page.click("#deck [data-card='KD']")  # these two were entered the wrong way round
    expect(page.locator("#notice")).to_contain_text("Move 2 does not fit")
    assert player.at == 1
    page.go_back()
    player.reach(3)


def test_a_pasted_position_with_unseen_cards_is_followed_too(player, page):
    view = winnable.deal("hopscotch", seed=1).view().to_json()
    player.begin("hopscotch", "paste", pasted=json.dumps(view))
    player.tap(player.pile("Stock"))
    expect(page.locator("#deck button")).to_have_count(48)
    page.click("#deck [data-card='2H']")
    expect(page.locator("#picker")).to_be_hidden()
    player.tap(player.card("2H"), player.pile("F1"))
    player.reach(2)
