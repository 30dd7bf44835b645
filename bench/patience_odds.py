"""Extend the table of odds of the patience games, and write it into the manual.

python -m bench.patience_odds --seconds 60 --workers 2  # so much more CPU for each row
python -m bench.patience_odds                           # only write the page

Each row is the native seeds from 1 on. bench/patience_odds.json is saved after every row, so a run
can be stopped and taken up again.
"""

import argparse
import json
import re
import time
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path

from bench.patience_games import parse_game
from winnable.core.intervals import wilson
from winnable.rules import patience
from winnable.solvers.core.budget import Budget
from winnable.solvers.patience.batch import batch_solver
from winnable.solvers.patience.solve import solve, warm_up

SUMMARY = Path(__file__).with_suffix(".json")
PAGE = Path(__file__).parent.parent / "docs/patience-odds.md"
BUDGETS = (200_000, 1_000_000, 5_000_000, 25_000_000, 125_000_000)  # nodes, tried in turn
MEMORY = 6 << 30
NODE_SECONDS = 2e-8  # the least that a node of a retry is expected to take
UNKNOWN_WEIGHT = 2  # an unknown deal may bias the share won, as well as widening its interval
STANDARD = "klondike:draw=3:passes=unlimited:worry-back=true"

# Published percentages and their margins: Blake and Gent's (JAIR 85, 2026), but for Pyramid and
# TriPeaks (mchung94/solitaire-player, 1,500 deals each) and Spider (plspider, 32,000 deals).
PUBLISHED = {
    "alpha-star": (47.79, 0.05),
    "bakers-game": (75.05, 0.05),
    "beleaguered-castle": (68.17, 0.1),
    "black-hole": (86.94, 0.05),
    "canfield": (71.25, 0.05),
    "east-haven": (82.84, 0.1),
    "eight-off": (99.881, 0.05),
    "fan": (48.78, 0.1),
    "fortunes-favor": (99.99999, 0.05),
    "freecell": (99.9989, 0.05),
    "freecell:cells=3": (99.358, 0.05),
    "freecell:cells=2": (79.54, 0.05),
    "freecell:cells=1": (19.35, 0.05),
    "freecell:cells=0": (0.214, 0.05),
    "golf": (45.11, 0.05),
    "king-albert": (68.54, 0.09),
    "northwest-territory": (68.37, 0.09),
    "pyramid": (66.5, 2.4),
    "raglan": (81.23, 0.09),
    "seahaven-towers": (89.33, 0.05),
    "somerset": (53.73, 0.1),
    "spanish-patience": (99.863, 0.05),
    "spider": (99.99, 0.05),
    "streets-and-alleys": (51.19, 0.19),
    "thirty-six": (94.67, 0.1),
    "trigon": (16.0, 0.05),
    "tripeaks": (97.1, 0.9),
    f"{STANDARD}:spaces=any:build=any": (99.923, 0.05),
    f"{STANDARD}:spaces=any": (94.96, 0.05),
    f"{STANDARD}:spaces=any:build=suit": (40.76, 0.05),
    f"{STANDARD}:build=any": (99.86, 0.05),
    STANDARD: (81.945, 0.084),
    f"{STANDARD}:build=suit": (6.9, 0.05),
    f"{STANDARD}:spaces=none": (2.17, 0.12),
    f"{STANDARD}:spaces=none:build=suit": (0.178, 0.05),
}
OTHERS = ("spider:suits=2", "spider:suits=1", f"{STANDARD}:spaces=none:build=any")
ROWS = sorted({*patience.GAMES, *PUBLISHED, *OTHERS} - {"klondike"})


def verdicts(rules, seeds, nodes):
    budget = Budget(max_nodes=nodes, memory=MEMORY)
    if batch := batch_solver(rules, budget):
        return [row[0] for row in batch(seeds)]
    return [solve(patience.deal(seed, rules), rules, budget, short=False).verdict for seed in seeds]


def new_row():
    """`unknown` has each open seed's nodes; `retries`, each budget's tries, verdicts and time."""
    return {"deals": 0, "won": 0, "seconds": 0, "retries": {}, "unknown": {}}


