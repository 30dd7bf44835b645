"""Lower bounds on the moves that a win still needs, beyond one move home for each card.

One bound counts moves out of the dealt piles and the other counts draws and moves from the waste
to the tableau, so they add up.
"""

from winnable.solvers.core.arrays import Bytes, Record
from winnable.solvers.core.bits import popcount
from winnable.solvers.core.kernel import kernel
from winnable.solvers.klondike.cardsets import ALL, KINGS, SUIT_CARDS, children, suit_of

HOPELESS = 255


@kernel(inline=True)
def lower_in_suit(card: int) -> int:
    return int(SUIT_CARDS[suit_of(card)] & ((1 << card) - 1))


@kernel
def fill_pile_table(deal: Record, table: Bytes) -> None:
    """For each combination of pile heights, the fewest unmoved cards that must go to the tableau.

    In this looser game a pile's top card goes home once no lower card of its suit is left in the
    piles. It may be built on any parent that is not buried, however many cards are there already.
    """
    table[0] = 0
    for index in range(1, deal.strides[7]):
        left = tops = space = 0
        for pile in range(7):
            height = index % deal.strides[pile + 1] // deal.strides[pile]
            for place in range(height):
                left |= 1 << deal.piles[pile, place]
            if height:
                tops |= 1 << deal.piles[pile, height - 1]
            else:
                space = KINGS
        present = (ALL & ~deal.talon_cards & ~left) | tops
        fitting, before = space | children(present), 0
        while fitting != before:  # a stock card is a parent only if it has one
            before = fitting
            fitting |= children(fitting & deal.talon_cards)
        best = HOPELESS
        for pile in range(7):
            height = popcount(left & deal.pile_cards[pile])
            if height:
                card = deal.piles[pile, height - 1]
                blocked = int((left & lower_in_suit(card)) != 0)
                if not blocked or (fitting >> card) & 1:
                    best = min(best, table[index - deal.strides[pile]] + blocked)
        table[index] = best


@kernel(inline=True)
def pile_bound(deal: Record, table: Bytes, unmoved: int) -> int:
    index = 0
    for pile in range(7):
        index += popcount(unmoved & deal.pile_cards[pile]) * deal.strides[pile]
    return int(table[index])


@kernel(inline=True)
def talon_bound(deal: Record, unmoved: int, waste: int, redeals: int) -> int:
    """Draws to empty the stock, and then the cost of waste cards above lower ones of their suit.

    Each of those goes through the tableau, or is drawn again with every card beneath it.
    """
    below = place = slot = cost = 0
    while place < waste:
        card = deal.talon[slot]
        slot += 1
        if (unmoved >> card) & 1:
            place += 1
            cost += int((below & lower_in_suit(card)) != 0)
            below |= 1 << card
            if redeals and (cost - 1) * deal.draw >= place:
                cost -= 1
    stock = popcount(unmoved & deal.talon_cards) - waste
    return int(cost + (stock + deal.draw - 1) // deal.draw)
