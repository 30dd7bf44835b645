"""The patience solver against known verdicts and searches with no pruning, and within limits."""

import random
import signal
import threading
from collections import Counter

import pytest

from bench.patience_differential import verdicts
from bench.patience_games import parse_game
from bench.patience_verdicts import klondike_verdicts, known_verdicts
from winnable.rules import patience
from winnable.rules.errors import InputError
from winnable.rules.solitaire import line_length
from winnable.solvers.core.budget import MIN_MEMORY, Budget, Meter
from winnable.solvers.patience import pruning
from winnable.solvers.patience.batch import batch_solver
from winnable.solvers.patience.building import describe
from winnable.solvers.patience.building.styles import read_styles, style_of
from winnable.solvers.patience.pruning import ALL_PRUNINGS, Pruning
from winnable.solvers.patience.solve import solve

QUICK = Budget(max_nodes=30_000)


def agreed(groups, each):
    """How many of each verdict were confirmed. None may be contradicted."""
    tally = Counter()
    for name, cases in groups.items():
        rules = parse_game(name)
        for deal, known in cases[:each]:
            position = patience.from_data(deal, rules)
            found = solve(position, rules, QUICK)
            assert found.verdict in (known, "unknown"), (name, deal)
            assert patience.replay(position, found.moves, rules).is_won == bool(found.moves)
            tally[found.verdict] += 1
    return tally


def test_known_verdicts():
    tally = agreed(known_verdicts(), each=5)
    assert tally["winnable"] >= 110
    assert tally["unwinnable"] >= 40


def test_the_klondike_solver_agrees():
    tally = agreed(klondike_verdicts(each=2), each=2)
    assert tally["winnable"] >= 10
    assert tally["unwinnable"] >= 3


def test_no_pruning_changes_a_verdict_under_random_rules():
    tally = Counter()
    for case in range(250):
        rules, position, found = verdicts(case, cards=14, most_states=60, nodes=5000)
        assert len(set(found.values()) - {"unknown"}) <= 1, (found, rules, position)
        tally[found["plain"], found["all"]] += 1
    assert tally["winnable", "winnable"] >= 50
    assert tally["unwinnable", "unwinnable"] >= 50


@pytest.mark.parametrize(
    ("switch", "game"),
    [
        (Pruning.SYMMETRY, "freecell:cells=1"),
        (Pruning.LATE_DRAWS, "trigon:draw=3"),
        (Pruning.SAFE_CARDS, "freecell:cells=1"),
        (Pruning.SAFE_STOCK, "trigon"),
        (Pruning.WHOLE_RUNS, "klondike:draw=7"),
        (Pruning.LATE_LOANS, "trigon"),
        (Pruning.KNOTS, "scorpion"),
        (Pruning.EARLIER_STOCK, "golf:piles=5"),
        (Pruning.KINGS_FIRST, "pyramid:passes=1"),
        (Pruning.PARTNERS, "pyramid:passes=1"),
        (Pruning.RANK_COUNTS, "golf"),
    ],
)
def test_each_pruning_has_a_switch(switch, game):
    rules = parse_game(game)
    for seed in range(100):
        position = patience.deal(seed, rules)
        pruned = solve(position, rules, QUICK, short=False)
        if pruned.verdict == "unwinnable":
            plain = solve(position, rules, QUICK, ALL_PRUNINGS & ~switch)
            assert plain.verdict != "winnable"
            if plain.nodes > pruned.nodes:
                return
    pytest.fail("the pruning saved nothing")


def test_a_pruning_outside_its_rules_would_be_caught(monkeypatch):
    """Under other rules a run sometimes has to be split, and the comparison must notice."""
    monkeypatch.setitem(pruning.HOLDS, Pruning.WHOLE_RUNS, lambda rules: True)
    monkeypatch.setattr(describe, "_rules_record", describe._rules_record.__wrapped__)
    found = (verdicts(case, cards=14, most_states=0, nodes=5000)[2] for case in range(250))
    assert any(each["all"] == "unwinnable" and each["none"] == "winnable" for each in found)


