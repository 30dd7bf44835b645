"""Tune the weights of one attempt of the building search, and print it for `styles.toml`.

python -m bench.patience_tune cells 0 freecell bakers-game freecell:cells=2 --nodes 3000

An evolution strategy lowers the mean logarithm of the nodes that a win takes. Each generation meets
new deals, from seeds of 2**40 and up, which no figure in the manual uses.
"""

import argparse
import itertools
import time

import numpy as np

from bench.patience_games import parse_game
from winnable.rules import patience
from winnable.solvers.patience.building.costs import FEATURES
from winnable.solvers.patience.building.describe import describe
from winnable.solvers.patience.building.search import NO_LIMIT, run
from winnable.solvers.patience.building.solve import workspace
from winnable.solvers.patience.building.styles import pack_attempts, read_styles
from winnable.solvers.patience.outcomes import FULL, PAUSED, WON
from winnable.solvers.patience.pruning import ALL_PRUNINGS
from winnable.solvers.patience.solve import warm_up

FIRST_SEED = 1 << 40
MEMORY = 1 << 28
FAILURE = 4  # a search that is cut off counts as so many times its nodes
# These are multiplied by a rank or a count, so a small change is a large one.
FINE = {"low_foot", "high_misfit", "high_cell", "lower_count", "over_ready", "over_next", "depth"}


def effort(game, attempts, nodes):
    """The outcome of one search, and the logarithm of its nodes."""
    space = workspace()
    outcome = run(game, *space.prepare(attempts, MEMORY), nodes)
    return outcome, np.log(space.search["nodes"] if outcome == WON else FAILURE * float(nodes))


def idle_features(games):
    """The features that these games lack, each as a share of the cost of a misfit on the table.

    A user's rules may have them all the same.
    """
    shares = {
        "hidden": (0.3, lambda rules: any(rules.hidden)),
        "cell": (1.2, lambda rules: rules.cells),
        "high_cell": (0, lambda rules: rules.cells),
        "reserve": (1, lambda rules: rules.reserve),
        "stock": (1.2, lambda rules: rules.stock != "none"),
        "waste": (1.4, lambda rules: rules.stock == "waste" and rules.passes),
        "waste_over_suit": (0.3, lambda rules: rules.stock == "waste" and rules.passes),
        "redeal": (2, lambda rules: (rules.passes or 0) > 1),
        "deals": (0, lambda rules: rules.stock == "rows"),
        "carries": (0, lambda rules: rules.runs == "none"),
    }
    return {name: share for name, (share, has) in shares.items() if not any(map(has, games))}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("style")
    parser.add_argument("attempt", type=int)
    parser.add_argument("games", nargs="+", type=parse_game)
    parser.add_argument("--nodes", type=int, default=5000)
    parser.add_argument("--deals", type=int, default=16)
    parser.add_argument("--population", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=30, help="of CPU time")
    parser.add_argument("--step", type=float, default=4)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--hard", action="store_true", help="skip what earlier attempts decide")
    options = parser.parse_args()

    style = read_styles()[options.style][: options.attempt + 1]
    priority = [each["priority"] for each in style if "priority" in each][-1]
    first = {"priority": dict.fromkeys(FEATURES, 0) | priority, "level": style[-1].get("level", {})}
    keys = [(part, name) for part in first for name in first[part]]
    mean = np.array([first[part][name] for part, name in keys], float)
    scale = np.array([0.25 if part == "level" or name in FINE else 1 for part, name in keys])
    idle = idle_features(options.games)
    scale *= [options.step * (name not in idle) for _, name in keys]
    earlier = pack_attempts(style[:-1])

    def attempt(vector):
        made = {"hasty": style[-1].get("hasty", False), "priority": {}, "level": {}}
        for (part, name), value in zip(keys, np.rint(vector).astype(int).tolist(), strict=True):
            if value:
                made[part][name] = value
        unplaced = made["priority"].get("table", 0) + made["priority"].get("misfit", 0)
        made["priority"] |= {name: round(share * unplaced) for name, share in idle.items()}
        return made

    def deals():
        for seed in itertools.count(FIRST_SEED + (options.seed << 24)):
            rules = options.games[seed % len(options.games)]
            game = describe(patience.deal(seed, rules), rules, ALL_PRUNINGS)[0][0]
            if options.hard and effort(game, earlier, NO_LIMIT)[0] != FULL:
                continue
            outcome, cost = effort(game, pack_attempts([attempt(mean)]), options.nodes)
            if outcome in (WON, PAUSED):
                history.append((cost, outcome == WON))
                yield game

    random, history, source = np.random.default_rng(options.seed), [], deals()
    ranks = np.linspace(1, -1, options.population)
    warm_up(options.games[0])
    started = time.process_time()
    while (spent := (time.process_time() - started) / options.seconds) < 1:
        games = list(itertools.islice(source, options.deals))
        noise = random.standard_normal((options.population // 2, len(keys))) * scale
        noise = np.concatenate([noise, -noise])
        tried = [pack_attempts([attempt(mean + change)]) for change in noise]
        costs = [sum(effort(game, each, options.nodes)[1] for game in games) for each in tried]
        mean += (2.5 - 2 * spent) * ranks @ noise[np.argsort(costs)] / options.population

    for part in np.array_split(np.array(history), 5):
        cost, won = part.mean(axis=0)
        print(f"# {len(part)} deals: {np.exp(cost):.0f} nodes, {won:.1%} won")
    for part in ("level", "priority"):
        print(f"[{options.style}.{part}]")
        print("\n".join(f"{name} = {value}" for name, value in attempt(mean)[part].items()))


if __name__ == "__main__":
    main()
