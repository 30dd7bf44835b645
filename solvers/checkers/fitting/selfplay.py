"""Quick games against itself, and a training target for each of their positions."""

import math

import numpy as np

from winnable.rules.checkers import Variant, start
from winnable.solvers.checkers.board import encode, play
from winnable.solvers.checkers.moves import jumpers
from winnable.solvers.checkers.network import material
from winnable.solvers.checkers.root import deepen, set_root
from winnable.solvers.checkers.search import descend
from winnable.solvers.checkers.workspace import MAX_DEPTH, PAST, PROVED, WIN, Workspace
from winnable.solvers.core.arrays import Records, Words
from winnable.solvers.core.bits import popcount
from winnable.solvers.core.kernel import kernel

SCORE_SCALE = 50  # the points of score in one unit of log-odds
TRACE = 0.8  # the lambda of TD(lambda): how far a result reaches back through a game
SLOWNESS = 0.001  # taken off a proved win for each ply that it needs

GAME_PLIES = 200
QUIET_PLIES = 30  # a game that makes no progress for this long is cut short
RANDOM_OPENING = (2, 12)  # the range of plies played at random
RANDOM_LATER = 0.015  # and the chance of a random move after them

# `target` is the mover's expected result, from 0 to 1.
SAMPLE = np.dtype([("men", "i8"), ("kings", "i8"), ("material", "f4"), ("target", "f4")])


def play_games(
    space: Workspace, variant: Variant, games: int, nodes: int, random: np.random.Generator
) -> Records:
    """The quiet positions of `games` games at `nodes` nodes a move."""
    men, kings = encode(start(variant))
    samples = []
    for _ in range(games):
        picks = random.integers(1 << 30, size=GAME_PLIES)
        chosen = random.random(GAME_PLIES) > RANDOM_LATER
        chosen[: random.integers(*RANDOM_OPENING)] = False
        picks[chosen] = -1
        game = np.zeros(GAME_PLIES, SAMPLE)
        _play(space, men, kings, nodes, picks, game)
        samples.append(game[game["target"] > 0])
    return np.concatenate(samples) if samples else np.zeros(0, SAMPLE)


@kernel(inline=True)
def _expectation(score: int) -> float:
    if abs(score) > PROVED:
        return 0.5 + math.copysign(0.499 - SLOWNESS * (WIN - abs(score)), score)
    return 1 / (1 + math.exp(-max(-600, min(600, score)) / SCORE_SCALE))


@kernel
def _play(space: Workspace, men: int, kings: int, nodes: int, picks: Words, game: Records) -> None:
    """Play one game. `picks` is negative at the plies where the search's move is played."""
    state = space.state[0]
    plies = quiet_plies = 0
    while plies < GAME_PLIES and quiet_plies < QUIET_PLIES:
        set_root(space, men, kings, quiet_plies)
        if state.root_moves == 0:
            break
        sample = game[plies]
        sample.men, sample.kings, sample.material = men, kings, material(men, kings, state.rules)
        sample.target = -1  # a forced move needs no search
        last = popcount(men | kings) <= state.table_pieces
        if state.root_moves > 1 or last:
            state.pause_at = 4 * nodes
            while deepen(space) and state.nodes < nodes * 3 // 4 and state.depth <= MAX_DEPTH:
                pass
            sample.target = _expectation(space.root[0].score)
        move = space.root[max(0, picks[plies]) % state.root_moves].move
        plies += 1
        if last:
            break
        descend(space.frames[0], space.frames[1], move)
        quiet_plies = space.frames[1].quiet_plies
        men, kings = play(men, kings, move)
        for place in range(PAST - quiet_plies, PAST):
            state.trail[place] = state.trail[place + 1]

    # Blend each score with what followed, unless what followed was a random move.
    later = -1.0
    for ply in range(plies - 1, -1, -1):
        sample = game[ply]
        if sample.target < 0:
            later = 1 - later if later >= 0 else later
        elif later < 0 or picks[ply] >= 0:
            later = sample.target
        else:
            later = (1 - TRACE) * sample.target + TRACE * (1 - later)
        sample.target = -1 if jumpers(sample.men, sample.kings, state.rules) else later