def test_every_style_is_used_and_ends_in_an_attempt_that_can_prove_a_loss():
    styles = read_styles()
    assert set(styles) == {style_of(patience.named_rules(game)) for game in patience.GAMES}
    assert not any({"hasty", "states"} & set(attempts[-1]) for attempts in styles.values())


def test_a_line_is_shortened():
    rules = patience.named_rules("freecell")
    lengths = Counter()
    for number in random.Random(1).sample(range(1, 32000), 20):
        position = patience.numbered_deal(number, rules, "microsoft")
        for short in (False, True):
            lengths[short] += len(solve(position, rules, Budget(), short=short).moves)
    assert lengths[True] < min(lengths[False], 20 * 130)


@pytest.mark.parametrize(
    ("game", "numbering"),
    [
        ("freecell", "microsoft"),
        ("seahaven-towers", "native"),
        ("raglan", "native"),
        ("scorpion", "native"),
        ("spiderette", "native"),
    ],
)
def test_a_batch_gives_the_rows_of_single_deals(game, numbering):
    rules, budget, seeds = (
        patience.named_rules(game),
        Budget(max_nodes=5000),
        [2**31 - 1, *range(1, 15)],
    )
    found = [
        solve(patience.numbered_deal(seed, rules, numbering), rules, budget, short=False)
        for seed in seeds
    ]
    rows = [(each.verdict, each.nodes, line_length(each.moves) or None, None) for each in found]
    assert batch_solver(rules, budget, numbering)(seeds) == rows


def test_the_lost_microsoft_deal():
    rules = patience.named_rules("freecell")
    position = patience.numbered_deal(11982, rules, "microsoft")
    assert solve(position, rules, Budget()).verdict == "unwinnable"


HARD = [("spider:spaces=none", 1), ("black-hole", 9)]


@pytest.mark.parametrize(("game", "seed"), HARD)
@pytest.mark.parametrize("budget", [Budget(max_nodes=40), Budget(memory=MIN_MEMORY)])
def test_a_spent_budget_gives_unknown(game, seed, budget):
    rules = parse_game(game)
    found = solve(patience.deal(seed, rules), rules, budget)
    assert (found.verdict, found.moves) == ("unknown", ())
    assert 0 < found.nodes <= budget.max_nodes + 100


def test_a_search_can_be_interrupted_and_the_next_is_unharmed(monkeypatch):
    rules = parse_game("spider:spaces=none")
    easy = patience.named_rules("freecell")
    before = solve(patience.deal(1, easy), easy, QUICK)
    slices, next_slice = [], Meter.next_slice

    def interrupting(meter, most):
        slices.append(meter.nodes)
        if len(slices) == 2:
            signal.raise_signal(signal.SIGINT)
        return next_slice(meter, most)

    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    with monkeypatch.context() as patch:
        patch.setattr(Meter, "next_slice", interrupting)
        with pytest.raises(KeyboardInterrupt):
            solve(patience.deal(1, rules), rules, Budget())
    signal.signal(signal.SIGINT, usual)
    assert 0 < slices[1] <= 1 << 18
    assert solve(patience.deal(1, easy), easy, QUICK).moves == before.moves


def test_threads_do_not_share_a_search():
    rules = patience.named_rules("bakers-game")
    batch = batch_solver(rules, QUICK)

    def lines():
        singly = [solve(patience.deal(seed, rules), rules, QUICK).moves for seed in range(10)]
        return singly, batch(range(40))

    found = []
    threads = [threading.Thread(target=lambda: found.append(lines())) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert found == [lines()] * 2


def test_unknown_cards_are_refused():
    rules = patience.named_rules("golf")
    position = patience.deal(1, rules)
    with pytest.raises(InputError, match="unknown cards"):
        solve(position._replace(stock=("??",) * 16), rules, QUICK)
