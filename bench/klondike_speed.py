"""Time the Klondike solver on one core, beside another checkout or a peer if one is given.

    python -m bench.klondike_speed --rules standard --draw 3 --seeds 1..5000
        [--beside CHECKOUT] [--peer COMMAND]

Times are CPU times, without start-up. Each checkout runs a whole study, and then plays the deals
singly on the study's path. Those compared take turns, so that all meet the same load.

The peer reads a deal a line: piles 1 to 7, each from its foot, then the stock in drawing order, as
52 cards like `TD`. For each it prints `winnable` or `unwinnable`, and the CPU seconds that it took.
"""

import argparse
import json
import os
import resource
import shlex
import subprocess
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import winnable
from winnable.rules import klondike

TURN = 250  # deals
RSS_UNIT = 1 if sys.platform == "darwin" else 1024
Timings = dict[str, list[Any]]


def single_deal(rules: klondike.Rules) -> Callable[[int], object]:
    """What a study does with one seed, in this version or in 0.1.0."""
    if winnable.__version__ == "0.1.0":
        from winnable.solvers.budget import Budget as OldBudget  # type: ignore[import-not-found]

        from winnable.solvers.klondike.solve import solve

        return lambda seed: solve(klondike.deal(seed), rules, OldBudget())
    from winnable.solvers.core.budget import Budget
    from winnable.solvers.klondike.batch import KlondikeBatch

    batch = KlondikeBatch(rules, Budget())
    return lambda seed: batch([seed])


def seconds_for(work: Callable[..., object], *arguments: Any, **keywords: Any) -> float:
    started = time.process_time()
    work(*arguments, **keywords)
    return time.process_time() - started


def serve(name: str, draw: int) -> None:
    """Run in a checkout: time each list of seeds that comes on standard input."""
    options: dict[str, Any] = {"rules": name, "draw": draw}
    single = single_deal(klondike.named_rules(name, draw))
    bare = winnable.__version__ != "0.1.0"
    len(winnable.study(deals=2, jobs=1, **options).rows)
    for request in sys.stdin:
        seeds, singly = json.loads(request)
        started = time.process_time()
        study = winnable.study(seeds=seeds, jobs=1, **options)
        timings: Timings = {"study": [time.process_time() - started]}
        timings |= {column: study.rows[column].tolist() for column in ("verdict", "nodes")}
        timings["single"] = [seconds_for(single, seed) for seed in seeds[:singly]]
        timings["bare"] = [
            seconds_for(winnable.solve, "klondike", seed=seed, verdict_only=True, **options)
            for seed in seeds[: singly * bare]
        ]
        timings["peak"] = [resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * RSS_UNIT >> 20]
        print(json.dumps(timings), flush=True)


def start_server(checkout: Path, name: str, draw: int) -> Callable[[range, int], Timings]:
    command = [sys.executable, __file__, "--rules", name, "--draw", str(draw), "--serve"]
    environment = os.environ | {"PYTHONPATH": str(checkout.absolute())}
    pipe = subprocess.PIPE
    server = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=environment)

    def ask(seeds: range, singly: int) -> Timings:
        assert server.stdout
        print(json.dumps([list(seeds), singly]), file=server.stdin, flush=True)
        timings: Timings = json.loads(server.stdout.readline())
        return timings

    return ask


def ask_peer(command: str, seeds: range) -> Timings:
    deals = "".join(" ".join(klondike.deal(seed).cards()) + "\n" for seed in seeds)
    words = subprocess.check_output(shlex.split(command), input=deals, text=True).split()
    seconds = [float(word) for word in words[1::2]]
    return {"verdict": words[::2], "study": seconds, "single": seconds}


def report(name: str, timings: Timings, ours: Timings) -> None:
    counts = Counter(timings["verdict"])
    print(f"{name}:", ", ".join(f"{count:,} {verdict}" for verdict, count in counts.most_common()))
    mean, (median, tail) = sum(timings["study"]) / counts.total(), percentiles(timings["single"])
    print(
        f"  mean {1e3 * mean:.3f} ms; singly, median {median:.3f} ms, 99th percentile {tail:.1f} ms"
    )
    if timings["nodes"]:
        print(f"  at most {max(timings['nodes']):,} nodes; peak {max(timings['peak'])} MB")
    if timings["bare"]:
        print(f"  solve(verdict_only=True): median {percentiles(timings['bare'])[0]:.3f} ms")
    if timings is not ours:
        by_mean = sum(timings["study"]) / sum(ours["study"])
        by_median = median / percentiles(ours["single"])[0]
        print(f"  ours is {by_mean:.2f} times as fast by the mean, {by_median:.2f} by the median")


def percentiles(seconds: list[float]) -> list[float]:
    return [1e3 * float(value) for value in np.percentile(seconds, [50, 99])]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rules", choices=klondike.RULE_SETS, default="standard")
    parser.add_argument("--draw", type=int, default=3)
    parser.add_argument("--seeds", default="1..1000", metavar="FIRST..LAST")
    parser.add_argument("--turn", type=int, default=TURN, help="deals in one turn")
    parser.add_argument("--singly", type=int, default=TURN, help="of those, how many singly too")
    parser.add_argument("--beside", type=Path, metavar="CHECKOUT")
    parser.add_argument("--peer", metavar="COMMAND", help="another solver, set to the same rules")
    parser.add_argument("--serve", action="store_true", help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.serve:
        serve(given.rules, given.draw)
        return 0
    first, last = map(int, given.seeds.split(".."))
    sides = {"ours": start_server(Path(__file__).parent.parent, given.rules, given.draw)}
    if given.beside:
        sides["beside"] = start_server(given.beside, given.rules, given.draw)
    if given.peer:
        sides["peer"] = lambda seeds, _: ask_peer(given.peer, seeds)

    totals: dict[str, Timings] = {name: defaultdict(list) for name in sides}
    for start in range(first, last + 1, given.turn):
        seeds = range(start, min(start + given.turn, last + 1))
        for name, ask in sides.items():
            for column, values in ask(seeds, given.singly).items():
                totals[name][column] += values
    for name, timings in totals.items():
        report(name, timings, totals["ours"])
    verdicts = zip(*(timings["verdict"] for timings in totals.values()), strict=True)
    differing = [seed for seed, said in enumerate(verdicts, first) if len(set(said)) > 1]
    print("seeds whose verdicts differ:", *differing or ["none"])
    return bool(differing)


if __name__ == "__main__":
    sys.exit(main())
