"""The bitboard move generator, for every variant. `rules` is a set of the flags in board.py."""

from winnable.solvers.checkers.board import (
    BOARD,
    BY_A_KING,
    CROWNS_IN_PASSING,
    EARLIEST_KING,
    ENDS_AS_KING,
    FLYING_KINGS,
    LAST_ROW,
    MEN_CAPTURE_BACKWARDS,
    MEN_SPARE_KINGS,
    MOST_KINGS,
    MOST_PIECES,
    destination_of,
    origin_of,
    step,
    theirs,
    vacant,
)
from winnable.solvers.core.arrays import Words
from winnable.solvers.core.bits import popcount, trailing_zeros
from winnable.solvers.core.kernel import kernel

MAX_MOVES = 1024  # several times the most that a search for crowded positions could find
ROOM = MAX_MOVES + 128  # what one call may write: the moves, then a stack of unfinished captures

# An unfinished capture also notes which of its victims were kings, the first in the highest bit.
_ORDER_SHIFT = 11
_ORDER = 0xFFF << _ORDER_SHIFT
_DESTINATION = 31 << 5
_RANKED = MOST_PIECES | BY_A_KING | MOST_KINGS | EARLIEST_KING


@kernel(inline=True)
def _jumpers_towards(direction: int, prey: int, empty: int, flying: bool) -> int:
    """The squares from which a piece could capture in this direction."""
    back = 3 - direction
    found = step(back, step(back, empty) & prey)
    if flying:
        further = found & empty
        while further:
            further = step(back, further)
            found |= further
            further &= empty
    return found


@kernel(inline=True)
def _king_jumpers(prey: int, empty: int, flying: bool) -> int:
    return (
        _jumpers_towards(0, prey, empty, flying)
        | _jumpers_towards(1, prey, empty, flying)
        | _jumpers_towards(2, prey, empty, flying)
        | _jumpers_towards(3, prey, empty, flying)
    )


@kernel(inline=True)
def jumpers(men: int, kings: int, rules: int) -> int:
    """The mover's pieces that can capture."""
    empty, enemy = vacant(men, kings), theirs(men | kings)
    prey = theirs(men) if rules & MEN_SPARE_KINGS else enemy
    found = _jumpers_towards(0, prey, empty, False) | _jumpers_towards(1, prey, empty, False)
    if rules & MEN_CAPTURE_BACKWARDS:
        found |= _jumpers_towards(2, prey, empty, False) | _jumpers_towards(3, prey, empty, False)
    found &= men
    if kings & BOARD:
        found |= kings & _king_jumpers(enemy, empty, (rules & FLYING_KINGS) != 0)
    return found


@kernel(inline=True)
def can_step(men: int, kings: int) -> bool:
    pieces = men | kings
    reach = step(0, pieces) | step(1, pieces) | step(2, kings) | step(3, kings)
    return (reach & vacant(men, kings)) != 0


@kernel(inline=True)
def count_steps(men: int, kings: int, rules: int) -> int:
    """How many moves `steps` would write."""
    empty = vacant(men, kings)
    count = popcount(step(0, men) & empty) + popcount(step(1, men) & empty)
    if kings & BOARD:
        for direction in range(4):
            reached = step(direction, kings) & empty
            count += popcount(reached)
            while rules & FLYING_KINGS and reached:
                reached = step(direction, reached) & empty
                count += popcount(reached)
    return count


@kernel(inline=True)
def count_plain_captures(men: int, kings: int, rules: int, movers: int) -> int:
    """How many moves `captures` would write, if each is one forward jump by a man; otherwise 0."""
    if movers & kings or rules & (MEN_CAPTURE_BACKWARDS | MEN_SPARE_KINGS | MOST_KINGS):
        return 0
    empty, prey = vacant(men, kings), theirs(men | kings)
    left, right = step(0, step(0, movers) & prey) & empty, step(1, step(1, movers) & prey) & empty
    onward = _jumpers_towards(0, prey, empty, False) | _jumpers_towards(1, prey, empty, False)
    return 0 if (left | right) & onward else popcount(left) + popcount(right)


@kernel(inline=True)
def _steps_towards(
    direction: int, movers: int, kings: int, empty: int, out: Words, end: int
) -> int:
    origins, destinations = movers & step(3 - direction, empty), step(direction, movers) & empty
    while origins:  # a step keeps squares in order, so the two sets pair up
        origin, destination = trailing_zeros(origins), trailing_zeros(destinations)
        king = ((kings >> origin) | (LAST_ROW >> destination)) & 1
        out[end] = origin | (destination << 5) | (king << 10)
        end += 1
        origins &= origins - 1
        destinations &= destinations - 1
    return end


