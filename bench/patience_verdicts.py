"""Check the patience solver against known verdicts.

python -m bench.patience_verdicts [--games freecell,golf] [--time-limit 10] [--each 20]
python -m bench.patience_verdicts --klondike [--each 20]

The verdicts are those of tests/data/patience-verdicts.jsonl.gz; `by` names who gave each. With
--klondike they are the Klondike solver's own, under 24 combinations of its rules.
"""

import argparse
import gzip
import json
import statistics
import time
from collections import defaultdict
from itertools import product
from pathlib import Path

from bench.patience_games import parse_game
from winnable.rules import klondike, patience
from winnable.solvers.core.budget import Budget
from winnable.solvers.klondike import solve as klondike_solver
from winnable.solvers.patience.solve import solve, warm_up

VERDICTS = Path(__file__).parent.parent / "tests/data/patience-verdicts.jsonl.gz"
STANDARD = {"passes": "unlimited", "worry-back": True}


def known_verdicts():
    """For each rule set, as `parse_game` names it: deals as data, with their verdicts."""
    groups = defaultdict(list)
    for case in map(json.loads, gzip.decompress(VERDICTS.read_bytes()).splitlines()):
        changes = (STANDARD if case.get("rules") == "standard" else {}) | case["rule"]
        name = ":".join([case["game"], *(f"{key}={value}" for key, value in changes.items())])
        groups[name].append((case["deal"], case["verdict"]))
    return groups


def klondike_verdicts(each):
    groups = defaultdict(list)
    for index, values in enumerate(product((1, 2, 3), (1, 2, 3, None), (False, True))):
        draw, passes, worry_back = values
        name = f"klondike:draw={draw}:passes={passes or 'unlimited'}:worry-back={worry_back}"
        for seed in range(index * each, (index + 1) * each):
            theirs = klondike_solver.solve(klondike.deal(seed), klondike.Rules(*values), Budget())
            deal = patience.to_data(patience.deal(seed, parse_game(name)))
            groups[name].append((deal, theirs.verdict))
    return groups


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games")
    parser.add_argument("--klondike", action="store_true")
    parser.add_argument("--time-limit", type=float, default=10)
    parser.add_argument("--each", type=int, help="the most deals of each rule set")
    options = parser.parse_args()
    groups = klondike_verdicts(options.each or 20) if options.klondike else known_verdicts()

    warm_up()
    budget, deals, unknown, wrong = Budget(time_limit=options.time_limit), 0, 0, 0
    for name, cases in groups.items():
        if options.games and name.split(":")[0] not in options.games.split(","):
            continue
        cases, rules, started = cases[: options.each], parse_game(name), time.process_time()
        found = [solve(patience.from_data(deal, rules), rules, budget) for deal, _ in cases]
        pairs = [(known, got.verdict) for (_, known), got in zip(cases, found, strict=True)]
        undecided = [known for known, verdict in pairs if verdict == "unknown"]
        differ = sum(known != verdict for known, verdict in pairs) - len(undecided)
        lengths = [len(got.moves) for got in found if got.moves] or [0]
        print(
            f"{name}: {len(cases)} deals, {differ} wrong, {len(undecided)} unknown "
            f"({undecided.count('winnable')} winnable), {time.process_time() - started:.2f} s, "
            f"lines of {statistics.mean(lengths):.0f} (at most {max(lengths)})",
            flush=True,
        )
        deals, unknown, wrong = deals + len(cases), unknown + len(undecided), wrong + differ
    print(f"{deals} deals: {wrong} wrong, {unknown} unknown")
    raise SystemExit(wrong > 0)


if __name__ == "__main__":
    main()
