"""The imperfect players who grade a deal. Each is handed only the state of a view.

A player ranks moves as the greedy one does, with a whim added to each, and now and then slips and
plays any move at all. All is done in integers, so that a grade is the same on every machine.
"""

import numpy as np

from winnable.rules.klondike import Position, Rules
from winnable.solvers.core.arrays import Bytes, Ints, Record, Records, Words
from winnable.solvers.core.bits import popcount
from winnable.solvers.core.chance import random_below
from winnable.solvers.core.kernel import kernel
from winnable.solvers.klondike.fair.greedy import appeal_of
from winnable.solvers.klondike.fair.moves import MAX_MOVES, list_moves, make_move
from winnable.solvers.klondike.fair.players import dealt
from winnable.solvers.klondike.fair.state import STATE, is_won, turn_up
from winnable.solvers.klondike.fair.steps import Table
from winnable.solvers.klondike.fair.view import encode

SLIPS = np.array([0, 5, 15, 35])  # in a hundred moves
WHIMS = np.array([4, 30, 150, 500])  # in the greedy player's points
GAMES = 64 * len(SLIPS) * len(WHIMS)
MOST_MOVES = 160  # a player who worries cards back could go round for ever


@kernel(inline=True)
def _choose(state: Record, moves: Ints, slips: int, whim: int, generator: Words) -> int:
    """The move to play, or -1 to give up. Only a slip worries a card back."""
    count = list_moves(state, moves)
    if count and random_below(generator, 100) < slips:
        return int(moves[random_below(generator, count)])
    best, most = -1, 0
    for index in range(count):
        appeal = appeal_of(state, moves[index])
        if appeal:
            appeal += random_below(generator, whim)
            if appeal > most:
                best, most = moves[index], appeal
    return best


@kernel
def _play_all(states: Records, hidden: Bytes, moves: Ints, generator: Words) -> tuple[int, int]:
    """Deal every game from `states[0]`. Count the wins, and the cards that got home."""
    wins = home = 0
    for game in range(GAMES):
        states[1] = states[0]
        state = states[1]
        slips, whim = SLIPS[game % len(SLIPS)], WHIMS[game // len(SLIPS) % len(WHIMS)]
        for _ in range(MOST_MOVES):
            move = -1 if is_won(state) else _choose(state, moves, slips, whim, generator)
            if move < 0:
                break
            make_move(state, move)
            turn_up(state, hidden)
        wins += is_won(state)
        home += 52 if is_won(state) else popcount(state.home)
    return wins, home


def try_deal(start: Position, rules: Rules) -> tuple[int, int, float]:
    """The games played, those won, and the mean share of the deck that got home."""
    states = np.array([encode(Table(start, rules).view(), rules)] * 2, STATE)
    moves, generator = np.empty(MAX_MOVES, np.int32), np.ones(1, np.int64)
    wins, home = _play_all(states, dealt(start), moves, generator)
    return GAMES, wins, home / (52 * GAMES)
