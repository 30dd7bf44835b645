"""Play this engine against the one in another checkout, at equal processor time a move.

python -m bench.checkers_versions FOLDER [--variant casual] [--seconds 0.005] [--games 288]

Each ballot opening is played with both colours. A game ends when it reaches the four-piece tables,
which both sides have.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

from winnable.rules import checkers
from winnable.rules.checkers import OPPONENT, VARIANTS, Position, Side

Ask = Callable[[list[Position], bool], tuple[int, float]]


def player(variant: str, seconds: float, weights: str | None = None) -> Ask:
    """From a game and whether it is new, to the index of a legal move and the time that it took.

    Both checkouts run this, so it uses only what every version has.
    """
    from winnable.solvers.checkers import play

    module: Any = play

    class ProcessorMeter(module.Meter):  # type: ignore[misc]
        def __init__(self, budget: Any) -> None:
            super().__init__(budget)
            self._started = time.thread_time()

        @property
        def seconds(self) -> float:
            return time.thread_time() - self._started

    engine = module.Contestant(VARIANTS[variant], module.Budget(time_limit=seconds), None, weights)
    engine.meter = ProcessorMeter

    def ask(game: list[Position], new: bool) -> tuple[int, float]:
        if new:
            engine.new_game()
        started = time.thread_time()
        move = engine(game)
        spent = time.thread_time() - started
        return checkers.legal_moves(game[-1], VARIANTS[variant]).index(move), spent

    return ask


def serve(variant: str, seconds: str) -> None:
    ask = player(variant, float(seconds))
    for line in sys.stdin:
        game, new = json.loads(line)
        print(json.dumps(ask([Position(*position) for position in game], new)), flush=True)


def main() -> None:
    from winnable.games.checkers.formats.records import PdnGame, result_for
    from winnable.games.checkers.matches import Match, ballots
    from winnable.solvers.checkers.endgames import store

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--variant", choices=VARIANTS, default="casual")
    parser.add_argument("--seconds", type=float, default=0.005)
    parser.add_argument("--games", type=int, default=288)
    parser.add_argument("--weights")
    options = parser.parse_args()

    variant = VARIANTS[options.variant]
    tables, first = store.load(variant), checkers.start(variant)
    command = [sys.executable, __file__, "--serve", variant.name, str(options.seconds)]
    pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    other: Any = subprocess.Popen(command, env=os.environ | {"PYTHONPATH": options.folder}, **pipes)

    def theirs(game: list[Position], new: bool) -> Any:
        print(json.dumps([checkers.since_progress(game), new]), file=other.stdin, flush=True)
        return json.loads(other.stdout.readline())

    players, used = (player(variant.name, options.seconds, options.weights), theirs), [0.0, 0.0]

    def winner(game: list[Position], ours: Side) -> Side | None:
        opening = len(game)
        while (end := checkers.outcome(game, variant)) is None:
            position = game[-1]
            if position.pieces <= tables.pieces:
                plies = tables.plies(position)
                return (
                    None if plies is None else (OPPONENT[position.turn], position.turn)[plies % 2]
                )
            mover = position.turn != ours
            index, spent = players[mover](game, len(game) < opening + 2)
            used[mover] += spent
            game.append(checkers.after(position, checkers.legal_moves(position, variant)[index]))
        return end.winner

    with other:
        results = [
            result_for(winner(checkers.positions(first, opening, variant), ours), variant)
            for opening in ballots(variant)[: options.games // 2]
            for ours in (variant.first, OPPONENT[variant.first])
        ]
    games = tuple(PdnGame(variant, first, result=result) for result in results)
    print(Match(variant.name, "this checkout", options.folder, games))
    print(f"Processor time: A {used[0]:.1f} s, B {used[1]:.1f} s")


if __name__ == "__main__":
    serve(*sys.argv[2:]) if sys.argv[1:2] == ["--serve"] else main()
