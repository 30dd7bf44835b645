"""How many of a review's `?` and `??` marks stand under a search twenty times as long.

    python -m bench.checkers_review GAMES.pdn [MORE.pdn ...] --games 20

The games are the files' decisive ones, taken from each file in turn. The longer search knows
nothing of the game: a new engine searches the position, and scores the marked move and the best.
A mark stands if the move still costs enough for a `?`, which for the losing move is a `?!`'s cost.
"""

import argparse
import itertools
import time

import winnable
from winnable.games.checkers.judgements import MARKS, cost
from winnable.games.checkers.results import new_engine
from winnable.rules.checkers import positions
from winnable.solvers.checkers.analysis import Variation
from winnable.solvers.checkers.board import encode_move
from winnable.solvers.core.budget import Budget, Meter

LONGER = 20
NODES = 1_300_000  # about what the default quarter of a second searches


def searched_longer(game: winnable.PdnGame, ply: int, nodes: int) -> tuple[Variation, Variation]:
    """The move played at `ply`, and the best move."""
    budget, move = Budget(LONGER * nodes), game.moves[ply]
    engine = new_engine(game.variant, budget, None, None)
    history = positions(game.start, game.moves[:ply], game.variant)
    scores = {}
    for _ in engine.iterations(history, Meter(budget), wanted=move):
        scores = {entry.words[0]: entry.score for entry in engine.root_moves() if not entry.bound}
    played = scores[encode_move(history[-1], move)]
    return Variation((), played), Variation((), max(scores.values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--skip", type=int, default=0, help="decisive games to pass over first")
    parser.add_argument("--nodes", type=int, default=NODES, help="the review's, for a move")
    options = parser.parse_args()

    files = [
        [game for game in winnable.read_pdn(file) if game.result in ("1-0", "0-1")]
        for file in options.files
    ]
    decisive = filter(None, itertools.chain(*itertools.zip_longest(*files)))
    games = list(decisive)[options.skip :][: options.games]
    marks = standing = blamed = 0
    seconds = 0.0
    for game in games:
        started = time.process_time()
        [review] = winnable.review("checkers", pdn=game, max_nodes=options.nodes).games
        seconds += time.process_time() - started
        print(f"{game.title} ({game.variant.name}, {game.result}): {review.conclusion}", flush=True)
        blamed += review.decisive is not None
        for ply, move in enumerate(review.moves):
            if move.mark in ("?", "??"):
                played, best = searched_longer(game, ply, options.nodes)
                stands = cost(played, best) >= MARKS["?!" if move.loses else "?"]
                marks, standing = marks + 1, standing + stands
                print(
                    f"  {move.name}{move.mark} {move.played.score:+} against {move.best.score:+}"
                    f" costs {move.cost:.2f}; then {played.score:+} against {best.score:+}"
                    f" costs {cost(played, best):.2f}: {'stands' if stands else 'falls'}",
                    flush=True,
                )
    print(f"{standing} of {marks} marks stand. {blamed} of {len(games)} games have a losing move.")
    print(f"A review took {seconds / len(games):.1f} s of processor time on average.")


if __name__ == "__main__":
    main()
