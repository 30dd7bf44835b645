"""Measure the reasons given for lost Klondike deals, and try to win their knots.

python -m bench.klondike_reasons --draw 1 --seeds 7000001..7003000 --reshuffles 50
"""

import random
import statistics
import time
from collections import Counter
from collections.abc import Collection

import click

import winnable
from winnable.core.cards.unseen import with_cards
from winnable.rules.cards import Card
from winnable.rules.klondike import Position
from winnable.solvers.core.budget import Budget
from winnable.solvers.klondike.solve import solve

SMALL = 12  # cards
RESHUFFLE_BUDGET = Budget(max_nodes=2_000_000)


def reshuffled(start: Position, kept: Collection[Card], chance: random.Random) -> Position:
    """The deal with every card but those `kept` in a random place."""
    others = [card for card in start.cards() if card not in kept]
    swap = dict(zip(others, chance.sample(others, len(others)), strict=True))
    return with_cards(start, lambda card: swap.get(card, card))


@click.command(help=__doc__)
@click.option("--draw", default=1)
@click.option("--seeds", default="7000001..7001000")
@click.option("--reshuffles", default=20, help="For each knot.")
def main(draw: int, seeds: str, reshuffles: int) -> None:
    rules = {"rules": "standard", "draw": draw}
    losses = winnable.study(seeds=seeds, jobs=1, **rules).select_seeds(verdict="unwinnable")
    winnable.solve(seed=42, why=True, best_score=True)  # compiles
    kinds, sizes, times, tried = Counter(), [], [], Counter()
    for seed in losses:
        started = time.process_time()
        result = winnable.solve(seed=seed, why=True, **rules)
        times.append(time.process_time() - started)
        kinds[result.reason.kind] += 1
        if result.reason.kind == "knot":
            sizes.append(len(result.reason.cards))
            chance = random.Random(seed)
            for _ in range(reshuffles):
                other = reshuffled(result.deal.position, result.reason.cards, chance)
                tried[solve(other, result.rules, RESHUFFLE_BUDGET).verdict] += 1
    small = sum(size <= SMALL for size in sizes)
    print(f"{len(times)} lost deals: {dict(kinds.most_common())}")
    print(f"knots of {SMALL} cards or fewer: {small} ({small / len(times):.1%})")
    median, mean = statistics.median(times), statistics.mean(times)
    print(f"CPU seconds: median {median:.2f}, mean {mean:.2f}, most {max(times):.2f}")
    print(f"reshuffled knots: {dict(tried)}")
    if tried["winnable"]:
        raise SystemExit("a knot was won")


if __name__ == "__main__":
    main()
