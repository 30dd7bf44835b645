"""Check the figures in Klondike's hints against the fair player's results.

    python -m bench.klondike_hints --seeds 200001..200700
    python -m bench.klondike_hints standard-3 --seeds 100001..100210 --fit

A hint is asked for at the start, and whenever the player's own value enters a band that is new to
its game. A band counts each game once, by the first hint that fell in it. A hint's figure changes
little with its effort, so a small one is used. Fit on other seeds than those of a check.
"""

import argparse
import itertools
import json
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from winnable.core.game import AnyView
from winnable.core.play import play_out
from winnable.core.players import Start
from winnable.games.klondike.players import GAME_EFFORT
from winnable.games.registry import find_game
from winnable.rules.cards import DECK
from winnable.rules.klondike import Rules, deal, named_rules
from winnable.solvers.klondike.fair.calibration import correction_for
from winnable.solvers.klondike.fair.moves import CARD_BITS, TURN
from winnable.solvers.klondike.fair.planner import Candidate, Planner
from winnable.solvers.klondike.fair.players import FairPolicy
from winnable.solvers.klondike.fair.state import Record, is_aligned
from winnable.solvers.klondike.fair.weights import network_for, shipped
from winnable.studies.seed_lists import read_seeds

# `aisleriot` at draw three is `standard`.
RULE_SETS = [f"{name}-{draw}" for name in ("standard", "classic", "vegas") for draw in (3, 1)]
RULE_SETS.append("aisleriot-1")
BANDS = 10
ENOUGH = 500  # games in a band


class Watched(Planner):
    """Remembers the band of its latest choice, which is None for a free look through the stock."""

    band: int | None = None

    def choose(self, state: Record) -> Candidate:
        line = super().choose(state)
        is_look = line.moves[:1] and line.moves[0] & CARD_BITS == TURN and is_aligned(state)
        self.band = None if is_look else int(BANDS * line.value)
        return line


def play(planner: Watched, rules: Rules, seed: int, effort: int) -> dict[str, Any]:
    """One game's result, and each hint's figure with the share of the deck that was then banked."""
    game, player = find_game("klondike"), FairPolicy(rules, planner)
    hints: list[tuple[float, float]] = []
    met: set[int | None] = set()

    def policy(view: AnyView) -> list[Any]:
        moves = player(view.position)
        if moves and planner.band not in met:
            met.add(planner.band)
            for choice in game.advise(view, effort=effort).choices[:1]:
                hints.append((choice.estimate, rules.vegas * view.score / len(DECK)))
        return moves

    share = (play_out(game, rules, Start(deal(seed)), policy).score or 0) / len(DECK)
    return {"result": share if rules.vegas else float(share == 1), "hints": hints}


def by_band(games: list[dict[str, Any]]) -> dict[int, np.ndarray]:
    """For each band, rows of a figure, what was banked, and the result. No certainty counts."""
    bands = defaultdict(list)
    for game in games:
        firsts = {int(BANDS * hint[0]): hint for hint in game["hints"][::-1] if 0 < hint[0] < 1}
        for band, hint in firsts.items():
            bands[band].append((*hint, game["result"]))
    return {band: np.array(bands[band]) for band in sorted(bands)}


def refit(rules: Rules, rows: np.ndarray) -> str:
    """The correction that suits these games best, by logistic regression on the present one."""
    figure, banked, result = rows[rows[:, 0] > rows[:, 1]].T
    shown, came = ((share - banked) / (1 - banked) for share in (figure, result))
    inputs, weights = np.stack([np.log(shown / (1 - shown)), np.ones(len(shown))]), np.zeros(2)
    for _ in range(25):  # Newton's method
        chance = 1 / (1 + np.exp(-weights @ inputs))
        curvature = (inputs * chance * (1 - chance)) @ inputs.T
        weights += np.linalg.solve(curvature, inputs @ (came - chance))
    slope, shift = correction_for(rules)
    return f"best fit: slope {weights[0] * slope:.2f}, shift {weights[0] * shift + weights[1]:.2f}"


def show(title: str, games: list[dict[str, Any]]) -> dict[int, np.ndarray]:
    """Print each band with a 95% interval. A star marks those that have enough games to judge."""
    print(f"{title}, {len(games):,} games")
    for band, rows in (bands := by_band(games)).items():
        figure, _, result = rows.mean(axis=0)
        error = 1.96 * rows[:, 2].std() / np.sqrt(len(rows))
        means = f"hint {figure:5.1%}, result {result:6.1%} ± {error:5.1%}"
        print(
            f"  {band / BANDS:4.0%} up: {len(rows):5} games, {means}", "*" * (len(rows) >= ENOUGH)
        )
    return bands


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("rule_sets", nargs="*", default=RULE_SETS, metavar="RULES-DRAW")
    parser.add_argument("--seeds", type=read_seeds, default="200001..200700")
    parser.add_argument("--effort", type=int, default=3000, help="of a hint")
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--keep", type=Path, help="a file of the games played, to resume from")
    arguments = parser.parse_args()
    keep = arguments.keep
    lines = keep.read_text().splitlines() if keep and keep.exists() else []
    kept = {(name, seed): game for name, seed, game in map(json.loads, lines)}
    pooled: list[dict[str, Any]] = []
    for name in arguments.rule_sets:
        rules = named_rules(name[:-2], int(name[-1]))
        planner, games = Watched(shipped(network_for(rules)), GAME_EFFORT), []
        for seed in itertools.chain(*arguments.seeds):
            games.append(kept.get((name, seed)) or play(planner, rules, seed, arguments.effort))
            if keep and (name, seed) not in kept:
                with keep.open("a") as file:
                    print(json.dumps([name, seed, games[-1]]), file=file)
        bands = show(name, games)
        pooled += [] if rules.vegas else games
        if arguments.fit:
            print(f"  {refit(rules, np.concatenate(list(bands.values())))}")
    if len(arguments.rule_sets) > 1:
        show("all but vegas", pooled)


if __name__ == "__main__":
    main()
