"""Prove that a side holds an ending without leaving its corner of the board.

No depth of search shows that a lead can never be used. This finds a closed set of positions
instead: from each, every move of the attacker has an answer that stays in the set, or that the
tables say is not lost. A position is taken to be safe until some move is left with no answer.

The set stays small because the defender only captures, or moves a king to a square that is at most
a step from where its pieces began.
"""

import numpy as np

from winnable.rules.checkers import Position
from winnable.solvers.checkers.board import (
    BOARD,
    destination_of,
    encode,
    origin_of,
    play,
    step,
    turned,
    variant_flags,
)
from winnable.solvers.checkers.endgames.index import DRAW, index_of
from winnable.solvers.checkers.endgames.wdl_blocks import probe
from winnable.solvers.checkers.endgames.wdl_index import DRAWN, LOSS, UNKNOWN, WON
from winnable.solvers.checkers.engine import Engine
from winnable.solvers.checkers.moves import MAX_MOVES, ROOM, generate, jumpers
from winnable.solvers.checkers.transpositions import hash_of
from winnable.solvers.core.arrays import Bytes, Record, Records
from winnable.solvers.core.bits import popcount, wide
from winnable.solvers.core.budget import Meter
from winnable.solvers.core.kernel import kernel

_PAUSED, _HELD, _BROKEN, _FULL = range(4)
_NO_ANSWER, _BY_THE_TABLES = -1, -2  # in place of a slot
_SLICE = 1 << 16
_NODES_A_SLOT = 4
_THREATS_A_SLOT = 4  # and at most half of the slots are used

# With the attacker to move. `answers` is the first of the threats that it answers.
_POSITION = np.dtype([("men", "i8"), ("kings", "i8"), ("lost", "i4"), ("answers", "i4")])
# With the defender to move, after a move from `origin`. Lists of these end at 0.
_THREAT = np.dtype([("men", "i8"), ("kings", "i8"), ("origin", "i4"), ("next", "i4")])
_PROOF = np.dtype(
    [(name, "i8") for name in ("rules", "table_pieces", "wdl_pieces", "men", "kings")]
    + [(name, "i8") for name in ("nodes", "positions", "threats", "unanswered")]
    + [("moves", "i8", ROOM)]
)


