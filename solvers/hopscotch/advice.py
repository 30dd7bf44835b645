"""Every placement of the drawn card, ranked as the fair player sees it."""

import math
from typing import NamedTuple

from winnable.rules import hopscotch
from winnable.rules.hopscotch import STOCK_SIZE, Rules
from winnable.rules.solitaire import DRAW, WASTE, Move
from winnable.solvers.hopscotch.fair import FairPlayer
from winnable.solvers.hopscotch.view import View

# The network rates a plan, whose promises are fixed. The player may change them, and does better
# by this much in log-odds with a whole stock to come. bench/hopscotch_hints.py fits it.
FREEDOM = 2.2
DOUBT = 1e-4  # an estimate stays this far from a certainty


class Suggestion(NamedTuple):
    moves: tuple[Move, ...]
    chance: float  # 0 only if no order of the stock wins


def calibrated(estimate: float, unseen: int, freedom: float = FREEDOM) -> float:
    """The fair player's chance, from the network's estimate. 0 and 1 are certain, and stay."""
    if not 0 < estimate < 1:
        return estimate
    boosted = estimate * math.exp(freedom * unseen / STOCK_SIZE)
    return min(max(boosted / (boosted + 1 - estimate), DOUBT), 1 - DOUBT)


def advise(view: View, effort: int) -> list[Suggestion]:
    """The best way to put the waste's card on each pile that can take it, best first.

    With no card on the waste there is one line at most: a draw, or the end of the game.
    """
    lines = _lines(view, FairPlayer(effort))
    return [Suggestion(moves, calibrated(estimate, view.unseen)) for moves, estimate in lines]


def _lines(view: View, player: FairPlayer) -> list[Suggestion]:
    if not view.waste and not view.unseen:
        moves = player.finish(view)
        return [Suggestion(moves, float(view.after(moves).position.is_won))] if moves else []
    table = player.read(view)
    if not view.waste:
        return [Suggestion((DRAW,), player.estimate(table))]

    best: dict[str, Suggestion] = {}
    if len(table.readings):
        for moves, estimate, _ in player.placements(view, table, every=True):
            best.setdefault(moves[-1].target, Suggestion(moves, estimate))
    # The readings in hand may all fail on a pile where others would not, so it is read afresh.
    for move in hopscotch.legal_moves(view.position, Rules(len(view.reserves))):
        if move.source == WASTE and move.target not in best:
            best[move.target] = Suggestion(
                (move,), player.estimate(player.read(view.after([move])))
            )
    if not any(line.chance for line in best.values()):
        moves = player.play_for_score(view)
        best.pop(moves[-1].target, None)
        return [Suggestion(moves, 0.0), *best.values()]
    return sorted(best.values(), key=lambda line: -line.chance)
