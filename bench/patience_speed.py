"""Time the patience solver, beside a peer where there is one.

python -m bench.patience_speed solvitaire PROGRAM [--games freecell,golf] [--deals 50] [--limit 2]
python -m bench.patience_speed freecell freecell-solver-range-parallel-solve [--deals 32000]
python -m bench.patience_speed holes PROGRAM [--deals 100]
python -m bench.patience_speed spider [--suits 4] [--deals 100] [--limit 30]

Times and limits are CPU time, and the two solvers take turns, so a busy machine favours neither.
Ours includes dealing, shortening and replaying each line, but not compiling.
"""

import argparse
import contextlib
import json
import resource
import signal
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

from winnable.rules import patience
from winnable.solvers.core.budget import Budget
from winnable.solvers.patience.batch import batch_solver
from winnable.solvers.patience.solve import solve, warm_up

FIRST_SEED = 7_000_001
GAMES = (
    "freecell,beleaguered-castle,king-albert,fan,alpha-star,northwest-territory,east-haven,"
    "trigon,thirty-six,canfield,black-hole,golf"
)
SOLVITAIRE_NAMES = {"freecell": "free-cell", "thirty-six": "thirtysix"}
SPIDER_LIMITS = {1: 2, 2: 10, 4: 30}


def ours(seed, rules, limit):
    """The verdict, the seconds and the line's length."""

    def stop(*_):
        raise TimeoutError

    signal.signal(signal.SIGPROF, stop)
    started = time.thread_time()  # the process's clock moves only in ticks while its timer runs
    with contextlib.suppress(TimeoutError):
        signal.setitimer(signal.ITIMER_PROF, limit)
        found = solve(patience.deal(seed, rules), rules, Budget())
        signal.setitimer(signal.ITIMER_PROF, 0)
        if found.verdict != "unknown":
            return found.verdict, time.thread_time() - started, len(found.moves)
    return "unknown", limit, 0


def run_peer(command, limit=0):
    """What a program prints within the limit, and its seconds."""

    def used():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    def start_timer():
        signal.setitimer(signal.ITIMER_PROF, limit)

    before = used()
    ran = subprocess.run(command, capture_output=True, text=True, preexec_fn=start_timer)
    return (None, limit) if ran.returncode == -signal.SIGPROF else (ran.stdout, used() - before)


def solvitaire(program, file, position, rules, limit):
    def named(cards, hidden=0):
        names = [card.replace("T", "10") for card in cards]
        return [name.lower() for name in names[:hidden]] + names[hidden:]

    piles = zip(position.tableau, position.face_down, strict=True)
    deal = {"tableau piles": [named(*pile) for pile in piles]}
    if position.stock:
        deal |= {"stock": named(position.stock[::-1]), "waste": []}
    if position.reserve:
        deal["reserve"] = named(sum(position.reserve, ()))
    if position.hole:
        deal["hole"] = named([position.hole])[0]
    if position.foundations:
        deal["foundations"] = named(position.foundations)
    file.write_text(json.dumps(deal))
    name = SOLVITAIRE_NAMES.get(rules.name, rules.name)
    text, seconds = run_peer([program, "--type", name, "--classify", file], limit)
    words = {"solved": "winnable", "unsolvable": "unwinnable"}
    return "unknown" if text is None else words[text.split(",")[-1].strip()], seconds


def black_hole_solve(program, file, position, rules, limit):
    lines = [f"Talon: {' '.join(position.stock)}"] if position.stock else []
    lines += [f"Foundations: {position.hole}", *map(" ".join, position.tableau), ""]
    file.write_text("\n".join(lines))
    game = ["black_hole"] if rules.wrap else ["golf", "--queens-on-kings"]
    text, seconds = run_peer([program, "--game", *game, "--rank-reach-prune", file], limit)
    words = {"Solved!": "winnable", "Unsolved!": "unwinnable"}
    return "unknown" if text is None else next(
        words[w] for w in text.split() if w in words
    ), seconds


