"""The states that have been expanded, and an exact table of them.

A node is a state's words and one more, its link. A slot of the table holds a node's number and a
few bits of its hash; a match is always confirmed on the whole state.
"""

import numpy as np

from winnable.solvers.core.arrays import Ints, Record, Words
from winnable.solvers.core.kernel import kernel
from winnable.solvers.patience.building.state import MOVE_BITS

# A link is the parent's number (27 bits), the depth as far as it fits (12), and the move (24).
NODE_BITS, DEPTH_BITS = 27, 12
MOST_NODES, MOST_DEPTH = (1 << NODE_BITS) - 1, (1 << DEPTH_BITS) - 1
PARENT_SHIFT = MOVE_BITS + DEPTH_BITS
_TAGS = 15 << NODE_BITS
_GOLDEN = 0x9E3779B97F4A7C15 - (1 << 64)
_STRIDE = 0x632BE59BD9B4E01A  # even, so that each word's factor is odd
KNOWN = -1


@kernel(inline=True)
def node_start(game: Record, node: int) -> int:
    return int(node * (game.words + 1))


@kernel(inline=True)
def link_of(game: Record, nodes: Words, node: int) -> int:
    return int(nodes[np.uint64(node_start(game, node) + game.words)])


@kernel(inline=True)
def load(game: Record, board: Record, nodes: Words, node: int) -> None:
    start, words = node_start(game, node), board.state.view(np.int64)
    for word in range(game.words):
        words[word] = nodes[np.uint64(start + word)]


@kernel(inline=True)
def store(game: Record, board: Record, nodes: Words, node: int) -> None:
    start, words = node_start(game, node), board.state.view(np.int64)
    for word in range(game.words):
        nodes[np.uint64(start + word)] = words[word]


@kernel(inline=True)
def holds(game: Record, board: Record, nodes: Words, node: int) -> bool:
    """Whether this node is the board's state."""
    start, words, word = node_start(game, node), board.state.view(np.int64), 0
    while word < game.words and words[word] == nodes[np.uint64(start + word)]:
        word += 1
    return bool(word == game.words)


@kernel
def find(game: Record, board: Record, nodes: Words, table: Ints, slots: int) -> tuple[int, int]:
    """The free slot for the board's state, or KNOWN; and the tag to put there beside its number."""
    mixed, factor, words = 0, _GOLDEN, board.state.view(np.int64)
    for word in range(game.words):
        mixed += (words[word] ^ (words[word] >> 31)) * factor
        factor += _STRIDE
    mixed = (mixed ^ (mixed >> 32)) * _GOLDEN
    slot, tag = (((mixed >> 33) & 0x7FFFFFFF) * slots) >> 31, mixed & _TAGS
    while table[np.uint64(slot)]:
        entry = table[np.uint64(slot)]
        if entry & _TAGS == tag and holds(game, board, nodes, (entry & MOST_NODES) - 1):
            return KNOWN, 0
        slot = slot + 1 if slot + 1 < slots else 0
    return slot, tag + 1
