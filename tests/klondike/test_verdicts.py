import itertools
import random

import pytest

from bench.klondike_differential import RULES, outcome, stocks_outcome, verdicts
from bench.klondike_verdicts import hard_cases, seeded_deals
from tests.shortest.plain_search import layers, small_case
from winnable.rules import klondike
from winnable.rules.klondike import Rules, named_rules
from winnable.rules.solitaire import positions
from winnable.solvers.core.budget import Budget
from winnable.solvers.klondike.pruning import ALL_PRUNINGS, Pruning
from winnable.solvers.klondike.solve import solve

MOST_PLAIN_POSITIONS = 250


def verdict_of(position, rules, *how):
    solution = solve(position, rules, Budget(), *how)
    assert klondike.replay(position, solution.moves, rules).is_won == (
        solution.verdict == "winnable"
    )
    return solution.verdict


def confirmed_losses(cases):
    """Wins are replayed. Count the losses that a search with no pruning follows to the end."""
    confirmed = 0
    for position, rules in cases:
        ways = [(ALL_PRUNINGS, False), (ALL_PRUNINGS, True), (Pruning(0), False)]
        found = {verdict_of(position, rules, *how) for how in ways}
        if found != {"winnable"}:
            assert found == {"unwinnable"}, (position, rules)
            reached = itertools.chain.from_iterable(layers(position, rules))
            seen = list(itertools.islice(reached, MOST_PLAIN_POSITIONS))
            assert not any(other.is_won for other in seen), (position, rules)
            confirmed += len(seen) < MOST_PLAIN_POSITIONS
    return confirmed


def test_known_verdicts():
    for known in (*hard_cases(), *seeded_deals(last_seed=40)):
        assert verdict_of(known.position, known.rules) == known.verdict, known


def test_small_positions_match_a_search_with_no_pruning():
    starts = (small_case(seed, 6 + seed % 12)[0]._replace(pass_number=1) for seed in range(648))
    assert confirmed_losses(zip(starts, itertools.cycle(RULES))) >= 15


def late_position(seed, rules):
    """Where a game of random moves, which never worries back, has got to after a while."""
    chance, position = random.Random(seed), klondike.deal(seed)
    for _ in range(150):
        moves = [m for m in klondike.legal_moves(position, rules) if m.source != "foundation"]
        if moves:
            position = klondike.play(position, chance.choice(moves), rules)
    return position


def test_late_positions_match_a_search_with_no_pruning():
    cases = [(late_position(seed, rules), rules) for seed, rules in enumerate(RULES)]
    assert confirmed_losses(cases) >= 50


def test_looser_rules_never_lose_what_stricter_ones_win():
    sets = [Rules(*v) for v in itertools.product((1, 2, 3, 6), (2, 3, None), (False, True))]
    differences = 0
    for seed in range(50_001, 50_013):
        wins = {rules: verdict_of(klondike.deal(seed), rules) == "winnable" for rules in sets}
        for loose, strict in itertools.permutations(sets, 2):
            if loose.is_looser(strict):
                assert wins[loose] >= wins[strict], (seed, loose, strict)
                differences += wins[loose] > wins[strict]
    assert differences


def test_pruning_changes_no_verdict():
    outcomes = [outcome(verdicts(number, nodes=30_000)) for number in range(3 * len(RULES))]
    assert "contradiction" not in outcomes
    assert min(outcomes.count("both winnable"), outcomes.count("both unwinnable")) >= 50


def test_late_builds_leave_every_order_of_the_stock_open():
    outcomes = [stocks_outcome(number, nodes=20_000) for number in range(6 * len(RULES))]
    assert "contradiction" not in outcomes
    assert outcomes.count("same stocks") >= 200


@pytest.mark.parametrize("draw", [1, 2, 3])
def test_backjumping_changes_no_verdict_in_the_last_pass(draw):
    rules, found = Rules(draw, 1), []
    for seed in range(70_001, 70_101):
        found.append(verdict_of(klondike.deal(seed), rules))
        assert found[-1] == verdict_of(klondike.deal(seed), rules, ALL_PRUNINGS & ~Pruning.BACKJUMP)
    assert set(found) == {"winnable", "unwinnable"}


@pytest.mark.parametrize(("draw", "passes"), [(2, 2), (3, 2), (3, 3)])
def test_no_redeal_is_ruled_out_on_a_winning_line(draw, passes):
    """The lines are found without the last pass's relaxed game, and taken up before that pass."""
    rules, checked = Rules(draw, passes), 0
    for seed in range(71_001, 71_031):
        start = klondike.deal(seed)
        line = solve(start, rules, Budget(max_nodes=100_000), ALL_PRUNINGS & ~Pruning.LAST_PASS)
        reached = positions(klondike.play, start, line.moves, rules)
        for position, following in itertools.pairwise(reached):
            if position.pass_number < following.pass_number == passes:
                assert verdict_of(position, rules) == "winnable", position
                checked += 1
    assert checked >= 8


@pytest.mark.parametrize("draw", [1, 3])
@pytest.mark.parametrize("worry_back", [False, True])
def test_no_relaxed_game_refutes_a_position_on_a_winning_line(draw, worry_back):
    rules, checked = Rules(draw, None, worry_back), 0
    for seed in range(60_001, 60_016):
        line = solve(klondike.deal(seed), rules, Budget()).moves
        for position in list(positions(klondike.play, klondike.deal(seed), line[:-1], rules))[1::9]:
            eager = solve(position, rules, Budget(max_nodes=20_000), eager=True)
            assert eager.verdict != "unwinnable", position
            checked += 1
    assert checked > 100


@pytest.mark.parametrize(
    ("name", "draw", "nodes"),
    [
        ("standard", 3, 60_047),
        ("standard", 1, 34_610),
        ("classic", 3, 340_189),
        ("classic", 1, 474_151),
    ],
)
def test_the_node_total_is_pinned(name, draw, nodes):
    """A refactor must keep these. A change to the search that moves them should lower them."""
    rules = named_rules(name, draw)
    assert sum(solve(klondike.deal(seed), rules, Budget()).nodes for seed in range(1, 81)) == nodes


@pytest.mark.parametrize("rule", list(Pruning))
def test_each_switch_changes_the_search(rule):
    cases = [(3, None, 65), (3, None, 2672), (1, None, 1), (1, None, 2), (1, 1, 1), (1, 1, 3)]
    games = [(Rules(draw, passes, True), seed) for draw, passes, seed in cases] + [(Rules(), 1)]

    def total(prunings):
        budget = Budget(max_nodes=1_000_000)
        return sum(
            solve(klondike.deal(seed), rules, budget, prunings).nodes for rules, seed in games
        )

    assert total(ALL_PRUNINGS) != total(ALL_PRUNINGS & ~rule)
