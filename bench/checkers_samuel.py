"""Play English checkers against samuel (GuiCheckers 1.05) at equal processor time.

    python -m bench.checkers_samuel PYTHON [--games 200] [--seconds 0.02] [--pdn FILE]

PYTHON is the interpreter of another environment, in which samuel is installed. It plays with its
opening book and its four-piece tables. Both sides get the same limit for a move, and ours is cut
to half of that whenever it has used more time in all than samuel has. Games are added to the --pdn
file as they end, and a match that is already in it is resumed.
"""

import argparse
import ctypes
import json
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

CUSTOM_LEVEL, DEEPEST = 3, 52
CLOCKS = {"Winnable": "WinnableSeconds", "samuel": "SamuelSeconds"}  # tags: the time used so far


def serve(seconds: float) -> None:
    """Run in samuel's environment: answer each line of opposing moves with a position."""
    from samuel import engine  # type: ignore[import-not-found]

    answers = os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # it prints as it thinks
    data = Path(sys.prefix, "share", "samuel", "data")
    files = [data / name for name in ("opening.gbk", "2pc.cdb", "3pc.cdb", "4pc.cdb")]
    assert all(file.exists() for file in files), f"samuel's book and tables are not in {data}"
    engine.init(*map(str, files))
    engine.setlevel(CUSTOM_LEVEL, DEEPEST, 1)  # which takes only whole seconds
    ctypes.c_float.in_dll(ctypes.CDLL(engine.__file__), "fMaxSeconds").value = seconds
    for line in sys.stdin:
        new, paths, black = json.loads(line)
        if new:
            engine.newgame()
        for path in paths:
            cells = [5 + (square ^ 3) + (square + 4) // 8 for square in path]
            for index in range(1, len(cells)):
                engine.hmove(cells[index - 1], cells[index])
        started = time.process_time()
        engine.cmove("1" if black else "2")
        spent = time.process_time() - started
        print(json.dumps([engine.getFEN(), spent]), file=answers, flush=True)


def main() -> None:
    from winnable.games.checkers.formats.fen import read_fen
    from winnable.games.checkers.formats.pdn import read_pdn
    from winnable.games.checkers.formats.records import write_pdn
    from winnable.games.checkers.matches import Match, ballots, play_pair
    from winnable.rules.checkers import VARIANTS, Move, Position, after, legal_moves
    from winnable.solvers.checkers.play import Contestant
    from winnable.solvers.core.budget import Budget, Meter

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=0.02)
    parser.add_argument("--weights")
    parser.add_argument("--pdn", type=Path)
    options = parser.parse_args()

    english = VARIANTS["english"]
    command = [options.python, __file__, "--serve", str(options.seconds)]
    peer: Any = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    engine = Contestant(english, Budget(time_limit=options.seconds), network=options.weights)
    games = list(read_pdn(options.pdn)) if options.pdn and options.pdn.exists() else []
    used = {name: float(games[-1].tags[tag]) if games else 0.0 for name, tag in CLOCKS.items()}
    told = 0  # how many of this game's positions samuel has seen

    class ProcessorMeter(Meter):
        def __init__(self, budget: Budget) -> None:
            super().__init__(budget)
            self._started = time.process_time()

        @property
        def seconds(self) -> float:
            return time.process_time() - self._started

    def between(before: Position, following: Position) -> Move:
        [move] = [m for m in legal_moves(before, english) if after(before, m) == following]
        return move

    def ours(game: Sequence[Position]) -> Move:
        ahead = used["Winnable"] > used["samuel"]
        engine.budget = Budget(time_limit=options.seconds / (2 if ahead else 1))
        started = time.process_time()
        move = engine(game)
        used["Winnable"] += time.process_time() - started
        return move

    def theirs(game: Sequence[Position]) -> Move:
        nonlocal told
        paths = [between(game[ply - 1], game[ply]).path for ply in range(told or 1, len(game))]
        print(json.dumps([not told, paths, game[-1].turn == "black"]), file=peer.stdin, flush=True)
        fen, spent = json.loads(peer.stdout.readline())
        used["samuel"] += spent
        told = len(game) + 1
        if fen.rstrip(".").endswith(":") or ":W:" in fen or "::" in fen:  # it took the last piece
            return next(m for m in legal_moves(game[-1], english) if is_over(game[-1], m))
        return between(game[-1], read_fen(fen, english))

    def is_over(position: Position, move: Move) -> bool:
        return not legal_moves(after(position, move), english)

    def new_game() -> None:
        nonlocal told
        told = 0
        engine.new_game()

    engine.meter = ProcessorMeter
    with peer:
        for opening in ballots(english)[len(games) // 2 : options.games // 2]:
            sides = [("Winnable", ours), ("samuel", theirs)]
            pair = list(play_pair(english, opening, sides, new_game))
            clocks = {tag: f"{used[name]:.2f}" for name, tag in CLOCKS.items()}
            games += [replace(game, tags={**game.tags, **clocks}) for game in pair]
            if options.pdn:
                with options.pdn.open("a", encoding="utf-8") as file:
                    file.write(write_pdn(games[-2:]))
            print(f"{len(games)} games played", file=sys.stderr)
    print(Match(english.name, "Winnable", "samuel", tuple(games)))
    print("Processor time:", ", ".join(f"{name} {spent:.1f} s" for name, spent in used.items()))


if __name__ == "__main__":
    serve(float(sys.argv[2])) if sys.argv[1:2] == ["--serve"] else main()
