"""Analyse one position: its best lines, and whatever can be proved about it.

A proof is about the position itself. It takes no account of draws by repetition or no progress.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, TypeAlias

from winnable.rules.checkers import Move, Position, after, legal_moves
from winnable.solvers.checkers.endgames.store import EndgameTables
from winnable.solvers.checkers.endgames.wdl_index import DRAWN
from winnable.solvers.checkers.engine import Engine, Scored
from winnable.solvers.checkers.fortress import holds
from winnable.solvers.checkers.workspace import (
    COUNTED,
    DISTANT_WIN,
    MAX_DEPTH,
    PROVED,
    TABLE_WIN,
    WIN,
)
from winnable.solvers.core.budget import Budget, Meter

Verdict: TypeAlias = Literal["win", "loss", "draw", "unknown"]

_REVERSED: dict[Verdict, Verdict] = {"win": "loss", "loss": "win"}

_PROOF_SHARE = 0.25  # of the budget, set aside when the score hints at something to prove
_PROOF_NODES = 200_000  # a proof may take this many, or as many as the search before it
_FORTRESS_PIECES, _FORTRESS_LEAD = 8, 40  # an ending in which such a lead may be of no use
_SETTLING_DEPTHS = 6  # searched beyond the first proof of a win or loss, to shorten it


@dataclass(frozen=True)
class Variation:
    """A move and the best play after it. `score` is an estimate unless the verdict is proved.

    A proved win or loss ends within `plies`, and in exactly that many if `exact`. One that rests
    on the win, draw and loss tables has no `plies`.
    """

    moves: tuple[Move, ...]
    score: int
    verdict: Verdict = "unknown"
    plies: int | None = None
    exact: bool = False

    def after(self, move: Move) -> "Variation":
        """A position's best line as the other side sees it, beginning with the move into it."""
        moves, verdict = (move, *self.moves), _REVERSED.get(self.verdict, self.verdict)
        if self.plies is None:
            return Variation(moves, -self.score, verdict)
        sign, plies = (1 if verdict == "win" else -1), self.plies + 1
        return Variation(moves, sign * (WIN - plies), verdict, plies, self.exact)


class Analysis(NamedTuple):
    """`best` carries the position's own verdict; it has no moves if the game is over."""

    best: Variation
    others: tuple[Variation, ...]
    depth: int
    nodes: int
    seconds: float


def analyse(
    engine: Engine,
    game: Sequence[Position],
    budget: Budget,
    depth: int | None = None,
    lines: int = 1,
) -> Analysis:
    """The best `lines` lines from a game's last position."""
    position = game[-1]
    may_hold = engine.tables.pieces < position.pieces <= _FORTRESS_PIECES
    if may_hold:
        holds(engine, position, Meter(Budget(1)))  # compiles before the clock starts
    meter = Meter(budget)
    if not legal_moves(position, engine.variant):
        return Analysis(Variation((), -WIN, "loss", 0, exact=True), (), 0, 0, 0.0)
    tabled = position.pieces <= engine.tables.pieces
    if tabled:  # one ply of look-ups, which no budget should cut short
        game, depth, meter = [position], 1, Meter(Budget())

    reached, settled, tried_draw = 0, 0, False
    drawn = engine.tables.value(position) == DRAWN
    ranked: list[Scored] = []
    for reached in engine.iterations(game, meter, depth, lines):
        ranked = engine.root_moves()
        if drawn:
            break
        settled = settled + 1 if abs(ranked[0].score) > DISTANT_WIN else 0
        if settled and (settled > _SETTLING_DEPTHS or _spent(meter) > 1 - 2 * _PROOF_SHARE):
            break
        late = _spent(meter) > _PROOF_SHARE or reached == (depth or MAX_DEPTH)
        if late and ranked[0].score == 0 and not (tabled or tried_draw):
            tried_draw = True
            if drawn := _proves_draw(engine, position, ranked[0], meter):
                break
        if late and may_hold and _FORTRESS_LEAD <= abs(ranked[0].score) < PROVED:
            may_hold = False
            if _is_fortress(engine, position, ranked[0], meter):
                ranked = [entry._replace(score=min(entry.score, 0)) for entry in ranked]
                ranked[0] = ranked[0]._replace(score=0)
                break
    ranked = ranked or engine.root_moves()

    best, *others = (
        _line(engine, position, entry)
        for place, entry in enumerate(ranked[:lines])
        if place == 0 or not entry.bound
    )
    if best.verdict == "loss" and any(entry.score > -PROVED for entry in ranked):
        best = Variation(best.moves[:1], 0)  # the budget ran out before every move was looked at
    elif drawn and (tried_draw or best.verdict == "draw"):
        best = replace(best, verdict="draw")
    elif best.verdict == "draw":  # this move draws, but another may win
        best = replace(best, verdict="unknown")
    elif best.verdict != "unknown" and not tabled:
        if best.plies is None:
            best = _with_a_distance(engine, position, best, meter)
        if best.plies is not None:
            best = _with_exact_distance(engine, position, best, meter)
        others = [line for line in others if line.moves[0] != best.moves[0]]
        if best.verdict == "loss":
            others = [line for line in others if line.score <= best.score]
    return Analysis(best, tuple(others), reached, meter.nodes, meter.seconds)


