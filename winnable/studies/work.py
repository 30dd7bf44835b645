"""A worker's job: play a batch of deals. The same batch always gives the same rows."""

import functools
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from winnable.core.play import StrategyError
from winnable.core.players import Outcome, Start
from winnable.solvers.core.arrays import Words
from winnable.studies.plan import MAX_SIDES, Plan, Side
from winnable.studies.rows import (
    FIRST_FEATURE,
    LOST,
    NODES,
    NONE,
    UNKNOWN,
    VERDICT,
    WON,
    Rows,
    values_of,
)


class Task(NamedTuple):
    rows: Rows  # to fill in. On a retry, they hold the outcomes that stand
    positions: Sequence[Any] | None = None  # when the deals come from a file


class Batch(NamedTuple):
    rows: Rows
    seconds: float
    failure: tuple[int, StrategyError] | None = None  # the seed that cut it short, and why


@functools.lru_cache(maxsize=MAX_SIDES)
def _player(side: Side, numbering: str | None) -> Callable[[Sequence[int], Any], Any]:
    """A function from seeds, and their positions if there is no `numbering`, to their outcomes."""
    game, rules, player, settings = side.game, side.rules, side.player, dict(side.settings)
    quicker = player.prepare_seeds if numbering == "native" else None
    if quicker and (play_seeds := quicker(rules, side.budget, **settings)):
        return lambda seeds, _: play_seeds(seeds)
    play = player.prepare(rules, side.budget, **settings)

    def outcomes(seeds: Sequence[int], positions: Any) -> Iterator[Outcome]:
        for place, seed in enumerate(seeds):
            position = (
                game.start(seed, numbering, rules)
                if numbering
                else game.adopt(positions[place], rules)
            )
            yield game.outcome(play(Start(position, seed)), rules)

    return outcomes


def _players(plan: Plan) -> list[Callable[[Sequence[int], Any], Any]]:
    return [_player(side, None if plan.deals_digest else plan.numbering) for side in plan.sides]


def warm_up(plan: Plan) -> None:
    """Check the players' settings and compile their kernels, so that workers need not."""
    _players(plan)


def release() -> None:
    """Let go of the players, and of any tables that they hold."""
    _player.cache_clear()


def play_batch(plan: Plan, task: Task) -> Batch:
    """Each turn of the loop plays one side, on every deal that wants it next."""
    players, started = _players(plan), time.perf_counter()
    rows, failure = task.rows._replace(values=task.rows.values.copy()), None
    while (waiting := rows.values[:, :, VERDICT] == NONE).any():
        first = waiting[waiting.any(axis=1).argmax()]
        side = _most_telling(plan, first) if plan.imply else int(first.argmax())
        places = np.flatnonzero((waiting == first).all(axis=1) if plan.imply else waiting[:, side])
        seeds, outcomes = rows.take(places).seeds, list[Outcome]()
        positions = task.positions and [task.positions[place] for place in places.tolist()]
        try:
            outcomes += players[side](seeds, positions)  # keeps those before an error
        except StrategyError as error:
            failure = seeds[len(outcomes)], error
            rows, places = rows.take(slice(places[len(outcomes)])), places[: len(outcomes)]
        words = plan.sides[side].player.verdicts
        rows.values[places, side, :FIRST_FEATURE] = values_of(outcomes, words)
        if plan.imply:
            _spread(plan, rows.values, places, side)
    if plan.features:
        _add_features(plan, rows, task.positions)
    return Batch(rows, time.perf_counter() - started, failure)


def _add_features(plan: Plan, rows: Rows, positions: Sequence[Any] | None) -> None:
    for index, side in enumerate(plan.sides):
        game, rules = side.game, side.rules
        for place, seed in enumerate(rows.seeds):
            start = positions[place] if positions else game.start(seed, plan.numbering, rules)
            facts = game.features(start, rules)
            rows.values[place, index, FIRST_FEATURE:] = [facts[name] for name in plan.features]


@functools.lru_cache(maxsize=1)
def _settles(plan: Plan) -> Any:
    """By side and side: whether a win on the first is one on the second, and a loss conversely."""
    return np.array([[other.is_looser(side) for other in plan.sides] for side in plan.sides])


def _most_telling(plan: Plan, waiting: Any) -> int:
    """The open side that settles the most whichever way it goes, as in a binary search."""
    by_win, by_loss = (_settles(plan) & waiting).sum(axis=1), (_settles(plan).T & waiting).sum(1)
    sides = np.flatnonzero(waiting).tolist()
    return int(max(sides, key=lambda side: (by_win[side] * by_loss[side], by_win[side])))


def _spread(plan: Plan, values: Words, places: Words, side: int) -> None:
    """Give a side's verdicts to the open and unknown sides that they settle, for no nodes."""
    verdicts = values[places, :, VERDICT]
    undecided = (verdicts == NONE) | (verdicts == UNKNOWN)
    for verdict, settled in ((WON, _settles(plan)[side]), (LOST, _settles(plan)[:, side])):
        deals, sides = np.nonzero((verdicts[:, side, None] == verdict) & settled & undecided)
        values[places[deals], sides, :FIRST_FEATURE] = NONE
        values[places[deals], sides, VERDICT], values[places[deals], sides, NODES] = verdict, 0
