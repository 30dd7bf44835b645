"""A deal is a game state that carries its rules and what has been seen."""

import itertools
import json
import pickle

import pytest

import winnable
from winnable import IllegalMoveError, InputError
from winnable.rules.klondike import RULE_SETS, named_rules

OPENING = "\n".join(
    f"{n}: {'?? ' * (n - 1)}{card}"
    for n, card in enumerate(["9H", "AC", "KD", "5S", "5C", "JH", "2D"], 1)
)
RECORD = f"{OPENING}\nstock: {'?? ' * 24}\n"


def test_a_deal_carries_its_rules():
    deal = winnable.deal(seed=4, rules="standard", draw=3)
    for result in (
        winnable.solve(deal),
        winnable.solve(deal=deal),
        winnable.solve("klondike", deal=deal),
    ):
        assert (result.verdict, result.rules) == ("winnable", deal.rules)
    assert winnable.study(deal=[deal], jobs=1).rules == deal.rules
    assert winnable.deal(deal, draw=1).rules == named_rules("standard", 1)
    assert winnable.deal(deal, rules="vegas").rules == named_rules("vegas", 3)
    assert winnable.deal(winnable.deal(seed=4), draw=3).rules == named_rules("classic", 3)


def test_a_deal_carries_its_game_and_moves():
    deal = winnable.deal("hopscotch", seed=1, reserves=3).play("draw")
    assert winnable.solve(deal).rules.reserves == 3
    assert winnable.verify(deal).moves == len(winnable.review(deal).verdicts) - 1 == 1
    with pytest.raises(InputError, match="a deal of hopscotch, not of klondike"):
        winnable.solve("klondike", deal=deal)
    board = winnable.deal("checkers", variant="english").play("11-15")
    assert (board.name, winnable.solve(board, depth=2).variant) == ("after 1 ply", "english")
    assert len(winnable.review(board.play("23-19"), depth=2).moves) == 2


def test_whole_rules_mean_the_same_rules():
    for name, draw, passes, fan in itertools.product(
        RULE_SETS, (1, 3), (None, 2, "unlimited"), (None, True, False)
    ):
        deal = winnable.deal(seed=1, rules=name, draw=draw, passes=passes, fan=fan)
        written = json.loads(json.dumps(deal.game.rules_json(deal.rules)))
        assert winnable.deal(seed=1, rules=written).rules == deal.rules
        assert winnable.deal(seed=1, rules=deal.rules).rules == deal.rules
    assert winnable.deal(seed=1, passes=None).rules.passes == 1
    assert winnable.deal("hopscotch", seed=1, rules={"reserves": 2}).rules.reserves == 2
    sides = winnable.compare(rules=[named_rules("vegas"), named_rules()], deals=1, jobs=1).studies
    assert [side.rules.vegas for side in sides] == [True, False]


def test_rule_sets_any_rule_and_refuses_others(cli):
    assert (
        cli("solve --seed 42 --rule draw=3 --rule worry-back=yes --json").json["rules"]["draw"] == 3
    )
    assert cli("solve --seed 42 --rule colour=red").refused("no rule called 'colour'")
    assert cli("solve --seed 42 --rule draw=3 --draw 1").refused("given twice")
    with pytest.raises(InputError, match="no rule called 'deal'"):
        winnable.deal(rules={"deal": "file"})


def test_a_line_is_played_move_by_move():
    result = winnable.solve(seed=42, draw=3)
    deal = result.deal
    for move, form in zip(result.moves, itertools.cycle((lambda m: m, lambda m: m.to_json()))):
        assert (deal.is_won, move in deal.legal_moves()) == (False, True)
        deal = deal.play(form(move))
    assert (deal.is_won, deal.played, result.deal.played) == (True, result.moves, ())
    assert pickle.loads(pickle.dumps(deal)) == deal
    with pytest.raises(IllegalMoveError, match=r"^the stock is not empty"):
        result.deal.play("redeal")


def test_a_written_position_keeps_the_undrawn_stock_unseen():
    late = "1: KS\n2: KH\n3: -\n4: -\n5: -\n6: -\n7: -\nfoundations: JC JD QH QS\n"
    deal = winnable.deal(deal=late + "stock: QC KC QD KD\n").play("draw")
    assert deal.view().stock == ("??",) * 3
    for format in ("json", "text"):
        text = deal.game.write_deal(deal, format)
        assert winnable.deal(deal=text, rules=deal.rules).view() == deal.view()
    whole = {key: value for key, value in deal.to_json().items() if key != "seen"}
    with pytest.warns(UserWarning, match="taken as not yet seen"):
        assert "??" in winnable.hint(deal=whole, rules=deal.rules, effort=10).view.stock


def test_a_record_keeps_the_stock_that_was_typed():
    whole = winnable.deal(seed=3).to_json()
    whole["tableau"][6][0] = "??"
    view = winnable.deal(deal=whole).view()
    assert (list(view.stock), view.tableau[6][1]) == (whole["stock"], "??")
    assert set(winnable.deal(deal=whole | {"seen": []}).view().stock) == {"??"}


def test_moves_name_what_they_turn_up():
    start = winnable.deal(deal=RECORD, rules="standard", draw=3)
    deal = start.play("AC home, turning up 6S").play("draw, turning up 9C JD 6H")
    assert (deal.position.tableau[1], deal.view().waste) == (("6S",), ("9C", "JD", "6H"))
    assert (deal.start.tableau[1], deal.start.stock[:3]) == (("6S", "AC"), ("9C", "JD", "6H"))
    assert (
        start.play({"from": "t2", "to": "foundation", "shows": ["6S"]}).view()
        == deal.rewound(1).view()
    )
    assert start.play("draw, turning up 6H").view().waste == ("??", "??", "6H")
    for move, cause in {
        "AC home": "turns up an unknown card",
        "draw": "turns up an unknown card",
        "AC home, turning up 9H": "9H, which lies elsewhere",
        "AC home, turning up 6S 7S": "turns up 1 card",
    }.items():
        with pytest.raises(InputError, match=cause):
            start.play(move)
    with pytest.raises(IllegalMoveError, match="not 2C"):
        winnable.deal(seed=42).play("draw, turning up 2C")
    table = winnable.deal("hopscotch", deal="waste: 9\n", moves=["9 to r1", "draw, turning up 9"])
    assert table.position.waste[0][0] == "9"


def test_python_errors_name_keywords(cli):
    with pytest.raises(InputError, match=r"^`max_nodes` takes a whole number, not '--many'"):
        winnable.solve(seed=1, max_nodes="--many")
    assert cli("solve --seed 1 --max-nodes many").refused("--max-nodes takes")


def test_the_engine_keeps_its_tables_between_calls():
    engine, deal = winnable.CheckersEngine(depth=9), winnable.deal("checkers", variant="english")
    assert engine.move(deal) in deal.legal_moves()
    first = engine.nodes
    assert engine.move(deal.view()) in deal.legal_moves()
    assert engine.nodes - first < first


@pytest.mark.parametrize("run", [winnable.study, winnable.compare])
@pytest.mark.parametrize("keyword", ["deal", "seeds"])
def test_a_studys_rows_never_replace_its_input(tmp_path, run, keyword):
    text = json.dumps(winnable.deal(seed=1).to_json()) if keyword == "deal" else "1\n2\n"
    (file := tmp_path / "input.txt").write_text(text)
    with pytest.raises(InputError, match="being read"):
        run(csv=tmp_path / "." / file.name, jobs=1, **{keyword: str(file)})
    assert file.read_text() == text
