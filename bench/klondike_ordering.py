"""Improve the weights by which the Klondike solver orders its states, and rewrite weights.py.

    python -m bench.klondike_ordering [--steps 6000] [--first 100001] [COLUMN ...]

Each step moves all the weights at random, solves a few fresh deals with the change and with its
opposite, and goes a little way towards the side that won them in fewer nodes (Spall's SPSA). The
mean of the later steps replaces a column only if it needs fewer nodes on further deals. No weight
changes a verdict.
"""

import argparse
import functools
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from winnable.rules import klondike
from winnable.solvers.core.arrays import Doubles, Words
from winnable.solvers.core.batch import Row
from winnable.solvers.core.budget import Budget
from winnable.solvers.klondike import weights as shipped
from winnable.solvers.klondike.batch import KlondikeBatch
from winnable.solvers.klondike.ordering import LIMITED, OPEN_STOCK, UNLIMITED, Features
from winnable.solvers.klondike.solve import workspace

RULES = {
    OPEN_STOCK: klondike.named_rules("standard", 1),
    UNLIMITED: klondike.named_rules("standard", 3),
    LIMITED: klondike.named_rules("classic", 3),
}
STEP_DEALS, STEP_BUDGET = 25, Budget(max_nodes=8000)
TRIAL_DEALS, TRIAL_BUDGET = 8000, Budget(max_nodes=100_000)
RATE = 0.005
CHANGES = {"redeals": 150, "last_pass": 120, "waste": 20, "last_waste": 20, "astray": 150}
USUAL_CHANGE = 50
PASS_FEATURES = ("redeals", "last_pass", "waste", "last_waste")  # 0 with unlimited passes


def weight_table() -> Words:
    table: Words = workspace().space["search"]["ordering"]["weights"]
    return table


@functools.cache
def solver(column: int, budget: Budget) -> KlondikeBatch:
    return KlondikeBatch(RULES[column], budget)


def rows(column: int, weights: Doubles, seeds: Sequence[int], budget: Budget) -> list[Row]:
    weight_table()[column] = np.rint(weights)
    return solver(column, budget)(seeds)


def improved(column: int, weights: Doubles, steps: int, first: int) -> Doubles:
    """The cost of a deal is the root of its nodes, so that no one deal decides a step."""
    chance, visited = np.random.default_rng(first), []
    used = [column == LIMITED or name not in PASS_FEATURES for name in Features._fields]
    sizes = np.array([CHANGES.get(name, USUAL_CHANGE) for name in Features._fields]) * used
    for start in range(first, first + steps * STEP_DEALS, STEP_DEALS):
        seeds, change = range(start, start + STEP_DEALS), sizes * chance.choice([-1, 1], len(sizes))
        found = zip(seeds, rows(column, weights + change, seeds, STEP_BUDGET), strict=True)
        nodes = {seed: row[1] for seed, row in found if row[0] != "unwinnable"}
        opposite = [row[1] for row in rows(column, weights - change, list(nodes), STEP_BUDGET)]
        gain = np.sqrt(opposite).sum() - np.sqrt(list(nodes.values())).sum()
        weights = weights + RATE * gain / STEP_DEALS * change
        visited.append(weights)
    mean: Doubles = np.mean(visited[steps // 2 :], axis=0)
    return mean


def write(table: Words) -> None:
    file = Path(shipped.__file__)
    columns = zip(Features._fields, table.T.tolist(), strict=True)
    lines = "".join(f'    "{name}": {tuple(values)},\n' for name, values in columns)
    file.write_text(re.sub(r"(?<=\{\n).*(?=\})", lines, file.read_text(), flags=re.S))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("columns", nargs="*", type=int, default=list(RULES), help="from 0")
    parser.add_argument("--steps", type=int, default=6000)
    parser.add_argument("--first", type=int, default=100_001, help="the first seed")
    given = parser.parse_args()
    table, after = weight_table(), given.first + given.steps * STEP_DEALS
    for column in given.columns:
        old, tried = table[column].astype(float), []
        for weights in (old, improved(column, old, given.steps, given.first)):
            found = rows(column, weights, range(after, after + TRIAL_DEALS), TRIAL_BUDGET)
            tried.append((sum(row[1] for row in found), table[column].tolist()))
        table[column] = min(tried)[1]
        print(f"{RULES[column]}: {tried[0][0]:,} nodes before, {tried[1][0]:,} after", flush=True)
    write(table)


if __name__ == "__main__":
    main()
