"""Check that the grades are fifths, and that players who took no part in grading feel them.

    python -m bench.grades --rules standard --draw 3 --deals 10k

It times a pack, and then has each player try the pack's first deals. `thumb` shares no code with
the graders. The greedy player is the one whom they imitate, and the fair player shares only their
list of moves.
"""

import argparse
import os
import random
import time
from typing import Any

import pandas as pd

import winnable
from winnable.core.game import AnyView
from winnable.core.options import count
from winnable.rules.cards import RANK


def thumb(view: AnyView, moves: list[Any], _generator: random.Random) -> Any:
    """A casual player: takes every card home, turns up what it can, and plays the waste."""

    def liking(move: Any) -> int:
        if move.card is None:
            return 1
        if move.source == "foundation":
            return 0
        if move.target == "foundation":
            return 20
        if move.source == "waste":
            return 2
        pile = int(move.source[1]) - 1
        hidden = view.face_down[pile]
        if view.tableau[pile][hidden] != move.card:
            return 0
        return 10 + hidden if hidden else 3 * (RANK[move.card] < 13)

    return best if liking(best := max(moves, key=liking)) else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--game", default="klondike")
    for name in ("rules", "draw", "reserves"):
        parser.add_argument(f"--{name}")
    parser.add_argument("--deals", type=count, default=10_000)
    parser.add_argument("--first-seed", type=int, default=300_001)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--players", nargs="*", default=["thumb:3000", "greedy:10000", "fair:300"])
    options = vars(parser.parse_args())
    game, players = options.pop("game"), options.pop("players")
    rules = {name: options[name] for name in ("rules", "draw", "reserves")}
    winnable.pack(game, deals=1, **rules)  # compiles

    started, before = time.perf_counter(), sum(os.times()[:4])
    pack = winnable.pack(game, out=os.devnull, **options)
    cpu, wall = sum(os.times()[:4]) - before, time.perf_counter() - started
    lengths = pd.Series([packed.deal.game.line_length(packed.moves) for packed in pack])
    print(f"{len(pack):,} deals in {cpu:.0f} s of CPU time, {wall:.0f} s on the clock")
    print(f"solutions: mean {lengths.mean():.1f} moves, median {lengths.median():.0f}")

    grades = pd.Series({packed.seed: packed.grade for packed in pack})
    table = {"share": grades.value_counts(normalize=True)}
    for name, deals in (player.split(":") for player in players):
        seeds = grades.index[: int(deals)]
        player = thumb if name == "thumb" else name
        limit = {"max_moves": 300} if name == "thumb" else {}
        study = winnable.study(
            game, seeds=seeds, player=player, jobs=options["jobs"], **limit | rules
        )
        won = study.rows.set_index("seed").verdict == "won"
        table[f"{name} ({len(seeds):,} deals)"] = won.groupby(grades).mean()
    print(pd.DataFrame(table).sort_index().to_string(float_format="{:.1%}".format))


if __name__ == "__main__":
    main()
