"""What is known of relaxed states: proofs that they are lost, and a cache of those that are not.

A *dead end* is a lost state. It stands for every state with its key and at least its other bits.
Dead ends are kept whole, in chains by a hash of the key, with the last one used in front.
"""

import numpy as np

from winnable.solvers.core.arrays import Record, Records
from winnable.solvers.core.kernel import kernel
from winnable.solvers.klondike.relaxation import Relaxed
from winnable.solvers.klondike.state import HEIGHTS
from winnable.solvers.klondike.table import GOLDEN

CHAINS = 1 << 16
ALIVE_SLOTS = 1 << 14

DEAD_END = np.dtype(
    [
        ("key", np.int64),
        ("held", np.int64),
        ("pinned", np.int64),
        ("stuck", np.int32),
        ("next", np.int32),  # 0 ends a chain, so the first element of an array of these is unused
    ]
)
KNOWN = np.dtype(
    [
        ("count", np.int64),  # of dead ends
        ("era", np.int64),  # how often all has been forgotten
        ("chains", np.int32, CHAINS),
        ("alive", np.int64, ALIVE_SLOTS),  # a hash is enough, since a wrong hit only prunes less
    ]
)


@kernel(inline=True)
def _chain(key: int) -> int:
    return ((key * GOLDEN) >> 48) & (CHAINS - 1)


@kernel
def forget_all(known: Record, ends: Records) -> None:
    if known.count < min(len(ends), CHAINS // 16):
        for index in range(1, known.count + 1):
            known.chains[_chain(ends[index].key)] = 0
    else:
        for chain in range(CHAINS):
            known.chains[chain] = 0
    known.count = 0
    known.era += 1


@kernel(inline=True)
def find(known: Record, ends: Records, key: int, held: int, pinned: int, stuck: int) -> int:
    """The place in `ends` of one that stands for this state, or 0."""
    chain = _chain(key)
    before, index = 0, known.chains[chain]
    while index:
        end = ends[np.uint32(index)]
        if not (
            (end.key ^ key) | (end.held & ~held) | (end.pinned & ~pinned) | (end.stuck & ~stuck)
        ):
            if before:
                ends[np.uint32(before)].next = end.next
                end.next, known.chains[chain] = known.chains[chain], index
            return int(index)
        before, index = index, end.next
    return 0


@kernel(inline=True)
def is_dead(known: Record, ends: Records, state: Relaxed) -> bool:
    """Whether a dead end stands for the state, or for it with its followed cards loose."""
    key, held, pinned, stuck = state
    if key > HEIGHTS and find(known, ends, key & HEIGHTS, held, pinned, stuck):
        return True
    return find(known, ends, key, held, pinned, stuck) != 0


@kernel
def add_dead_end(known: Record, ends: Records, state: Relaxed) -> None:
    """Keep a dead end, in place of those that it stands for. With no room left, start afresh."""
    if known.count + 1 == len(ends):
        forget_all(known, ends)
    known.count += 1
    key, held, pinned, stuck = state
    last = ends[known.count]
    last.key, last.held, last.pinned, last.stuck = state
    last.next, known.chains[_chain(key)] = known.chains[_chain(key)], known.count
    while last.next:
        end = ends[np.uint32(last.next)]
        if (end.key ^ key) | (held & ~end.held) | (pinned & ~end.pinned) | (stuck & ~end.stuck):
            last = end
        else:
            last.next = end.next


@kernel(inline=True)
def _alive_entry(known: Record, state: Relaxed) -> tuple[int, int]:
    """A slot of the cache, and what it holds for this state."""
    mixed = 0
    for word in state:
        mixed = (mixed ^ (mixed >> 32) ^ word) * GOLDEN
    return (mixed >> 48) & (ALIVE_SLOTS - 1), ((mixed >> 18) & 0x3FFFFFFF) | (known.era << 30)


@kernel(inline=True)
def is_alive(known: Record, state: Relaxed) -> bool:
    slot, digest = _alive_entry(known, state)
    return bool(known.alive[slot] == digest)


@kernel(inline=True)
def add_alive(known: Record, state: Relaxed) -> None:
    slot, digest = _alive_entry(known, state)
    known.alive[slot] = digest
