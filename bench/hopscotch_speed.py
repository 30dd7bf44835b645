"""Time Hopscotch's solver or one of its players on one core, as a study plays them.

    python -m bench.hopscotch_speed --seeds 1..10000 [--reserves 4] [--beside CHECKOUT]

Times are CPU times. They include dealing and refereeing every move, but not compiling.
`--beside` also sets whole studies against those of another checkout, taking turns with it.
"""

import argparse
import itertools
import os
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from winnable.core.options import count
from winnable.core.players import Start
from winnable.games.registry import find_game
from winnable.games.requests import find_player
from winnable.rules.hopscotch import Rules, deal
from winnable.solvers.core.budget import DEFAULT_NODES, Budget
from winnable.studies.seed_lists import read_seeds

GAME = find_game("hopscotch")
TURNS = 4

# Runs in either checkout. The first study pays for starting up.
_STUDY = """
import sys, time, winnable, zlib
first, last, reserves = map(int, sys.argv[1:])
winnable.study("hopscotch", deals=1, jobs=1)
started = time.process_time()
study = winnable.study("hopscotch", seeds=range(first, last + 1), reserves=reserves, jobs=1)
print(time.process_time() - started, zlib.crc32(" ".join(study.rows.verdict).encode()))
"""


def time_singly(seeds: Sequence[int], name: str | None, rules: Rules, budget: Budget) -> None:
    player, rows = find_player(GAME, name), []
    play = player.prepare(rules, budget)
    batch = player.prepare_seeds and player.prepare_seeds(rules, budget)
    for seed in seeds:
        started = time.process_time()
        outcome = batch([seed])[0] if batch else play(Start(deal(seed), seed))
        rows.append((outcome.verdict, outcome.nodes, 1e3 * (time.process_time() - started)))
    verdicts, nodes, times = zip(*rows, strict=True)
    print(", ".join(f"{total:,} {verdict}" for verdict, total in Counter(verdicts).most_common()))
    print(f"{np.mean(times):.2f} ms and {np.mean(nodes):,.0f} nodes a deal")
    slowest = f"slowest {max(times):,.0f} ms, seed {seeds[np.argmax(times)]}"
    print(f"median {np.median(times):.2f} ms; {slowest}")
    for rare in (verdict for verdict, total in Counter(verdicts).items() if total <= 20):
        print(f"{rare}: seeds", *(s for s, v in zip(seeds, verdicts, strict=True) if v == rare))


def time_beside(seeds: range, reserves: int, other: Path) -> None:
    folders, seconds, same = (Path(__file__).parent.parent, other.absolute()), np.zeros(2), True
    for part in np.array_split(seeds, TURNS):
        command = [sys.executable, "-c", _STUDY, *map(str, (part[0], part[-1], reserves))]
        (ours, verdicts), (theirs, expected) = (
            subprocess.check_output(
                command, cwd=folder, env=os.environ | {"PYTHONPATH": str(folder)}
            ).split()
            for folder in folders
        )
        seconds += float(ours), float(theirs)
        same &= verdicts == expected
    ours, theirs = 1e3 * seconds / len(seeds)
    print(f"{ours:.2f} ms a deal against {theirs:.2f}: {theirs / ours:.2f} times as fast")
    print("the verdicts are the same" if same else "THE VERDICTS DIFFER")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=read_seeds, default="1..1000")
    parser.add_argument("--reserves", type=int, choices=(1, 2, 3, 4), default=4)
    parser.add_argument("--player", choices=[player.name for player in GAME.players])
    parser.add_argument("--max-nodes", type=count, default=DEFAULT_NODES)
    parser.add_argument("--time-limit", type=float)
    parser.add_argument("--beside", type=Path, help="a checkout; takes one range, and no limits")
    given = parser.parse_args()
    if given.beside:
        (seeds,) = given.seeds
        time_beside(seeds, given.reserves, given.beside)
    else:
        budget = Budget(given.max_nodes, given.time_limit)
        time_singly([*itertools.chain(*given.seeds)], given.player, Rules(given.reserves), budget)


if __name__ == "__main__":
    main()
