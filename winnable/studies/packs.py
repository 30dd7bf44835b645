"""Packs: winnable deals of chosen grades, found by a study's workers and taken in seed order."""

import contextlib
import csv
import functools
import json
import math
import time
from collections import deque
from collections.abc import Callable, Collection, Generator, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TextIO

from winnable.core.advice import plain
from winnable.core.game import Deal
from winnable.core.players import PlayDeal, Start
from winnable.core.solitaire.game import Solitaire
from winnable.core.solitaire.grades import GRADE_NAMES, Scale
from winnable.rules.errors import InputError, check_range
from winnable.studies.plan import Plan, Side
from winnable.studies.workers import Pool, Workers

MAX_DEALS = 10**9
SHORTENING_NODES = 40_000  # beyond those that found the win
PATIENCE = 30  # times the seeds that one deal of a grade should take, before it is called too rare
MOST_SEEDS = 256  # in a batch

CSV_COLUMNS = ("seed", "grade", "rules", "deal", "length", "moves")


@dataclass(frozen=True)
class PackedDeal:
    """A deal, its grade from 1 (the easiest) to 5, and a win that the referee has replayed."""

    seed: int
    grade: int
    deal: Deal[Any, Any, Any] = field(repr=False)
    moves: tuple[Any, ...] = field(repr=False)

    def to_json(self) -> dict[str, Any]:
        game = self.deal.game
        return {
            "seed": self.seed,
            "grade": self.grade,
            "rules": game.rules_json(self.deal.rules),
            "deal": self.deal.to_json(),
            "length": game.line_length(self.moves),
            "moves": list(map(plain, self.moves)),
        }


class _Found(NamedTuple):
    seed: int
    grade: int
    moves: tuple[Any, ...]


class Quota:
    """How many deals are still wanted: of each grade asked for, or of any."""

    def __init__(self, deals: int, grades: Sequence[Any]) -> None:
        self.deals = self.missing = check_range("--deals", deals, 1, MAX_DEALS)
        wanted = sorted({check_range("--grade", grade, 1, len(GRADE_NAMES)) for grade in grades})
        if len(wanted) > self.deals:
            raise InputError(f"{len(wanted)} grades cannot be shared among --deals {self.deals}")
        self._left = dict.fromkeys(GRADE_NAMES, 0 if wanted else self.deals)
        for place, grade in enumerate(wanted):
            self._left[grade] = len(range(place, self.deals, len(wanted)))

    @property
    def open_grades(self) -> tuple[int, ...]:
        return tuple(grade for grade, left in self._left.items() if left and self.missing)

    def take(self, grade: int) -> bool:
        if taken := grade in self.open_grades:
            self._left[grade] -= 1
            self.missing -= 1
        return taken


def find_deals(
    plan: Plan, scale: Scale, quota: Quota, first_seed: int, jobs: int
) -> Iterator[PackedDeal]:
    """Each deal from `first_seed` on whose grade is still wanted, until none is."""
    (side,) = plan.sides
    game, rules = side.game, side.rules
    patience = math.ceil(PATIENCE * len(GRADE_NAMES) / scale.winnable)
    last = first_seed - 1  # the seed of the latest deal taken

    def stopped(cause: str) -> InputError:
        taken = quota.deals - quota.missing
        return InputError(f"{cause}, so the pack stops at {taken:,} of {quota.deals:,} deals")

    with contextlib.closing(_batches(plan, scale, quota, first_seed, jobs)) as batches:
        for end, found in batches:
            for seed, grade, moves in found:
                if seed - last <= patience and quota.take(grade):
                    last, start = seed, game.start(seed, plan.numbering, rules)
                    name = game.deal_name(seed, plan.numbering)
                    deal = Deal(game, rules, start, start, (), name, seed=seed)
                    yield PackedDeal(seed, grade, deal, moves)
            if not quota.missing:
                return
            if end - last > patience:
                grades = " or ".join(map(str, quota.open_grades))
                tried = f"none of the {patience:,} seeds from {last + 1} has it"
                raise stopped(f"grade {grades} is too rare to fill: {tried}")
    raise stopped(f"the {plan.numbering} numbering has no more deals")


def _batches(
    plan: Plan, scale: Scale, quota: Quota, seed: int, jobs: int
) -> Generator[tuple[int, list[_Found]], None, None]:
    """The seed after each batch, and what was found in it. Ends only where the numbering does."""
    pending: deque[tuple[range, Future[tuple[list[_Found], bool, float]]]] = deque()
    size = 1
    with contextlib.closing(Workers(plan) if jobs == 1 else Pool(plan, jobs)) as workers:
        while True:
            while len(pending) < workers.capacity():
                seeds, seed = range(seed, seed + size), seed + size
                pending.append(
                    (seeds, workers.call(_search, plan, scale, quota.open_grades, seeds))
                )
            seeds, future = pending.popleft()
            found, is_last, seconds = workers.result(future)
            yield seeds.stop, found
            if is_last:
                return
            fitting = round(len(seeds) * workers.batch_seconds / max(seconds, 1e-9))
            size = max(1, min(fitting, 2 * size, MOST_SEEDS, 1 + quota.missing // jobs))


@functools.lru_cache(maxsize=1)
def _solver(side: Side) -> PlayDeal:
    return side.player.prepare(side.rules, side.budget)


def _search(
    plan: Plan, scale: Scale, grades: Collection[int], seeds: range
) -> tuple[list[_Found], bool, float]:
    """The winnable deals of these grades; whether the numbering ended; and the time it took."""
    (side,) = plan.sides
    game, rules, found, started = side.game, side.rules, list[_Found](), time.perf_counter()
    assert isinstance(game, Solitaire)
    for seed in seeds:
        try:
            start = game.start(seed, plan.numbering, rules)
        except InputError:
            return found, True, 0.0
        won = _solver(side)(Start(start, seed))
        if won.verdict == "winnable" and (grade := scale.grade(game.trial(start, rules))) in grades:
            budget = replace(side.budget, max_nodes=won.nodes + SHORTENING_NODES)
            shorter = game.search(start, rules, budget).moves or tuple(won.moves)
            found.append(_Found(seed, grade, shorter))
    return found, False, time.perf_counter() - started


def writer(stream: TextIO, as_csv: bool) -> Callable[[PackedDeal], object]:
    """Writes one deal to a line. In CSV, each cell holds its JSON."""
    if not as_csv:
        return lambda packed: stream.write(json.dumps(packed.to_json()) + "\n")
    table = csv.writer(stream, lineterminator="\n")
    table.writerow(CSV_COLUMNS)

    def write(packed: PackedDeal) -> None:
        document = packed.to_json()
        table.writerow(json.dumps(document[name], separators=(",", ":")) for name in CSV_COLUMNS)

    return write
