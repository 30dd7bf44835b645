"""Sets of cards as the bits of one integer, and what the rules say about whole sets at once.

    bit   51 50 49 48  ...   7  6  5  4   3  2  1  0
    card  KH KD KS KC  ...  2S 2C 2H 2D  AH AD AS AC

Neighbouring bits are *twins*, of one rank and colour. The colours change sides at every rank, so
the cards that a card can be built on lie four bits above it and its twin. lonelybot numbers its
cards in the same way. All of the Klondike searches and players use this numbering.
"""

import numpy as np

from winnable.rules.cards import DECK, RANK, SUIT
from winnable.solvers.core.bits import popcount
from winnable.solvers.core.kernel import kernel

ALL = (1 << 52) - 1
ACES = 0xF
KINGS = 0xF << 48
FIRST_TWINS = ALL // 3  # 0101...
LOW_PAIRS = ALL // 5  # 0011...
PILE_COUNT = 7

_ACE_BIT = (0, 2, 3, 1)  # of clubs, diamonds, hearts and spades
BIT = {
    card: 4 * (RANK[card] - 1) + (_ACE_BIT[SUIT[card]] ^ (0 if RANK[card] % 2 else 2))
    for card in DECK
}
CARD = tuple(sorted(DECK, key=BIT.__getitem__))
SUIT_CARDS = np.array(
    [sum(1 << BIT[card] for card in DECK if BIT["A" + card[1]] == ace) for ace in range(4)]
)
# For the first two suits and for the last two: the cards home, by a byte of their two heights.
_LOWEST = SUIT_CARDS[:, None] & ((1 << (4 * np.arange(16))) - 1)
_HOME_AT = (_LOWEST[1::2, :, None] | _LOWEST[::2, None, :]).reshape(2, 256)


@kernel(inline=True)
def suit_of(card: int) -> int:
    """The suit of the card at this bit, numbered by the bit of its ace."""
    return (card & 3) ^ ((card >> 1) & 2)


@kernel(inline=True)
def twins(cards: int) -> int:
    return ((cards & FIRST_TWINS) << 1) | ((cards >> 1) & FIRST_TWINS)


@kernel(inline=True)
def with_twins(cards: int) -> int:
    return cards | twins(cards)


@kernel(inline=True)
def children(cards: int) -> int:
    """The cards that can be built on these."""
    return with_twins(cards & ALL) >> 4


@kernel(inline=True)
def parents(cards: int) -> int:
    return (with_twins(cards) << 4) & ALL


@kernel(inline=True)
def both_twins(cards: int) -> int:
    """The cards whose twins are in the set too."""
    return cards & twins(cards)


@kernel(inline=True)
def other_colour(cards: int) -> int:
    return ((cards & LOW_PAIRS) << 2) | ((cards >> 2) & LOW_PAIRS)


@kernel(inline=True)
def twin_counts(cards: int) -> int:
    """How many of each two twins are in the set, as a two-bit number in their place."""
    return cards - ((cards >> 1) & FIRST_TWINS)


@kernel(inline=True)
def successors(cards: int) -> int:
    """The next card of each one's suit."""
    return (other_colour(cards) << 4) & ALL


@kernel(inline=True)
def next_home(home: int) -> int:
    """The cards that the foundations need next."""
    return (successors(home) | ACES) & ~home


@kernel(inline=True)
def top_home(home: int) -> int:
    """The top cards of the foundations."""
    return home & ~(other_colour(home) >> 4)


@kernel(inline=True)
def home_at(heights: int) -> int:
    """The cards on foundations of these heights, four bits for each `suit_of`."""
    return int(_HOME_AT[0, heights & 255] | _HOME_AT[1, (heights >> 8) & 255])


@kernel(inline=True)
def never_needed(home: int) -> int:
    """The cards that no win needs in the tableau, even to carry cards that are worried back.

    Home holds both cards of the other colour two ranks lower, and both of their own three lower.
    """
    both = both_twins(home)
    return other_colour(((both << 8) | 0xFF) & ((both << 12) | 0xFFF))


@kernel(inline=True)
def safe_to_raise(home: int, worry_back: int) -> int:
    """The cards that, if next on their foundation, lose nothing by going there for good.

    These are Blake and Gent's conditions (JAIR 85, 2026); docs/pruning.md has the argument.
    """
    return never_needed(home) | (0 if worry_back else both_twins(home) << 4)


@kernel(inline=True)
def both_uncovered(bases: int, built: int) -> int:
    """Both twins, wherever both are face up and nothing is built on them."""
    return both_twins(bases | built) & ~parents(built)


@kernel(inline=True)
def uncovered(bases: int, built: int) -> int:
    """Both twins, wherever more of them are face up than there are cards built on them.

    Either one can then be bared, since a run on one twin can cross to the other.
    """
    spare = twin_counts(bases | built) - (twin_counts(built) << 4)
    return ((spare | (spare >> 1)) & FIRST_TWINS) * 3


@kernel(inline=True)
def placeable(bases: int, built: int, free: int) -> int:
    """The cards for which the tableau has room, given the `uncovered` ones."""
    has_space = popcount(bases | (built & KINGS)) < PILE_COUNT
    return (free >> 4) | (KINGS if has_space else 0)