@kernel(inline=True)
def steps(men: int, kings: int, rules: int, out: Words, end: int) -> int:
    """Write the moves that capture nothing from `out[end]` on, and return their end."""
    empty, own_kings = vacant(men, kings), kings & BOARD
    short_kings = 0 if rules & FLYING_KINGS else own_kings
    end = _steps_towards(0, men | short_kings, short_kings, empty, out, end)
    end = _steps_towards(1, men | short_kings, short_kings, empty, out, end)
    if short_kings:
        end = _steps_towards(2, short_kings, short_kings, empty, out, end)
        return _steps_towards(3, short_kings, short_kings, empty, out, end)
    while own_kings:
        origin = trailing_zeros(own_kings)
        own_kings &= own_kings - 1
        for direction in range(4):
            square = step(direction, 1 << origin) & empty
            while square:
                out[end] = origin | (trailing_zeros(square) << 5) | ENDS_AS_KING
                end += 1
                square = step(direction, square) & empty
    return end


@kernel(inline=True)
def _rank(capture: int, kings: int, rules: int) -> int:
    """Only the captures of the highest rank are legal."""
    rank = 0
    if rules & MOST_PIECES:
        rank |= popcount(theirs(capture)) << 17
    if rules & BY_A_KING:
        rank |= ((kings >> origin_of(capture)) & 1) << 16
    if rules & MOST_KINGS:
        rank |= popcount(theirs(capture & kings)) << 12
    if rules & EARLIEST_KING:
        rank |= (capture & _ORDER) >> _ORDER_SHIFT
    return rank


@kernel(inline=True)
def _taking(capture: int, victim: int, kings: int) -> int:
    """A capture with one more victim, and no destination yet."""
    order = ((capture & _ORDER) << 1) | (((theirs(kings) & victim) != 0) << _ORDER_SHIFT)
    return (capture & ~(_ORDER | _DESTINATION)) | order | (victim << 32)


@kernel(inline=True)
def _short_jump(
    direction: int,
    capture: int,
    kings: int,
    prey: int,
    empty: int,
    rules: int,
    out: Words,
    top: int,
) -> int:
    """Always writes, and moves the top only if the jump is there, to spare a branch."""
    victim = step(direction, 1 << destination_of(capture)) & prey
    landing = step(direction, victim) & empty
    crowned = ((rules & CROWNS_IN_PASSING) != 0) & ((landing & LAST_ROW) != 0)
    out[top] = _taking(capture, victim, kings) | (trailing_zeros(landing) << 5) | (crowned << 10)
    return top + (landing != 0)


@kernel
def _flying_jumps(capture: int, kings: int, prey: int, empty: int, out: Words, top: int) -> int:
    for direction in range(4):
        victim = step(direction, 1 << destination_of(capture))
        while victim & empty:
            victim = step(direction, victim)
        landings = square = step(direction, victim & prey) & empty
        if not landings:
            continue
        while square:
            square = step(direction, square) & empty
            landings |= square
        onward = landings & _king_jumpers(prey ^ victim, empty, True)
        if onward:
            landings = onward
        while landings:
            out[top] = _taking(capture, victim, kings) | (trailing_zeros(landings) << 5)
            top += 1
            landings &= landings - 1
    return top


@kernel
def captures(men: int, kings: int, rules: int, movers: int, out: Words, first: int) -> int:
    """Write the captures of `movers`, the jumpers, from `out[first]` on, and return their end."""
    end, best_rank = first, 0
    bottom = top = first + MAX_MOVES
    while movers:
        origin = trailing_zeros(movers)
        movers &= movers - 1
        out[top] = origin | (origin << 5) | (((kings >> origin) & 1) << 10)
        top += 1
    while top > bottom:
        top -= 1
        capture = out[top]
        here, king = 1 << destination_of(capture), (capture & ENDS_AS_KING) != 0
        empty = vacant(men, kings) | (1 << origin_of(capture))
        prey = theirs((men if rules & MEN_SPARE_KINGS and not king else men | kings) & ~capture)

        # 1. Put each way of adding a jump on the stack.
        before = top
        if king and rules & FLYING_KINGS:
            top = _flying_jumps(capture, kings, prey, empty, out, top)
        else:
            top = _short_jump(0, capture, kings, prey, empty, rules, out, top)
            top = _short_jump(1, capture, kings, prey, empty, rules, out, top)
            if king or rules & MEN_CAPTURE_BACKWARDS:
                top = _short_jump(2, capture, kings, prey, empty, rules, out, top)
                top = _short_jump(3, capture, kings, prey, empty, rules, out, top)
        if top > before:
            continue

        # 2. The capture is over. Keep it unless it is outranked or another route has found it.
        if rules & _RANKED:
            rank = _rank(capture, kings, rules)
            if rank < best_rank:
                continue
            if rank > best_rank:
                end, best_rank = first, rank
        move = (capture & ~_ORDER) | (ENDS_AS_KING if here & LAST_ROW else 0)
        out[end] = move
        seen = first
        while out[seen] != move:
            seen += 1
        end += seen == end
    return end


@kernel
def generate(men: int, kings: int, rules: int, out: Words, first: int) -> int:
    """Write the legal moves from `out[first]` on, and return their end."""
    movers = jumpers(men, kings, rules)
    if movers:
        return captures(men, kings, rules, movers, out, first)
    return steps(men, kings, rules, out, first)
