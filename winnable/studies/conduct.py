"""Running a study or comparison from its options: which deals, where, and what is kept."""

import contextlib
import csv
import functools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

from winnable.core.files import (
    check_apart,
    check_outside,
    naming,
    text_output,
)
from winnable.core.intervals import Z, wilson
from winnable.core.play import StrategyError
from winnable.rules.errors import InputError, check_range
from winnable.studies.dealfile import DealFile
from winnable.studies.folder import Folder, Writer
from winnable.studies.options import DEFAULT_DEALS
from winnable.studies.plan import Pairs, Plan, Side
from winnable.studies.results import Record
from winnable.studies.rows import Columns, Rows
from winnable.studies.run import Run
from winnable.studies.seed_lists import read_seeds
from winnable.studies.seeds import MAX_DEALS, Seeds, first_of, merged, size_of
from winnable.studies.tally import Tally
from winnable.studies.workers import Pool, Workers, count_jobs

OVERSHOOT = 1.02  # `precision` aims a little past the deals that it expects to need


class Watcher(Protocol):
    """Is told how a run is going."""

    total: int

    def show(self, finished: int) -> None: ...


class Stopped(KeyboardInterrupt):
    """Ctrl-C stopped a run. `record` covers its seeds up to the first that was not finished."""

    def __init__(self, record: Record) -> None:
        self.record = record


def conduct_study(
    sides: tuple[Side, ...],
    pairs: Pairs,
    sample: Mapping[str, Any],
    conduct: Mapping[str, Any],
    watch: Callable[[Tally], contextlib.AbstractContextManager[Watcher]],
) -> Record:
    check_outside(conduct.get("csv"), conduct.get("out"))
    check_apart([conduct.get("csv")], sample.values())
    with contextlib.ExitStack() as stack:
        seeds, file = _choose_deals(sides, sample, stack)
        numbering, digest = sample.get("numbering", "native"), file.digest if file else None
        features = _features(sides, seeds[0][0], numbering, file) if conduct.get("features") else ()
        plan = Plan(sides, pairs, numbering, digest, bool(conduct.get("imply")), features)
        start_workers = _choose_workers(plan, size_of(seeds), conduct)
        folder = None
        if "out" in conduct:
            folder = Writer(Path(conduct["out"]), plan, seeds)
            stack.callback(folder.close)
            plan = folder.manifest.plan
        keeper = _Keeper(plan, folder, conduct, stack)
        progress = stack.enter_context(watch(keeper.tally))
        run = Run(plan, file, folder, lambda: start_workers(plan), keeper.add, progress.show)
        stack.callback(run.close)
        asked: Seeds = ()
        try:
            while seeds:
                asked = merged(asked + seeds)
                progress.total = size_of(asked)
                if folder:
                    folder.widen(seeds)
                run.play(seeds)
                seeds = _more_seeds(plan, keeper.tally, sample.get("precision"))
        except KeyboardInterrupt:
            raise Stopped(keeper.record(asked)) from None
        except StrategyError as error:
            error.partial = keeper.record(asked)
            raise
        if folder:
            folder.write_manifest()
        return keeper.record(asked)


class _Keeper:
    """Takes rows in seed order: tallies them, writes the CSV file, and keeps them if need be."""

    def __init__(
        self,
        plan: Plan,
        folder: Folder | None,
        conduct: Mapping[str, Any],
        stack: contextlib.ExitStack,
    ) -> None:
        self.tally = Tally(plan)
        self._plan, self._folder, self._stack = plan, folder, stack
        keep = folder is None and conduct.get("keep_rows", True)
        self._kept: list[Rows] | None = [] if keep else None
        self._csv_path = conduct.get("csv")
        self._csv: Any = None
        self._columns = Columns.of(plan)

    def add(self, rows: Rows) -> None:
        self.tally.add(rows)
        if self._kept is not None:
            self._kept.append(rows)
        if self._csv_path is not None:
            if self._csv is None:  # not sooner, so that a refused run spares an earlier file
                stream = self._stack.enter_context(text_output(self._csv_path))
                self._csv = csv.writer(stream, lineterminator="\n")
                self._csv.writerow(self._columns.names)
            with naming(self._csv_path):
                self._csv.writerows(zip(*self._columns.lists(rows).values(), strict=True))

    def record(self, asked: Seeds) -> Record:
        seeds, kept = first_of(asked, self.tally.deals), self._kept
        folder = self._folder and Folder(self._folder.path.absolute(), self._folder.manifest)
        read_rows = (
            functools.partial(folder.rows, seeds) if folder else functools.partial(_kept, kept)
        )
        return Record(self._plan, self.tally, seeds, read_rows, complete=seeds == asked)


