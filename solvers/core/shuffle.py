"""The native shuffle, compiled. The tests hold it equal to `rules.shuffle`."""

import numpy as np

from winnable.solvers.core.arrays import Bytes
from winnable.solvers.core.kernel import kernel

# SplitMix64's constants, typed so that the arithmetic stays unsigned.
_GAMMA = np.uint64(0x9E3779B97F4A7C15)
_FIRST_MIX, _SECOND_MIX = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)


@kernel
def shuffle(seed: np.uint64, cards: Bytes) -> None:
    """Fill `cards` with 0, 1, 2... in the order that `seed` deals them. For one deck, those are
    places in `rules.cards.DECK`: 13 * suit + rank - 1."""
    for place in range(len(cards)):
        cards[place] = place
    state = seed
    for place in range(len(cards) - 1, 0, -1):
        state += _GAMMA
        mixed = (state ^ (state >> np.uint64(30))) * _FIRST_MIX
        mixed = (mixed ^ (mixed >> np.uint64(27))) * _SECOND_MIX
        other = (mixed ^ (mixed >> np.uint64(31))) % np.uint64(place + 1)
        cards[place], cards[other] = cards[other], cards[place]
