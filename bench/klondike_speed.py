"""Time the Klondike solver on one core, beside a peer if one is given.

    python -m bench.klondike_speed --rules standard --draw 3 --seeds 1..5000 [--peer COMMAND]

Times are CPU times. Ours include dealing, and planning and replaying each win, but not compiling.
The peer reads a deal a line: piles 1 to 7, each from its foot, then the stock in drawing order, as
52 cards like `TD`. It prints `winnable` or `unwinnable` for each. The two take turns on blocks of
deals, so that both meet the same load on the machine.
"""

import argparse
import itertools
import resource
import shlex
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Sequence

import numpy as np

from winnable.rules import klondike
from winnable.solvers.core.budget import Budget
from winnable.solvers.klondike.solve import solve, warm_up
from winnable.studies.seed_lists import read_seeds

BLOCK = 250
RSS_UNIT = 1 if sys.platform == "darwin" else 1024


def ask_peer(command: str, seeds: Sequence[int]) -> list[str]:
    deals = "".join(" ".join(klondike.deal(seed).cards()) + "\n" for seed in seeds)
    return subprocess.check_output(shlex.split(command), input=deals, text=True).split()


def report_peer(seconds: float, deals: int, differing: list[int]) -> None:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    theirs = usage.ru_utime + usage.ru_stime
    print(f"peer: {theirs:.1f} s, {1e3 * theirs / deals:.2f} ms a deal")
    print(f"ratio: {theirs / seconds:.1f}; seeds whose verdicts differ: {differing or 'none'}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rules", choices=klondike.RULE_SETS, default="standard")
    parser.add_argument("--draw", type=int, default=3)
    parser.add_argument("--seeds", type=read_seeds, default="1..1000")
    parser.add_argument("--peer", metavar="COMMAND", help="another solver, set to the same rules")
    given = parser.parse_args()
    rules = klondike.named_rules(given.rules, given.draw)
    seeds = list(itertools.chain(*given.seeds))

    warm_up()
    seconds, nodes, verdicts, differing = [], [], [], []
    for start in range(0, len(seeds), BLOCK):
        block = seeds[start : start + BLOCK]
        for seed in block:
            started = time.process_time()
            solution = solve(klondike.deal(seed), rules, Budget())
            seconds.append(time.process_time() - started)
            nodes.append(solution.nodes)
            verdicts.append(solution.verdict)
        if given.peer:
            answers = zip(block, verdicts[start:], ask_peer(given.peer, block), strict=True)
            differing += [seed for seed, ours, theirs in answers if ours != theirs]

    counts = Counter(verdicts)
    median, tail = 1e3 * np.percentile(seconds, [50, 99])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * RSS_UNIT >> 20
    print(*(f"{counts[name]} {name}" for name in ("winnable", "unwinnable", "unknown")), sep=", ")
    print(f"ours: {sum(seconds):.1f} s, {1e3 * np.mean(seconds):.2f} ms a deal, peak {peak} MB")
    print(f"median {median:.2f} ms, 99th percentile {tail:.1f} ms, worst {max(seconds):.2f} s")
    print(f"{sum(nodes):,} nodes; the most, {max(nodes):,}, for seed {seeds[np.argmax(nodes)]}")
    if unknown := [s for s, verdict in zip(seeds, verdicts, strict=True) if verdict == "unknown"]:
        print("unknown:", *unknown)
    if given.peer:
        report_peer(sum(seconds), len(seeds), differing)
    return bool(differing)


if __name__ == "__main__":
    sys.exit(main())
