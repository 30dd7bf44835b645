"""Time Hopscotch's solver or one of its players on one core.

    python -m bench.hopscotch_speed --seeds 1..10000 [--reserves 4] [--player solver]

Times are CPU times. They include dealing and refereeing every move, but not compiling.
"""

import argparse
import itertools
import time
from collections import Counter

import numpy as np

from winnable.core.options import count
from winnable.core.players import Start
from winnable.games.registry import find_game
from winnable.games.requests import find_player
from winnable.rules.hopscotch import Rules, deal
from winnable.solvers.core.budget import DEFAULT_NODES, Budget
from winnable.studies.seed_lists import read_seeds

GAME = find_game("hopscotch")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=read_seeds, default="1..1000")
    parser.add_argument("--reserves", type=int, choices=(1, 2, 3, 4), default=4)
    parser.add_argument("--player", choices=[player.name for player in GAME.players])
    parser.add_argument("--max-nodes", type=count, default=DEFAULT_NODES)
    given = parser.parse_args()
    play = find_player(GAME, given.player).prepare(Rules(given.reserves), Budget(given.max_nodes))

    rows = []
    for seed in itertools.chain(*given.seeds):
        started = time.process_time()
        outcome = play(Start(deal(seed)))
        rows.append((seed, outcome.verdict, outcome.nodes, 1e3 * (time.process_time() - started)))
    seeds, verdicts, nodes, times = zip(*rows, strict=True)
    print(", ".join(f"{total:,} {verdict}" for verdict, total in Counter(verdicts).most_common()))
    print(f"{np.mean(times):.2f} ms and {np.mean(nodes):,.0f} nodes a deal")
    slowest = f"slowest {max(times):,.0f} ms, seed {seeds[np.argmax(times)]}"
    print(f"median {np.median(times):.2f} ms; {slowest}")
    rare = [verdict for verdict, total in Counter(verdicts).items() if total <= 20]
    for verdict in rare:
        print(f"{verdict}: seeds {', '.join(str(row[0]) for row in rows if row[1] == verdict)}")


if __name__ == "__main__":
    main()
