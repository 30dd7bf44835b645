"""Changing a state, and the index that finds its piles.

The state is the truth. `survey` builds the rest of the board from it, and must follow any change.
"""

from winnable.solvers.core.arrays import Record
from winnable.solvers.core.bits import wide
from winnable.solvers.core.kernel import kernel
from winnable.solvers.patience.building.state import (
    ALL_FACES,
    FIRST_STEP,
    FROM_RESERVE,
    FROM_WASTE,
    HOME,
    IN_CELL,
    IN_RESERVE,
    IN_TALON,
    LENDS,
    LENT,
    NO_CARD,
    PLACE,
    PLACES,
    RAISES,
    REDEALS,
    REDEALS_FIRST,
    ROW,
    SPACE,
    SUITS,
    TOP_STEP,
    TURNED,
    TURNED_SHIFT,
    WHOLE_PILES,
    WHOLE_SUITS,
    card_of,
    is_among,
    is_face_up,
    target_of,
    under,
)

SUIT_LENGTH = TOP_STEP + 1


@kernel(inline=True)
def _count_home(board: Record, face: int) -> None:
    layer = 0
    while (board.layers[layer] >> face) & 1:
        layer += 1
    board.layers[layer] |= 1 << face
    board.at_home += 1


@kernel(inline=True)
def _ready_faces(game: Record, board: Record) -> int:
    ready = 0
    for layer in range(game.copies):
        ready |= ((board.layers[layer] << SUITS) | FIRST_STEP) & ~board.layers[layer]
    return ready & ALL_FACES


@kernel(inline=True)
def foundation_tops(game: Record, board: Record) -> int:
    tops = 0
    for layer in range(game.copies):
        tops |= board.layers[layer] & ~(board.layers[layer] >> SUITS)
    return tops


@kernel
def survey(game: Record, board: Record) -> None:
    """Index the state."""
    for place in range(PLACES):
        board.over[place] = NO_CARD
    cards, home, count = game.cards, 0, 0
    for index in range(cards):
        card = (cards - 1 - index) & PLACE
        below = under(board, card)
        board.beside[card], board.over[below] = board.over[below], card
        home, count = home | ((below == HOME) << game.face[card]), count + (below == HOME)

    board.layers[0], board.at_home = home, count
    if game.copies > 1:
        for layer in range(len(board.layers)):
            board.layers[layer] = 0
        board.at_home, card = 0, wide(board.over[HOME])
        while card != NO_CARD:
            _count_home(board, wide(game.face[card]))
            card = wide(board.beside[card])
    board.ready = _ready_faces(game, board)
    board.free_cells, card = game.cells, board.over[IN_CELL]
    while card != NO_CARD:
        board.free_cells, card = board.free_cells - 1, board.beside[card]
    size, card = 0, board.over[IN_TALON]
    while card != NO_CARD:
        board.talon[size], size, card = card, size + 1, board.beside[card]
    board.talon_size = size

    dealing = game.rows and size > 0
    board.alike = game.symmetry and not dealing
    board.quiet = not (
        dealing
        or (game.refill == FROM_WASTE and size > 0)
        or (game.refill == FROM_RESERVE and board.over[IN_RESERVE] != NO_CARD)
    )
    spaces, foot = 0, NO_CARD
    for pile in range(game.piles):
        # A pile starts at its own foot, or else is the next of those that share the first.
        card = board.over[SPACE + pile]
        if card == NO_CARD:
            card = foot
        foot = NO_CARD if card == NO_CARD else board.beside[card]
        board.foot[pile], top = card, SPACE + pile
        spaces += card == NO_CARD
        while card != NO_CARD:
            board.pile[card], top, card = pile, card, board.over[card]
        board.top[pile] = top
    board.spaces = spaces


@kernel(inline=True)
def shift(board: Record, card: int, target: int) -> int:
    """Put a card, with any on it, on `target`. Turn up and return what it lay on."""
    below = under(board, card)
    board.state[card & PLACE] = target
    if below < SPACE:
        board.state[below] &= PLACE
    return below


