"""Sets of seeds, kept as sorted ranges that do not touch, so that a billion cost nothing."""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

Seeds: TypeAlias = tuple[range, ...]

MAX_DEALS = 10**12


def merged(spans: Iterable[range]) -> Seeds:
    joined: list[range] = []
    for span in sorted(filter(None, spans), key=lambda span: span.start):
        if joined and span.start <= joined[-1].stop:
            joined[-1] = range(joined[-1].start, max(joined[-1].stop, span.stop))
        else:
            joined.append(span)
    return tuple(joined)


def shared(one: Seeds, other: Seeds) -> Seeds:
    """The seeds that are in both."""
    common, i, j = [], 0, 0
    while i < len(one) and j < len(other):
        common.append(range(max(one[i].start, other[j].start), min(one[i].stop, other[j].stop)))
        i, j = (i + 1, j) if one[i].stop < other[j].stop else (i, j + 1)
    return merged(common)


def size_of(seeds: Seeds) -> int:
    return sum(span.stop - span.start for span in seeds)


def first_of(seeds: Seeds, count: int) -> Seeds:
    """The lowest `count` seeds."""
    kept = []
    for span in seeds:
        kept.append(span[:count])
        count -= len(kept[-1])
    return merged(kept)


def in_words(seeds: Seeds) -> str:
    spans = [f"{span[0]}..{span[-1]}" if span[1:] else f"{span[0]}" for span in seeds]
    return ", ".join(spans if len(spans) <= 4 else [*spans[:2], "...", spans[-1]])


def blocks(seeds: Seeds, size: int) -> Iterator[tuple[int, list[int]]]:
    """Cut at the multiples of `size`. Yields each block's multiple, and its seeds less that."""
    base, block = 0, list[int]()
    for span in seeds:
        for start in range(span.start - span.start % size, span.stop, size):
            if block and start != base:
                yield base, block
                block = []
            base = start
            block += range(max(0, span.start - start), min(size, span.stop - start))
    if block:
        yield base, block


def seed_type(seeds: Seeds) -> str:
    """The narrowest type of column that holds these seeds."""
    lowest, highest = (seeds[0][0], seeds[-1][-1]) if seeds else (0, 0)
    if lowest >= -(2**63) and highest < 2**63:
        return "int64"
    return "uint64" if lowest >= 0 and highest < 2**64 else "decimal"
