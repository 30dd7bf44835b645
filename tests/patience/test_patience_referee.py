"""The referee of every patience game."""

import random
from itertools import product

import pytest

from winnable.rules import klondike, patience
from winnable.rules.cards import UNKNOWN
from winnable.rules.errors import IllegalMoveError, InputError
from winnable.rules.patience import GAMES, legal_moves, named_rules, play, with_rules
from winnable.rules.patience.position import DEAL_ROW, PILES, TURN
from winnable.rules.patience.rules import CHOICES
from winnable.rules.solitaire import DRAW, REDEAL, Move, card_move, count_of, partner_of

SPADES = "KS QS JS TS 9S 8S 7S 6S 5S 4S 3S 2S"


def table(rules, *piles, **fields):
    """An unchecked position with these piles, and spaces after them."""
    tableau = tuple(tuple(pile.split()) for pile in piles) + ((),) * (rules.piles - len(piles))
    fields = {k: tuple(v.split()) if isinstance(v, str) else v for k, v in fields.items()}
    return patience.make_position(rules, tableau, **fields)


def walk(position, rules, steps, chance):
    for _ in range(steps):
        yield position
        if not (moves := legal_moves(position, rules)):
            return
        position = play(position, chance.choice(moves), rules)


@pytest.mark.parametrize("game", GAMES)
def test_play_allows_the_listed_moves_and_no_others(game):
    rules, chance = named_rules(game), random.Random(game)
    places = (*PILES[: rules.piles + 1], "cell", "reserve", "stock", "waste", "foundation", "hole")
    for position in walk(patience.deal(3, rules), rules, 25, chance):
        patience.check_position(position, rules)
        listed = legal_moves(position, rules)
        assert len(set(listed)) == len(listed)
        reached = {play(position, move, rules) for move in listed}
        tried = [DRAW, REDEAL, DEAL_ROW, TURN]
        for move in chance.sample(listed, min(len(listed), 2)):
            count, partner = count_of(move), partner_of(move)
            tried += [card_move(move.source, to, move.card, count, partner) for to in places]
            tried += [card_move(at, move.target, move.card, count, partner) for at in places]
        for source, pile in chance.sample(list(zip(PILES, position.tableau, strict=False)), 2):
            tried += [Move(source, to, card) for to, card in product(places, pile[-3:])]
        for move in tried:
            try:
                after = play(position, move, rules)
            except IllegalMoveError:
                assert move not in listed
            else:
                assert after in reached, move


@pytest.mark.parametrize(
    ("draw", "passes", "worry"), [(1, 1, False), (3, 3, True), (2, None, True)]
)
def test_klondike_agrees_with_its_own_referee(draw, passes, worry):
    theirs = klondike.Rules(draw, passes, worry)
    ours = with_rules(
        named_rules("klondike"), {"draw": draw, "passes": passes, "worry_back": worry}
    )
    for seed in range(8):
        chance, own, position = random.Random(seed), klondike.deal(seed), patience.deal(seed, ours)
        for _ in range(150):
            moves = klondike.legal_moves(own, theirs)
            assert sorted(moves, key=str) == sorted(
                (Move(*move[:3]) for move in legal_moves(position, ours)), key=str
            )
            if not moves:
                break
            move = chance.choice(moves)
            own, position = klondike.play(own, move, theirs), play(position, move, ours)
            assert position[:4] == (own.tableau, own.face_down, own.stock, own.waste)
            assert (position.score, position.pass_number) == (own.score, own.pass_number)


@pytest.mark.parametrize(
    ("runs", "counts"),
    [
        ("none", [1]),
        ("any", [1, 2, 3]),
        ("longest", [3]),
        ("suit", [1, 2]),
        ("unordered", [1, 2, 3, 4]),
    ],
)
def test_which_runs_move(runs, counts):
    rules = with_rules(named_rules("streets-and-alleys"), {"runs": runs})
    moves = legal_moves(table(rules, "2C 9H 8S 7S"), rules)
    assert [count_of(move) for move in moves if move.target == "t2"] == counts


def test_looser_rules_allow_every_move_of_stricter_ones():
    values = product(CHOICES["build"], ("any", "kings"), CHOICES["runs"])
    games = [
        with_rules(named_rules("east-haven"), {"build": build, "spaces": spaces, "runs": runs})
        for build, spaces, runs in values
    ]
    position = table(games[0], "2C TD 9H 8S 7S", "KD QS JH", "9D", "8H", "4C 3C", "5C")
    moves = {rules: set(legal_moves(position, rules)) for rules in games}
    pairs = [pair for pair in product(games, games) if patience.is_looser(*pair)]
    assert len(pairs) > 4 * len(games)
    assert all(moves[loose] >= moves[strict] for loose, strict in pairs)


@pytest.mark.parametrize(
    ("game", "change", "looser", "stricter"),
    [
        ("freecell", "cells=5", True, False),
        ("freecell", "piles=9", False, False),
        ("canfield", "draw=1", True, False),
        ("canfield", "draw=2", False, False),
        ("canfield", "passes=3", False, True),
        ("golf", "wrap=true", True, False),
    ],
)
def test_which_rules_are_looser(game, change, looser, stricter):
    rules = named_rules(game)
    changed = with_rules(rules, [change])
    assert patience.is_looser(changed, rules) == looser
    assert patience.is_looser(rules, changed) == stricter


