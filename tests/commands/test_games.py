"""What every game in the registry must do."""

import dataclasses
import json
import random

import pytest

import winnable
from winnable.core.cards import unseen
from winnable.core.cards.game import CardGame
from winnable.games.registry import all_games, find_game

every_game = pytest.mark.parametrize("name", [game.name for game in all_games()])


@every_game
def test_positions_of_random_play_are_drawn_and_written(name):
    game, chance = find_game(name), random.Random(1)
    deal = winnable.deal(name, seed=7)
    position, rules = deal.position, deal.rules
    assert position == game.start(7, "native", rules) != game.start(8, "native", rules)
    for _ in range(40):
        text = game.write_deal(deal, game.deal_formats[0])
        assert list(game.read_deals(text, rules)) == [position]
        assert json.loads(json.dumps(game.position_json(position, rules)))["game"] == name
        assert game.draw(position, rules, fancy=False).isascii()
        if not (moves := game.legal_moves(position, rules)):
            break
        assert len(set(moves)) == len(moves)
        position = (deal := deal.play(chance.choice(moves))).position
    assert deal._repr_html_().startswith("<")


@every_game
def test_a_study_is_stored_and_read_back(name, tmp_path):
    study = winnable.study(name, deals=2, max_nodes=2000, jobs=1, out=tmp_path)
    assert study.won + study.lost + study.unknown + study.drawn == 2
    assert json.loads(json.dumps(study.to_json())) == winnable.load(tmp_path).to_json()


def random_game(name, seed, length, **rules):
    deal, chance = winnable.deal(name, seed=seed, **rules), random.Random(seed)
    while len(deal.played) < length and (moves := deal.legal_moves()):
        deal = deal.play(chance.choice(moves))
    return deal


def with_unseen_permuted(deal, chance):
    """The same moves on a deal whose cards that nobody has seen lie in one another's places."""
    game, rules = deal.game, deal.rules
    if not isinstance(game, CardGame):
        return deal
    copies = {card: game.deck(rules).count(card) for card in game.deck(rules)}
    hidden = game.unseen_cards(deal.view().position, deal.seen, rules)
    names = sorted({card for card in hidden if hidden.count(card) == copies[card]})
    swap = dict(zip(names, chance.sample(names, len(names)), strict=True))
    start = unseen.with_cards(deal.start, lambda card: swap.get(card, card))
    return dataclasses.replace(deal, start=start).rewound(len(deal.played))


CASES = [(game.name, {}) for game in all_games()] + [
    ("klondike", {"draw": 3}),
    ("klondike", {"draw": 3, "rule": {"spaces": "any"}}),
    ("forty-thieves", {"passes": 2, "draw": 3}),
    ("klondike", {"draw": 3, "rules": "standard"}),
    ("klondike", {"draw": 2, "rules": "standard", "fan": False}),
]


@pytest.mark.parametrize(("name", "rules"), CASES)
def test_a_view_holds_only_what_was_shown_and_survives_json(name, rules):
    for seed, length in enumerate((0, 3, 12, 40)):
        deal = random_game(name, seed, length, **rules)
        view, other = deal.view(), with_unseen_permuted(deal, random.Random(seed))
        assert other.view() == view
        assert (other.view().seen, other.view().to_json()) == (view.seen, view.to_json())
        assert view.legal_moves() == deal.legal_moves()
        for written in (view.to_json(), deal.to_json()):
            assert winnable.deal(name, deal=json.dumps(written), rules=deal.rules).view() == view


@pytest.mark.parametrize(("name", "rules"), [c for c in CASES if find_game(c[0]).hint_options])
def test_a_view_rebuilt_from_json_gives_the_same_hint(name, rules):
    deal = random_game(name, 5, 12, **rules)
    rebuilt = {"deal": deal.view().to_json(), "rules": deal.rules}
    hints = (winnable.hint(deal, effort=8), winnable.hint(deal.view(), effort=8))
    assert {json.dumps(hint.to_json()) for hint in hints} == {
        json.dumps(winnable.hint(name, effort=8, **rebuilt).to_json())
    }


def test_jobs_alone_names_no_game(cli):
    assert cli("solve --seed 1 --jobs 2").refused("--jobs does not apply to klondike")


def test_help_gives_each_games_meaning_of_a_shared_flag(cli):
    effort = " ".join(cli("study --help").out.split()).partition("--effort")[2].partition(" --")[0]
    assert effort.count("default") == 2
    assert "(klondike)" in effort
    assert "(hopscotch)" in effort


def test_an_option_means_the_same_to_every_game_that_has_it():
    flags = {}
    for game in all_games():
        settings = [option for player in game.players for option in player.options]
        for option in (*game.rule_options, *game.position_options, *game.solve_options, *settings):
            is_switch = option.parse.__name__ == "truth"
            assert flags.setdefault(option.name, is_switch) == is_switch, option.flag
