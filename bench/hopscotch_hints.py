"""Check the chances in Hopscotch's hints against the fair player's results.

    python -m bench.hopscotch_hints --seeds 200001..200100

Each deal is played with two and with three reserves, where enough games are lost to tell. Also
fits the one constant of the calibration, which must be done on other seeds than a check.
"""

import argparse
import itertools
from collections.abc import Iterator

import numpy as np

from winnable.core.players import Start
from winnable.games.hopscotch.players import play_by
from winnable.games.registry import find_game
from winnable.rules import hopscotch
from winnable.rules.hopscotch import Rules
from winnable.rules.solitaire import Move
from winnable.solvers.hopscotch.advice import FREEDOM, calibrated
from winnable.solvers.hopscotch.fair import FairPlayer
from winnable.solvers.hopscotch.view import View
from winnable.studies.seed_lists import read_seeds

EVERY = 4  # cards between estimates
EDGES = (0, 0.05, 0.25, 0.5, 0.75, 0.9, 0.98, 1)


def estimates(seed: int, rules: Rules) -> Iterator[tuple[float, int, bool]]:
    """The network's estimates in one game, each with the cards unseen and the result."""
    player, made = FairPlayer(), []

    def policy(view: View) -> tuple[Move, ...]:
        moves = player(view)
        if view.waste and player.table and view.unseen % EVERY == EVERY - 1:
            made.append((player.estimate(player.table), view.unseen))
        return moves

    won = (
        play_by(find_game("hopscotch"), rules, Start(hopscotch.deal(seed)), policy).verdict == "won"
    )
    return ((estimate, unseen, won) for estimate, unseen in made if 0 < estimate < 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=read_seeds, default="200001..200100")
    games = itertools.product(itertools.chain(*parser.parse_args().seeds), (Rules(2), Rules(3)))
    rows = [row for game in games for row in estimates(*game)]
    won = np.array([result for *_, result in rows])

    def chances(freedom: float) -> np.ndarray:
        return np.array([calibrated(estimate, unseen, freedom) for estimate, unseen, _ in rows])

    shown = chances(FREEDOM)
    for low, high in itertools.pairwise(EDGES):
        if (inside := (low <= shown) & (shown < high)).any():
            means = f"estimated {shown[inside].mean():.1%}, won {won[inside].mean():.1%}"
            print(f"{low:4.0%} to {high:4.0%}: {inside.sum():5} positions, {means}")
    best = max(np.arange(0, 5, 0.1), key=lambda f: np.log(np.abs(chances(f) - ~won)).sum())
    print(f"FREEDOM is {FREEDOM}; {best:.1f} fits these games best")


if __name__ == "__main__":
    main()
