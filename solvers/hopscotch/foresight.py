"""A proof, from the order of the cards to come, that a plan cannot be won.

The rest of the game is played with two favours: a card fills every slot of its rank that it could
fill, and covers nothing. By induction on the turns, any slot that real play has filled by then,
stranding nothing, is filled here too. So if the cards of a rank ever outnumber the slots that they
have filled, one of them has nowhere to go.
"""

from winnable.solvers.core.arrays import Words
from winnable.solvers.core.bits import popcount, trailing_zeros
from winnable.solvers.core.kernel import kernel
from winnable.solvers.hopscotch.plans import OPEN, PILE, RANK_SLOTS, RESERVES, slots_after


@kernel
def is_doomed(plan: Words, coming: Words) -> bool:
    """Whether cards of the ranks `coming`, in that order, must strand a slot of `plan`."""
    missing, turned = plan[OPEN], 0  # `turned` counts the cards of each rank, in four bits
    for rank in coming:
        stuck = slots_after(plan, missing)
        for pile in range(plan[RESERVES]):
            if not plan[PILE + pile] & stuck:
                return False  # an empty reserve takes any card
        slots = RANK_SLOTS[rank] & missing
        while slots:
            slot = trailing_zeros(slots)
            slots &= slots - 1
            for pile in range(plan[RESERVES]):
                if not plan[PILE + pile] & stuck & plan[slot]:
                    missing &= ~(1 << slot)
        turned += 1 << (4 * rank)
        if popcount(RANK_SLOTS[rank] & plan[OPEN] & ~missing) < ((turned >> (4 * rank)) & 15):
            return True
    return False
