"""The steps from a packed position. A step is one card move with the draws that lead up to it.

Four kinds of move are left out. Each rule keeps a shortest win and a best score;
docs/shortest.md gives the reasons.
1. Anything but a safe move to a foundation, when there is one.
2. Moving part of a run, unless the card beneath goes home at once.
3. Worrying back a card that is safe, or that no other move is waiting for.
4. Moving a king from the bottom of a pile to a space.
"""

from winnable.rules.cards import RED
from winnable.solvers.core.arrays import Record, Words
from winnable.solvers.core.bits import popcount, trailing_zeros
from winnable.solvers.core.kernel import kernel
from winnable.solvers.klondike.cardsets import (
    ALL,
    BIT,
    KINGS,
    both_twins,
    children,
    home_at,
    next_home,
    parents,
    safe_to_raise,
    successors,
    suit_of,
    top_home,
    with_twins,
)
from winnable.solvers.klondike.shortest.state import (
    CROSSED,
    EITHER,
    HEIGHTS_SHIFT,
    REDEALS_SHIFT,
    UNLIMITED,
    WASTE_SHIFT,
)

MAX_STEPS = 64  # 7 piles, 24 stock cards, 4 cards home and 4 back
FIRST, SECOND, COST, _TALON = range(4)  # the columns of a step; the last is working space
_BLACK = sum(1 << bit for card, bit in BIT.items() if card not in RED)


@kernel(inline=True)
def home_cards(second: int) -> int:
    return home_at(second >> HEIGHTS_SHIFT)


@kernel(inline=True)
def _lowest(cards: int) -> int:
    """The lowest card of the set. Within a rank, suits come in the order of their aces."""
    rank = trailing_zeros(cards) & ~3
    cards &= 15 << rank
    return trailing_zeros((cards & _BLACK) or cards)


@kernel(inline=True)
def awaited(first_needed: int, lendable: int, home: int) -> int:
    """The cards `first_needed` in the tableau, and all that must get there before they can."""
    needed, before = first_needed, 0
    while needed != before:
        before = needed
        needed |= parents(needed & lendable) | (successors(needed & home) & home)
    return needed


@kernel
def list_steps(deal: Record, first: int, second: int, steps: Words) -> int:
    """Fill `steps` with each next position and its cost, and return how many there are."""
    # 1. Unpack.
    unmoved = first & ALL
    waste = (first >> WASTE_SHIFT) & 31
    redeals = first >> REDEALS_SHIFT
    home = home_cards(second)
    built = ALL & ~unmoved & ~home
    talon = unmoved & deal.talon_cards
    spaces = 7 - popcount(built & KINGS)
    bases = bottoms = 0
    for pile in range(7):
        height = popcount(unmoved & deal.pile_cards[pile])
        if height:
            spaces -= 1
            bases |= 1 << deal.piles[pile, height - 1]
            bottoms |= 1 << deal.piles[pile, 0]
    bases_to_move = bases & ~(bottoms & KINGS)

    # 2. Count free places: each pair of twins has as many as it has cards up and not built on.
    face_up = built | bases
    loads = (built << 4) & ALL
    loaded = with_twins(loads)
    free = (with_twins(face_up) & ~loaded) | (both_twins(face_up) & ~both_twins(loads))
    fitting = (free >> 4) | (KINGS if spaces else 0)
    playable = next_home(home)
    safe = safe_to_raise(home, deal.worry_back)

    # 3. Choose the moves: `rising` cards go home, `landing` cards go to the tableau.
    free_stock = deal.scoring != 0 and redeals == UNLIMITED
    open_talon = free_stock and deal.draw == 1
    rising = playable & ((face_up & free) | talon)
    landing = fitting & (bases_to_move | talon)
    returning = fitting & top_home(home) & ~safe if deal.worry_back else 0
    if returning or open_talon:
        movers = bases_to_move if open_talon else bases_to_move | talon
        needed = parents(movers) | with_twins(playable & face_up & loaded)
        needed = awaited(needed, talon | home, home)
        landing = (landing & (needed | bases if open_talon else ALL)) | (returning & needed)
    forced = rising & safe & (ALL if open_talon else face_up) & ~loaded

    # 4. Find the draws that bring each stock card to the top of the waste.
    size = 0
    for slot in range(deal.talon_size):
        steps[size, _TALON] = deal.talon[slot]
        size += (talon >> deal.talon[slot]) & 1
    if deal.draw == 1 and waste:
        forced |= rising & safe & (1 << steps[waste - 1, _TALON])
    if forced:
        rising = 1 << _lowest(forced)
        landing = 0

    count = draws = redealt = 0
    waiting = (rising | landing) & ~talon  # first the cards that need no draw
    top, seen = waste, 0
    while True:
        if not waiting:
            if not (rising | landing) & talon & ~seen:
                break
            if top and not (seen >> steps[top - 1, _TALON]) & 1:
                seen |= 1 << steps[top - 1, _TALON]
                waiting = (rising | landing) & (1 << steps[top - 1, _TALON])
                continue
            if top == size:
                if redealt or not redeals:
                    break
                top, redealt = 0, 1
            top = min(top + deal.draw, size)
            draws += 1
            continue
        card = _lowest(waiting)
        bit = 1 << card
        waiting ^= bit
        after = first & ~bit
        spent = 0
        if talon & bit:
            spent = redealt if redeals != UNLIMITED else 0
            after += (top - 1 - waste) << WASTE_SHIFT
            after -= spent << REDEALS_SHIFT
            if free_stock and ((top - 1) % deal.draw == 0 or top == size):
                after &= ~(31 << WASTE_SHIFT)  # as good as turned over
        link = card & ~1
        twin_built = (built >> (card ^ 1)) & 1
        one_higher = 1 << (HEIGHTS_SHIFT + 4 * suit_of(card))

        # 5. Go home. A child on this card first crosses to its twin, which is a move.
        if rising & bit:
            links, crossing = second + one_higher, 0
            if built & bit and not twin_built and card < 48:
                links &= ~(3 << link)
            if face_up & loaded & bit:
                child = trailing_zeros(built & children(bit))
                on_twin = (card ^ 1 ^ child) & CROSSED
                crossing = int(((second >> (child & ~1)) & 3) == (on_twin ^ CROSSED))
                links = (links & ~(3 << (child & ~1))) | (on_twin << (child & ~1))
            steps[count, FIRST], steps[count, SECOND] = after, links
            steps[count, COST] = spent if deal.scoring else 1 + draws + crossing
            count += 1

        # 6. Go to the tableau.
        if landing & bit:
            links = second - one_higher if home & bit else second
            if card < 48 and not twin_built:
                places = face_up & parents(bit)
                choice = EITHER if both_twins(places) else (trailing_zeros(places) ^ card) & 1
                links |= choice << link
            steps[count, FIRST], steps[count, SECOND] = after, links
            steps[count, COST] = spent if deal.scoring else 1 + draws
            count += 1

    if deal.scoring:  # crossing is free, so links are forgotten
        for step in range(count):
            steps[step, SECOND] &= -1 << HEIGHTS_SHIFT
    return count
