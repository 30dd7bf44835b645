"""Measure the scales of the grades that come with Klondike and Hopscotch, and write their files.

    python -m bench.grade_scales

Run it after changing a panel of players. It changes deals' grades.
"""

import argparse

from winnable.core.solitaire.game import Solitaire
from winnable.core.solitaire.grades import measure_scale, rules_key, write_scales
from winnable.games.registry import find_game
from winnable.rules.klondike import RULE_SETS

SHIPPED = {
    "klondike": [{"rules": name, "draw": draw} for name in RULE_SETS for draw in (1, 3)],
    "hopscotch": [{"reserves": 4}, {"reserves": 3}],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--deals", type=int, default=1500, help="winnable deals for each scale")
    parser.add_argument("games", nargs="*", default=list(SHIPPED))
    arguments = parser.parse_args()
    for name in arguments.games:
        game, scales = find_game(name), {}
        assert isinstance(game, Solitaire)
        assert game.scales
        for rules in dict.fromkeys(game.rules(**options) for options in SHIPPED[name]):
            scales[rules_key(game, rules)] = scale = measure_scale(game, rules, arguments.deals)
            print(f"{name}, {game.describe(rules)}: {scale}", flush=True)
        write_scales(game.scales, scales)


if __name__ == "__main__":
    main()
