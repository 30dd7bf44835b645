"""Build the win, draw and loss tables that are missing or damaged, on several threads.

Each pair is written under another name and then renamed, so a kill or a full disk loses only the
pairs in hand, and two builds of one variant cannot spoil each other's files.
"""

import contextlib
import math
import shutil
import threading
import time
import uuid
import warnings
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np

from winnable.rules.checkers import Variant
from winnable.rules.errors import InputError
from winnable.solvers.checkers.board import variant_flags
from winnable.solvers.checkers.endgames import wdl_solve
from winnable.solvers.checkers.endgames.wdl import (
    WdlTables,
    file_of,
    folder_of,
    header_checksum,
    seed_of,
)
from winnable.solvers.checkers.endgames.wdl_blocks import (
    BLOCK_WORDS,
    HEADER,
    TALLIES,
    compress,
    expand,
)
from winnable.solvers.checkers.endgames.wdl_index import (
    BLOCK,
    BLOCK_QUADS,
    KEYS,
    Pair,
    blocks_of,
    exits,
    material_key,
    pairs,
)
from winnable.solvers.core.arrays import Bytes, Words
from winnable.solvers.core.budget import PROCESS_BYTES

# For the estimate given before starting. Flying kings take more disk and time than short ones.
_BYTES_A_BLOCK = {False: 100, True: 180}
_BLOCKS_A_SECOND = {False: 12_000, True: 6000}
_ABANDONED_SECONDS = 600  # an unfinished file this old is from a build that was killed
_MEGABYTE = 1 << 20


class Plan(NamedTuple):
    """What is left to build. `disk`, in bytes, and `seconds` are estimates."""

    variant: Variant
    missing: list[Pair]
    jobs: int
    blocks: int
    disk: int
    seconds: float


def plan(variant: Variant, pieces: int, jobs: int, memory: int) -> Plan:
    """Check what has been built, and use as many of `jobs` threads as fit in `memory`."""
    found = WdlTables(variant, pairs(pieces))
    missing = [pair for pair in pairs(pieces) if not found.is_whole(pair)]
    for pair in missing:
        if file_of(variant, pair).exists():
            warnings.warn(f"{file_of(variant, pair)} is damaged and will be rebuilt", stacklevel=1)
    each = max(map(_memory, missing), default=0)
    if missing and memory < PROCESS_BYTES + each:
        least = math.ceil((PROCESS_BYTES + each) / _MEGABYTE)
        raise InputError(f"tables of {pieces} pieces need a memory limit of at least {least}M")
    jobs = min(jobs, (memory - PROCESS_BYTES) // each) if missing else 1
    blocks = sum(map(_blocks, missing))
    disk, rate = _BYTES_A_BLOCK[variant.flying_kings], _BLOCKS_A_SECOND[variant.flying_kings]
    return Plan(variant, missing, jobs, blocks, blocks * disk, blocks / rate / jobs)


def build(work: Plan, advance: Callable[[int], None]) -> None:
    """`advance` is told of each number of blocks finished."""
    folder, stopped = folder_of(work.variant), threading.Event()
    futures: dict[Pair, Future[None]] = {}

    def make(pair: Pair, needed: list[Future[None]]) -> None:
        for future in needed:
            future.result()
        if not stopped.is_set():
            _build_pair(work.variant, pair, advance, stopped)

    pool = ThreadPoolExecutor(work.jobs)
    try:
        _prepare(folder, work.disk)
        for pair in work.missing:
            needed = [futures[other] for other in exits(pair) if other in futures]
            futures[pair] = pool.submit(make, pair, needed)
        for future in futures.values():
            future.result()
    except OSError as error:
        problem = f"cannot save tables in {folder}: {error.strerror}"
        raise InputError(f"{problem}; those already finished are kept") from None
    finally:
        stopped.set()
        pool.shutdown(cancel_futures=True)


def _prepare(folder: Path, disk: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for partial in folder.glob(".*"):
        with contextlib.suppress(OSError):
            if time.time() - partial.stat().st_mtime > _ABANDONED_SECONDS:
                partial.unlink()
    if (free := shutil.disk_usage(folder).free) < disk:
        sizes = (
            f"about {disk / _MEGABYTE:,.0f} MB, and {folder} has {free / _MEGABYTE:,.0f} MB free"
        )
        raise InputError(f"the tables need {sizes}; WINNABLE_CACHE names another folder")


def _blocks(pair: Pair) -> int:
    return len(pair) * blocks_of(pair[0])


def _memory(pair: Pair) -> int:
    """The most that building a pair holds at once, in bytes."""
    held = [_blocks(other) * BLOCK_QUADS for other in (pair, *exits(pair))]
    return sum(held) + max(max(held), wdl_solve.scratch_bytes(pair[0]))


def _build_pair(
    variant: Variant, pair: Pair, advance: Callable[[int], None], stopped: threading.Event
) -> None:
    quads, starts = _with_exits(variant, pair)
    blocks, done = _blocks(pair), 0.0
    words = np.zeros(HEADER + 1 + blocks * (1 + BLOCK_WORDS), np.int64)
    for share in wdl_solve.solve(pair[0], variant_flags(variant), quads, starts, words[:TALLIES]):
        if stopped.is_set():
            return
        advance(round((done + share) * blocks) - round(done * blocks))
        done += share
    seed = seed_of(variant, pair)
    words[TALLIES] = header_checksum(words, seed)
    _write(file_of(variant, pair), words[: compress(quads[: blocks * BLOCK_QUADS], seed, words)])


def _with_exits(variant: Variant, pair: Pair) -> tuple[Bytes, Words]:
    """Room for a pair, then its exits uncompressed; and where each material starts."""
    held = [pair, *sorted(exits(pair))]
    quads = np.zeros(sum(map(_blocks, held)) * BLOCK_QUADS, np.uint8)
    starts, block = np.zeros(KEYS, np.int64), 0
    for other in held:
        room = quads[block * BLOCK_QUADS : (block + _blocks(other)) * BLOCK_QUADS]
        if other != pair:
            tables = WdlTables(variant, [other])
            if not expand(tables.sources, material_key(other[0]), room):
                raise InputError(f"{file_of(variant, other)} was damaged during the build")
        for material in other:
            starts[material_key(material)] = block * BLOCK
            block += blocks_of(material)
    return quads, starts


def _write(path: Path, words: Words) -> None:
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex}")
    try:
        partial.write_bytes(words.data)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