def summary(results):
    seconds = [result[1] for result in results]
    unknown = sum(result[0] == "unknown" for result in results)
    return (
        f"{sum(seconds):.2f} s, median {1e3 * statistics.median(seconds):.1f} ms, {unknown} unknown"
    )


def beside(peer, program, games, seeds, limit):
    totals = [], []
    with tempfile.TemporaryDirectory() as folder:
        for rules in map(patience.named_rules, games.split(",")):
            own, other = [], []
            for seed in seeds:
                own.append(ours(seed, rules, limit))
                position = patience.deal(seed, rules)
                other.append(peer(program, Path(folder, "deal"), position, rules, limit))
                if {own[-1][0], other[-1][0]} == {"winnable", "unwinnable"}:
                    raise SystemExit(
                        f"{rules.name} {seed}: {own[-1][0]} here, {other[-1][0]} there"
                    )
            print(f"{rules.name}: {summary(own)}; the peer {summary(other)}", flush=True)
            totals[0].extend(own)
            totals[1].extend(other)
    print(f"all: {summary(totals[0])}; the peer {summary(totals[1])}")


def freecell(program, deals):
    rules = patience.named_rules("freecell")
    batch = batch_solver(rules, Budget(), "microsoft")
    own, other, rows = 0, 0, {}
    for first in range(1, deals + 1, 2000):
        numbers, started = range(first, min(first + 2000, deals + 1)), time.process_time()
        rows |= zip(numbers, batch(numbers), strict=True)
        own += time.process_time() - started
        other += run_peer([program, str(first), str(numbers[-1]), str(deals), "-l", "lg"])[1]
    print(f"{own:.2f} s; the peer {other:.2f} s")
    print("not won:", {number: row[0] for number, row in rows.items() if row[0] != "winnable"})
    sample = (patience.numbered_deal(n, rules, "microsoft") for n in range(1, deals + 1, 16))
    for name, lengths in {
        "as found": [row[2] for row in rows.values() if row[2]],
        "as shown, every 16th": [len(solve(deal, rules, Budget()).moves) for deal in sample],
    }.items():
        print(f"lines {name}: mean {statistics.mean(lengths):.1f}, at most {max(lengths)}")


def spider(suits, seeds, limit):
    rules = patience.with_rules(patience.named_rules("spider"), {"suits": suits})
    results = [ours(seed, rules, limit) for seed in seeds]
    lengths = [length for _, _, length in results if length] or [0]
    print(f"{suits} suits, {limit} s: {dict(Counter(result[0] for result in results))}")
    print(f"  {summary(results)}; lines of {statistics.mean(lengths):.0f}, at most {max(lengths)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", choices=("solvitaire", "freecell", "holes", "spider"))
    parser.add_argument("program", nargs="?")
    parser.add_argument("--games")
    parser.add_argument("--deals", type=int)
    parser.add_argument("--first", type=int, default=FIRST_SEED)
    parser.add_argument("--limit", type=float)
    parser.add_argument("--suits", type=int, choices=SPIDER_LIMITS)
    options = parser.parse_args()
    if options.work != "spider" and not options.program:
        parser.error("name the peer's program")
    deals = options.deals or {"solvitaire": 50, "freecell": 32000}.get(options.work, 100)
    seeds = range(options.first, options.first + deals)
    warm_up()
    if options.work == "solvitaire":
        beside(solvitaire, options.program, options.games or GAMES, seeds, options.limit or 2)
    elif options.work == "holes":
        games = options.games or "black-hole,golf"
        beside(black_hole_solve, options.program, games, seeds, options.limit or 60)
    elif options.work == "freecell":
        freecell(options.program, deals)
    else:
        for suits in [options.suits] if options.suits else SPIDER_LIMITS:
            spider(suits, seeds, options.limit or SPIDER_LIMITS[suits])


if __name__ == "__main__":
    main()
