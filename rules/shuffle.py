"""The native shuffle. A seed means the same deal for ever, so nothing here may change."""

from collections.abc import Iterator

from winnable.rules.cards import DECK, Pile
from winnable.rules.errors import check_range

MAX_SEED = 2**64 - 1


def splitmix64(seed: int) -> Iterator[int]:
    """The outputs of SplitMix64 (Steele, Lea and Flood, 2014) from the state `seed`."""
    state = check_range("a seed", seed, 0, MAX_SEED)
    while True:
        state = (state + 0x9E3779B97F4A7C15) & MAX_SEED
        mixed = ((state ^ state >> 30) * 0xBF58476D1CE4E5B9) & MAX_SEED
        mixed = ((mixed ^ mixed >> 27) * 0x94D049BB133111EB) & MAX_SEED
        yield mixed ^ mixed >> 31


def shuffled(seed: int, pack: Pile = DECK) -> Pile:
    """The cards in the order that `seed` deals them."""
    cards = list(pack)
    for i, output in zip(range(len(cards) - 1, 0, -1), splitmix64(seed), strict=False):
        j = output % (i + 1)
        cards[i], cards[j] = cards[j], cards[i]
    return tuple(cards)
