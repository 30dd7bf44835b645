"""A depth-first search of the last pass without worrying back, which learns why states are lost.

A loss comes with its *culprits*: the moved cards that matter to it. It would be a loss even if
every other moved card were a *ghost*, which takes no room and is both a parent and home. A move
whose card is no culprit in what follows was not the mistake, so the other moves need not be tried.
docs/pruning.md has the argument.
"""

import numpy as np

from winnable.solvers.core.arrays import Record, Records
from winnable.solvers.core.bits import trailing_zeros, wide
from winnable.solvers.core.kernel import kernel
from winnable.solvers.klondike.arrangement import and_higher, and_lower
from winnable.solvers.klondike.cardsets import (
    ALL,
    children,
    next_home,
    placeable,
    successors,
    twins,
    uncovered,
)
from winnable.solvers.klondike.deadends import add_dead_end, find
from winnable.solvers.klondike.lastpass import NOT_STUCK, in_the_way, is_last_pass, why_stuck
from winnable.solvers.klondike.pruning import BACKJUMP, safe_cards, settle
from winnable.solvers.klondike.relaxation import Relaxed
from winnable.solvers.klondike.search import FULL, LOST, PAUSED, WON
from winnable.solvers.klondike.state import (
    STOCK_PLACES,
    STOCK_SHIFT,
    UNMOVED,
    base_cards,
    home_cards,
    home_step,
    leave_step,
    moved_cards,
    stock_places,
)
from winnable.solvers.klondike.stock import reach_after

OPEN = -1  # in place of culprits: the state is not known to be lost
MOST_DEPTH = 2 * 52 + 2  # each card leaves once, and is raised at most once

FRAME = np.dtype(
    [
        ("card", np.int64),  # that has just moved
        ("unsettled", np.int64),  # the key after that
        ("key", np.int64),
        ("reach", np.int64),
        ("home", np.int64),
        ("built", np.int64),
        ("free", np.int64),
        ("room", np.int64),
        ("bases", np.int64),  # that can move, and have not been tried
        ("places", np.int64),  # of the stock, not yet tried
        ("raised", np.int64),  # cards whose going home has been looked into
        ("waiting", np.int64),  # bases and stock cards that would move if ghosts let them
        ("culprits", np.int64),
    ]
)
DIVE = np.dtype([("depth", np.int64), ("frames", FRAME, MOST_DEPTH)])


@kernel(inline=True)
def can_dive(deal: Record, reach: int) -> bool:
    return bool(deal.prunings & BACKJUMP and not deal.worry_back and is_last_pass(deal, reach))


@kernel(inline=True)
def _set_move(frame: Record, card: int, key: int, reach: int) -> None:
    frame.card, frame.unsettled, frame.reach = card, key, reach


@kernel(inline=True)
def start_dive(dive: Record, key: int, reach: int) -> None:
    dive.depth = 0
    _set_move(dive.frames[0], dive.depth, key, reach)


@kernel(inline=True)
def _enter(deal: Record, frame: Record, known: Record, ends: Records) -> int:
    """The culprits, if the frame's state is lost at sight. If not, set up its moves."""
    key, home = frame.key, home_cards(frame.key)
    frame.home, frame.built = home, moved_cards(deal, key) ^ home
    frame.reach &= stock_places(key)
    index = find(known, ends, key & UNMOVED, frame.built, home, STOCK_PLACES ^ frame.reach)
    if index:
        return int(ends[index].held | ends[index].pinned)
    # A move in the tableau seldom sticks the playout, and its children will show it if so.
    if not frame.card & ~deal.talon_cards:
        culprits = why_stuck(deal, key, frame.reach)
        if culprits != NOT_STUCK:
            return _remember(deal, frame, known, ends, culprits)
    bases = base_cards(deal, key)
    frame.free = uncovered(bases, frame.built)
    frame.room = placeable(bases, frame.built, frame.free)
    frame.bases = bases & (frame.room | (frame.free & next_home(home)))
    frame.places, frame.waiting = frame.reach, bases
    frame.raised = frame.culprits = 0
    return OPEN