def _kept(rows: Sequence[Rows] | None) -> Iterator[Rows]:
    if rows is None:
        raise InputError("the rows were not kept: leave keep_rows on, or give `out`")
    return iter(rows)


def _choose_deals(
    sides: Sequence[Side], sample: Mapping[str, Any], stack: contextlib.ExitStack
) -> tuple[Seeds, DealFile | None]:
    """The seeds to start with, and the file whose deals they count, if there is one."""
    if len(ways := [f"--{name}" for name in sample if name != "numbering"]) > 1:
        raise InputError(f"give only one of {' and '.join(ways)}")
    game = sides[0].game
    if "deal" in sample:
        if "numbering" in sample:
            raise InputError("--numbering goes with seeds, not with --deal")
        file = stack.enter_context(contextlib.closing(DealFile(sample["deal"], sides)))
        return (range(1, file.count + 1),), file
    if "seeds" in sample:
        seeds = read_seeds(sample["seeds"])
    elif "precision" in sample:
        precision = sample["precision"]
        if not (isinstance(precision, float) and 1e-6 <= precision <= 0.25):
            raise InputError("--precision must be from 0.0001% to 25%, written like 0.1% or 0.001")
        seeds = (range(1, min(DEFAULT_DEALS, math.ceil((Z / 2 / precision) ** 2)) + 1),)
    else:
        count = check_range("--deals", sample.get("deals", DEFAULT_DEALS), 1, MAX_DEALS)
        seeds = (range(1, count + 1),)
    for seed in (seeds[0][0], seeds[-1][-1]):
        game.start(seed, sample.get("numbering", "native"), sides[0].rules)
    return seeds, None


def _features(
    sides: Sequence[Side], seed: int, numbering: str, file: DealFile | None
) -> tuple[str, ...]:
    """The names of the facts that the game gives about a deal, such as this one."""
    for side in sides:
        game, rules = side.game, side.rules
        first = (
            game.adopt(file.positions(0)[1], rules) if file else game.start(seed, numbering, rules)
        )
        if not (names := tuple(game.features(game.known(first), rules))):
            what = side.game_name if game.listed else "house rules"
            raise InputError(f"--features does not apply to {what}: no features are defined")
    return names


def _more_seeds(plan: Plan, tally: Tally, precision: float | None) -> Seeds:
    """The seeds to add so that no interval is wider than wanted. Unknown deals are left aside."""
    if precision is None:
        return ()
    intervals = [wilson(side.now.won, tally.deals) for side in tally.sides]
    intervals += [tally.difference(a, b) for a, b, _ in plan.pairs]
    if (excess := max(interval.margin for interval in intervals) / precision) <= 1:
        return ()
    # Tenfold at most, so that a rough early estimate does not set the final size.
    needed = math.ceil(tally.deals * min(excess**2 * OVERSHOOT, 10))
    return (range(tally.deals + 1, needed + 1),)


def _choose_workers(
    plan: Plan, deals: int, conduct: Mapping[str, Any]
) -> Callable[[Plan], Workers]:
    if "scheduler" in conduct:
        from winnable.studies.cluster import Cluster

        if "jobs" in conduct:
            raise InputError("give either --jobs or --scheduler")
        return lambda plan: Cluster(plan, conduct["scheduler"])
    jobs = min(count_jobs(plan, conduct.get("jobs")), deals)
    return Workers if jobs == 1 else lambda plan: Pool(plan, jobs)
