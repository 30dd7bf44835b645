"""What a study costs beside its searches, and what reading its folder costs.

    python -m bench.study_overhead --deals 1M FOLDER

The player does no search: it makes up rows like the Klondike solver's. Times are CPU times, and
each step runs in a process of its own so that its memory is its own.
"""

import argparse
import multiprocessing
import os
import resource
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

import winnable
from winnable.core.options import count
from winnable.core.players import PROVED, Outcome, Player
from winnable.games.klondike.game import Klondike


def _prepare(*_: Any) -> Callable[[Sequence[int]], list[Outcome]]:
    random = np.random.default_rng(0)
    nodes, lengths = random.lognormal(6, 2, 2000).astype(int), random.integers(110, 260, 2000)
    rows = [
        Outcome("winnable", searched, length) if length > 136 else Outcome("unwinnable", searched)
        for searched, length in zip(nodes.tolist(), lengths.tolist(), strict=True)
    ]
    return lambda seeds: rows[seeds[0] % 997 :][: len(seeds)]


def _timed(name: str, deals: int, step: Callable[[], object]) -> None:
    started = time.process_time()
    step()
    seconds, peak = time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF)
    each = 1e6 * seconds / deals
    print(f"{name:18}{seconds:7.1f} s{each:7.2f} us a row{peak.ru_maxrss >> 10:7} MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="a new folder")
    parser.add_argument("--deals", type=count, default=1_000_000)
    given = parser.parse_args()
    folder, deals = given.folder, given.deals
    idle = Player("idle", "no search", _prepare, (), PROVED, prepare_seeds=_prepare)
    Klondike.players = (*Klondike().players, idle)
    options = {"player": "idle", "deals": deals, "jobs": 1, "keep_rows": False}
    steps = {
        "study": lambda: winnable.study(**options),
        "study --csv": lambda: winnable.study(**options, csv=os.devnull),
        "study --out": lambda: winnable.study(**options, out=folder),
        "load": lambda: winnable.load(folder),
        "report": lambda: winnable.report(folder, html=os.devnull),
        "seeds": lambda: sum(1 for _ in winnable.load(folder).select_seeds()),
        "load(...).rows": lambda: winnable.load(folder).rows,
    }
    for name, step in steps.items():
        process = multiprocessing.get_context("fork").Process(
            None, _timed, args=(name, deals, step)
        )
        process.start()
        process.join()


if __name__ == "__main__":
    main()