@kernel(inline=True)
def _remember(deal: Record, frame: Record, known: Record, ends: Records, culprits: int) -> int:
    """Keep the loss as a dead end: built culprits as its held cards, and those home as pinned."""
    built = culprits & frame.built
    home = culprits & frame.home & ~safe_cards(deal, frame.home)
    add_dead_end(known, ends, Relaxed(frame.key & UNMOVED, built, home, STOCK_PLACES ^ frame.reach))
    return int(built | home)


@kernel(inline=True)
def _next_move(deal: Record, frame: Record, child: Record) -> bool:
    """Write the frame's next move into `child`. When none is left, its culprits are complete."""
    key, home, built, room = frame.key, frame.home, frame.built, frame.room
    needed = next_home(home)

    # 1. A base is built if it can be, since it can still be raised.
    card = frame.bases & -frame.bases
    if card:
        frame.bases ^= card
        after = key - leave_step(deal, card) + (0 if card & room else home_step(card))
        _set_move(child, card, after, frame.reach)
        return True

    # 2. So is a stock card, unless it is safe.
    while frame.places:
        place = frame.places & -frame.places
        frame.places ^= place
        card = 1 << deal.talon[trailing_zeros(place)]
        if card & (room | needed):
            stays = card & room & ~(needed & safe_cards(deal, home))
            after = key - (place << STOCK_SHIFT) + (0 if stays else home_step(card))
            _set_move(child, card, after, reach_after(deal, stock_places(key), frame.reach, place))
            return True
        frame.waiting |= card

    # 3. A built card is raised only if it keeps a waiting card or a culprit from home.
    frame.culprits |= in_the_way(frame.waiting & ~room, built, home)
    in_line = ~successors(and_higher(ALL ^ built ^ home))  # all lower cards have moved
    face_up = base_cards(deal, key) | built
    while True:
        held_up = (frame.waiting | (frame.culprits & built)) & in_line
        cards = and_lower(held_up) & needed & face_up & ~frame.raised
        if not cards:
            return False
        card = cards & -cards
        frame.raised |= card
        if not card & frame.free:
            frame.culprits |= ((card | children(card)) & built) | (twins(card) & home)
        elif card & built:
            _set_move(child, card, key + home_step(card), frame.reach)
            return True


@kernel(inline=True)
def _settles(deal: Record, frame: Record, card: int, culprits: int) -> bool:
    """Take in the loss after a move. Return whether its culprits alone lose the frame's state."""
    if culprits & card:
        frame.waiting |= card & ~frame.built
    else:
        place = 0 if card & frame.built else leave_step(deal, card) >> STOCK_SHIFT
        if not frame.reach & (place - 1) or not place:
            return True
        frame.places = 0  # drawing as far as this card loses, but the earlier moves had their own
    frame.culprits |= culprits
    return False


@kernel
def run_dive(
    deal: Record, dive: Record, search: Record, known: Record, ends: Records, until: int
) -> int:
    """Search on until the outcome is known, `ends` is full, or `until` nodes have been counted."""
    frames, depth = dive.frames, dive.depth
    while True:
        # 1. Look at a new state.
        dive.depth, frame = depth, frames[np.uint64(depth)]
        if search.nodes >= until:
            return PAUSED
        if known.count + MOST_DEPTH + 1 >= len(ends):
            return FULL
        search.nodes += 1
        frame.key = settle(deal, frame.unsettled, wide(-1))
        if not frame.key & UNMOVED:
            return WON
        culprits = _enter(deal, frame, known, ends)

        # 2. Go back until some state has a move worth trying.
        while True:
            if culprits == OPEN:
                if _next_move(deal, frame, frames[np.uint64(depth + 1)]):
                    break
                culprits = _remember(deal, frame, known, ends, frame.culprits)
            if depth == 0:
                return LOST
            culprits &= ~(frame.home & safe_cards(deal, frame.home))
            card = frame.card
            depth -= 1
            frame = frames[np.uint64(depth)]
            if _settles(deal, frame, card, culprits):
                culprits = _remember(deal, frame, known, ends, culprits)
            else:
                culprits = OPEN
        depth += 1
