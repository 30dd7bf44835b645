"""From the states that a search won through to a plan: which card goes where, in order.

The search raises and worries back cards freely. Only the order in which cards leave the stock and
their dealt places is kept, and the shifts are chosen afresh to build few cards.
"""

from winnable.solvers.core.arrays import Record, Records
from winnable.solvers.core.bits import trailing_zeros, wide
from winnable.solvers.core.kernel import kernel
from winnable.solvers.klondike.cardsets import ALL, next_home, placeable, uncovered
from winnable.solvers.klondike.movelist import CARD, KEY
from winnable.solvers.klondike.moves import exact_moves, shifts
from winnable.solvers.klondike.pruning import safe_cards, settle
from winnable.solvers.klondike.state import (
    HOME_SHIFT,
    base_cards,
    home_cards,
    home_step,
    leave_step,
    moved_cards,
    stock_cards,
    stock_places,
)

GOES_HOME = 64  # a step of a plan is a card's bit number, plus this unless the card is built

# The other columns of `moves.found`, as `cheap_plan` uses them.
_COST, _BEFORE = 1, 2


@kernel
def trail_of_nodes(deal: Record, moves: Record, nodes: Records, last: int) -> int:
    """Write to `moves.trail` the moves that led to node `last`, and return their number."""
    count, index = 0, last
    while index:
        count, index = count + 1, wide(nodes[index].parent)
    for step in range(count - 1, -1, -1):
        goal, last = nodes[last].key, wide(nodes[last].parent)
        for move in range(exact_moves(deal, moves, nodes[last].key, nodes[last].reach)):
            key, card = moves.found[move, KEY], moves.found[move, CARD]
            if not card & ~moved_cards(deal, goal) and settle(deal, key, wide(-1)) == goal:
                moves.trail[step, KEY], moves.trail[step, CARD] = key, card
                break
    return count


@kernel(inline=True)
def _order_move(deal: Record, moves: Record, count: int, key: int, after: int, last: int) -> int:
    """Note the cards that leave in one move: its late builds as they can be made, then `last`."""
    home, goal = home_cards(after) & ~last, moved_cards(deal, after)
    while goal != moved_cards(deal, key):
        bases, built = base_cards(deal, key), moved_cards(deal, key) & ~home
        cards = goal & bases & (uncovered(bases, built) >> 4) & ~last or last
        last &= ~cards
        if not cards:  # the referee will refuse the line
            break
        moves.order[count] = cards & -cards
        count, key = count + 1, key - leave_step(deal, cards)
    return count


@kernel
def leaving_order(deal: Record, moves: Record, steps: int) -> int:
    """Note in `moves.order` the cards as they leave along `moves.trail`. Return their number."""
    count, key = 0, deal.key
    for step in range(steps + 1):
        after = settle(deal, key, wide(1))
        while after != key:
            tops = base_cards(deal, key) | stock_cards(deal, stock_places(key))
            moves.order[count] = tops & moved_cards(deal, after)
            count += moves.order[count] != 0
            key, after = after, settle(deal, after, wide(1))
        if step < steps:
            after = moves.trail[step, KEY]
            count = _order_move(deal, moves, count, key, after, moves.trail[step, CARD])
            key = after
    return count


@kernel
def _offer(moves: Record, count: int, key: int, cost: int, before: int) -> int:
    """Keep the cheapest way to `key`. Return the number of entries, negated if none changed."""
    entry = moves.seen[(key >> HOME_SHIFT) & 0xFFFF] - moves.stamp - 1
    if entry < 0 or moves.found[entry, KEY] != key:
        entry, count = count, count + 1
        moves.seen[(key >> HOME_SHIFT) & 0xFFFF] = moves.stamp + count
    elif cost >= moves.found[entry, _COST]:
        return -count
    moves.found[entry, KEY], moves.found[entry, _COST] = key, cost
    moves.found[entry, _BEFORE] = before
    return count


@kernel
def _plan(deal: Record, moves: Record, key: int, cards: int, hasty: int) -> int:
    """Each layer holds the arrangements met after so many cards have left.

    hasty: worry back only while the next card has nowhere to go. If that loses the win, the plan
    has no steps.
    """
    first = wide(0)
    count = _offer(moves, first, key, first, first - 1)
    for layer in range(cards + 1):
        # 1. Shift cards until no arrangement can be had more cheaply.
        entry = first
        while entry < count:
            key, cost = moves.found[entry, KEY], moves.found[entry, _COST]
            home, bases = home_cards(key), base_cards(deal, key)
            built = moved_cards(deal, key) ^ home
            free = uncovered(bases, built)
            room = placeable(bases, built, free)
            ready = room | (next_home(home) & (free | ~bases))
            choice = shifts(deal, home, built, free, room)
            if hasty and (layer == cards or moves.order[layer] & ready):
                choice &= built
            safe = choice & built & safe_cards(deal, home)
            choice = safe & -safe or choice
            moves.is_passing[entry] = safe != 0
            resume = entry + 1
            while choice:
                card = choice & -choice
                choice ^= card
                down = wide((card & home) != 0)
                after = key + (1 - 2 * down) * home_step(card)
                total = _offer(moves, count, after, cost + down, entry)
                if total == count:
                    resume = first
                count = abs(total)
            entry = resume
        if layer == cards:
            break

        # 2. Let the next card leave.
        card, stop = moves.order[layer], count
        for entry in range(first, stop):
            key, cost = moves.found[entry, KEY], moves.found[entry, _COST]
            home, bases = home_cards(key), base_cards(deal, key)
            built = moved_cards(deal, key) ^ home
            free = uncovered(bases, built)
            key -= leave_step(deal, card)
            if moves.is_passing[entry]:
                continue
            if card & next_home(home) & (free | ~bases):
                count = abs(_offer(moves, count, key + home_step(card), cost, entry))
            if card & placeable(bases, built, free):
                count = abs(_offer(moves, count, key, cost + 1, entry))
        first = stop

    entry = -1
    for candidate in range(first, count):
        if home_cards(moves.found[candidate, KEY]) == ALL:
            entry = candidate
    moves.stamp += count
    steps = 0
    while entry > 0:
        after, entry = moves.found[entry, KEY], moves.found[entry, _BEFORE]
        key = moves.found[entry, KEY]
        card = home_cards(after) ^ home_cards(key)
        if moved_cards(deal, after) != moved_cards(deal, key):
            cards -= 1
            card = moves.order[cards]
        moves.plan[steps] = trailing_zeros(card) + GOES_HOME * ((card & home_cards(after)) != 0)
        steps += 1
    return steps


@kernel(inline=True)
def cheap_plan(deal: Record, moves: Record, key: int, cards: int) -> int:
    """Write to `moves.plan`, last step first, a win in which `cards` leave in `moves.order`.

    Returns its number of steps.
    """
    return _plan(deal, moves, key, cards, wide(True)) or _plan(deal, moves, key, cards, wide(False))
