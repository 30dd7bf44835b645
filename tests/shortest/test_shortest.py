import csv
from collections import defaultdict
from pathlib import Path

import pytest

import winnable
from tests.shortest.plain_search import best_score, fewest_moves, layers, small_case
from winnable.rules import klondike
from winnable.rules.solitaire import REDEAL, line_length
from winnable.solvers.core.budget import Budget, Meter
from winnable.solvers.klondike.score.ceiling import stranded
from winnable.solvers.klondike.score.solve import solve_best_score
from winnable.solvers.klondike.shortest.search import Search
from winnable.solvers.klondike.shortest.solve import shorten
from winnable.solvers.klondike.solve import solve

STANDARD = {"rules": "standard", "draw": 3}


def table(name):
    with (Path(__file__).parents[1] / "data" / name).open() as file:
        return list(csv.DictReader(file))


LENGTHS = {int(row["seed"]): int(row["moves"]) for row in table("klondike-shortest.csv")}


def shortest(position, rules):
    return shorten(position, rules, solve(position, rules, Budget()), Budget())


@pytest.fixture(scope="module")
def small_cases():
    """Small positions with their answers, by what the answer calls for. Most kinds are rare."""
    kinds = defaultdict(list)
    for seed in range(600):
        position, rules = small_case(seed, 8 + seed % 4)
        found = shortest(position, rules)
        sources = {move.source for move in found.moves}
        kind = "plain" if found.verdict == "winnable" else found.verdict
        kind = "worry back" if "foundation" in sources else kind
        kind = "redeal" if REDEAL in found.moves else kind
        kinds[kind].append((position, rules, found))
    return kinds


@pytest.mark.parametrize("kind", ["plain", "redeal", "worry back"])
def test_minimal_lengths_equal_those_of_breadth_first_search(small_cases, kind):
    assert len(small_cases[kind]) >= 8
    for position, rules, found in small_cases[kind][:12]:
        length = line_length(found.moves)
        assert found.proved
        assert fewest_moves(position, rules, length) == length, position


def test_best_scores_equal_those_of_breadth_first_search(small_cases):
    assert len(small_cases["unwinnable"]) >= 8
    for position, rules, _ in small_cases["unwinnable"][:12]:
        found = solve_best_score(position, rules, Budget())
        assert (found.best_score, found.proved) == (best_score(position, rules), True), position


def test_lost_deals_lines_are_as_short_as_those_of_breadth_first_search(small_cases):
    lengths = []
    for position, rules, _ in small_cases["unwinnable"][:12]:
        found = shorten(position, rules, solve_best_score(position, rules, Budget()), Budget())
        scores = (max(p.score for p in layer) for layer in layers(position, rules))
        lengths.append(next(n for n, score in enumerate(scores) if score == found.best_score))
        assert line_length(found.moves) == lengths[-1], position
    assert max(lengths) > 3


def test_best_score_with_shortest_shortens_a_lost_deal(cli):
    found = cli("solve --seed 40 --rules standard --draw 3 --best-score --shortest --json").json
    assert (found["verdict"], found["length"]) == ("unwinnable", 32)
    assert found["proved"] is found["fewest"] is True


@pytest.mark.parametrize("seed", [4, 6, 8, 9, 12, 15, 16, 24])
def test_reference_lengths_are_reached_and_proved(seed):
    result = winnable.solve(seed=seed, shortest=True, **STANDARD)
    assert (result.length, result.proved) == (LENGTHS[seed], True)
    assert winnable.verify(seed=seed, moves=result.moves, **STANDARD).won


def test_ordinary_lines_are_near_the_shortest_and_claim_nothing():
    results = {seed: winnable.solve(seed=seed, **STANDARD) for seed in LENGTHS}
    assert sum(result.length for result in results.values()) <= 1.1 * sum(LENGTHS.values())
    assert all(result.proved is None for result in results.values())


@pytest.mark.parametrize("limit", [{"max_nodes": 50_000}, {"memory": "1M"}, {"time_limit": 0.1}])
def test_a_small_budget_gives_a_win_that_is_not_called_minimal(limit):
    result = winnable.solve(seed=3, shortest=True, **STANDARD, **limit)
    assert (result.verdict, result.proved) == ("winnable", False)
    assert result.nodes <= limit.get("max_nodes", result.nodes) + 100
    assert "not proved the fewest" in str(result)
    assert winnable.verify(seed=3, moves=result.moves, **STANDARD).won


def test_every_reference_score_is_reached_and_proved():
    for row in table("klondike-best-scores.csv"):
        result = winnable.solve(seed=row["seed"], draw=3, best_score=True)
        score = int(row["most_cards_on_foundations"])
        assert (result.verdict, result.best_score, result.proved) == ("unwinnable", score, True)
        assert klondike.replay(result.deal.position, result.moves, result.rules).score == score
        assert score <= 52 - stranded(result.deal.position)
        assert not result.moves or result.moves[-1].target == "foundation"


def test_the_ceiling_counts_cards_above_a_stranded_one():
    # 5H waits for the 4H beneath it, and so do both black sixes.
    pile = ("4H", "6C", "6S", "5H")
    position = klondike.Position(((),) * 6 + (pile,), (), (0,) * 6 + (3,))
    assert stranded(position) == 10 + 8 + 8


def test_vegas_pays_for_the_best_score(cli):
    found = cli("solve --seed 30 --rules vegas --draw 3 --no-worry-back --best-score --json").json
    assert (found["best_score"], found["payout"], found["proved"]) == (23, 63, True)


def test_a_won_deal_scores_every_card():
    result = winnable.solve(seed=24, best_score=True, shortest=True, **STANDARD)
    assert (result.best_score, result.length, result.proved) == (52, LENGTHS[24], True)


def test_a_score_cut_short_is_not_called_the_best():
    result = winnable.solve(seed=30, draw=3, best_score=True, max_nodes=300)
    assert not result.proved
    assert result.best_score == klondike.replay(result.deal.start, result.moves, result.rules).score


def test_the_scoring_search_alone_agrees_with_the_solver():
    for seed in range(300):
        position, rules = small_case(seed, 14 + seed % 12)
        search = Search(position, rules, floor=0)
        search.run(Meter(Budget()))
        assert (search.bound == 0) == (solve(position, rules, Budget()).verdict == "winnable"), seed
