"""A study's rows as arrays, a block at a time, and the columns that they are written as."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from winnable.core.players import Outcome, Verdicts
from winnable.solvers.core.arrays import Words
from winnable.studies.plan import Plan
from winnable.studies.seeds import Seeds

VERDICT, NODES, LENGTH, SCORE, PAYOUT, FIRST_FEATURE = range(6)  # as in an Outcome
WON, LOST, UNKNOWN, DRAWN = range(4)  # a verdict is its place in the player's Verdicts
NONE = -(2**31)  # a missing value. As a verdict, a deal that is still to be played


class Rows(NamedTuple):
    """Some deals of one shard. A seed may be too large for an array, so it is kept in two parts."""

    base: int
    offsets: Words  # of the seeds from `base`, ascending
    values: Words  # by deal, side and column

    def take(self, which: Any) -> "Rows":
        return Rows(self.base, self.offsets[which], self.values[which])

    @property
    def seeds(self) -> list[int]:
        return [self.base + offset for offset in self.offsets.tolist()]

    @property
    def spans(self) -> Seeds:
        runs = np.split(self.offsets, np.flatnonzero(np.diff(self.offsets) > 1) + 1)
        return tuple(range(self.base + int(run[0]), self.base + int(run[-1]) + 1) for run in runs)


def blank_values(plan: Plan, deals: int) -> Words:
    return np.full((deals, len(plan.sides), FIRST_FEATURE + len(plan.features)), NONE, np.int64)


def values_of(outcomes: Sequence[Outcome], words: Verdicts) -> Words:
    """One side's outcomes, by deal and column."""
    values = np.empty((len(outcomes), FIRST_FEATURE), np.int64)
    for column, cells in enumerate(zip(*outcomes, strict=True)):
        if column == VERDICT:
            values[:, column] = list(map(words.index, cells))
        else:
            values[:, column] = [NONE if cell is None else cell for cell in cells]
    return values


@dataclass(frozen=True)
class Columns:
    """How rows are written: a line for each deal and side.

    The seed comes first, then the side's name, the outcome, what varies, and the features.
    """

    words: tuple[Verdicts, ...]
    by_side: Mapping[str, Sequence[Any]]  # the columns that depend on the side alone
    features: tuple[str, ...]

    @classmethod
    def of(cls, plan: Plan, sides: Sequence[int] = (), varied: bool = True) -> "Columns":
        """The columns for some of the plan's sides, by default all. A lone side is not named."""
        sides = sides or range(len(plan.sides))
        taken = {"seed", "side", *Outcome._fields, *plan.features}
        by_side: dict[str, Sequence[Any]] = {"side": plan.labels}
        if varied:
            by_side |= {"side_" * (k in taken) + k: v for k, v in plan.varied.items()}
        chosen = {k: [v[side] for side in sides] for k, v in by_side.items() if len(sides) > 1}
        return cls(tuple(plan.sides[side].player.verdicts for side in sides), chosen, plan.features)

    @property
    def numbers(self) -> dict[str, int]:
        """The names of the numeric columns, with their places in `Rows.values`."""
        return {name: n for n, name in enumerate((*Outcome._fields, *self.features)) if n}

    @functools.cached_property
    def names(self) -> list[str]:
        side, varied = list(self.by_side)[:1], list(self.by_side)[1:]
        return ["seed", *side, *Outcome._fields, *varied, *self.features]

    def lists(self, rows: Rows) -> dict[str, list[Any]]:
        """Each column as Python's values."""
        sides = np.arange(len(self.words))
        verdicts = np.array(self.words, object)[sides, rows.values[:, :, VERDICT]]
        columns = {
            "seed": Rows(rows.base, rows.offsets.repeat(len(sides)), rows.values).seeds,
            "verdict": verdicts.ravel().tolist(),
        }
        columns |= {name: list(cells) * len(rows.offsets) for name, cells in self.by_side.items()}
        for name, place in self.numbers.items():
            cells = rows.values[:, :, place].ravel()
            missing = cells == NONE
            if missing.all():
                columns[name] = [None] * len(cells)
            else:
                columns[name] = (
                    np.where(missing, np.array(None), cells) if missing.any() else cells
                ).tolist()
        return {name: columns[name] for name in self.names}

    def table(self, rows: Rows, seeds_as: str) -> Any:
        """The same as an Arrow table, with seeds of a type that `seed_type` names."""
        import pyarrow as pa

        sides = np.tile(np.arange(len(self.words)), len(rows.offsets))
        offsets = rows.offsets.repeat(len(self.words))
        if seeds_as == "decimal":
            seeds = pa.array(rows._replace(offsets=offsets).seeds, pa.decimal128(38))
        else:  # the base may lie just outside the type, so the sum wraps round
            seeds = (offsets.astype(np.uint64) + np.uint64(rows.base % 2**64)).view(seeds_as)
        words = pa.array([word for verdicts in self.words for word in verdicts], pa.string())
        codes = len(Verdicts._fields) * sides + rows.values[:, :, VERDICT].ravel()
        columns = {"seed": seeds, "verdict": words.take(codes)}
        columns |= {name: pa.array(cells).take(sides) for name, cells in self.by_side.items()}
        for name, place in self.numbers.items():
            cells = rows.values[:, :, place].ravel()
            kind = pa.int64() if place == NODES else pa.int32()
            columns[name] = pa.array(cells, kind, mask=cells == NONE)
        return pa.table({name: columns[name] for name in self.names})

    def read(self, table: Any, base: int) -> Rows:
        """The rows of such a table. Raises ValueError if it is not one."""
        import pyarrow as pa
        import pyarrow.compute as pc

        sides, seeds = len(self.words), table["seed"]
        if pa.types.is_decimal(seeds.type):
            offsets = np.array([int(seed) - base for seed in seeds.to_pylist()[::sides]], np.int64)
        else:
            wrapped = seeds.to_numpy()[::sides].astype(np.uint64) - np.uint64(base % 2**64)
            offsets = wrapped.astype(np.int64)
        values = np.empty((len(offsets), sides, 1 + len(self.numbers)), np.int64)
        found = table["verdict"].combine_chunks().dictionary_encode()
        places, said = found.indices.to_numpy().reshape(-1, sides), found.dictionary.to_pylist()
        for side, words in enumerate(self.words):
            codes = np.array([words.index(word) if word in words else NONE for word in said])
            values[:, side, VERDICT] = codes[places[:, side]]
        if (values[:, :, VERDICT] == NONE).any():
            raise ValueError("a verdict is not its player's")
        for name, place in self.numbers.items():
            column = table[name]
            cells = (pc.fill_null(column, NONE) if column.null_count else column).to_numpy()
            values[:, :, place] = cells.reshape(-1, sides)
        return Rows(base, offsets, values)

    def frame(self, blocks: Iterable[Rows], seeds_as: str) -> Any:
        """A pandas DataFrame of them all."""
        import pandas as pd
        import pyarrow as pa

        shape = (0, len(self.words), 1 + len(self.numbers))
        empty = Rows(0, np.zeros(0, np.int64), np.zeros(shape, np.int64))
        tables = [self.table(rows, seeds_as) for rows in blocks] or [self.table(empty, seeds_as)]
        return pa.concat_tables(tables).to_pandas(types_mapper={pa.int32(): pd.Int32Dtype()}.get)
