"""Quick games against itself, and a training target for each of their positions."""

import math

import numpy as np

from winnable.rules.checkers import Variant, start
from winnable.solvers.checkers.board import encode, play
from winnable.solvers.checkers.endgames.wdl_blocks import probe
from winnable.solvers.checkers.endgames.wdl_index import DRAWN, UNKNOWN, WDL_PIECES
from winnable.solvers.checkers.moves import jumpers
from winnable.solvers.checkers.root import deepen, set_root
from winnable.solvers.checkers.search import descend
from winnable.solvers.checkers.workspace import MAX_DEPTH, PAST, PROVED, WIN, Workspace
from winnable.solvers.core.arrays import Records, Words
from winnable.solvers.core.bits import popcount
from winnable.solvers.core.kernel import kernel

SCORE_SCALE = 50  # the points of score in one unit of log-odds
TRACE = 0.8  # the lambda of TD(lambda): how far a result reaches back through a game
SLOWNESS = 0.001  # taken off a proved win for each ply that it needs
DISCOUNT = 0.998  # and what is left of any other lead a ply earlier
TABLE_WIN = 0.98  # the target for a win in the win, draw and loss tables

GAME_PLIES = 200
QUIET_PLIES = 30  # a game that makes no progress for this long is cut short
LEVEL_SCORE, LEVEL_PLIES = 8, 10  # and sooner, if it is as level as this
DECIDED_SCORE, DECIDED_PLIES, ENDING_PIECES = 220, 4, 8  # so is a rout, unless it is an ending
RANDOM_OPENING = (2, 12)  # the range of plies played at random
RANDOM_LATER = 0.02  # and the chance of a random move after them

# `target` is the mover's expected result, from 0 to 1.
SAMPLE = np.dtype([("men", "i8"), ("kings", "i8"), ("target", "f4")])
_NO_TARGET = -1.0


def play_games(
    space: Workspace, variant: Variant, games: int, nodes: int, random: np.random.Generator
) -> Records:
    """The quiet positions of `games` games at `nodes` nodes a move."""
    men, kings = encode(start(variant))
    space.state["wdl_pieces"] = 0  # they label the games, and would only slow the play
    picks = random.integers(1 << 30, size=(games, GAME_PLIES))
    opening = np.arange(GAME_PLIES) < random.integers(*RANDOM_OPENING, size=(games, 1))
    picks[(random.random(picks.shape) > RANDOM_LATER) & ~opening] = -1
    samples = np.zeros(picks.shape, SAMPLE)
    for game, its_picks in zip(samples, picks, strict=True):
        _label(space, its_picks, game[: _play(space, men, kings, nodes, its_picks, game)])
    return samples[samples["target"] > 0]


@kernel(inline=True)
def _expectation(score: int) -> float:
    if abs(score) > PROVED:
        return 0.5 + math.copysign(0.499 - SLOWNESS * (WIN - abs(score)), score)
    return 1 / (1 + math.exp(-max(-600, min(600, score)) / SCORE_SCALE))


@kernel
def _play(space: Workspace, men: int, kings: int, nodes: int, picks: Words, game: Records) -> int:
    """Play a game and return its length. `picks` is negative where the search's move is played."""
    state = space.state[0]
    plies = quiet_plies = decided = 0
    last = False
    while plies < GAME_PLIES and quiet_plies < QUIET_PLIES and not last:
        set_root(space, men, kings, quiet_plies, plies & 1)
        if state.root_moves == 0:
            break
        sample, pieces = game[plies], popcount(men | kings)
        sample.men, sample.kings, sample.target = men, kings, _NO_TARGET
        last = pieces <= state.table_pieces
        if state.root_moves > 1 or last:  # a forced move needs no search
            state.pause_at = 4 * nodes
            while deepen(space) and state.nodes < nodes * 3 // 4 and state.depth <= MAX_DEPTH:
                pass
            score = space.root[0].score
            sample.target = _expectation(score)
            decided = decided + 1 if abs(score) > DECIDED_SCORE and pieces > ENDING_PIECES else 0
            level = abs(score) <= LEVEL_SCORE and quiet_plies >= LEVEL_PLIES
            last = last or level or decided >= DECIDED_PLIES
        move = space.root[max(0, picks[plies]) % state.root_moves].move
        plies += 1
        descend(space.frames[0], space.frames[1], move, state.rules)
        quiet_plies = space.frames[1].quiet_plies
        men, kings = play(men, kings, move)
        for place in range(PAST - quiet_plies, PAST):
            state.trail[place] = state.trail[place + 1]
    return plies


@kernel(inline=True)
def _earlier(score: float, later: float, chosen: bool) -> float:
    """Blend a position's score with the next one's target, unless a random move led there."""
    if later == _NO_TARGET:
        return score
    later = 0.5 + DISCOUNT * (0.5 - later)
    if score == _NO_TARGET:
        return later
    return (1 - TRACE) * score + TRACE * later if chosen else score


@kernel
def _label(space: Workspace, picks: Words, game: Records) -> None:
    """Turn a game's scores into targets.

    The truth from the win, draw and loss tables reaches back to the positions before them. Within
    them it is only half of the target, since the play shows which wins are near.
    """
    played = informed = _NO_TARGET
    for ply in range(len(game) - 1, -1, -1):
        sample = game[ply]
        men, kings = sample.men, sample.kings
        played = _earlier(sample.target, played, picks[ply] < 0)
        target = informed = _earlier(sample.target, informed, picks[ply] < 0)
        if space.state[0].table_pieces < popcount(men | kings) <= WDL_PIECES:
            value = probe(space.wdl, men, kings)
            if value > UNKNOWN:
                informed = 0.5 + (value - DRAWN) * (TABLE_WIN - 0.5)
                target = informed if played == _NO_TARGET else (informed + played) / 2
        sample.target = _NO_TARGET if jumpers(men, kings, space.state[0].rules) else target
