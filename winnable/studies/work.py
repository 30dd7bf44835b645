"""A worker's job: play a batch of deals. The same batch always gives the same rows."""

import functools
import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

from winnable.core.play import StrategyError
from winnable.core.players import Outcome, Start
from winnable.studies.plan import MAX_SIDES, Plan, Side

Row: TypeAlias = tuple[Outcome, ...]  # one deal's outcome on each side


class Task(NamedTuple):
    seed: int
    position: Any = None  # when the deal comes from a file
    kept: Sequence[Outcome | None] = ()  # on a retry, the outcomes that stand


class Batch(NamedTuple):
    rows: dict[int, Row]
    seconds: float
    failure: tuple[int, StrategyError] | None = None  # the seed that cut it short, and why


@functools.lru_cache(maxsize=MAX_SIDES)
def _player(side: Side) -> Callable[[Task, str], Outcome]:
    game, rules = side.game, side.rules
    play = side.player.prepare(rules, side.budget, **dict(side.settings))

    def row(task: Task, numbering: str) -> Outcome:
        seed, position, _ = task
        position = game.start(seed, numbering, rules) if position is None else position
        return game.outcome(play(Start(position, seed)), rules)

    return row


def warm_up(plan: Plan) -> None:
    """Check the players' settings and compile their kernels, so that workers need not."""
    for side in plan.sides:
        _player(side)


def release() -> None:
    """Let go of the players, and of any tables that they hold."""
    _player.cache_clear()


def play_batch(plan: Plan, tasks: Sequence[Task]) -> Batch:
    players = [_player(side) for side in plan.sides]
    started = time.perf_counter()
    rows: dict[int, Row] = {}
    for task in tasks:
        seed, _, kept = task
        row: list[Outcome | None] = list(kept) or [None] * len(players)
        while None in row:
            index = _most_telling(plan, row) if plan.imply else row.index(None)
            try:
                row[index] = outcome = players[index](task, plan.numbering)
            except StrategyError as error:
                return Batch(rows, time.perf_counter() - started, (seed, error))
            if plan.imply:
                _spread(plan, row, index, outcome.verdict)
        rows[seed] = tuple(outcome for outcome in row if outcome is not None)
    return Batch(rows, time.perf_counter() - started)


@functools.lru_cache(maxsize=1)
def _order(plan: Plan) -> list[tuple[list[int], list[int]]]:
    """For each side, the sides that its win settles and the sides that its loss settles."""
    return [
        (
            [index for index, other in enumerate(plan.sides) if other.is_looser(side)],
            [index for index, other in enumerate(plan.sides) if side.is_looser(other)],
        )
        for side in plan.sides
    ]


def _most_telling(plan: Plan, row: Sequence[Outcome | None]) -> int:
    """The open side that settles the most whichever way it goes, as in a binary search."""
    order = _order(plan)

    def worth(index: int) -> tuple[int, int]:
        by_win, by_loss = (sum(row[other] is None for other in sides) for sides in order[index])
        return by_win * by_loss, by_win

    return max((index for index, outcome in enumerate(row) if outcome is None), key=worth)


def _spread(plan: Plan, row: list[Outcome | None], index: int, verdict: str) -> None:
    """Give `verdict` to the open and unknown sides that it settles, at no cost in nodes."""
    verdicts = plan.sides[index].player.verdicts
    if verdict in (verdicts.won, verdicts.lost):
        for other in _order(plan)[index][verdict == verdicts.lost]:
            if (outcome := row[other]) is None or outcome.verdict == verdicts.unknown:
                row[other] = Outcome(verdict)
