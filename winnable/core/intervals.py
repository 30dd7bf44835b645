"""95% confidence intervals."""

import math
from collections.abc import Mapping
from statistics import NormalDist
from typing import NamedTuple

Z = NormalDist().inv_cdf(0.975)


class Interval(NamedTuple):
    low: float
    high: float

    @property
    def margin(self) -> float:
        """Half the width."""
        return (self.high - self.low) / 2


class Mean(NamedTuple):
    value: float
    interval: Interval


def wilson(wins: int, deals: int, unknown: int = 0) -> Interval:
    """Wilson's score interval, widened by counting the unknown deals first lost and then won."""
    if deals == 0:
        return Interval(0.0, 1.0)

    def bound(count: int, sign: int) -> float:
        spread = Z * math.sqrt(count * (deals - count) / deals + Z * Z / 4)
        return (count + Z * Z / 2 + sign * spread) / (deals + Z * Z)

    most = wins + unknown
    return Interval(bound(wins, -1) if wins else 0.0, bound(most, 1) if most < deals else 1.0)


def paired(both: int, only_a: int, only_b: int, neither: int) -> Interval:
    """The interval of a's rate minus b's on the same deals.

    This is Newcombe's method 10 (Statistics in Medicine 17, 1998): the two Wilson intervals,
    combined through the correlation of the outcomes.
    """
    deals = both + only_a + only_b + neither
    if deals == 0:
        return Interval(-1.0, 1.0)
    wins_a, wins_b = both + only_a, both + only_b
    agreement: float = both * neither - only_a * only_b
    if agreement > 0:
        agreement = max(agreement - deals / 2, 0)  # the continuity correction
    margins = wins_a * (deals - wins_a) * wins_b * (deals - wins_b)
    correlation = agreement / math.sqrt(margins) if margins else 0.0

    def combined(x: float, y: float) -> float:
        return math.sqrt(max(0.0, x * x - 2 * correlation * x * y + y * y))

    rate_a, a = wins_a / deals, wilson(wins_a, deals)
    rate_b, b = wins_b / deals, wilson(wins_b, deals)
    return Interval(
        rate_a - rate_b - combined(rate_a - a.low, b.high - rate_b),
        rate_a - rate_b + combined(a.high - rate_a, rate_b - b.low),
    )


def mean(counts: Mapping[int, int]) -> Mean | None:
    """The mean of values tallied in `counts`, with its normal interval. None if there are none."""
    size = sum(counts.values())
    if size == 0:
        return None
    centre = sum(value * count for value, count in counts.items()) / size
    squares = sum((value - centre) ** 2 * count for value, count in counts.items())
    margin = Z * math.sqrt(squares / max(size - 1, 1) / size)
    return Mean(centre, Interval(centre - margin, centre + margin))


def quantile(counts: Mapping[int, int], share: float) -> int:
    """The least value in `counts` that this share of them does not exceed."""
    wanted, seen = share * sum(counts.values()), 0
    for value in sorted(counts):
        seen += counts[value]
        if seen >= wanted:
            return value
    return 0
