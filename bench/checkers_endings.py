"""Check the six-piece tables, once `winnable endgames --pieces 6` has built them.

python -m bench.checkers_endings exact [--pieces 5]   every value, against the exact tables
python -m bench.checkers_endings referee [--count N]  a sample, against the referee's moves
python -m bench.checkers_endings classics             Second and Fourth Position
python -m bench.checkers_endings wins [--count N]     long five-piece wins, from results alone
python -m bench.checkers_endings problems FILE        a PDN file's problems, against its results
"""

import argparse
import random
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from winnable.games.checkers.formats.fen import read_fen, write_fen
from winnable.games.checkers.formats.pdn import read_pdn
from winnable.games.checkers.formats.records import result_for
from winnable.rules.checkers import (
    CROWNING_ROW,
    OPPONENT,
    SQUARES,
    VARIANTS,
    Move,
    Position,
    Side,
    Variant,
    after,
    legal_moves,
)
from winnable.solvers.checkers import weights
from winnable.solvers.checkers.analysis import Analysis, analyse
from winnable.solvers.checkers.endgames import store
from winnable.solvers.checkers.endgames.compare import compare
from winnable.solvers.checkers.endgames.wdl import WdlTables
from winnable.solvers.checkers.endgames.wdl_index import LOSS, OPPOSITE, WDL_PIECES, WON
from winnable.solvers.checkers.engine import Engine, table_bytes
from winnable.solvers.checkers.play import play_game
from winnable.solvers.core.budget import Budget, Meter

CLASSICS = {
    "Second Position": "B:W13,12,K8:B6,3,K1",
    "Fourth Position, won": "B:W30,K31,K32:BK20,21,K22,K23",
    "Fourth Position, drawn": "W:W30,K31,K32:BK20,21,K22,K23",
}
PROBLEM_PIECES = 8
LONG_WIN = 70  # plies


def exact(variant: Variant, pieces: int) -> int:
    positions, wrong = compare(store.load(variant, pieces), WdlTables.built(variant))
    print(f"{wrong:,} of {positions:,} positions differ")
    return wrong


def scattered(rng: random.Random, pieces: int = WDL_PIECES) -> Position:
    """With two or more on each side."""
    sides: list[Side] = ["black", "white"] * 2 + rng.choices(["black", "white"], k=pieces - 4)
    board = ["."] * len(SQUARES)
    for square, side in zip(rng.sample(SQUARES, pieces), sides, strict=True):
        king = square in CROWNING_ROW[side] or rng.random() < 0.5
        board[square] = side[0].upper() if king else side[0]
    return Position("".join(board), rng.choice(["black", "white"]))


def referee(variant: Variant, count: int) -> int:
    tables, rng, wrong = store.load(variant, WDL_PIECES), random.Random(1), 0
    for _ in range(count):
        position = scattered(rng)
        replies = [tables.value(after(position, move)) for move in legal_moves(position, variant)]
        wrong += tables.value(position) != max(
            (OPPOSITE - reply for reply in replies), default=LOSS
        )
    print(f"{wrong:,} of {count:,} values do not follow from the referee's moves")
    return wrong


def analyses(variant: Variant, positions: list[Position], nodes: int) -> Iterator[Analysis]:
    budget, tables = Budget(nodes), store.load(variant, WDL_PIECES)
    engine = Engine(variant, tables, weights.load(variant), table_bytes(budget))
    for position in positions:
        engine.forget()
        yield analyse(engine, [position], budget)


def classics(nodes: int) -> None:
    english = VARIANTS["english"]
    positions = [read_fen(fen, english) for fen in CLASSICS.values()]
    for name, found in zip(CLASSICS, analyses(english, positions, nodes), strict=True):
        effort = f"depth {found.depth}, {found.nodes:,} nodes"
        print(f"{name}: {found.best.verdict}, score {found.best.score:+d}, {effort}", flush=True)


def wins_home(engine: Engine, exact: store.EndgameTables, first: Position, nodes: int) -> bool:
    """Whether the engine wins a won position in play, against the longest defence."""
    variant = engine.variant

    def attack(game: Sequence[Position]) -> Move:
        return engine.best_move(game, Meter(Budget(nodes)))

    def defend(game: Sequence[Position]) -> Move:
        if exact.value(game[-1]) != LOSS:
            raise RuntimeError(f"the engine gave away the win of {write_fen(first, variant)}")
        moves = legal_moves(game[-1], variant)
        return max(moves, key=lambda move: exact.plies(after(game[-1], move)) or 0)

    engine.forget()
    players = {first.turn: attack, OPPONENT[first.turn]: defend}
    return play_game(first, [], players, variant).outcome.winner == first.turn


def wins(variant: Variant, count: int, nodes: int) -> None:
    exact, rng, won = store.load(variant, 5), random.Random(1), []
    tables = replace(store.load(variant), wdl=WdlTables.built(variant))
    engine = Engine(variant, tables, weights.load(variant), table_bytes(Budget(nodes)))
    while len(won) < count:
        first = scattered(rng, 5)
        if exact.value(first) == WON and (exact.plies(first) or 0) > LONG_WIN:
            won.append(wins_home(engine, exact, first, nodes))
    print(f"{sum(won)} of {count} were won, and {won.count(False)} drawn")


def problems(variant: Variant, file: str, nodes: int) -> None:
    games = [game for game in read_pdn(file, variant.name) if game.start.pieces <= PROBLEM_PIECES]
    starts = [game.start for game in games]
    asked, proved = Counter(start.pieces for start in starts), Counter[int]()
    for game, found in zip(games, analyses(variant, starts, nodes), strict=True):
        if (verdict := found.best.verdict) != "unknown":
            proved[game.start.pieces] += 1
            winner = {"win": game.start.turn, "loss": OPPONENT[game.start.turn]}.get(verdict)
            if game.result not in ("*", result := result_for(winner, variant)):
                fen = write_fen(game.start, variant)
                print(f"{game.title}, {fen}: {result}, where the file has {game.result}")
    for pieces in sorted(asked):
        print(f"{pieces} pieces: {proved[pieces]} of {asked[pieces]} proved")
    print(f"In all: {proved.total()} of {asked.total()}")


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("check", choices=["exact", "referee", "classics", "wins", "problems"])
    parser.add_argument("file", nargs="?")
    parser.add_argument("--variant", choices=VARIANTS, default="english")
    parser.add_argument("--pieces", type=int, default=5)
    parser.add_argument("--count", type=int, default=50_000)
    parser.add_argument("--nodes", type=int, default=10_000_000)
    options = parser.parse_args()
    variant = VARIANTS[options.variant]
    if options.check == "exact":
        return int(exact(variant, options.pieces) > 0)
    if options.check == "referee":
        return int(referee(variant, options.count) > 0)
    if options.check == "classics":
        classics(options.nodes)
    elif options.check == "wins":
        wins(variant, options.count, options.nodes)
    else:
        problems(variant, options.file or parser.error("problems needs a FILE"), options.nodes)
    return 0


if __name__ == "__main__":
    sys.exit(main())
