"""Set Hopscotch's searches against ones that prune less.

    python -m bench.hopscotch_differential --cases 1000

Late positions go to an unpruned search over the referee. Middle games, too large for that, set
clause learning against the search over plans. The test suite does both on fewer positions.
"""

import argparse
import sys

from tests.hopscotch.plain_search import best_score, middle_game, small_case
from winnable.rules import hopscotch
from winnable.rules.hopscotch import STOCK_SIZE, Position, Rules
from winnable.solvers.core.budget import DEFAULT_NODES, Budget, Meter
from winnable.solvers.hopscotch.prover import Prover
from winnable.solvers.hopscotch.solve import solve
from winnable.solvers.hopscotch.task import task_of
from winnable.solvers.hopscotch.view import view_of

FIRST_SEED = 1000  # after those of the tests
MOST_TO_COME = (18, 8, 5, 4)  # cards in a late position, by the number of reserves
MIDDLE_TO_COME = 20


def by_clauses(position: Position, rules: Rules) -> str:
    task = task_of(view_of(position, rules), position.waste + position.stock)
    moves, lost = Prover(task).search(DEFAULT_NODES, Meter(Budget()))
    won = hopscotch.replay(position, moves, rules).is_won
    return "winnable" if won else "unwinnable" if lost else "unknown"


def late(seed: int) -> tuple[str, bool]:
    """The verdict, and whether every search agrees."""
    position, rules = small_case(seed, MOST_TO_COME)
    score = best_score(position, rules)
    verdict = "unwinnable" if score < STOCK_SIZE else "winnable"
    plain, scored = (solve(position, rules, Budget(), best) for best in (False, True))
    verdicts = {verdict, plain.verdict, scored.verdict, by_clauses(position, rules)}
    return verdict, (len(verdicts), scored.best_score, scored.proved) == (1, score, True)


def middle(seed: int) -> tuple[str, bool]:
    position, rules = middle_game(seed, MIDDLE_TO_COME)
    verdict = solve(position, rules, Budget(), clauses=False).verdict
    return verdict, verdict == by_clauses(position, rules)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cases", type=int, default=1000)
    seeds = range(FIRST_SEED, FIRST_SEED + parser.parse_args().cases)
    failed = False
    for name, check in (("late positions", late), ("middle games", middle)):
        verdicts, agreed = zip(*map(check, seeds), strict=True)
        differing = [seed for seed, same in zip(seeds, agreed, strict=True) if not same]
        lost = verdicts.count("unwinnable")
        print(f"{len(seeds):,} {name}, {lost:,} lost; seeds that differ: {differing or 'none'}")
        failed |= bool(differing)
    return failed


if __name__ == "__main__":
    sys.exit(main())
