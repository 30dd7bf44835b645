"""A study folder: a manifest, and shards that are the record of what is done."""

import contextlib
import json
import os
import sys
import warnings
import weakref
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import numpy as np

from winnable.core.files import naming
from winnable.rules.errors import InputError
from winnable.studies.manifest import MANIFEST, Manifest, exceeds, read_manifest
from winnable.studies.plan import Plan
from winnable.studies.rows import UNKNOWN, VERDICT, Columns, Rows
from winnable.studies.seeds import Seeds, seed_type
from winnable.studies.shards import (
    SHARD_SEEDS,
    DamagedShardError,
    Shard,
    decode,
    encode,
    shard_name,
)

LOCK = ".lock"
PARTIAL = ".partial"  # the file being written; a visible one would break `pandas.read_parquet`

_HARMLESS = (LOCK, PARTIAL, ".DS_Store")  # a folder with no more than these is empty

_locks: weakref.WeakSet[IO[bytes]] = weakref.WeakSet()


def _drop_locks() -> None:
    """A forked worker must not keep a folder locked after its parent is killed."""
    for lock in _locks:
        lock.close()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_drop_locks)


class Folder:
    """A study folder, for reading."""

    def __init__(self, path: Path, manifest: Manifest) -> None:
        self.path = path
        self.manifest = manifest
        self._columns = Columns.of(manifest.plan, varied=manifest.varied)

    def read(self, base: int) -> Shard:
        """The shard that starts at `base`. It is empty if its file is missing or damaged."""
        file, shard = self.path / shard_name(base), Shard(base, self.manifest.plan)
        try:
            decode(file, shard, self._columns, self.manifest.study_id)
        except FileNotFoundError:
            pass
        except DamagedShardError:
            self._damaged(file)
        return shard

    def _damaged(self, file: Path) -> None:
        warnings.warn(f"{file} is damaged; run the study again to redo it", stacklevel=1)

    def rows(self, seeds: Seeds) -> Iterator[Rows]:
        """The rows of each range, up to its first gap. Those beyond would favour quick deals."""
        shard, offsets, played = None, list[int](), b""
        for span in seeds:
            for base in range(span.start - span.start % SHARD_SEEDS, span.stop, SHARD_SEEDS):
                if shard is None or shard.base != base:
                    if shard and offsets:
                        yield shard.rows(np.array(offsets))
                    shard, offsets = self.read(base), []
                    played = shard.played.tobytes()
                first, stop = max(0, span.start - base), min(SHARD_SEEDS, span.stop - base)
                gap = played.find(False, first, stop)
                offsets += range(first, stop if gap < 0 else gap)
                if gap >= 0:
                    break
        if shard and offsets:
            yield shard.rows(np.array(offsets))


class Writer(Folder):
    """The one writer of a study folder. Making it refuses any folder that `plan` does not fit."""

    def __init__(self, path: Path, plan: Plan, seeds: Seeds) -> None:
        with warnings.catch_warnings(action="ignore"):
            _manifest_for(path, plan, seeds)  # before so much as a lock is left there
        path.mkdir(parents=True, exist_ok=True)
        self._lock = _lock(path)
        try:
            super().__init__(path, _manifest_for(path, plan, seeds))
        except BaseException:
            self.close()
            raise
        self._stored: Manifest | None = None

    def close(self) -> None:
        self._lock.close()

    def widen(self, seeds: Seeds) -> None:
        self.manifest = self.manifest.widened(seeds, self.path)

    def read(self, base: int) -> Shard:
        """As for a reader, and the unknown deals that the budget has outgrown are marked stale."""
        shard = super().read(base)
        sides = self.manifest.plan.sides
        for index, (side, old) in enumerate(zip(sides, shard.budgets, strict=False)):
            if exceeds(side.budget, old):
                shard.stale |= shard.values[:, index, VERDICT] == UNKNOWN
        shard.budgets = [side.budget for side in sides]
        return shard

    def _damaged(self, file: Path) -> None:
        warnings.warn(f"{file} is damaged, and is being redone", stacklevel=1)
        file.unlink()

    def write(self, shard: Shard) -> None:
        self.write_manifest()
        manifest = self.manifest
        data = encode(shard, self._columns, manifest.seeds_as, manifest.study_id)
        self._replace(shard_name(shard.base), data)

    def write_manifest(self) -> None:
        if self._stored is not self.manifest:
            self._replace(MANIFEST, json.dumps(self.manifest.to_json(), indent=1).encode() + b"\n")
            self._stored = self.manifest

    def _replace(self, name: str, data: bytes) -> None:
        """Write a file whole or not at all."""
        partial = self.path / PARTIAL
        try:
            with naming(self.path / name):
                with partial.open("wb") as file:
                    file.write(data)
                    file.flush()
                    os.fsync(file.fileno())
                partial.replace(self.path / name)
        except OSError:
            with contextlib.suppress(OSError):
                partial.unlink()
            raise


def _manifest_for(path: Path, plan: Plan, seeds: Seeds) -> Manifest:
    if path.exists() and not path.is_dir():
        raise InputError(f"{path} is not a study: it is a file")
    if path.exists() and any(entry.name not in _HARMLESS for entry in path.iterdir()):
        return read_manifest(path).continued(plan, path).widened(seeds, path)
    return Manifest(plan, (), seed_type(seeds)).widened(seeds, path)


def _lock(path: Path) -> IO[bytes]:
    """A lock that the system frees when this process ends, however it ends."""
    file = (path / LOCK).open("ab")
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        file.close()
        raise InputError(f"another run is writing to {path}") from None
    _locks.add(file)
    return file
