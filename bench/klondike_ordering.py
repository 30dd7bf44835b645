"""Fit the weights by which the Klondike solver orders its states, and rewrite weights.py.

    python -m bench.klondike_ordering [--rounds 2] [--deals 3000] [--first 10001]

Each round solves fresh deals with the present weights. Every state on a winning line is paired with
others that the search met at its level, and a logistic regression learns to tell which is which.
Deals that took long count for more, since they are where the time goes. A column is replaced only
if the new one needs fewer nodes on further deals. No weight changes a verdict.
"""

import argparse
import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from winnable.rules import klondike
from winnable.rules.klondike import Rules
from winnable.solvers.core.arrays import Doubles, Record, Records, Words
from winnable.solvers.core.budget import Budget
from winnable.solvers.core.kernel import kernel
from winnable.solvers.klondike import weights as shipped
from winnable.solvers.klondike.ordering import LIMITED, OPEN_STOCK, UNLIMITED, Features, features
from winnable.solvers.klondike.search import CLOSED, level_of
from winnable.solvers.klondike.solve import decide, workspace

RULES = {
    OPEN_STOCK: klondike.named_rules("standard", 1),
    UNLIMITED: klondike.named_rules("standard", 3),
    LIMITED: klondike.named_rules("classic", 3),
}
BUDGET = Budget(max_nodes=30_000)
TRIAL = Budget(max_nodes=500_000)
UNIT = 256
LOWEST_LEVEL = 12  # below it, nearly every state wins
RIVALS = 4  # for each state of a line
EASY_NODES = 1000  # a deal that takes fewer gives a quarter as many pairs
RIDGE = 100.0


@kernel
def _describe(deal: Record, ordering: Record, nodes: Records, levels: Words, rows: Words) -> None:
    for index in range(len(nodes)):
        levels[index] = level_of(deal, nodes[index].key)
        for column, value in enumerate(
            features(deal, ordering, nodes[index].key, nodes[index].reach)
        ):
            rows[index, column] = value


def pairs_of(seed: int, rules: Rules, chance: np.random.Generator) -> tuple[Words, Doubles] | None:
    """For a deal that is won: each pair's difference in features, and its importance."""
    found, work = decide(klondike.deal(seed), rules, BUDGET), workspace()
    if found.verdict != "winnable":
        return None
    search = work.space["search"]
    nodes = work.nodes[: search["stored"]]
    levels = np.empty(len(nodes), np.int64)
    rows = np.empty((len(nodes), len(Features._fields)), np.int64)
    _describe(work.deal, search["ordering"], nodes, levels, rows)

    on_line, index = np.full(53, -1), int(levels.argmin())
    while index >= 0:
        on_line[levels[index]], index = index, nodes["parent"].item(index)
    winner = on_line[levels]
    is_rival = (winner >= 0) & (winner != np.arange(len(nodes))) & (levels >= LOWEST_LEVEL)
    is_rival &= (nodes["next"] == CLOSED) | (chance.random(len(nodes)) < 0.25)
    crowd = np.bincount(levels[is_rival], minlength=53)[levels]
    wanted = RIVALS if found.nodes > EASY_NODES else RIVALS / 16
    chosen: NDArray[np.bool_] = is_rival & (chance.random(len(nodes)) * crowd < wanted)
    return rows[winner[chosen]] - rows[chosen], np.sqrt(crowd[chosen])


def fit(differences: Doubles, importance: Doubles) -> Doubles:
    """Newton's method."""
    importance = importance / importance.mean()
    weights = np.zeros(differences.shape[1])
    for _ in range(8):
        right = 1 / (1 + np.exp(-differences @ weights))
        curvature = (differences.T * (importance * right * (1 - right))) @ differences
        gradient = differences.T @ (importance * (1 - right)) - RIDGE * weights
        weights += np.linalg.solve(curvature + RIDGE * np.eye(len(weights)), gradient)
    return weights


def write(table: Words) -> None:
    file = Path(shipped.__file__)
    columns = zip(Features._fields, table.T.tolist(), strict=True)
    lines = "".join(f'    "{name}": {tuple(values)},\n' for name, values in columns)
    file.write_text(re.sub(r"(?<=\{\n).*(?=\})", lines, file.read_text(), flags=re.S))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--deals", type=int, default=3000, help="for each round and column")
    parser.add_argument("--first", type=int, default=10_001, help="the first seed")
    given = parser.parse_args()
    table, chance = workspace().space["search"]["ordering"]["weights"], np.random.default_rng(0)
    for column, rules in RULES.items():
        pairs, old = [], table[column].copy()
        for first in range(given.first, given.first + given.rounds * given.deals, given.deals):
            found = (pairs_of(seed, rules, chance) for seed in range(first, first + given.deals))
            pairs += filter(None, found)
            differences, importance = map(np.concatenate, zip(*pairs, strict=True))
            table[column] = np.rint(UNIT * fit(differences.astype(float), importance))
        trial = range(first + given.deals, first + 2 * given.deals)
        tried = []
        for weights in (old, table[column].copy()):
            table[column] = weights
            nodes = sum(decide(klondike.deal(seed), rules, TRIAL).nodes for seed in trial)
            tried.append((nodes, weights.tolist()))
        table[column] = min(tried)[1]
        print(f"{rules}: {tried[0][0]:,} nodes before, {tried[1][0]:,} after", flush=True)
    write(table)


if __name__ == "__main__":
    main()
