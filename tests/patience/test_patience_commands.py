"""The patience games through the commands and the API."""

import json

import pytest

import winnable
from winnable import IllegalMoveError, InputError
from winnable.rules.patience import GAMES

FAMILIES = ["freecell", "canfield", "spiderette", "yukon", "golf", "tripeaks", "pyramid"]


def first_win(name, **rules):
    results = (winnable.solve(name, seed=n, max_nodes=50_000, **rules) for n in range(1, 60))
    return next(result for result in results if result.verdict == "winnable")


@pytest.mark.parametrize("name", FAMILIES)
def test_a_win_is_read_back_from_its_json_and_its_words(name):
    result = first_win(name)
    document = json.loads(json.dumps(result.to_json()))
    deal = {"deal": result.deal.to_json(), "rules": document["rules"]}
    assert winnable.verify(name, moves=document, **deal).won
    assert winnable.verify(name, moves=str(result), **deal).won
    review = winnable.review(result.deal, moves=result.moves[:5], max_nodes=200_000)
    assert review.verdict == "winnable"
    assert result.deal.title in winnable.replay_page(result).replace("&#39;", "'")


def test_two_decks_are_drawn_whole():
    result = first_win("spider", rule={"suits": 1})
    scene = result.deal.game.scene(result.deal.start, result.moves, result.rules)
    assert {len(frame.places) for frame in scene.frames} == {104}
    assert winnable.verify(result.deal, moves=str(result)).won


def test_games_lists_and_explains(cli):
    assert {entry["game"] for entry in cli("games --json").json["games"]} > set(GAMES)
    assert "It has 2 cells" in " ".join(cli("games freecell --rule cells=2").out.split())
    assert cli("solve --game freecel --seed 1").refused("did you mean freecell?")
    assert winnable.deal("Baker's Game", seed=1).game.name == "bakers-game"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--game freecell --rule cels=2", "no rule called 'cels'"),
        ("--game freecell --draw 3", "draw has no meaning"),
        ("--game freecell --rules standard", "no rule set called 'standard'"),
        ("--game spider --rule build=alternate", "contradicts"),
        ("--game spider --numbering microsoft", "no deals for Spider"),
        ("--rule spaces=queens", "spaces must be one of"),
        ("--rule cells=2", "no rule called 'cells'"),
        ("--rule spaces=any --shortest", "--shortest does not apply"),
    ],
)
def test_a_rule_that_cannot_be_played_is_refused_by_name(cli, words, cause):
    assert cli(f"solve --seed 1 {words}").refused(cause)


def test_a_file_of_rules(cli, tmp_path):
    file = tmp_path / "mine.toml"
    file.write_text('like = "freecell"\ncells = 2\n')
    result = cli("solve --seed 1 --json --rules", file).json
    assert (result["game"], result["rules"]["cells"]) == ("freecell", 2)
    assert winnable.deal(seed=1, rules=file, rule={"cells": 3}).rules.cells == 3
    file.write_text("```toml\nlike = \u201cfreecell\u201d\ncells\u00a0= 1\n```\n", "utf-16")
    assert winnable.deal(seed=1, rules=file).rules.cells == 1
    assert cli("solve --game golf --seed 1 --rules", file).refused("not for golf")
    file.write_text('layout = [13, 13, 13, 13]\nbuild = "any"\ncells = 9\n')
    study = winnable.study(rules=file, deals=2, max_nodes=1000, jobs=1, out=tmp_path / "run")
    file.unlink()
    assert winnable.load(tmp_path / "run").rules == study.rules
    assert (study.game, study.rules.sizes) == ("patience", (13,) * 4)


def test_whole_rules_replace_a_deals_own():
    for name, change in (("freecell", {"cells": 2}), ("klondike", {"spaces": "any"})):
        usual, changed = (winnable.deal(name, seed=1, rule=rule) for rule in ({}, change))
        assert winnable.deal(changed, rules=usual.rules).rules == usual.rules
        assert winnable.deal(usual, rules=changed.rules).rules == changed.rules


def test_microsofts_numbers(cli):
    assert (
        cli("solve --game freecell --numbering microsoft --seed 11982 --json").json["verdict"]
        == "unwinnable"
    )
    one, same = (
        winnable.deal("freecell", seed=s, numbering=n)
        for s, n in ((1, "microsoft"), ("ms1", "pysol"))
    )
    assert one.position == same.position
    assert [pile[0] for pile in one.position.tableau] == [
        "JD",
        "2D",
        "9H",
        "JC",
        "5D",
        "7H",
        "7C",
        "5H",
    ]


def test_a_run_goes_through_the_cells():
    tableau = [["KH", "QS"], ["KS", "QH", "JS"], ["KD"], *[[]] * 5]
    late = {"tableau": tableau, "foundations": ["KC", "QD", "JH", "TS"]}
    deal = winnable.deal("freecell", deal=late)
    assert len(deal.play("QH to pile 4").played) == 3
    no_cells = winnable.deal(deal, rule={"cells": 0}).play("KS to pile 4")
    assert no_cells.position.tableau[3] == ("KS", "QH", "JS")
    with pytest.raises(IllegalMoveError):
        winnable.deal(deal, rule={"cells": 0, "spaces": "kings"}).play("KS to pile 4")


def test_house_rules_go_to_the_general_solver_and_back():
    usual = winnable.deal(seed=1, rules="standard", draw=3, rule={"spaces": "kings"})
    assert usual == winnable.deal(seed=1, rules="standard", draw=3)
    result = winnable.solve(usual, rule={"build": "any"})
    written = {"draw": 3, "passes": None, "worry_back": True, "build": "any"}
    assert (result.to_json()["game"], result.to_json()["rules"]) == ("klondike", written)
    for rules in (written, result.rules):
        assert winnable.verify(seed=1, rules=rules, moves=result.moves).won
    assert winnable.deal(result.deal, rule={"build": "alternate"}).position == usual.position
    numbered = [
        winnable.deal(seed=7, numbering="pysol", rule={"spaces": s}) for s in ("any", "kings")
    ]
    assert numbered[0].position.tableau == numbered[1].position.tableau
    with pytest.raises(InputError, match="no player called 'fair'"):
        winnable.study(rule={"spaces": "any"}, player="fair", deals=1)


def test_rule_values_are_compared(cli):
    words = "--deals 6 --jobs 1 --max-nodes 100k --json"
    few, many = cli(f"compare --game freecell --rule cells=0,4 {words}").json["studies"]
    assert (few["rules"]["cells"], few["won"], many["won"]) == (0, 0, 6)
    deals = [winnable.deal(seed=seed).to_json() for seed in range(1, 7)]
    options = {"rule": {"spaces": ["any", "kings"]}, "draw": 3, "jobs": 1, "max_nodes": 100_000}
    from_file, by_seed = (
        winnable.compare(deal=deals, **options),
        winnable.compare(deals=6, **options),
    )
    assert from_file.rows.equals(by_seed.rows)


def test_hints_sample_the_unseen_cards():
    deal = winnable.deal("tripeaks", seed=2)
    for _ in range(3):
        hint = winnable.hint(deal, effort=3000)
        assert "20 random layouts" in hint.estimate_means
        before, deal = deal.view(), deal.after(hint.choices[0].moves)
        assert list(deal.view().cards()).count("??") < list(before.cards()).count("??")
    (choice,) = winnable.hint("freecell", seed=1).choices
    assert winnable.verify("freecell", seed=1, moves=choice.moves).won
