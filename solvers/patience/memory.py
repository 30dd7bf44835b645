"""The memory of a thread's searches: one block, which costs only as much as has been written to."""

import threading

import numpy as np

from winnable.solvers.core.arrays import Words

MOST_BYTES = 8 << 30  # a building search numbers its block's 4-byte parts in 31 bits
KEPT_BYTES = 64 << 20  # after a search that wrote more, the block is given back

_threads = threading.local()


def block(size: int) -> Words:
    """An uninitialised block of so many bytes, or of as many as the system will promise."""
    if getattr(_threads, "size", None) != size:
        release()
        words = min(size, MOST_BYTES - 8) // 8
        while not hasattr(_threads, "block"):
            try:
                _threads.block = np.empty(words, np.int64)
            except MemoryError:
                if (words := words // 2) < KEPT_BYTES // 64:
                    raise
        _threads.size = size
    found: Words = _threads.block
    return found


def release() -> None:
    vars(_threads).clear()
