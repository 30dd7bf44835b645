"""Score a game's moves from the last one back, so that each is known by what followed it.

Hindsight is unfair to the move played: the game refutes it, and nothing refutes its alternative.
So before a move is blamed, both are tried again in the same way.
"""

import dataclasses
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from winnable.games.checkers.judgements import DECIDED, MARKS, cost, expectation
from winnable.games.checkers.options import NO_LIMIT
from winnable.rules.checkers import Move, Position, after, legal_moves, positions
from winnable.solvers.checkers.analysis import Analysis, Variation, analyse
from winnable.solvers.checkers.engine import Engine
from winnable.solvers.checkers.workspace import MAX_DEPTH
from winnable.solvers.core.budget import Budget

# Efforts, as multiples of the budget for a move.
GLANCE, SECOND_LOOK, TRIAL = 1 / 8, 3, 8
_DEPTH_A_DOUBLING = 1.5
_SUSPECT = min(MARKS.values())
_HOPELESS = 0.08  # an expected result
_MOST_REACH = 7  # plies of hindsight that a trial goes through
_MOST_RIVALS = 3


class Weighed(NamedTuple):
    """The move played, the best move, and the line that stands for the position itself."""

    played: Variation
    best: Variation
    position: Variation


def scaled(budget: Budget, depth: int | None, effort: float) -> tuple[Budget, int | None]:
    nodes = max(1, min(NO_LIMIT, int(budget.max_nodes * effort)))
    seconds = budget.time_limit and budget.time_limit * effort
    if depth is not None:
        depth = max(1, min(MAX_DEPTH, depth + round(_DEPTH_A_DOUBLING * math.log2(effort))))
    return dataclasses.replace(budget, max_nodes=nodes, time_limit=seconds), depth


class Reviewer:
    def __init__(self, engine: Engine, budget: Budget, depth: int | None) -> None:
        self.engine, self.budget, self.depth = engine, budget, depth

    def weigh_game(
        self, first: Position, moves: Sequence[Move], advance: Callable[[int], None]
    ) -> tuple[list[Weighed], Variation]:
        """Each move, and the last position's own line."""
        history = positions(first, moves, self.engine.variant)
        self.engine.forget()
        following = end = self._search(history, SECOND_LOOK, lines=1).best
        found, reach = [], 0  # `reach` counts the plies to the search that scored `following`
        for ply in reversed(range(len(moves))):
            game, reach = history[: ply + 1], min(reach + 1, _MOST_REACH)
            weighed = self._weigh(game, following.after(moves[ply]))
            if _is_suspect(weighed.played, weighed.best):
                weighed = self._try_again(game, weighed.played, reach)
            elif weighed.position.moves[0] != moves[ply]:
                reach = 0
            following = weighed.position
            found.append(weighed)
            advance(1)
        return found[::-1], end

    def _search(self, game: Sequence[Position], effort: float, lines: int = 2) -> Analysis:
        return analyse(self.engine, game, *scaled(self.budget, self.depth, effort), lines)

    def _weigh(self, game: Sequence[Position], played: Variation, effort: float = 1) -> Weighed:
        """A move that hindsight has scored, against the others. A decided game gets a glance."""
        if len(legal_moves(game[-1], self.engine.variant)) == 1:
            return Weighed(played, played, played)
        if not _HOPELESS < expectation(played) < 1 - DECIDED / 2:
            weighed = _compared(played, self._search(game, GLANCE * effort))
            if expectation(played) > _HOPELESS or expectation(weighed.best) <= _HOPELESS:
                return weighed
        return _compared(played, self._search(game, effort))

    def _try_again(self, game: Sequence[Position], played: Variation, reach: int) -> Weighed:
        found = self._search(game, SECOND_LOOK)
        weighed = _compared(played, found)
        if not _is_suspect(weighed.played, weighed.best):
            return weighed
        if played.verdict == "unknown":
            played = self._trial(game, played.moves[:reach])
        tried: dict[Move, Variation] = {}
        while len(tried) < _MOST_RIVALS:
            if tried:
                found = self._search(game, SECOND_LOOK, lines=len(tried) + 2)
            lines = (found.best, *found.others)
            rival = next((x for x in lines if x.moves[0] not in (played.moves[0], *tried)), None)
            if rival is None:
                break
            accuses = _is_suspect(played, rival)
            if accuses and rival.verdict == "unknown":
                rival = self._trial(game, self._likeliest_refutation(game, rival, played, reach))
            tried[rival.moves[0]] = rival
            if _is_suspect(played, rival) == accuses:  # unless it failed its trial
                break
        best = max([played, *tried.values()], key=lambda line: line.score)
        return Weighed(played, best, _for_position(best, found.best))

    def _likeliest_refutation(
        self, game: Sequence[Position], rival: Variation, played: Variation, reach: int
    ) -> Sequence[Move]:
        """The rival's own line, or the play that refuted the game's move if that does more harm."""
        own, same = rival.moves[:reach], [rival.moves[0]]
        position = after(game[-1], same[0])
        for move in played.moves[1:reach]:
            if move not in legal_moves(position, self.engine.variant):
                break
            same.append(move)
            position = after(position, move)
        if tuple(same) == own[: len(same)]:
            return own
        return same if self._trial(game, same, effort=1).score < rival.score else own

    def _trial(
        self, game: Sequence[Position], moves: Sequence[Move], effort: float = TRIAL
    ) -> Variation:
        """Score the first of these moves as a game's are, and search its replies with `effort`."""
        line = [*game[:-1], *positions(game[-1], moves, self.engine.variant)]
        # The effort goes to the first choice that either side has.
        choices = (len(legal_moves(p, self.engine.variant)) > 1 for p in line[len(game) : -1])
        crux = next((ply for ply, free in enumerate(choices, 1) if free), len(moves))
        following = self._search(line, effort if crux == len(moves) else 1, lines=1).best
        for ply in reversed(range(1, len(moves))):
            played, share = following.after(moves[ply]), effort if ply == crux else 1
            following = self._weigh(line[: len(game) + ply], played, share).position
        return following.after(moves[0])


def _is_suspect(played: Variation, best: Variation) -> bool:
    return cost(played, best) >= _SUSPECT


def _compared(played: Variation, found: Analysis) -> Weighed:
    """`played` comes from the rest of the game, so it sees further than the search does."""
    searched = found.best
    if searched.verdict != "unknown" and searched.moves[0] == played.moves[0]:
        return Weighed(searched, searched, searched)
    rivals = [line for line in (searched, *found.others) if line.moves[0] != played.moves[0]]
    best = max([played, *rivals], key=lambda line: line.score)
    return Weighed(played, best, _for_position(best, searched))


def _for_position(best: Variation, searched: Variation) -> Variation:
    if searched.verdict != "unknown":
        return searched
    if best.verdict == "win":  # another move may win sooner
        return dataclasses.replace(best, exact=False)
    # One move's draw or loss proves nothing about the position.
    return best if best.verdict == "unknown" else searched