def holds(engine: Engine, position: Position, meter: Meter) -> bool:
    """Whether the side that is not to move has been shown never to lose."""
    tables, proof = engine.tables, np.zeros(1, _PROOF)[0]
    proof["rules"], (proof["men"], proof["kings"]) = variant_flags(engine.variant), encode(position)
    proof["table_pieces"], proof["wdl_pieces"] = tables.pieces, tables.wdl.pieces
    room = engine.size // (_POSITION.itemsize + _THREATS_A_SLOT * _THREAT.itemsize)
    slots = max(MAX_MOVES, min(room, meter.budget.max_nodes // _NODES_A_SLOT))
    threats = np.empty(slots * _THREATS_A_SLOT, _THREAT)
    seen, outcome = np.zeros(slots, _POSITION), _PAUSED
    while outcome == _PAUSED and (nodes := meter.next_slice(_SLICE)):
        proof["nodes"] = 0
        outcome = _close(proof, seen, threats, tables.values, tables.wdl.sources, nodes)
        meter.nodes += min(int(proof["nodes"]), nodes)
    return outcome == _HELD


@kernel
def _value(proof: Record, exact: Bytes, wdl: Records, men: int, kings: int) -> int:
    """What the tables say for the side to move."""
    proof.nodes += 1
    if not (men | kings) & BOARD:
        return LOSS
    if popcount(men | kings) <= proof.table_pieces:
        value = exact[index_of(men, kings)]
        return DRAWN if value == DRAW else LOSS if value & 1 else WON
    if popcount(men | kings) <= proof.wdl_pieces and not jumpers(men, kings, proof.rules):
        return max(UNKNOWN, probe(wdl, men, kings))
    return UNKNOWN


@kernel
def _slot(seen: Records, men: int, kings: int) -> int:
    """Where a position is, or the empty slot where it belongs."""
    slot = (hash_of(men, kings) & (BOARD >> 2)) % len(seen)
    while seen[slot].men | seen[slot].kings and (seen[slot].men ^ men) | (seen[slot].kings ^ kings):
        slot = slot + 1 if slot + 1 < len(seen) else 0
    return slot


@kernel
def _add(proof: Record, seen: Records, threats: Records, men: int, kings: int) -> int:
    """Take a position to be safe, and leave each of its moves to be answered. Returns its slot."""
    slot = _slot(seen, men, kings)
    seen[slot].men, seen[slot].kings = men, kings
    proof.positions += 1
    for move in proof.moves[: generate(men, kings, proof.rules, proof.moves[:], 0)]:
        proof.threats += 1
        threat = threats[proof.threats]
        threat.men, threat.kings = play(men, kings, move)
        threat.origin, threat.next, proof.unanswered = slot, proof.unanswered, proof.threats
    return slot


@kernel(inline=True)
def _deficit(men: int, kings: int) -> int:
    """The defender's, in pieces, with the attacker to move."""
    return 2 * popcount((men | kings) & BOARD) - popcount(men | kings)


@kernel
def _answer(
    proof: Record,
    seen: Records,
    threats: Records,
    exact: Bytes,
    wdl: Records,
    index: int,
    zone: int,
) -> int:
    """The slot of a position that answers a threat. One that is in the set already comes first."""
    men, kings = threats[index].men, threats[index].kings
    value = _value(proof, exact, wdl, men, kings)
    if value != UNKNOWN:
        return _NO_ANSWER if value == LOSS else _BY_THE_TABLES
    new_men = new_kings = wide(0)
    for move in proof.moves[: generate(men, kings, proof.rules, proof.moves[:], 0)]:
        if not (move >> 32 or (kings >> origin_of(move)) & (zone >> destination_of(move)) & 1):
            continue
        next_men, next_kings = play(men, kings, move)
        value = _value(proof, exact, wdl, next_men, next_kings)
        if LOSS <= value <= DRAWN:
            return _BY_THE_TABLES
        if value == WON:
            continue
        slot = _slot(seen, next_men, next_kings)
        if seen[slot].men | seen[slot].kings:
            if not seen[slot].lost:
                return slot
        elif _deficit(next_men, next_kings) <= max(0, _deficit(proof.men, proof.kings)):
            new_men, new_kings = next_men, next_kings
    return _add(proof, seen, threats, new_men, new_kings) if new_men | new_kings else _NO_ANSWER


@kernel
def _close(
    proof: Record, seen: Records, threats: Records, exact: Bytes, wdl: Records, nodes: int
) -> int:
    """Answer threats until none is left, the first position is lost, or `nodes` have been seen."""
    zone = turned(proof.men | proof.kings) & BOARD
    zone |= step(0, zone) | step(1, zone) | step(2, zone) | step(3, zone)
    if not proof.positions:
        _add(proof, seen, threats, proof.men, proof.kings)
    first = seen[_slot(seen, proof.men, proof.kings)]
    while proof.unanswered and not first.lost:
        if proof.nodes >= nodes:
            return _PAUSED
        if 2 * proof.positions >= len(seen) or proof.threats + MAX_MOVES >= len(threats):
            return _FULL
        index = proof.unanswered
        threat = threats[index]
        proof.unanswered, origin = threat.next, seen[threat.origin]
        if origin.lost:
            continue
        slot = _answer(proof, seen, threats, exact, wdl, index, zone)
        if slot >= 0:
            threat.next, seen[slot].answers = seen[slot].answers, index
        elif slot == _NO_ANSWER:
            origin.lost = True
            while origin.answers:
                index = origin.answers
                origin.answers = threats[index].next
                threats[index].next, proof.unanswered = proof.unanswered, index
    return _BROKEN if first.lost else _HELD
