"""Reading study folders, and setting them side by side."""

import dataclasses
import functools
import itertools
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from winnable.core.files import File
from winnable.studies.folder import Folder
from winnable.studies.manifest import read_manifest
from winnable.studies.results import Record
from winnable.studies.rows import FIRST_FEATURE, Rows
from winnable.studies.seeds import Seeds, blocks, merged, shared, size_of
from winnable.studies.shards import SHARD_SEEDS
from winnable.studies.tally import Tally


def read_folder(folder: File) -> Record:
    """Open a study folder, finished or not, without changing it."""
    stored = Folder(Path(folder).absolute(), read_manifest(Path(folder)))
    plan, asked = stored.manifest.plan, stored.manifest.seeds
    tally, spans = Tally(plan), list[range]()
    for rows in stored.rows(asked):
        tally.add(rows)
        spans += rows.spans
    seeds = merged(spans)
    if seeds != asked:
        done = f"{tally.deals:,} of its {size_of(asked):,} deals"
        warnings.warn(f"{folder} is unfinished: using {done}", stacklevel=3)
    return Record(plan, tally, seeds, functools.partial(stored.rows, seeds), seeds == asked)


def comparisons(named: Sequence[tuple[str, Record]]) -> Iterator[tuple[str, Record]]:
    """A comparison of each group of lone studies that share deals."""
    groups: defaultdict[object, list[tuple[str, Record]]] = defaultdict(list)
    for name, record in named:
        if len((plan := record.plan).sides) == 1:
            groups[plan.sides[0].game_name, plan.numbering, plan.deals_digest].append(
                (name, record)
            )
    for group in groups.values():
        names, records = zip(*group, strict=True)
        if len(group) > 1 and (joined := _joined(names, records)).tally.deals:
            yield ", ".join(names), joined


def _joined(names: Sequence[str], records: Sequence[Record]) -> Record:
    """Lone studies side by side, on the seeds that all of them have finished."""
    seeds = functools.reduce(shared, (record.seeds for record in records))
    pairs = itertools.combinations(range(len(names)), 2)
    plan = dataclasses.replace(
        records[0].plan,
        sides=tuple(record.plan.sides[0] for record in records),
        pairs=tuple((a, b, f"{names[a]} against {names[b]}") for a, b in pairs),
        features=(),
    )
    read_rows, tally = functools.partial(_joined_rows, records, seeds), Tally(plan)
    for rows in read_rows():
        tally.add(rows)
    return Record(plan, tally, seeds, read_rows)


def _joined_rows(records: Sequence[Record], seeds: Seeds) -> Iterator[Rows]:
    """A folder gives one block of rows for each shard."""
    streams = [record.read_rows() for record in records]
    for base, wanted in blocks(seeds, SHARD_SEEDS):
        offsets = np.array(wanted)
        found = [next(rows for rows in stream if rows.base == base) for stream in streams]
        sides = [rows.values[rows.offsets.searchsorted(offsets), 0] for rows in found]
        yield Rows(base, offsets, np.stack([side[:, :FIRST_FEATURE] for side in sides], axis=1))
