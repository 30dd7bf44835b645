"""A shard: the finished rows among a thousand consecutive seeds, as one Parquet file.

Its metadata, under the key "winnable", is JSON: `budgets` (what each side's unknown deals were
tried with), `stale` (seeds tried with less than that) and `checksum` (of all else, and the study).
"""

import dataclasses
import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from winnable.core.players import Outcome
from winnable.solvers.core.budget import Budget
from winnable.studies.work import Row

SHARD_SEEDS = 1000
_KEY = b"winnable"


class DamagedShardError(Exception):
    pass


@dataclass
class Shard:
    base: int  # a multiple of SHARD_SEEDS
    rows: dict[int, Row] = field(default_factory=dict)
    budgets: Sequence[Budget] = ()
    stale: set[int] = field(default_factory=set)


def shard_name(base: int) -> str:
    """Names sort in seed order, which is the order that pandas reads them in."""
    return f"seeds-{base:020d}.parquet"


def seed_type(lowest: int, highest: int) -> str:
    """The narrowest type of column that holds these seeds."""
    if lowest >= -(2**63) and highest < 2**63:
        return "int64"
    return "uint64" if lowest >= 0 and highest < 2**64 else "decimal"


def to_table(rows: Iterable[tuple[int, Row]], labels: Sequence[str], seeds_as: str) -> Any:
    """An Arrow table with a line for each seed and side. A lone side has no `side` column."""
    import pyarrow as pa

    types = {
        "seed": pa.decimal128(38) if seeds_as == "decimal" else pa.type_for_alias(seeds_as),
        "side": pa.string(),
        "verdict": pa.string(),
        "nodes": pa.int64(),
        "length": pa.int32(),
        "score": pa.int32(),
        "payout": pa.int32(),
    }
    lines = [
        (seed, label, *outcome)
        for seed, row in rows
        for label, outcome in zip(labels, row, strict=True)
    ]
    columns = zip(*lines, strict=True) if lines else [()] * len(types)
    table = pa.table(list(map(pa.array, columns, types.values())), names=list(types))
    return table if len(labels) > 1 else table.drop_columns("side")


def _checksum(study_id: str, base: int, columns: dict[str, list[Any]], notes: Any) -> str:
    text = json.dumps([study_id, base, columns, notes], default=int)  # a seed may be a Decimal
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def encode(shard: Shard, labels: Sequence[str], seeds_as: str, study_id: str) -> bytes:
    import pyarrow as pa
    import pyarrow.parquet as pq

    table = to_table(sorted(shard.rows.items()), labels, seeds_as)
    notes: dict[str, Any] = {
        "budgets": [dataclasses.asdict(budget) for budget in shard.budgets],
        "stale": sorted(shard.stale),
    }
    notes["checksum"] = _checksum(study_id, shard.base, table.to_pydict(), notes)
    table = table.replace_schema_metadata({_KEY: json.dumps(notes)})
    sink = pa.BufferOutputStream()
    pq.write_table(
        table,
        sink,
        compression="zstd",
        use_dictionary=["side", "verdict"],
        write_page_checksum=True,
    )
    return bytes(sink.getvalue())


def decode(path: Path, base: int, sides: int, study_id: str) -> Shard:
    import pyarrow as pa
    import pyarrow.parquet as pq

    data = pa.BufferReader(path.read_bytes())
    try:
        table = pq.ParquetFile(data, page_checksum_verification=True).read(use_threads=False)
        notes = json.loads(table.schema.metadata[_KEY])
        checksum, columns = notes.pop("checksum"), table.to_pydict()
        if checksum != _checksum(study_id, base, columns, notes):
            raise DamagedShardError
        outcomes = list(map(Outcome, *(columns[name] for name in Outcome._fields)))
        rows = {
            int(seed): tuple(outcomes[place * sides : (place + 1) * sides])
            for place, seed in enumerate(columns["seed"][::sides])
        }
        budgets = [Budget(**budget) for budget in notes["budgets"]]
        return Shard(base, rows, budgets, set(notes["stale"]))
    except (pa.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
        raise DamagedShardError from error
