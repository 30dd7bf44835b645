"""The moves that a player weighs, and their effect on a state.

A move is a card's code, plus TO_HOME unless it goes to the tableau. Taking a talon card includes
the draws that reach it, if they show nothing new. TURN draws until something new does show.
A move that can wait at no cost is left out until it has a use.
"""

from winnable.solvers.core.arrays import Bytes, Ints, Record
from winnable.solvers.core.bits import trailing_zeros, wide
from winnable.solvers.core.kernel import kernel
from winnable.solvers.klondike.cardsets import (
    KINGS,
    children,
    next_home,
    parents,
    safe_to_raise,
    successors,
    top_home,
    twins,
    with_twins,
)
from winnable.solvers.klondike.fair.state import (
    NO_CARD,
    SETTLED,
    SPACES,
    TALON,
    UNLIMITED,
    UNSEEN,
    covering_cards,
    free_classes,
    is_aligned,
    talon_cards,
    turn_up,
)

CARD_BITS = 63
TO_HOME = 64
NEXT_PASS = 128  # the waste is turned over on the way
TURN = NO_CARD  # with the cursor after its last draw from bit 8, and before that draw from bit 16
MAX_MOVES = 64

_LENDING_DEPTH = 12  # the longest chain of cards that is laid only to carry another


@kernel(inline=True)
def _shown(state: Record, cursor: int, stop: int) -> int:
    return stop - cursor if state.fan else 1


@kernel
def walk_talon(state: Record) -> tuple[int, int, int]:
    """The cards reached in this pass, those reached only in the next, and the TURN move or 0."""
    cursor, size = wide(state.cursor), wide(state.size)
    now = 1 << wide(state.talon[cursor - 1]) if cursor else 0
    later = 0
    for redeal in range(2 if state.redeals and cursor else 1):
        while cursor < size:
            stop = min(cursor + state.draw, size)
            if state.blind:
                for index in range(stop - _shown(state, cursor, stop), stop):
                    if state.talon[index] >= UNSEEN:
                        turn = TURN | (redeal * NEXT_PASS) | (stop << 8) | (cursor << 16)
                        return now, later & ~now, turn
            if redeal:
                later |= 1 << wide(state.talon[stop - 1])
            else:
                now |= 1 << wide(state.talon[stop - 1])
            cursor = stop
        cursor = 0
    return now, later & ~now, 0


@kernel(inline=True)
def _list(moves: Ints, count: int, cards: int, flags: int, later: int) -> int:
    while cards:
        card = trailing_zeros(cards)
        cards &= cards - 1
        moves[count] = card | flags | (((later >> card) & 1) * NEXT_PASS)
        count += 1
    return count


@kernel
def list_moves(state: Record, moves: Ints) -> int:
    """Write the moves worth weighing, and count them. A move that cannot hurt stands alone."""
    return _weigh(state, moves, True)


@kernel
def list_alternatives(state: Record, moves: Ints) -> int:
    """Like `list_moves`, but a safe move to a foundation does not hide the others."""
    return _weigh(state, moves, False)


@kernel(inline=True)
def _weigh(state: Record, moves: Ints, forcing: bool) -> int:
    now, later, turn = walk_talon(state)
    if turn and is_aligned(state):
        moves[0] = turn
        return 1
    free, talon, reached = free_classes(state), talon_cards(state), now | later
    fitting, homing = free >> 4, next_home(state.home)
    at_hand = state.draw == 1 and state.redeals == UNLIMITED  # the talon's order means nothing

    forced = state.up & free
    if at_hand:
        forced |= reached
    elif state.draw == 1 and state.cursor:
        forced |= 1 << wide(state.talon[state.cursor - 1])
    safe = safe_to_raise(state.home, state.worry_back)
    forced &= homing & safe
    if forced and forcing:
        return _list(moves, 0, forced & -forced, TO_HOME, later)

    # Classes worth laying on the tableau: to carry a card, or to take the run off a due twin.
    covering = covering_cards(state)
    lenders = talon | (state.home if state.worry_back else 0)
    wanted = (
        parents(state.bases | (0 if at_hand else talon)) | with_twins(homing & state.up)
    ) & ~free
    for _ in range(_LENDING_DEPTH):
        more = (parents(wanted & lenders) & ~free) | (successors(wanted & state.home) & state.home)
        if (more & ~wanted) == 0:
            break
        wanted |= more

    laid = covering | (reached & wanted if at_hand and state.unseen else reached)
    if not free & SPACES and KINGS & (covering | talon | (lenders & wanted)):
        laid |= state.bases
    if state.worry_back:
        tops = top_home(state.home) & wanted & fitting
        laid |= tops & ~safe
    sent = state.up & free & homing
    if not state.money:
        # Cards whose going lets the next one follow, or frees their place or the card beneath.
        useful = state.bases | KINGS | twins(state.bases | lenders) | children(homing)
        cards = sent & ~useful
        while cards:
            if not successors(cards & -cards) & ~state.unseen:
                sent ^= cards & -cards
            cards &= cards - 1
    count = _list(moves, 0, sent | (reached & homing), TO_HOME, later)
    count = _list(moves, count, laid & fitting, 0, later)
    if turn:
        moves[count] = turn
        count += 1
    return count


@kernel
def make_move(state: Record, move: int) -> None:
    """Play a move. If it shows a new card, `state.pending` says where."""
    card = move & CARD_BITS
    if move & NEXT_PASS and state.redeals != UNLIMITED:
        state.redeals -= 1
    if card == TURN:
        state.cursor = (move >> 8) & 0xFF
        state.shown = _shown(state, move >> 16, (move >> 8) & 0xFF)
        state.pending = TALON
        return
    bit = 1 << card
    if state.bases & bit:
        state.bases ^= bit
        for pile in range(7):
            if state.base[pile] == card:
                state.base[pile] = NO_CARD
                state.pending = pile if state.down[pile] else SETTLED
    elif not (state.up | state.home) & bit:
        _take(state, card)
    if move & TO_HOME:
        state.up &= ~bit
        state.home |= bit
    else:
        state.up |= bit
        state.home &= ~bit


@kernel(inline=True)
def _take(state: Record, card: int) -> None:
    place = 0
    while state.talon[place] != card:
        place += 1
    state.size -= 1
    for index in range(place, state.size):
        state.talon[index] = state.talon[index + 1]
    state.talon[state.size] = 0
    state.cursor = place
    if place and state.talon[place - 1] >= UNSEEN:
        state.pending = TALON
        state.shown = 1
    elif state.blind == 0 and is_aligned(state):
        state.cursor = 0


@kernel
def preview(state: Record, hidden: Bytes) -> None:
    """Turn through the stock for as long as that shows new cards at no cost."""
    while state.blind and is_aligned(state):
        turn = walk_talon(state)[2]
        if not turn:
            break
        make_move(state, turn)
        turn_up(state, hidden)
