"""Checkers speeds on one core, in processor time, after compiling.

python -m bench.checkers_speed            English perft and search, and building tables
python -m bench.checkers_speed --counts   check every reference count up to 10^9 leaves
"""

import json
import sys
import time
from pathlib import Path

from winnable.games.checkers.formats.fen import read_fen
from winnable.rules.checkers import VARIANTS, positions, seeded_opening, start
from winnable.solvers.checkers.board import variant_flags
from winnable.solvers.checkers.endgames.retrograde import build
from winnable.solvers.checkers.perft import count_leaves
from winnable.solvers.checkers.play import Contestant
from winnable.solvers.core.budget import Budget, Meter

COUNTS = Path(__file__).parent.parent / "tests/data/checkers-perft.jsonl"
PERFT_DEPTH = 12
SEARCH_NODES = 15_000_000  # about what `solve` searches
SEEDS = range(1, 6)
MOST_LEAVES = 10**9


def speeds() -> None:
    english = VARIANTS["english"]
    first = start(english)
    count_leaves(first, english, 3)
    started = time.process_time()
    leaves = count_leaves(first, english, PERFT_DEPTH)
    rate = leaves / (time.process_time() - started)
    print(f"perft {PERFT_DEPTH}: {leaves:,} leaves, {rate / 1e6:.0f}M a second")

    budget = Budget(SEARCH_NODES)
    engine = Contestant(english, budget).engine
    openings = {"the start": []} | {f"seed {n}": seeded_opening(n, english) for n in SEEDS}
    for name, moves in openings.items():
        engine.forget()
        meter, started = Meter(budget), time.process_time()
        depth = max(engine.iterations(positions(first, moves, english), meter))
        rate = meter.nodes / (time.process_time() - started)
        print(f"search from {name}: depth {depth}, {rate / 1e6:.1f}M nodes a second")

    build(variant_flags(english), 2, lambda _: None)
    for variant in VARIANTS.values():
        started = time.process_time()
        build(variant_flags(variant), 4, lambda _: None)
        print(f"{variant.name} tables to four pieces: {time.process_time() - started:.1f} s")


def check_counts() -> int:
    checked = wrong = 0
    for line in COUNTS.read_text().splitlines():
        row = json.loads(line)
        variant = VARIANTS[row["variant"]]
        for depth, expected in enumerate(row["counts"], 1):
            if expected <= MOST_LEAVES:
                found = count_leaves(read_fen(row["fen"], variant), variant, depth)
                checked, wrong = checked + 1, wrong + (found != expected)
                if found != expected:
                    print(f"{variant.name} {row['fen']} depth {depth}: {found}, not {expected}")
    print(f"{checked - wrong} of {checked} counts agree")
    return 1 if wrong else 0


if __name__ == "__main__":
    if sys.argv[1:] not in ([], ["--counts"]):
        sys.exit(__doc__)
    sys.exit(check_counts()) if sys.argv[1:] else speeds()
