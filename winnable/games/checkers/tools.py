"""Count moves, build endgame tables, and fit the evaluation."""

import math
import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from winnable.core.files import writable
from winnable.core.options import Option, count, size, sort_options, whole
from winnable.core.progress import progress_bar
from winnable.games.checkers.formats.fen import read_fen, write_fen
from winnable.rules.checkers import Variant, named_variant, start
from winnable.rules.errors import InputError, check_range
from winnable.solvers.core.budget import DEFAULT_MEMORY

if TYPE_CHECKING:
    from winnable.solvers.checkers.endgames.wdl import WdlTables

FIT_GAMES, FIT_NODES = 30_000, 200

_BUILDING = (
    Option("jobs", "Threads that build six pieces.  [default: one for each core]", whole, "N"),
    Option("memory", "The most that they may use.  [default: 2G]", size, "SIZE"),
)
ENDGAME_OPTIONS = (
    Option("pieces", "The most pieces, 2 to 6.  [default: 4]", whole, "N"),
    *_BUILDING,
)
FIT_OPTIONS = (
    Option("games", f"Games to play.  [default: {FIT_GAMES}]", count, "N"),
    Option("max_nodes", f"Nodes for a move, roughly.  [default: {FIT_NODES}]", count, "N"),
    Option("seed", "Of the random openings.  [default: 1]", whole, "N"),
    Option("weights", "The evaluation to start from.  [default: material]", metavar="FILE"),
    Option("tables", "Learn true results of up to 4, 5 or 6 pieces.  [default: 4]", whole, "N"),
)


def perft(depth: int, variant: str | None = None, fen: str | None = None) -> list[int]:
    """The number of move sequences of each length from 1 to `depth`."""
    return list(perft_counts(depth, variant, fen))


def perft_counts(depth: int, variant: str | None, fen: str | None) -> Iterator[int]:
    """The same, each as soon as it is known."""
    from winnable.solvers.checkers.perft import counts

    rules = named_variant(variant)
    return counts(start(rules) if fen is None else read_fen(fen, rules), rules, depth)


class Ending(NamedTuple):
    """One material with Black to move, such as `1K1M` against `2K0M`. Lengths are in plies."""

    black: str
    white: str
    positions: int
    wins: int
    draws: int
    losses: int
    longest_win: int | None
    longest_loss: int | None
    example: str | None  # the FEN of a longest win


@dataclass(frozen=True)
class Endgames:
    """The results in a variant's endgame tables, by material."""

    variant: str
    pieces: int
    path: Path
    endings: tuple[Ending, ...] = field(repr=False)

    def to_json(self) -> dict[str, Any]:
        endings = [ending._asdict() for ending in self.endings]
        return vars(self) | {"path": str(self.path), "endings": endings}

    def __str__(self) -> str:
        rows = [[name.replace("_", " ").capitalize() for name in Ending._fields]]
        for ending in self.endings:
            rows.append([f"{cell:,}" if isinstance(cell, int) else cell or "-" for cell in ending])
        widths = [max(len(row[column]) for row in rows) for column in range(len(rows[0]) - 1)]
        table = ["  ".join([*map(str.rjust, row, widths), row[-1]]) for row in rows]
        title = f"Checkers, {self.variant}: endings of up to {self.pieces} pieces, Black to move"
        key = f"K is kings, M men; lengths are in plies. The tables are in {self.path}."
        if self.pieces > 5:
            key += "\nFrom five pieces on they hold no lengths. Five against one is left out."
        return "\n".join([title, "", *table, "", key])


def endgames(
    variant: str | None = None,
    pieces: int = 4,
    jobs: int | None = None,
    memory: int | str | None = None,
) -> Endgames:
    """Build a variant's tables of up to `pieces` pieces if need be, and count their results."""
    from winnable.solvers.checkers.endgames import store, wdl
    from winnable.solvers.checkers.endgames.census import census, wdl_census
    from winnable.solvers.checkers.endgames.wdl_index import WDL_PIECES

    rules = named_variant(variant)
    (limits,) = sort_options({"jobs": jobs, "memory": memory}, "endgames", _BUILDING)
    if check_range("the number of pieces", pieces, 2, WDL_PIECES) == WDL_PIECES:
        usual = store.load(rules, progress=progress_bar)
        larger = wdl_census(_wdl_tables(rules, pieces, **limits), usual.pieces + 1)
        counts, path = [*census(usual), *larger], wdl.folder_of(rules)
    elif limits:
        raise InputError(f"--{next(iter(limits))} applies only to --pieces {WDL_PIECES}")
    else:
        counts, path = (
            [*census(store.load(rules, pieces, progress_bar))],
            store.path_of(rules, pieces),
        )
    endings = (
        Ending(
            f"{material.kings}K{material.men}M",
            f"{material.their_kings}K{material.their_men}M",
            sum(results),
            *results,
            *longest,
            example and write_fen(example, rules),
        )
        for material, results, longest, example in counts
    )
    return Endgames(rules.name, pieces, path, tuple(endings))


def _wdl_tables(
    rules: Variant, pieces: int, jobs: int | None = None, memory: int = DEFAULT_MEMORY
) -> "WdlTables":
    """The win, draw and loss tables, after saying what any that are missing will cost."""
    from winnable.solvers.checkers.endgames import wdl_build
    from winnable.solvers.checkers.endgames.wdl import WdlTables, folder_of
    from winnable.solvers.checkers.endgames.wdl_index import pairs

    jobs = (os.cpu_count() or 1) if jobs is None else check_range("--jobs", jobs, 1)
    work = wdl_build.plan(rules, pieces, jobs, memory)
    if work.missing:
        print(
            f"{len(work.missing)} of {len(pairs(pieces))} files to build in {folder_of(rules)}: "
            f"up to {math.ceil(work.disk / 2**20):,} MB of disk, and about "
            f"{math.ceil(work.seconds / 60)} min with --jobs {work.jobs}. "
            "If it is stopped, the same command goes on from there.",
            file=sys.stderr,
        )
        title = f"Building {rules.name} endgame tables to {pieces} pieces"
        with progress_bar(title, work.blocks) as advance:
            wdl_build.build(work, advance)
    return WdlTables(rules, pairs(pieces))


def fit(
    out: str | os.PathLike[str],
    variant: str | None = None,
    games: int = FIT_GAMES,
    max_nodes: int = FIT_NODES,
    seed: int = 1,
    weights: str | os.PathLike[str] = "material",
    tables: int = 4,
) -> Path:
    """Fit a checkers evaluation to self-play, starting from `weights`, and save it in `out`."""
    from winnable.solvers.checkers import weights as files
    from winnable.solvers.checkers.endgames import store
    from winnable.solvers.checkers.endgames.wdl_index import WDL_PIECES
    from winnable.solvers.checkers.fitting import train

    rules, path = named_variant(variant), writable(out)
    games = check_range("--games", games, 1, 10**6)
    nodes = check_range("--max-nodes", max_nodes, 10, 10**7)
    seed = check_range("--seed", seed, 0)
    network = files.load(rules, os.fspath(weights))
    pieces = check_range("--tables", tables, store.USUAL_PIECES, WDL_PIECES)
    known = store.load(rules, progress=progress_bar)
    if pieces > known.pieces:
        known = replace(known, wdl=_wdl_tables(rules, pieces))
    with progress_bar(f"Playing {games:,} games", games) as advance:
        files.save(train.fit(rules, known, network, games, nodes, seed, advance), path)
    return path
