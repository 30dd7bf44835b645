"""The moves of a state that are worth searching, each with the cost of the state that it makes.

Where only single cards move, a run that can be carried through cells and spaces is a move too. A
*hasty* list leaves out splits of a run in one suit that seldom help: it proves no loss.
"""

from winnable.solvers.core.arrays import Record
from winnable.solvers.core.bits import trailing_zeros, wide
from winnable.solvers.core.kernel import kernel
from winnable.solvers.patience.building.board import foundation_tops, is_safe
from winnable.solvers.patience.building.costs import card_cost, cell_cost, talon_cost
from winnable.solvers.patience.building.state import (
    ALL_FACES,
    FOUNDATIONS,
    HOME,
    IN_CELL,
    IN_RESERVE,
    LENDS,
    LENT,
    LONGEST_RUNS,
    NO_CARD,
    NO_RUNS,
    PLACE,
    RAISES,
    REDEALS,
    REDEALS_FIRST,
    ROW,
    SPACE,
    SUIT_RUNS,
    SUITS,
    TURN,
    TURNED,
    TURNED_SHIFT,
    is_among,
    is_face_up,
    move_of,
    rests_on,
    under,
)

# Where a card may be sent: a bit for each pile, and these.
ANY_PILE = (1 << 32) - 1
TO_HOME, TO_CELL = 1 << 32, 1 << 33
ANYWHERE = ANY_PILE | TO_HOME | TO_CELL


@kernel(inline=True)
def _add(scores: Record, move: int, cost: int) -> None:
    scores.moves[scores.count], scores.costs[scores.count] = move, cost
    scores.count += 1


@kernel(inline=True)
def _targets(game: Record, board: Record, scores: Record, card: int, spaces: int) -> int:
    """Everywhere that this card fits, if it is free to go."""
    face = game.face[card & PLACE]
    targets = spaces if (game.fills >> face) & 1 else 0
    parents = game.parents[face] & scores.showing
    while parents:
        targets |= scores.piles[trailing_zeros(parents)]
        parents &= parents - 1
    if game.goal == FOUNDATIONS and (board.ready >> face) & 1:
        targets |= TO_HOME
    return targets | (TO_CELL if board.free_cells else 0)


@kernel
def _offer(
    game: Record,
    board: Record,
    weights: Record,
    scores: Record,
    move: int,
    targets: int,
    cost: int,
    room: int,
) -> None:
    """List a move to each target. `cost` and `room` are the state's with the card taken up."""
    card = move & PLACE
    if targets & TO_HOME:
        _add(scores, (move & ~LENDS) | move_of(0, HOME), cost + scores.room[room])
    if targets & TO_CELL:
        added = cell_cost(game, weights, card) + scores.room[room - 1]
        _add(scores, (move & ~LENDS) | move_of(0, IN_CELL), cost + added)
    piles = targets & ANY_PILE
    while piles:
        target = wide(board.top[trailing_zeros(piles)])
        piles &= piles - 1
        added = scores.room[room - (target >= SPACE)]
        moved, below, faces = card, target, scores.faces[target]
        while moved != NO_CARD:
            own, faces = card_cost(game, board, weights, moved, below, faces)
            added, below, moved = added + own, moved, wide(board.over[moved])
        if target >= SPACE and board.alike:
            target = SPACE
        _add(scores, move | move_of(0, target), cost + added)


@kernel(inline=True)
def _suit_length(game: Record, board: Record, card: int) -> int:
    """How many cards of one suit run down to `card` from beneath it, counting itself."""
    length = 1
    while rests_on(game, board, card, 1 << (game.face[card] + SUITS)):
        card, length = under(board, card), length + 1
    return length


@kernel(inline=True)
def _hasty_splits(game: Record, board: Record, card: int, targets: int, spaces: int) -> int:
    """Where a run in one suit is worth splitting to: a longer run, or a space before a row."""
    kept = targets & (TO_HOME | TO_CELL | (0 if board.quiet else spaces))
    piles, length = targets & ANY_PILE & ~spaces, _suit_length(game, board, card)
    while piles:
        top = wide(board.top[trailing_zeros(piles)])
        if game.face[top] == game.face[card] + SUITS and _suit_length(game, board, top) >= length:
            kept |= piles & -piles
        piles &= piles - 1
    return kept


@kernel(inline=True)
def _uncovering_cost(
    game: Record, board: Record, weights: Record, scores: Record, below: int
) -> int:
    if below >= SPACE:
        return 0
    face = game.face[below]
    return int(
        scores.cost[below]
        - weights.hidden * (not is_face_up(board, below))
        + weights.frees_ready * ((board.ready >> face) & 1)
        + weights.frees_child * (game.parents[face] & scores.showing != 0)
        + weights.frees_parent * (game.children[face] & scores.showing != 0)
    )


