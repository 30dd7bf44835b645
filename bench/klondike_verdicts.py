"""Solve every Klondike deal with a known verdict, at the default budget.

python -m bench.klondike_verdicts
"""

import csv
import json
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from winnable.rules import klondike
from winnable.rules.klondike import Position, Rules
from winnable.solvers.core.budget import Budget
from winnable.solvers.klondike.solve import solve, warm_up

DATA = Path(__file__).parent.parent / "tests" / "data"


class Known(NamedTuple):
    name: str
    position: Position
    rules: Rules
    verdict: str


def seeded_deals(last_seed: int = sys.maxsize) -> Iterator[Known]:
    with (DATA / "klondike-verdicts.csv").open(newline="") as file:
        for row in csv.DictReader(file):
            if (seed := int(row["seed"])) <= last_seed:
                passes = None if row["passes"] == "unlimited" else int(row["passes"])
                rules = Rules(int(row["draw"]), passes, row["worry_back"] == "true")
                yield Known(f"seed {seed}", klondike.deal(seed), rules, row["verdict"])


def hard_cases() -> Iterator[Known]:
    for line in (DATA / "klondike-hard-cases.jsonl").read_text().splitlines():
        case = json.loads(line)
        position = Position(tuple(map(tuple, case["tableau"])), tuple(case["stock"]))
        for row in case["expected"]:
            rules = Rules(row["draw"], row["passes"], row["worry_back"])
            yield Known(case["why"], position, rules, row["verdict"])


def main() -> int:
    warm_up()
    started, counts = time.process_time(), Counter[str]()
    for known in (*hard_cases(), *seeded_deals()):
        verdict = solve(known.position, known.rules, Budget()).verdict
        if verdict == known.verdict:
            counts["agree"] += 1
        else:
            counts["unknown" if verdict == "unknown" else "differ"] += 1
            print(f"{known.name}, {known.rules}: {verdict}, expected {known.verdict}", flush=True)
    print(*(f"{counts[name]} {name}" for name in ("agree", "differ", "unknown")), sep=", ", end="")
    print(f"; {time.process_time() - started:.0f} s of CPU")
    return counts["agree"] != counts.total()


if __name__ == "__main__":
    sys.exit(main())
