"""The reasons for a loss that only Klondike has: knots, and cards that the tableau keeps buried."""

import dataclasses
from collections.abc import Iterator
from typing import TYPE_CHECKING

from winnable.core.cards.reasons import buried
from winnable.core.solitaire.reason import Reason, in_words
from winnable.rules.cards import RANK, RED, Pile
from winnable.rules.klondike import Position, Rules
from winnable.solvers.core.budget import Budget, Meter

if TYPE_CHECKING:
    from winnable.solvers.klondike.knots import Blockage

MOST_CARDS = 16  # in a knot
QUICK_STATES, STATES = 150_000, 3_000_000

_PLURALS = "aces twos threes fours fives sixes sevens eights nines tens jacks queens kings"


def blockage(position: Position, rules: Rules, budget: Budget, thorough: bool) -> Reason | None:
    """A knot; or failing that, if `thorough`, the cards that stay face down with the stock free."""
    from winnable.solvers.klondike.knots import Knots, warm_up

    warm_up()
    states = min(budget.max_nodes, STATES if thorough else QUICK_STATES)
    knots = Knots(position, rules.worry_back, Meter(dataclasses.replace(budget, max_nodes=states)))
    if (whole := knots.whole()) is None:
        return None
    if len((knot := knots.smallest(whole)).cards) <= MOST_CARDS:
        return Reason("knot", knot.cards, _describe(knot))
    piles = zip(whole.piles, whole.stuck, strict=True)
    cards = tuple(card for pile, stuck in piles for card in reversed(pile[: max(0, stuck - 1)]))
    return buried(cards) if thorough and cards else None


def _describe(knot: "Blockage") -> str:
    facts = [
        f"the {pile[-1]} covers {_listed(pile[-2::-1])} in pile {number}"
        if pile[1:]
        else f"the {pile[0]} takes up pile {number}"
        for number, pile in enumerate(knot.piles, 1)
        if pile
    ]
    if knot.talon:
        facts.append(f"{_listed(knot.talon)} {'are' if knot.talon[1:] else 'is'} in the stock")
    opening = f"These {len(knot.cards)} cards block each other however the rest lie"
    stuck = [pile[n - 1] for pile, n in zip(knot.piles, knot.stuck, strict=True) if n]
    outcome = f" The {in_words(stuck)} can never move." if stuck else ""
    return f"{opening}: {'; '.join(facts)}.{outcome}"


def _listed(cards: Pile) -> str:
    return in_words(list(_names(cards)))


def _names(cards: Pile) -> Iterator[str]:
    """Twins are named together: "both black sixes"."""
    kinds = [(card in RED, RANK[card]) for card in cards]
    for red, rank in sorted(dict.fromkeys(kinds), key=kinds.count, reverse=True):
        if kinds.count((red, rank)) == 2:
            yield f"both {'red' if red else 'black'} {_PLURALS.split()[rank - 1]}"
        else:
            yield f"the {cards[kinds.index((red, rank))]}"
