"""How far a state looks from a win: a weighted sum of its features, which only orders the search.

A weight packs two numbers, so that one sum gives a state both its level and its priority.
"""

import numpy as np

from winnable.rules.patience.rules import MAX_CARDS, MAX_CELLS, MAX_PILES
from winnable.solvers.core.arrays import Record
from winnable.solvers.core.bits import popcount, wide
from winnable.solvers.core.kernel import kernel
from winnable.solvers.patience.building.state import (
    FACE_DOWN,
    FACES,
    IN_CELL,
    IN_RESERVE,
    NO_CARD,
    ONE_SUIT,
    PLACE,
    PLACES,
    REDEALS,
    SPACE,
    SUITS,
    TOP_STEP,
    TURNED,
)

LEVEL_SHIFT = 32
FEATURES = (
    # For each card in the tableau
    "table",
    "hidden",
    "foot",  # it is the lowest of its pile
    "low_foot",  # times its ranks below the king
    "misfit",  # it is not built on a face-up card
    "high_misfit",  # times its ranks above the ace
    "first_misfit",  # and is the first such in its pile
    "rise",  # and lies directly on a card that is no higher
    "over_parent",  # and covers a card that it could be built on
    "lower_count",  # times the lower cards that it covers
    "off_suit",  # it is built on another suit
    "over_lower",  # it covers a lower card
    "over_suit",  # it covers a lower card of its suit
    "over_ready",  # times the cards that it covers and that could go home
    "over_next",  # times those that could follow them
    # For each card elsewhere
    "cell",
    "high_cell",  # times its ranks above the ace
    "reserve",
    "stock",
    "waste",  # if passes are limited; otherwise it counts as stock
    "waste_over_suit",
    # For the state
    "redeal",
    "no_room",  # no cell or space is free
    "little_room",  # at most one is
    "some_room",  # at most two are
    "depth",  # in quarters, for each move made
    # For the move that made it
    "frees_ready",  # it uncovers a card that can go home
    "frees_child",  # or that can be built
    "frees_parent",  # or that another can be built on
    "digs",  # it leaves the pile that the move before it left
    "unbuilds",  # its card was built already
    "carries",  # times the cards that it carries through cells and spaces
    "deals",  # it is a row
)
WEIGHTS = np.dtype([(name, np.int64) for name in FEATURES])

MOST_MOVES = (MAX_CARDS + 1) * (MAX_PILES + 2)
SCORES = np.dtype(
    [
        ("total", np.int64),  # the state's cost, without that of its room
        ("count", np.int64),  # the moves found
        ("showing", np.int64),  # the faces on top of the piles
        ("room", np.int64, MAX_CELLS + MAX_PILES + 2),  # the cost of so many free cells and spaces
        ("cost", np.int64, PLACES),  # of a card and those beneath it
        ("faces", np.int64, PLACES),  # the same cards' faces, and BROKEN if any is a misfit
        ("waste", np.int64, MAX_CARDS + 1),  # the cost of a waste of so many cards
        ("piles", np.int64, FACES),  # a bit for each pile that shows this face
        ("costs", np.int64, MOST_MOVES),
        ("moves", np.int64, MOST_MOVES),
    ]
)
BROKEN = 1 << FACES


@kernel(inline=True)
def _lower_faces(face: int) -> int:
    return (1 << (face & -SUITS)) - 1


@kernel(inline=True)
def card_cost(
    game: Record, board: Record, weights: Record, card: int, below: int, beneath: int
) -> tuple[int, int]:
    """The cost of `card` on `below`, in a pile with the faces `beneath`; and the pile's faces."""
    face = wide(game.face[card & PLACE])
    step, faces = face // SUITS, beneath | (1 << face)
    if below >= SPACE:
        return weights.table + weights.foot + weights.low_foot * (TOP_STEP - step), faces
    lower, other = beneath & _lower_faces(face), wide(game.face[below & PLACE])
    misfit = ~(game.parents[face] >> other) & 1 | board.state[below & PLACE] // FACE_DOWN
    misfit_cost = (
        weights.misfit
        + weights.high_misfit * step
        + weights.first_misfit * (beneath < BROKEN)
        + weights.rise * (other // SUITS <= step)
        + weights.over_parent * (beneath & game.parents[face] != 0)
        + weights.lower_count * popcount(lower)
    )
    cost = (
        weights.table
        + (misfit_cost if misfit else weights.off_suit * (other != face + SUITS))
        + weights.over_lower * (lower != 0)
        + weights.over_suit * (lower & (ONE_SUIT << (face % SUITS)) != 0)
        + weights.over_ready * popcount(beneath & board.ready)
        + weights.over_next * popcount(lower & (board.ready << SUITS))
    )
    return cost, faces | (misfit * BROKEN)


@kernel(inline=True)
def cell_cost(game: Record, weights: Record, card: int) -> int:
    return int(weights.cell + weights.high_cell * (game.face[card & PLACE] // SUITS))


@kernel(inline=True)
def talon_cost(weights: Record, scores: Record, size: int, turned: int) -> int:
    return int(scores.waste[turned] + weights.stock * (size - turned))


@kernel
def price_room(weights: Record, scores: Record) -> None:
    """Fill in what depends only on the weights."""
    scores.room[2] = weights.some_room
    scores.room[1] = scores.room[2] + weights.little_room
    scores.room[0] = scores.room[1] + weights.no_room


@kernel
def appraise(game: Record, board: Record, weights: Record, scores: Record, depth: int) -> None:
    """Cost the state, keeping the partial sums from which each move's change follows."""
    total, showing = (weights.depth * depth) >> 2, 0
    for pile in range(game.piles):
        card, below, cost, faces = wide(board.foot[pile]), wide(SPACE), 0, wide(0)
        while card != NO_CARD:
            own, faces = card_cost(game, board, weights, card, below, faces)
            cost += own
            total += weights.hidden * (board.state[card] // FACE_DOWN)
            scores.cost[card], scores.faces[card] = cost, faces
            below, card = card, wide(board.over[card])
        total += cost
        if below < SPACE:
            face = game.face[below]
            others = scores.piles[face] if (showing >> face) & 1 else 0
            scores.piles[face], showing = others | (1 << pile), showing | (1 << face)

    for place in range(IN_CELL, IN_RESERVE + 1):
        card = wide(board.over[place])
        while card != NO_CARD:
            total += weights.reserve if place == IN_RESERVE else cell_cost(game, weights, card)
            card = wide(board.beside[card])
    faces = 0
    for index in range(board.talon_size):
        face = wide(game.face[board.talon[index]])
        blocks = faces & _lower_faces(face) & (ONE_SUIT << (face % SUITS)) != 0
        own = weights.stock if game.unlimited else weights.waste + weights.waste_over_suit * blocks
        scores.waste[index + 1], faces = scores.waste[index] + own, faces | (1 << face)
    total += talon_cost(weights, scores, board.talon_size, wide(board.state[game.cards + TURNED]))
    redeals = wide(game.start[game.cards + REDEALS]) - wide(board.state[game.cards + REDEALS])
    scores.total, scores.showing = total + weights.redeal * redeals, showing
