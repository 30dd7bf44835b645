"""Count moves, build endgame tables, and fit the evaluation."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from winnable.core.files import writable
from winnable.core.progress import progress_bar
from winnable.games.checkers.formats.fen import read_fen, write_fen
from winnable.rules.checkers import named_variant, start
from winnable.rules.errors import check_range

FIT_GAMES, FIT_NODES = 30_000, 600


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
        return "\n".join([title, "", *table, "", key])


def endgames(variant: str | None = None, pieces: int = 4) -> Endgames:
    """Build a variant's tables of up to `pieces` pieces if need be, and count their results."""
    from winnable.solvers.checkers.endgames import store
    from winnable.solvers.checkers.endgames.census import census

    rules = named_variant(variant)
    tables = store.load(rules, pieces, progress_bar)
    endings = (
        Ending(
            f"{material.kings}K{material.men}M",
            f"{material.their_kings}K{material.their_men}M",
            sum(results),
            *results,
            *longest,
            example and write_fen(example, rules),
        )
        for material, results, longest, example in census(tables)
    )
    return Endgames(rules.name, tables.pieces, store.path_of(rules, pieces), tuple(endings))


def fit(
    out: str | os.PathLike[str],
    variant: str | None = None,
    games: int = FIT_GAMES,
    max_nodes: int = FIT_NODES,
    seed: int = 1,
    weights: str | os.PathLike[str] = "material",
) -> Path:
    """Fit a checkers evaluation to self-play, starting from `weights`, and save it in `out`."""
    from winnable.solvers.checkers import weights as files
    from winnable.solvers.checkers.endgames import store
    from winnable.solvers.checkers.fitting import train

    rules, path = named_variant(variant), writable(out)
    games = check_range("--games", games, 1, 10**6)
    nodes = check_range("--max-nodes", max_nodes, 10, 10**7)
    seed = check_range("--seed", seed, 0)
    network = files.load(rules, os.fspath(weights))
    tables = store.load(rules, progress=progress_bar)
    with progress_bar(f"Playing {games:,} games", games) as advance:
        files.save(train.fit(rules, tables, network, games, nodes, seed, advance), path)
    return path
