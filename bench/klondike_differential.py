"""Solve random Klondike positions with the pruning rules on and off, and compare the verdicts.

    python -m bench.klondike_differential [--cases 30000] [--first 0] [--nodes 300000] [--off RULE]
        [--last-pass] [--stocks]

Every win is replayed, so a case is a fault when one search wins it and another proves it lost.
"""

import argparse
import itertools
import random
import sys
from collections import Counter

from winnable.rules import klondike
from winnable.rules.klondike import FOUNDATION, MAX_DRAW, Position, Rules
from winnable.rules.solitaire import Move
from winnable.solvers.core.budget import Budget, Verdict
from winnable.solvers.klondike.pruning import ALL_PRUNINGS, Pruning
from winnable.solvers.klondike.solve import solve, workspace
from winnable.solvers.klondike.state import STOCK_PLACES, STOCK_SHIFT

DRAWS = (*range(1, MAX_DRAW + 1), 1, 3)  # the usual two come twice
PASSES = (1, 2, 3, 5, None, None)
RULES = [Rules(*values) for values in itertools.product(DRAWS, PASSES, (False, True))]
MOST_MOVES = 120
KEEP_EVERY_STOCK = (
    Pruning.SAFE_CARDS
    | Pruning.LATE_SHIFTS
    | Pruning.BUILD_FIRST
    | Pruning.RAISE_ALL
    | Pruning.COVERED_REACH
)


def make_case(number: int) -> tuple[Position, Rules]:
    """The rule combinations in turn; a fresh deal one time in three, else a game in progress."""
    chance = random.Random(number)
    rules = RULES[number % len(RULES)]
    position = klondike.deal(chance.getrandbits(64))
    for _ in range(0 if chance.randrange(3) == 0 else chance.randint(1, MOST_MOVES)):
        if moves := klondike.legal_moves(position, rules):
            weights = [_appeal(position, move, rules) for move in moves]
            position = klondike.play(position, chance.choices(moves, weights)[0], rules)
    return position, rules


def _appeal(position: Position, move: Move, rules: Rules) -> int:
    """Aimless play would spend the stock and stay near the deal, so progress is favoured."""
    after = klondike.play(position, move, rules)
    if after.face_down != position.face_down:
        return 30
    if move.card is None:
        return 2
    return 10 if move.target == FOUNDATION or after.waste != position.waste else 1


def verdicts(number: int, nodes: int, off: Pruning = ALL_PRUNINGS) -> dict[str, Verdict]:
    """What four searches say of one case. The last has a random half of the rules."""
    position, rules = make_case(number)
    some = Pruning(random.Random(-number).randint(0, ALL_PRUNINGS))
    searches = {
        "on": (ALL_PRUNINGS, False),
        "off": (ALL_PRUNINGS & ~off, False),
        "eager": (ALL_PRUNINGS, True),
        f"only {some.name}": (some, True),
    }
    budget = Budget(max_nodes=nodes)
    return {name: solve(position, rules, budget, *how).verdict for name, how in searches.items()}


def stocks_reached(number: int, nodes: int, prunings: Pruning) -> set[int] | None:
    """Each set of stock cards that is ever left in a lost case, or None if the case is not one."""
    position, rules = make_case(number)
    if solve(position, rules, Budget(max_nodes=nodes), prunings).verdict != "unwinnable":
        return None
    keys = workspace().nodes["key"][: workspace().space["search"]["stored"]]
    return set(((keys >> STOCK_SHIFT) & STOCK_PLACES).tolist())


def stocks_outcome(number: int, nodes: int) -> str:
    """Late builds must leave every order of playing the stock open, whether it helps or not."""
    early = stocks_reached(number, nodes, KEEP_EVERY_STOCK)
    late = early and stocks_reached(number, nodes, KEEP_EVERY_STOCK | Pruning.LATE_BUILDS)
    return "not lost" if not early else "same stocks" if early == late else "contradiction"


def is_last_pass(number: int) -> bool:
    """Whether the case has one pass and no worrying back."""
    rules = RULES[number % len(RULES)]
    return rules.passes == 1 and not rules.worry_back


def outcome(found: dict[str, Verdict]) -> str:
    if {"winnable", "unwinnable"} <= set(found.values()):
        return "contradiction"
    return f"both {found['on']}" if found["on"] == found["off"] != "unknown" else "out of nodes"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cases", type=int, default=30_000)
    parser.add_argument("--first", type=int, default=0, help="the number of the first case")
    parser.add_argument("--nodes", type=int, default=300_000, help="the budget of each search")
    parser.add_argument(
        "--off", nargs="+", choices=Pruning.__members__, help="the rules to switch off (all)"
    )
    parser.add_argument(
        "--last-pass", action="store_true", help="only the cases that BACKJUMP applies to"
    )
    parser.add_argument(
        "--stocks",
        action="store_true",
        help="compare the stocks reached with and without LATE_BUILDS",
    )
    given = parser.parse_args()
    off = Pruning(sum(Pruning[name] for name in set(given.off))) if given.off else ALL_PRUNINGS
    counts = Counter[str]()
    numbers = (n for n in itertools.count(given.first) if not given.last_pass or is_last_pass(n))
    for number in itertools.islice(numbers, given.cases):
        if given.stocks:
            result = stocks_outcome(number, given.nodes)
        else:
            result = outcome(verdicts(number, given.nodes, off))
        counts[result] += 1
        if result == "contradiction":
            print(f"case {number}, {make_case(number)[1]}", flush=True)
    for name, count in sorted(({"contradiction": 0} | counts).items()):
        print(f"{name:16}{count:8}")
    return counts["contradiction"] > 0


if __name__ == "__main__":
    sys.exit(main())