def add_deals(row, rules):
    count = min(10 + row["deals"] // 200, 2000)
    seeds = range(row["deals"] + 1, row["deals"] + count + 1)
    for seed, verdict in zip(seeds, verdicts(rules, seeds, BUDGETS[0]), strict=True):
        row["won"] += verdict == "winnable"
        if verdict == "unknown":
            row["unknown"][str(seed)] = BUDGETS[0]
    row["deals"] += count


def retry(row, rules, seed, nodes):
    started = time.process_time()
    (verdict,) = verdicts(rules, [int(seed)], nodes)
    row["won"] += verdict == "winnable"
    row["unknown"][seed] = nodes
    if verdict != "unknown":
        del row["unknown"][seed]
    tried, decided, seconds = row["retries"].get(str(nodes), (0, 0, 0))
    seconds = round(seconds + time.process_time() - started, 3)
    row["retries"][str(nodes)] = [tried + 1, decided + (verdict != "unknown"), seconds]


def retry_seconds(row, nodes):
    """The expected time of a retry, in proportion to the nearest budget below that was timed."""
    timed = max((int(budget) for budget in row["retries"] if int(budget) <= nodes), default=nodes)
    tried, _, seconds = row["retries"].get(str(timed), (1, 0, 0))
    return nodes * max(seconds / tried / timed, NODE_SECONDS)


def best_retry(row):
    """The seed and budget that should narrow the interval faster than more deals would, if any."""
    if not row["unknown"]:
        return None
    # Chance's part of the width goes as one over the square root of the time spent on new deals.
    # Retries are left out of that time, or each fruitless one would make the next look better.
    chance = wilson(row["won"], row["deals"], len(row["unknown"])).margin * 2
    chance -= len(row["unknown"]) / row["deals"]
    dealing = row["seconds"] - sum(seconds for _, _, seconds in row["retries"].values())
    best, best_gain = None, chance / (2 * dealing)
    first_seeds = {spent: seed for seed, spent in reversed(row["unknown"].items())}
    for spent, seed in first_seeds.items():
        if nodes := next((budget for budget in BUDGETS if budget > spent), None):
            tried, decided, _ = row["retries"].get(str(nodes), (0, 0, 0))
            cost = retry_seconds(row, nodes)
            gain = UNKNOWN_WEIGHT * (decided + 1) / (tried + 2) / row["deals"] / cost
            if gain > best_gain:
                best, best_gain = (seed, nodes), gain
    return best


def extended(name, row, seconds):
    """The row after so much more CPU time."""
    rules = parse_game(name)
    warm_up(rules)
    end = row["seconds"] + seconds
    while row["seconds"] < end:
        started = time.process_time()
        if choice := best_retry(row):
            retry(row, rules, *choice)
        else:
            add_deals(row, rules)
        row["seconds"] += time.process_time() - started
    return row | {"seconds": round(row["seconds"], 3)}


def table(summary, names):
    lines = [
        "| Game | Won | 95% interval | Deals | Lost | Unknown | Published |",
        "|---|--:|--:|--:|--:|--:|--:|",
    ]
    for name in names:
        won, deals, unknown = (summary[name][key] for key in ("won", "deals", "unknown"))
        low, high = wilson(won, deals, len(unknown))
        shown = name.removeprefix(STANDARD).strip(":").replace(":", " ")
        percent = ".4%" if high - low < 1e-4 else ".2%"
        cells = [
            f"`{shown}`" if shown else "no change",
            f"{won / deals:{percent}}",
            f"{low:{percent}} to {high:{percent}}",
            f"{deals:,}",
            f"{deals - won - len(unknown):,}",
            f"{len(unknown):,}",
            f"{PUBLISHED[name][0]}%" if name in PUBLISHED else "",
        ]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def page_text(summary):
    """The page as it stands, with its tables made afresh."""
    page = PAGE.read_text(encoding="utf-8")
    for title, house in (("games", False), ("house rules", True)):
        names = [name for name in ROWS if name in summary and name.startswith(STANDARD) == house]
        place = rf"(<!-- {title} -->\n).*?(<!-- end -->)"
        page = re.sub(place, rf"\1\n{table(summary, names)}\n\n\2", page, count=1, flags=re.S)
    return page


def save(summary):
    lines = (f"{json.dumps(key)}: {json.dumps(summary[key])}" for key in sorted(summary))
    SUMMARY.with_suffix(".new").write_text("{\n" + ",\n".join(lines) + "\n}\n")
    SUMMARY.with_suffix(".new").replace(SUMMARY)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", default=ROWS, help="such as freecell:cells=2")
    parser.add_argument("--seconds", type=float, default=0)
    parser.add_argument("--workers", type=int, default=1)
    options = parser.parse_args()
    if strange := set(options.rows) - set(ROWS):
        parser.error(f"no row is called {', '.join(strange)}")
    summary = json.loads(SUMMARY.read_text()) if SUMMARY.exists() else {}
    with ProcessPoolExecutor(options.workers) as pool:
        jobs = {
            pool.submit(extended, name, summary.get(name, new_row()), options.seconds): name
            for name in (dict.fromkeys(options.rows) if options.seconds else ())
        }
        for job in as_completed(jobs):
            summary[jobs[job]] = job.result()
            save(summary)
            print(table(summary, [jobs[job]]).splitlines()[-1], flush=True)
    PAGE.write_text(page_text(summary), encoding="utf-8")


if __name__ == "__main__":
    main()
