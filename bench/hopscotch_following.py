"""Play Hopscotch by its hints alone, to see what preferring the natural move costs.

python -m bench.hopscotch_following --deals 20
"""

import argparse
from collections import Counter

import winnable

FIRST_SEED = 200_001


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--deals", type=int, default=20)
    parser.add_argument("--reserves", type=int, default=4)
    parser.add_argument("--effort", type=int, default=32)
    arguments, counts = parser.parse_args(), Counter[str]()
    for seed in range(FIRST_SEED, FIRST_SEED + arguments.deals):
        game = winnable.deal("hopscotch", seed=seed, reserves=arguments.reserves)
        while (hint := winnable.hint(game, effort=arguments.effort)).choices:
            best, *others = hint.choices
            if game.position.waste:
                counts["placements"] += 1
                counts["top two alike"] += bool(others) and others[0].figure == best.figure
                counts["cards held back"] += "Hold the" in hint.note
            game = game.after(best.moves)
            if not game.position.waste and game.position.stock:
                game = game.play("draw")
        counts["games won"] += game.is_won
    print(", ".join(f"{name}: {count}" for name, count in counts.items()))


if __name__ == "__main__":
    main()
