"""From the networks' values to what the fair player really goes on to get.

The networks learned from a quicker player, so they mostly expect too little.
bench/klondike_hints.py fits the corrections, and checks them on other deals.
"""

import math
from typing import NamedTuple

from winnable.rules.cards import DECK
from winnable.rules.klondike import Position, Rules

DOUBT = 1e-4  # an estimate stays this far from a certainty


class Correction(NamedTuple):
    """Of the log odds of a value."""

    slope: float
    shift: float


UNLIMITED_SINGLE, UNLIMITED_PACKETS = Correction(1.07, -0.11), Correction(1.10, 0.26)
ONE_PASS, LIMITED_SINGLE = Correction(1.29, 0.64), Correction(1.13, 0.22)
LIMITED_PACKETS = Correction(1.13, 0.50)
MONEY_SINGLE, MONEY_PACKETS = Correction(1.31, 0.38), Correction(1.07, 0.19)


def correction_for(rules: Rules) -> Correction:
    """That of the named rule set which is most like these rules."""
    single = rules.draw == 1
    if rules.vegas:
        return MONEY_SINGLE if single else MONEY_PACKETS
    if rules.passes is None:
        return UNLIMITED_SINGLE if single else UNLIMITED_PACKETS
    if not single:
        return LIMITED_PACKETS
    return ONE_PASS if rules.passes == 1 else LIMITED_SINGLE


def calibrated(value: float, view: Position, rules: Rules) -> float:
    """The value of a line that ends on an unseen card. For money, the cards home are certain."""
    banked = view.score / len(DECK) if rules.vegas else 0.0
    if value <= banked:
        return value
    share = min((value - banked) / (1 - banked), 1 - DOUBT)
    slope, shift = correction_for(rules)
    odds = math.exp(slope * math.log(share / (1 - share)) + shift)
    return banked + (1 - banked) * min(odds / (1 + odds), 1 - DOUBT)
