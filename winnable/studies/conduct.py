"""Running a study or comparison from its options: which deals, where, and what is kept."""

import contextlib
import csv
import functools
import hashlib
import json
import math
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

from winnable.core.files import check_outside, contents, naming, text_output
from winnable.core.game import Game
from winnable.core.intervals import Z, wilson
from winnable.core.play import StrategyError
from winnable.core.players import Outcome
from winnable.core.text import MAX_BATCH_BYTES
from winnable.rules.errors import InputError, check_range
from winnable.studies.folder import Folder, Writer
from winnable.studies.options import DEFAULT_DEALS
from winnable.studies.plan import Pairs, Plan, Side
from winnable.studies.results import Record, Rows
from winnable.studies.run import Run
from winnable.studies.seeds import MAX_DEALS, Seeds, first_of, merged, read_seeds, size_of
from winnable.studies.tally import Tally
from winnable.studies.work import Row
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
    seeds, positions = _choose_deals(sides, sample)
    digest = None if positions is None else _digest(sides[0].game, sides[0].rules, positions)
    plan = Plan(sides, pairs, sample.get("numbering", "native"), digest, bool(conduct.get("imply")))
    start_workers = _choose_workers(plan, size_of(seeds), conduct)
    with contextlib.ExitStack() as stack:
        folder = None
        if "out" in conduct:
            folder = Writer(Path(conduct["out"]), plan, seeds)
            stack.callback(folder.close)
            plan = folder.manifest.plan
        keeper = _Keeper(plan, folder, conduct, stack)
        progress = stack.enter_context(watch(keeper.tally))
        run = Run(plan, positions, folder, lambda: start_workers(plan), keeper.add, progress.show)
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
        self._kept: list[tuple[int, Row]] | None = [] if keep else None
        self._csv_path = conduct.get("csv")
        self._csv: Any = None
        self._labels = [(label,) for label in plan.labels] if plan.pairs else [()]

    def add(self, seed: int, row: Row) -> None:
        self.tally.add(row)
        if self._kept is not None:
            self._kept.append((seed, row))
        if self._csv_path is not None:
            if self._csv is None:  # not sooner, so that a refused run spares an earlier file
                stream = self._stack.enter_context(text_output(self._csv_path))
                self._csv = csv.writer(stream, lineterminator="\n")
                self._csv.writerow(["seed", *["side"] * (len(row) > 1), *Outcome._fields])
            with naming(self._csv_path):
                for label, outcome in zip(self._labels, row, strict=True):
                    self._csv.writerow((seed, *label, *outcome))

    def record(self, asked: Seeds) -> Record:
        seeds, kept = first_of(asked, self.tally.deals), self._kept
        folder = self._folder and Folder(self._folder.path.absolute(), self._folder.manifest)
        read_rows = (
            functools.partial(folder.rows, seeds) if folder else functools.partial(_kept, kept)
        )
        return Record(self._plan, self.tally, seeds, read_rows, complete=seeds == asked)


def _kept(rows: Sequence[tuple[int, Row]] | None) -> Rows:
    if rows is None:
        raise InputError("the rows were not kept: leave keep_rows on, or give `out`")
    return iter(rows)


def _choose_deals(
    sides: Sequence[Side], sample: Mapping[str, Any]
) -> tuple[Seeds, Sequence[Any] | None]:
    """The seeds to start with, and the positions that they count if those come from a file."""
    if len(ways := [f"--{name}" for name in sample if name != "numbering"]) > 1:
        raise InputError(f"give only one of {' and '.join(ways)}")
    game = sides[0].game
    if "deal" in sample:
        if "numbering" in sample:
            raise InputError("--numbering goes with seeds, not with --deal")
        text = contents(sample["deal"], MAX_BATCH_BYTES)
        if not isinstance(text, str):
            text = [text] if isinstance(text, Mapping) or hasattr(text, "to_json") else text
            text = json.dumps([d.to_json() if hasattr(d, "to_json") else d for d in text])
        # Each side reads them, since a position may be possible under some rules only.
        *_, positions = (game.read_deals(text, rules) for rules in {s.rules: 0 for s in sides})
        return read_seeds(range(1, len(positions) + 1)), positions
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


def _digest(game: Game[Any, Any, Any], rules: Any, positions: Sequence[Any]) -> str:
    """The same for the same deals, however their file was written."""
    digest = hashlib.sha256()
    for position in positions:
        digest.update(json.dumps(game.position_json(position, rules), sort_keys=True).encode())
    return digest.hexdigest()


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
