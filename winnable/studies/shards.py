"""A shard: the finished rows among a thousand consecutive seeds, as one Parquet file.

Its metadata, under the key "winnable", is JSON: `budgets` (what each side's unknown deals were
tried with), `stale` (seeds tried with less than that) and `checksum` (of all else, and the study).
"""

import dataclasses
import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from winnable.solvers.core.budget import Budget
from winnable.studies.plan import Plan
from winnable.studies.rows import NONE, VERDICT, Columns, Rows, blank_values

SHARD_SEEDS = 1000
_KEY = b"winnable"


class DamagedShardError(Exception):
    pass


class Shard:
    """It has a place for each of its seeds, played or not."""

    def __init__(self, base: int, plan: Plan) -> None:
        self.base = base  # a multiple of SHARD_SEEDS
        self.values = blank_values(plan, SHARD_SEEDS)
        self.stale = np.zeros(SHARD_SEEDS, bool)
        self.budgets: Sequence[Budget] = ()

    @property
    def played(self) -> Any:
        return self.values[:, 0, VERDICT] != NONE

    def rows(self, offsets: Any) -> Rows:
        return Rows(self.base, offsets, self.values[offsets])

    def put(self, rows: Rows) -> None:
        self.values[rows.offsets], self.stale[rows.offsets] = rows.values, False


def shard_name(base: int) -> str:
    """Names sort in seed order, which is the order that pandas reads them in."""
    return f"seeds-{base:020d}.parquet"


def _checksum(study_id: str, columns: Columns, rows: Rows, notes: Any) -> str:
    text = json.dumps([study_id, rows.base, columns.lists(rows), notes], check_circular=False)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def encode(shard: Shard, columns: Columns, seeds_as: str, study_id: str) -> bytes:
    import pyarrow as pa
    import pyarrow.parquet as pq

    rows = shard.rows(np.flatnonzero(shard.played))
    notes: dict[str, Any] = {
        "budgets": [dataclasses.asdict(budget) for budget in shard.budgets],
        "stale": shard.rows(np.flatnonzero(shard.stale)).seeds,
    }
    notes["checksum"] = _checksum(study_id, columns, rows, notes)
    table = columns.table(rows, seeds_as).replace_schema_metadata({_KEY: json.dumps(notes)})
    sink = pa.BufferOutputStream()
    pq.write_table(
        table,
        sink,
        compression="zstd",
        use_dictionary=[*columns.by_side, "verdict"],
        write_page_checksum=True,
    )
    return bytes(sink.getvalue())


def decode(path: Path, shard: Shard, columns: Columns, study_id: str) -> None:
    """Fill an empty shard from its file."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    data = pa.BufferReader(path.read_bytes())
    try:
        table = pq.ParquetFile(data, page_checksum_verification=True).read(use_threads=False)
        notes = json.loads(table.schema.metadata[_KEY])
        checksum, rows = notes.pop("checksum"), columns.read(table, shard.base)
        # The sides' names are taken as they were written, perhaps by another release.
        named = {name: table[name][: len(columns.words)].to_pylist() for name in columns.by_side}
        if checksum != _checksum(
            study_id, dataclasses.replace(columns, by_side=named), rows, notes
        ):
            raise DamagedShardError
        shard.budgets = [Budget(**budget) for budget in notes["budgets"]]
        shard.put(rows)
        shard.stale[[seed - shard.base for seed in notes["stale"]]] = True
    except (pa.ArrowException, OSError, ValueError, LookupError, TypeError, OverflowError) as error:
        raise DamagedShardError from error