def _spent(meter: Meter) -> float:
    seconds = meter.budget.time_limit
    return max(meter.nodes / meter.budget.max_nodes, meter.seconds / seconds if seconds else 0)


def _line(engine: Engine, position: Position, entry: Scored) -> Variation:
    moves = tuple(engine.replay(position, entry.words))
    if entry.bound:
        return Variation(moves[:1], 0)
    following = after(position, moves[0])
    if abs(entry.score) < PROVED:
        drawn = engine.tables.value(following) == DRAWN
        return Variation(moves, entry.score, "draw" if drawn else "unknown")
    verdict: Verdict = "win" if entry.score > 0 else "loss"
    if abs(entry.score) < COUNTED:
        return Variation(moves, TABLE_WIN if entry.score > 0 else -TABLE_WIN, verdict)
    tabled = following.pieces <= engine.tables.pieces
    return Variation(moves, entry.score, verdict, WIN - abs(entry.score), exact=tabled)


def _share(meter: Meter) -> Meter:
    """What a proof may take of the budget that is left."""
    budget = meter.budget
    nodes = min(max(meter.nodes, _PROOF_NODES), int(budget.max_nodes * _PROOF_SHARE))
    nodes = max(1, min(nodes, budget.max_nodes - meter.nodes))
    seconds = budget.time_limit and max(
        1e-6, min(budget.time_limit * _PROOF_SHARE, budget.time_limit - meter.seconds)
    )
    return Meter(Budget(nodes, seconds))


def _prover(engine: Engine, meter: Meter, distances: bool = False) -> tuple[Engine, Meter]:
    """A second engine, and its share of the budget.

    One that looks for `distances` must not stop at the tables that have none.
    """
    tables = (
        EndgameTables(engine.tables.pieces, engine.tables.values) if distances else engine.tables
    )
    share = _share(meter)
    size = min(engine.size, 4 * share.budget.max_nodes + 64)
    return Engine(engine.variant, tables, engine.network, size), share


def _is_fortress(engine: Engine, position: Position, best: Scored, meter: Meter) -> bool:
    """Whether the side that is behind can be shown never to lose. If it is to move, by `best`."""
    if meter.nodes >= meter.budget.max_nodes:
        return False
    if best.score < 0:
        position = after(position, engine.replay(position, best.words[:1])[0])
    held = holds(engine, position, share := _share(meter))
    meter.nodes += share.nodes
    return held


def _proves_draw(engine: Engine, position: Position, best: Scored, meter: Meter) -> bool:
    """Whether `best` holds the draw, and nothing wins, by forcing play into the tables."""
    if meter.nodes >= meter.budget.max_nodes:
        return False
    prover, share = _prover(engine, meter)
    move = engine.replay(position, best.words)[0]

    def holds_out() -> bool:
        prover.search_exactly(horizon=-1)
        return any(
            entry.words[0] == best.words[0] and entry.score >= 0
            for _ in prover.iterations([position], share, wanted=move)
            for entry in prover.root_moves()
        )

    def cannot_win() -> bool:
        prover.search_exactly(horizon=1)
        return any(prover.root_moves()[0].score <= 0 for _ in prover.iterations([position], share))

    proved = holds_out() and cannot_win()
    meter.nodes += share.nodes
    return proved


def _with_a_distance(
    engine: Engine, position: Position, best: Variation, meter: Meter
) -> Variation:
    """Look for the end of a game that the win, draw and loss tables have decided."""
    if meter.nodes >= meter.budget.max_nodes:
        return best
    prover, share = _prover(engine, meter, distances=True)
    for _ in prover.iterations([position], share):
        if abs((entry := prover.root_moves()[0]).score) > COUNTED:
            best = _line(engine, position, entry)
            break
    meter.nodes += share.nodes
    return best


def _with_exact_distance(
    engine: Engine, position: Position, best: Variation, meter: Meter
) -> Variation:
    """Search every line that could end sooner, if the budget allows."""
    best = replace(best, exact=False)
    if meter.nodes >= meter.budget.max_nodes:
        return best
    prover, share = _prover(engine, meter, distances=True)
    prover.search_exactly(horizon=0)
    for reached in prover.iterations([position], share):
        entry = prover.root_moves()[0]
        if abs(entry.score) > PROVED and abs(entry.score) >= abs(best.score):
            best = replace(_line(engine, position, entry), exact=False)
        # A win needs only that no line be quicker; a loss needs the move that holds out too.
        needed = WIN - abs(best.score) - (2 if best.score > 0 else 0)
        if reached >= needed:
            best = replace(best, exact=True)
            break
    meter.nodes += share.nodes
    return best