def test_a_count_tells_two_copies_apart():
    rules = with_rules(named_rules("spider"), ["runs=unordered"])
    position = table(rules, "8S 3D 8S 2C", "9H")
    assert play(position, card_move("t1", "t2", "8S", 4), rules).tableau[0] == ()
    assert play(position, card_move("t1", "t2", "8S", 2), rules).tableau[0] == ("8S", "3D")
    with pytest.raises(IllegalMoveError, match="say how many"):
        play(position, Move("t1", "t2", "8S"), rules)


def test_a_whole_suit_lifts_off_and_no_row_is_dealt_on_a_space():
    rules = named_rules("spiderette")
    position = table(rules, "4D " + SPADES, "AS", face_down=(1, 0, 0, 0, 0, 0, 0), stock="5D")
    with pytest.raises(IllegalMoveError, match="no card goes home alone"):
        play(position, Move("t2", "foundation", "AS"), rules)
    after = play(position, Move("t2", "t1", "AS"), rules)
    assert (after.tableau[0], after.face_down[0], after.score) == (("4D",), 0, 13)
    with pytest.raises(IllegalMoveError, match="while a pile is empty"):
        play(after, DEAL_ROW, rules)


def test_canfield_counts_from_its_base_and_refills_from_the_reserve():
    rules = named_rules("canfield")
    position = table(rules, "KD", "AS", "4H", "5C", reserve=(("9C", "8C"),), base=5)
    assert set(legal_moves(position, rules)) == {
        Move("t1", "t2", "KD"),
        Move("t4", "foundation", "5C"),
    }
    after = play(position, Move("t1", "t2", "KD"), rules)
    assert (after.tableau[0], after.reserve) == (("8C",), (("9C",),))


def test_fortunes_favor_refills_from_the_waste_and_then_the_stock():
    rules = with_rules(named_rules("fortunes-favor"), ["piles=2"])
    position = table(rules, "2C", "3C", waste="9D", stock="7H 8H", foundations="AC")
    line = [Move("t1", "foundation", "2C"), Move("t2", "foundation", "3C")]
    assert patience.replay(position, line, rules).tableau == (("9D",), ("7H",))


@pytest.mark.parametrize(("game", "cards"), [("golf", ["QD"]), ("black-hole", ["AC", "QD"])])
def test_what_goes_on_a_king_in_the_hole(game, cards):
    rules = named_rules(game)
    position = table(rules, "AC", "QD", "JD")._replace(hole="KS")
    assert [move.card for move in legal_moves(position, rules)] == cards


def test_a_pyramid_pairs_the_stock_with_the_waste_but_not_a_covered_card():
    rules = with_rules(named_rules("pyramid"), ["piles=2"])
    position = table(rules, "6C", "7C --", stock="9D 6D", waste="6H 4D")
    pair = card_move("waste", "foundation", "4D", partner="9D")
    assert legal_moves(position, rules) == [pair, DRAW]
    with pytest.raises(IllegalMoveError, match="6C is not uncovered"):
        play(position, card_move("tableau", "foundation", "7C", partner="6C"), rules)


@pytest.mark.parametrize("game", ["spider", "canfield", "golf", "pyramid"])
def test_unknown_cards_may_be_hidden_and_never_move(game):
    rules = named_rules(game)
    dealt = patience.deal(1, rules)
    piles = zip(dealt.tableau, dealt.face_down or (0,) * rules.piles, strict=True)
    start = dealt._replace(
        tableau=tuple((UNKNOWN,) * hidden + pile[hidden:] for pile, hidden in piles),
        stock=(UNKNOWN,) * len(dealt.stock),
    )
    patience.check_position(start, rules)
    for position in walk(start, rules, 40, random.Random(1)):
        assert UNKNOWN not in [move.card for move in legal_moves(position, rules)]


@pytest.mark.parametrize(
    ("game", "change", "cause"),
    [
        ("freecell", lambda deal: deal["tableau"].pop(), "needs 8 piles"),
        ("freecell", lambda deal: deal["tableau"][0].pop(), "51 cards instead of 52; missing"),
        ("freecell", lambda deal: deal["tableau"][0].append("??"), "unknown card face up"),
        ("freecell", lambda deal: deal.update(cells=["AS"] * 5), "cells can hold 4"),
        ("freecell", lambda deal: deal.update(stock=["AS"]), "stock can hold 0"),
        ("freecell", lambda deal: deal.update(foundations=["AS"]), "repeated: AS"),
        ("freecell", lambda deal: deal.update(face_down=[1] * 8), "face-down count of pile 1"),
        ("freecell", lambda deal: deal.update(base="5"), "no base"),
        ("freecell", lambda deal: deal.update(hole="AS"), "no hole"),
        ("freecell", lambda deal: deal.update(cell=[]), "no field 'cell'"),
        ("freecell", lambda deal: deal.update(tableau="AS"), "must be a list"),
        ("canfield", lambda deal: deal["waste"].append(deal["tableau"][0].pop()), "hold 34"),
        ("canfield", lambda deal: deal["tableau"][0].append(deal["tableau"][1].pop()), "a space"),
        ("spider", lambda deal: deal.update(foundations=["5S"]), "only whole suits"),
        ("golf", lambda deal: deal.pop("hole"), "needs a card"),
        ("golf", lambda deal: deal.update(hole=deal["stock"][0]), "repeated"),
        ("pyramid", lambda deal: deal["tableau"][0].__setitem__(0, "--"), "but is covered"),
        ("pyramid", lambda deal: deal.update({"pass": 4}), "the pass must be"),
    ],
)
def test_a_wrong_position_is_refused(game, change, cause):
    rules = named_rules(game)
    deal = patience.to_data(patience.deal(1, rules)) | {"waste": []}
    change(deal)
    with pytest.raises(InputError, match=cause):
        patience.from_data(deal, rules)
