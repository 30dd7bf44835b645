"""How much sooner several threads reach a depth than one, from seeded English openings.

python -m bench.checkers_threads [--jobs 2] [--depth 22] [--positions 20]

The elapsed ratio needs idle cores. The other, of one thread's processor time to each of several
threads' share, is what it would be if no thread ever waited.
"""

import argparse
import statistics
import time

from winnable.rules.checkers import VARIANTS, positions, seeded_opening, start
from winnable.solvers.checkers.play import Contestant
from winnable.solvers.core.budget import Budget, Meter


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--depth", type=int, default=22)
    parser.add_argument("--positions", type=int, default=20)
    options = parser.parse_args()

    english, budget = VARIANTS["english"], Budget(memory=256 << 20)
    engines = [Contestant(english, budget, jobs=jobs).engine for jobs in (1, options.jobs)]
    ratios: dict[str, list[float]] = {"elapsed": [], "processor time a thread": []}
    for seed in range(1, options.positions + 1):
        game, costs = positions(start(english), seeded_opening(seed, english), english), []
        for engine in engines:
            engine.forget()
            meter, started = Meter(budget), time.process_time()
            max(engine.iterations(game, meter, options.depth))
            costs.append((meter.seconds, (time.process_time() - started) / engine.jobs))
        for found, alone, shared in zip(ratios.values(), *costs, strict=True):
            found.append(alone / shared)
    for name, found in ratios.items():
        mean, median = statistics.geometric_mean(found), statistics.median(found)
        print(f"{name}: {mean:.2f} times as fast (geometric mean), median {median:.2f}")


if __name__ == "__main__":
    main()