@kernel(inline=True)
def _pile_moves(
    game: Record,
    board: Record,
    weights: Record,
    scores: Record,
    pile: int,
    spaces: int,
    allowed: int,
    hasty: bool,
) -> None:
    card, room = wide(board.top[pile]), board.free_cells + board.spaces
    rest = scores.total - scores.cost[card]
    if board.uncovered < SPACE and board.pile[board.uncovered] == pile:
        rest += weights.digs
    carrying = game.runs == NO_RUNS and game.goal == FOUNDATIONS and board.quiet
    spare = room if game.fills == ALL_FACES else board.free_cells
    dealing, carried = game.rows and board.talon_size > 0, 0
    while True:
        below, face = under(board, card), game.face[card]
        built = rests_on(game, board, card, game.parents[face])
        joined = built if carrying else rests_on(game, board, card, game.carriers[face])
        targets = _targets(game, board, scores, card, spaces) & allowed & ~(1 << pile)
        cost = rest + weights.unbuilds * built
        if carried:
            targets &= ANY_PILE
        if below >= SPACE and board.alike:
            targets &= ~spaces
        if carrying:
            cost += weights.carries * carried
            if carried == spare and game.fills == ALL_FACES:
                targets &= ~spaces
        elif joined and game.runs == LONGEST_RUNS:
            targets &= ~ANY_PILE
        elif joined and game.runs == SUIT_RUNS and hasty:
            targets = _hasty_splits(game, board, card, targets, spaces)
        elif joined and game.whole_runs and not dealing:
            if targets & ANY_PILE and is_among(game, below, board.ready):
                deeper = under(board, below)
                raised = cost + _uncovering_cost(game, board, weights, scores, deeper)
                left = room + (deeper >= SPACE)
                _offer(
                    game, board, weights, scores, card | RAISES, targets & ANY_PILE, raised, left
                )
            targets &= ~ANY_PILE
        if targets:
            cost += _uncovering_cost(game, board, weights, scores, below)
            _offer(game, board, weights, scores, card, targets, cost, room + (below >= SPACE))
        if not joined or (carrying and carried == spare):
            return
        card, carried = below, carried + 1


@kernel(inline=True)
def _talon_moves(
    game: Record, board: Record, weights: Record, scores: Record, spaces: int, allowed: int
) -> None:
    """Take each card that draws can reach, by the fewest; or else only the waste's, and draw."""
    size, turned = board.talon_size, wide(board.state[game.cards + TURNED])
    room, draw = board.free_cells + board.spaces, game.draw
    rest = scores.total - talon_cost(weights, scores, size, turned)
    may_redeal = game.unlimited or board.state[game.cards + REDEALS] > 0
    lends = LENDS if game.late_loans and game.loose_stock and board.quiet else 0
    reached, flags = turned, 0
    while True:
        seen = flags and reached >= turned and (reached == size or (reached - turned) % draw == 0)
        if reached and not seen:
            card, left = wide(board.talon[reached - 1]), reached - 1
            targets = _targets(game, board, scores, card, spaces) & allowed
            if targets:
                cost = rest + talon_cost(weights, scores, size - 1, left)
                if game.unlimited and game.late_draws and (left % draw == 0 or left == size - 1):
                    left = 0  # the same cards can be reached from there
                move = card | flags | lends | (left << TURNED_SHIFT)
                _offer(game, board, weights, scores, move, targets, cost, room)
        if reached < size:
            reached = min(reached + draw, size)
        elif may_redeal and not flags:
            reached, flags = 0, REDEALS_FIRST
            rest += 0 if game.unlimited else weights.redeal
        else:
            return
        if not game.late_draws:
            cost = rest + talon_cost(weights, scores, size, reached) + scores.room[room]
            _add(scores, TURN | flags | (reached << TURNED_SHIFT), cost)
            return


@kernel(inline=True)
def _row_cost(game: Record, board: Record, weights: Record, scores: Record) -> int:
    cost, room = scores.total + weights.deals, board.free_cells + board.spaces
    for pile in range(min(game.piles, board.talon_size)):
        top = wide(board.top[pile])
        own, _ = card_cost(game, board, weights, wide(board.talon[pile]), top, scores.faces[top])
        cost, room = cost + own - weights.stock, room - (top >= SPACE)
    return int(cost + scores.room[room])


@kernel
def list_moves(game: Record, board: Record, weights: Record, scores: Record, hasty: bool) -> None:
    """Fill `scores` with the moves of an appraised state."""
    scores.count, spaces, room = 0, 0, board.free_cells + board.spaces
    for pile in range(game.piles):
        spaces |= (board.top[pile] >= SPACE) << pile
    if board.alike:
        spaces &= -spaces

    lent = wide(board.state[game.cards + LENT])
    allowed = 1 << board.pile[lent - 1] if lent else wide(ANYWHERE)

    for pile in range(game.piles):
        if board.top[pile] < SPACE:
            _pile_moves(game, board, weights, scores, pile, spaces, allowed, hasty)
    for place in range(IN_CELL, IN_RESERVE + 1):
        card = wide(board.over[place])
        lends = place == IN_RESERVE and not game.stacked and game.late_loans and board.quiet
        while card != NO_CARD:
            targets = _targets(game, board, scores, card, spaces) & allowed
            cost, left = scores.total - weights.reserve, room
            if place == IN_CELL:
                targets &= ~TO_CELL
                cost, left = scores.total - cell_cost(game, weights, card), room + 1
            if targets:
                _offer(game, board, weights, scores, card | (LENDS * lends), targets, cost, left)
            card = NO_CARD if place == IN_RESERVE and game.stacked else wide(board.beside[card])

    if game.worry_back:
        tops, card = foundation_tops(game, board), wide(board.over[HOME])
        while tops:
            if is_among(game, card, tops):
                tops ^= 1 << game.face[card]
                targets = _targets(game, board, scores, card, spaces) & allowed & ANY_PILE
                if targets and not (game.safe_cards and board.quiet and is_safe(game, board, card)):
                    _offer(game, board, weights, scores, card, targets, scores.total, room)
            card = wide(board.beside[card])

    if board.talon_size and not game.rows:
        _talon_moves(game, board, weights, scores, spaces, allowed)
    elif board.talon_size and (game.deal_on_spaces or not board.spaces):
        _add(scores, wide(ROW), _row_cost(game, board, weights, scores))