@kernel
def apply(game: Record, board: Record, move: int) -> None:
    """Make a move in the state. Only a row needs the index."""
    card, extra = card_of(move), game.cards
    board.state[extra + LENT], board.uncovered = card + 1 if move & LENDS else 0, NO_CARD
    if move == ROW:
        for pile in range(min(game.piles, board.talon_size)):
            board.state[board.talon[pile]] = board.top[pile]
        return
    if card != NO_CARD:
        board.uncovered = shift(board, card, target_of(move))
    if card == NO_CARD or board.uncovered == IN_TALON:
        board.state[extra + TURNED] = move >> TURNED_SHIFT
        if move & REDEALS_FIRST and not game.unlimited:
            board.state[extra + REDEALS] -= 1
    elif move & RAISES:
        board.uncovered = shift(board, board.uncovered, HOME)


@kernel(inline=True)
def _suit_king(game: Record, board: Record, card: int) -> int:
    """The king of the face-up whole suit that ends in `card`, or NO_CARD."""
    if card >= SPACE or game.face[card] >= SUITS:
        return NO_CARD
    for _ in range(TOP_STEP):
        below = under(board, card)
        if not is_face_up(board, below) or game.face[below] != game.face[card] + SUITS:
            return NO_CARD
        card = below
    return card


@kernel(inline=True)
def _force_one(game: Record, board: Record) -> bool:
    """Lift off one suit, or refill one space, if the rules call for it."""
    if game.goal == WHOLE_SUITS:
        for pile in range(game.piles):
            card = wide(board.top[pile])
            if _suit_king(game, board, card) != NO_CARD:
                for _ in range(SUIT_LENGTH):
                    card = shift(board, card, HOME)
                return True
    card, turned = NO_CARD, wide(board.state[game.cards + TURNED])
    if board.spaces and game.refill == FROM_RESERVE:
        card = board.over[IN_RESERVE]
    elif board.spaces and game.refill == FROM_WASTE and board.talon_size:
        board.state[game.cards + TURNED] = max(turned - 1, 0)
        card = board.talon[max(turned - 1, 0)]
    if card == NO_CARD:
        return False
    pile = 0
    while board.foot[pile] != NO_CARD:
        pile += 1
    board.state[card] = SPACE if board.alike and not board.named else SPACE + pile
    return True


@kernel
def settle(game: Record, board: Record) -> bool:
    """Do what the rules do at once, and index the state. Return whether it changed."""
    changed = False
    while True:
        survey(game, board)
        renamed = False
        if board.alike and not board.named:
            for pile in range(1, game.piles):
                card = board.over[SPACE + pile]
                if card != NO_CARD:
                    board.state[card] -= pile
                    renamed = True
        if not (renamed or _force_one(game, board)):
            return changed
        changed = True


@kernel(inline=True)
def is_safe(game: Record, board: Record, card: int) -> bool:
    """Whether no win needs this card in the tableau, given what is home."""
    away, face = ~board.layers[game.copies - 1], game.face[card & PLACE]
    return not (game.needs[0, face] & away and game.needs[1, face] & away)


@kernel(inline=True)
def _raise_if_safe(game: Record, board: Record, card: int) -> bool:
    if not (is_among(game, card, board.ready) and is_safe(game, board, card)):
        return False
    _count_home(board, wide(game.face[card & PLACE]))
    board.ready = _ready_faces(game, board)
    board.raised[board.raised_count] = card
    board.raised_count += 1
    return True


@kernel
def raise_safe_cards(game: Record, board: Record) -> bool:
    """Send every safe card home, and list them in `raised`. Return whether there were any."""
    board.raised_count, before = 0, -1
    if not (game.safe_cards and board.quiet):
        return False
    while board.raised_count > before:
        before = board.raised_count
        for pile in range(game.piles):
            while board.top[pile] < SPACE and _raise_if_safe(game, board, wide(board.top[pile])):
                board.top[pile] = shift(board, wide(board.top[pile]), HOME)
        for place in range(IN_CELL, IN_TALON + game.safe_stock):
            card = wide(board.over[place])
            while card != NO_CARD:
                if under(board, card) == place:
                    if _raise_if_safe(game, board, card):
                        board.state[card] = HOME
                        if place == IN_TALON:
                            board.state[game.cards + TURNED] = 0
                    elif place == IN_RESERVE and game.stacked:
                        break
                card = wide(board.beside[card])
    if board.raised_count:
        survey(game, board)
    return bool(board.raised_count)


@kernel
def is_won(game: Record, board: Record) -> bool:
    if game.goal != WHOLE_PILES:
        return bool(board.at_home == game.cards)
    whole = 0
    for pile in range(game.piles):
        king = _suit_king(game, board, wide(board.top[pile]))
        whole += king != NO_CARD and king == board.foot[pile]
    return bool(whole * SUIT_LENGTH == game.cards)
