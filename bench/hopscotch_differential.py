"""Compare Hopscotch's verdicts and best scores with an unpruned search over the referee.

    python -m bench.hopscotch_differential --cases 2000

The test suite does the same on fewer and smaller positions.
"""

import argparse
import sys

from tests.hopscotch.plain_search import best_score, small_case
from winnable.rules.hopscotch import STOCK_SIZE
from winnable.solvers.core.budget import Budget
from winnable.solvers.hopscotch.solve import solve

FIRST_SEED = 1000  # after those of the tests
MOST_TO_COME = (18, 8, 5, 4)  # cards, by the number of reserves


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cases", type=int, default=2000)
    cases = parser.parse_args().cases
    lost, differing = 0, []
    for seed in range(FIRST_SEED, FIRST_SEED + cases):
        position, rules = small_case(seed, MOST_TO_COME)
        score = best_score(position, rules)
        lost += score < STOCK_SIZE
        verdict = "unwinnable" if score < STOCK_SIZE else "winnable"
        plain, scored = (solve(position, rules, Budget(), best) for best in (False, True))
        found = (plain.verdict, scored.verdict, scored.best_score, scored.proved)
        if found != (verdict, verdict, score, True):
            differing.append(seed)
    print(f"{cases:,} positions, {lost:,} of them lost; seeds that differ: {differing or 'none'}")
    return bool(differing)


if __name__ == "__main__":
    sys.exit(main())
