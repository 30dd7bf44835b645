"""What a study costs beside its searches, and what reading its folder costs.

    python -m bench.study_overhead --deals 1M FOLDER

The player does no search: it makes up rows like the Klondike solver's. Times are CPU times, and
memory is the peak so far. `report` is `load` and then a page.
"""

import argparse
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


def _timed(name: str, deals: int, step: Callable[[], Any]) -> Any:
    started = time.process_time()
    result = step()
    seconds, peak = time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF)
    each = 1e6 * seconds / deals
    print(f"{name:18}{seconds:7.1f} s{each:7.2f} us a row{peak.ru_maxrss >> 10:7} MB", flush=True)
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="a new folder")
    parser.add_argument("--deals", type=count, default=1_000_000)
    parser.add_argument("--unsaved", action="store_true", help="also time runs with no folder")
    given = parser.parse_args()
    folder, deals = given.folder, given.deals
    idle = Player("idle", "no search", _prepare, (), PROVED, prepare_seeds=_prepare)
    Klondike.players = (*Klondike().players, idle)
    options = {"player": "idle", "deals": deals, "jobs": 1, "keep_rows": False}
    if given.unsaved:
        _timed("study", deals, lambda: winnable.study(**options))
        _timed("study --csv", deals, lambda: winnable.study(**options, csv=os.devnull))
    _timed("study --out", deals, lambda: winnable.study(**options, out=folder))
    (study,) = _timed("report", deals, lambda: winnable.report(folder, html=os.devnull))
    _timed("then its seeds", deals, lambda: sum(1 for _ in study.select_seeds()))
    _timed("then its rows", deals, lambda: study.rows)


if __name__ == "__main__":
    main()
